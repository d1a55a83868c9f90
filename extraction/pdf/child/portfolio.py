"""A portfolio: a PDF that is a folder of files, with a page that only asks for a viewer that can open it."""

import pypdfium2 as pdfium
import pypdfium2.raw as raw

# PDFium tells of a portfolio only by reporting it as a feature that it lacks, while it opens the file.
_reported: set[int] = set()
_handler = pdfium.PdfUnspHandler()
_handler.handlers["portfolio"] = _reported.add
_handler.setup(add_default=False)


def open_pdf(file: str | bytes, password: str | None) -> tuple[pdfium.PdfDocument, list[pdfium.PdfAttachment]]:
    """The PDF and its members. The attachments of an ordinary PDF are not members."""
    _reported.clear()
    pdf = pdfium.PdfDocument(file, password=password)
    count = pdf.count_attachments() if raw.FPDF_UNSP_DOC_PORTABLECOLLECTION in _reported else 0
    return pdf, [pdf.get_attachment(index) for index in range(count)]


def content_of(member: pdfium.PdfAttachment) -> bytes:
    """Empty if it cannot be unpacked."""
    try:
        return bytes(member.get_data())
    except pdfium.PdfiumError:
        return b""
