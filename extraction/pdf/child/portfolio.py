"""A portfolio: a PDF that is a folder of files, with a page that only asks for a viewer that can open it."""

import ctypes
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extraction.errors import UnreadableFileError
from extraction.pdf.messages import Member, Portfolio, Source

_HEAD_BYTES = 1024

# PDFium tells of a portfolio only by reporting it as a feature that it lacks, while it opens the file.
_reported: set[int] = set()
_handler = pdfium.PdfUnspHandler()
_handler.handlers["portfolio"] = _reported.add
_handler.setup(add_default=False)


def open_pdf(path: str, password: str | None) -> tuple[pdfium.PdfDocument, list[pdfium.PdfAttachment]]:
    """The PDF and its members. The attachments of an ordinary PDF are not members."""
    _reported.clear()
    pdf = pdfium.PdfDocument(path, password=password)
    count = pdf.count_attachments() if raw.FPDF_UNSP_DOC_PORTABLECOLLECTION in _reported else 0
    return pdf, [pdf.get_attachment(index) for index in range(count)]


def listing(source: Source) -> Portfolio:
    """It has no members if the file is an ordinary PDF, or cannot be opened: reading it will say why."""
    try:
        pdf, members = open_pdf(source.path, source.password)
    except pdfium.PdfiumError:
        return Portfolio(0, [])
    with closing(pdf):
        return Portfolio(len(pdf), [Member(_name_of(member), _size_of(member)) for member in members])


def member_of(source: Source, number: int) -> bytes:
    pdf, members = open_pdf(source.path, source.password)
    with closing(pdf):
        return _content_of(members[number - 1])


def only_member(members: list[pdfium.PdfAttachment]) -> bytes:
    """The one PDF among them. An upload takes a portfolio apart, so this serves a file that is opened as it is."""
    pdfs = [content for content in map(_content_of, members) if b"%PDF-" in content[:_HEAD_BYTES]]
    if len(pdfs) != 1:
        held = f"{len(pdfs)} PDFs" if pdfs else "no PDF"
        raise UnreadableFileError(f"The file is a PDF portfolio that holds {held}. Save its files and use those.")
    return pdfs[0]


def _name_of(member: pdfium.PdfAttachment) -> str:
    try:
        return str(member.get_name())
    except UnicodeDecodeError:
        return ""


def _size_of(member: pdfium.PdfAttachment) -> int:
    size = ctypes.c_ulong()
    raw.FPDFAttachment_GetFile(member, None, 0, size)
    return size.value


def _content_of(member: pdfium.PdfAttachment) -> bytes:
    """Empty if it cannot be unpacked."""
    try:
        return bytes(member.get_data())
    except pdfium.PdfiumError:
        return b""
