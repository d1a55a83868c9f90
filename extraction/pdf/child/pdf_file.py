"""A PDF, as PDFium reads it."""

import io
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from extraction.errors import PasswordNeededError, UnreadableFileError
from extraction.geometry import WHOLE_PAGE, Box
from extraction.pages import Page, TextSource
from extraction.pdf.child.characters import LOST_DIGIT, UNKNOWN, cleaned, with_ligatures
from extraction.pdf.child.garbled_text import is_garbled
from extraction.pdf.child.glyph_shapes import Shape
from extraction.pdf.child.glyphs import Run
from extraction.pdf.child.line_breaks import with_line_breaks
from extraction.pdf.child.pdfplumber_reader import PdfplumberReader
from extraction.pdf.child.pixels import pixel_window
from extraction.pdf.child.shown_figures import ShownFigures
from extraction.pdf.child.text_layer import layer_of
from extraction.pdf.child.visibility import visible
from extraction.pdf.child.words import box_of, runs_of, text_of, words_of
from extraction.pdf.messages import PageText, Source, TextLayer

_DAMAGED_WORD = re.compile(rf"\w{UNKNOWN}+\w|{UNKNOWN}[.,]{UNKNOWN}|{UNKNOWN}[a-z]{{2}}")
# After this many garbled pages in a row that pdfplumber could not read either, it is not asked about the rest.
_SECOND_READING_TRIES = 2
_DIRECTION_PROBES = 9


class PdfFile:
    def __init__(self, source: Source) -> None:
        try:
            self._pdf = pdfium.PdfDocument(source.path, password=source.password)
        except pdfium.PdfiumError as error:
            raise _opening_error(error.err_code, source) from None
        self._pdf.init_forms()
        self._second_reader = PdfplumberReader(source)
        self._failed_second_readings = 0
        self._sound_digits: set[Shape] = set()
        self.page_count = len(self._pdf)

    def close(self) -> None:
        self._pdf.close()
        self._second_reader.close()

    def text(self, number: int) -> PageText:
        with self._page(number) as page:
            width, height = page.get_size()
            text_page = _text_page(page)
            text = text_page.get_text_range()
            layer = layer_of(page, text_page, text)
            if layer is TextLayer.GARBLED:
                text = self._ungarbled(page, number)
                layer = TextLayer.SOUND if text else layer
            else:
                text = with_line_breaks(text, text_page)
            return PageText(width, height, with_ligatures(cleaned(text)), layer)

    def words(self, number: int) -> Page:
        with self._page(number) as page:
            width, height = page.get_size()
            text_page = _text_page(page)
            figures = ShownFigures(page, text_page, lambda scale, box: _rendered(page, scale, box, grey=True))
            runs = runs_of(figures.glyphs)
            if layer_of(page, text_page, text_page.get_text_range()) is TextLayer.GARBLED:
                runs = self._second_reading(page, number)
            elif damage := _damaged_words(runs):
                second = self._second_reading(page, number)
                runs = second if len(second) >= 0.9 * len(runs) and _damaged_words(second) < damage else runs
            placed = [(run, box) for run in runs if (box := box_of(run, width, height))]
            if placed:
                picture = _rendered(page, 1, WHOLE_PAGE, grey=True)
                placed = figures.signed(visible(placed, picture), picture)
            suspect = figures.are_suspect(placed, self._sound_digits)
        # Unpainted text over a scan was put there by some other OCR program.
        scanned = 2 * sum(not run.style.painted for run, _ in placed) > len(placed)
        source = TextSource.OCR if scanned else TextSource.EMBEDDED
        return Page(number, width, height, words_of(placed), source, suspect)

    def size(self, number: int) -> tuple[float, float]:
        with self._page(number) as page:
            width, height = page.get_size()
            return width, height

    def render(self, number: int, scale: float, box: Box = WHOLE_PAGE, *, grey: bool = False) -> Image.Image:
        with self._page(number) as page:
            return _rendered(page, scale, box, grey=grey)

    def unlocked(self) -> bytes:
        copy = io.BytesIO()
        self._pdf.save(copy, flags=raw.FPDF_REMOVE_SECURITY)
        return copy.getvalue()

    def _ungarbled(self, page: pdfium.PdfPage, number: int) -> str:
        if self._failed_second_readings >= _SECOND_READING_TRIES:
            return ""
        text = text_of(self._second_reading(page, number))
        # Reject a reading of only a few of the glyphs, which looks clean because the rest were dropped.
        if len(text) < 0.6 * page.get_textpage().count_chars() or is_garbled(text, unmapped=True):
            self._failed_second_readings += 1
            return ""
        self._failed_second_readings = 0
        return text

    def _second_reading(self, page: pdfium.PdfPage, number: int) -> list[Run]:
        return runs_of(self._second_reader.glyphs(number, page.get_bbox(), page.get_rotation()))

    @contextmanager
    def _page(self, number: int) -> Iterator[pdfium.PdfPage]:
        try:
            with closing(self._pdf[number - 1]) as page:
                yield page
        except pdfium.PdfiumError:
            raise UnreadableFileError(f"The PDF is damaged: page {number} cannot be read.") from None


def _text_page(page: pdfium.PdfPage) -> pdfium.PdfTextPage:
    """PDFium orders text as it is displayed, so a page that is shown on its side is read as if it were upright."""
    text_page, shown = page.get_textpage(), page.get_rotation()
    if not shown:
        return text_page
    count = text_page.count_chars()
    angles = (raw.FPDFText_GetCharAngle(text_page.raw, i) for i in range(0, count, count // _DIRECTION_PROBES + 1))
    turns = Counter(round(-math.degrees(angle) / 90) % 4 * 90 for angle in angles)
    upright = max(turns, key=turns.__getitem__, default=shown)
    if upright == shown:
        return text_page
    page.set_rotation(upright)
    text_page = page.get_textpage()
    page.set_rotation(shown)
    return text_page


def _damaged_words(runs: list[Run]) -> int:
    texts = (run.text.replace(LOST_DIGIT, UNKNOWN) for run in runs)
    return sum(UNKNOWN in text and bool(_DAMAGED_WORD.search(text)) for text in texts)


def _rendered(page: pdfium.PdfPage, scale: float, box: Box, *, grey: bool) -> Image.Image:
    (width, height), (left, top, right, bottom) = pixel_window(page.get_size(), scale, box)
    layout = raw.FPDFBitmap_Gray if grey else raw.FPDFBitmap_BGRx
    with closing(pdfium.PdfBitmap.new_native(right - left, bottom - top, layout)) as bitmap:
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, bitmap.width, bitmap.height)
        placement = (bitmap, page, -left, -top, width, height, 0, raw.FPDF_ANNOT)
        raw.FPDF_RenderPageBitmap(*placement)
        if page.formenv:
            raw.FPDF_FFLDraw(page.formenv, *placement)
        picture: Image.Image = bitmap.to_pil().convert("L" if grey else "RGB")
        return picture


def _opening_error(code: int | None, source: Source) -> UnreadableFileError:
    if code == raw.FPDF_ERR_PASSWORD and source.password:
        return PasswordNeededError("The password is wrong. Enter the PDF's password to read it.")
    if code == raw.FPDF_ERR_PASSWORD:
        return PasswordNeededError("The PDF is protected by a password. Enter the password to read it.")
    if code == raw.FPDF_ERR_SECURITY:
        return UnreadableFileError("The PDF is encrypted with a certificate or a rights service. Get an open copy.")
    if code == raw.FPDF_ERR_SUCCESS:
        return UnreadableFileError("The PDF has no pages.")
    return UnreadableFileError("The PDF is damaged and cannot be opened.")
