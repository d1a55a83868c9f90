"""A PDF, as PDFium reads it."""

import io
from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from extraction.errors import PasswordNeededError, UnreadableFileError
from extraction.geometry import Box
from extraction.pages import Page
from extraction.pdf.child.characters import cleaned
from extraction.pdf.child.glyphs import glyphs_of
from extraction.pdf.child.words import runs_of, words_of
from extraction.pdf.messages import Layer, PageText, Source


class PdfFile:
    def __init__(self, source: Source) -> None:
        try:
            self._pdf = pdfium.PdfDocument(source.path, password=source.password)
        except pdfium.PdfiumError as error:
            raise _refusal(error.err_code, source) from None
        self._pdf.init_forms()
        self.page_count = len(self._pdf)

    def close(self) -> None:
        self._pdf.close()

    def text(self, number: int) -> PageText:
        with self._page(number) as page:
            text = cleaned(page.get_textpage().get_text_range())
            return PageText(*page.get_size(), text, Layer.SOUND if text.strip() else Layer.MISSING)

    def words(self, number: int) -> Page:
        with self._page(number) as page:
            width, height = page.get_size()
            return Page(number, width, height, words_of(runs_of(glyphs_of(page, page.get_textpage())), width, height))

    def render(self, number: int, scale: float, box: Box) -> Image.Image:
        with self._page(number) as page:
            width, height = page.get_size()
            scale = min(scale, (16e6 / (width * height)) ** 0.5)
            margins = (box.left * width, (1 - box.bottom) * height, (1 - box.right) * width, box.top * height)
            image: Image.Image = page.render(scale=scale, crop=margins, rev_byteorder=True).to_pil()
            return image

    def unlocked(self) -> bytes:
        copy = io.BytesIO()
        self._pdf.save(copy, flags=raw.FPDF_REMOVE_SECURITY)
        return copy.getvalue()

    @contextmanager
    def _page(self, number: int) -> Iterator[pdfium.PdfPage]:
        try:
            with closing(self._pdf[number - 1]) as page:
                yield page
        except pdfium.PdfiumError:
            raise UnreadableFileError(f"The PDF is damaged: page {number} cannot be read.") from None


def _refusal(code: int | None, source: Source) -> UnreadableFileError:
    if code == raw.FPDF_ERR_PASSWORD and source.password:
        return PasswordNeededError("The password is wrong. Enter the PDF's password to read it.")
    if code == raw.FPDF_ERR_PASSWORD:
        return PasswordNeededError("The PDF is protected by a password. Enter the password to read it.")
    if code == raw.FPDF_ERR_SECURITY:
        return UnreadableFileError("The PDF is encrypted with a certificate or a rights service. Get an open copy.")
    if code == raw.FPDF_ERR_SUCCESS:
        return UnreadableFileError("The PDF has no pages.")
    return UnreadableFileError("The PDF is damaged and cannot be opened.")
