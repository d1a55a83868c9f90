"""A PDF, as PDFium reads it."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from extraction.errors import PasswordNeededError, UnreadableFileError
from extraction.geometry import WHOLE_PAGE, Box
from extraction.pages import Page, TextSource
from extraction.pdf.child.annotations import flatten, is_annotated
from extraction.pdf.child.characters import UNKNOWN, cleaned, with_ligatures
from extraction.pdf.child.garbled_text import is_garbled
from extraction.pdf.child.glyphs import Run, glyphs_of
from extraction.pdf.child.line_breaks import with_line_breaks
from extraction.pdf.child.pdfplumber_reader import PdfplumberReader
from extraction.pdf.child.pixels import rendered
from extraction.pdf.child.portfolio import open_pdf
from extraction.pdf.child.sight import Sight, overlap
from extraction.pdf.child.text_layer import layer_of
from extraction.pdf.child.text_page import may_hide_text, text_page_of
from extraction.pdf.child.visibility import visible
from extraction.pdf.child.words import box_of, in_rows, runs_of, text_of, words_of
from extraction.pdf.messages import PageText, Source, TextLayer

_DAMAGED_WORD = re.compile(rf"\w{UNKNOWN}+\w|{UNKNOWN}[.,]{UNKNOWN}|{UNKNOWN}[a-z]{{2}}")
# After this many garbled pages in a row that pdfplumber could not read either, it is not asked about the rest.
_SECOND_READING_TRIES = 2


class PdfFile:
    def __init__(self, source: Source) -> None:
        try:
            self._pdf, self._members = open_pdf(source.path, source.password)
        except pdfium.PdfiumError as error:
            raise _opening_error(error.err_code, source) from None
        self._flattened: set[int] = set()
        self._pdf.init_forms()
        self._second_reader = PdfplumberReader(source)
        self._failed_second_readings = 0
        self.page_count = len(self._pdf)

    def close(self) -> None:
        self._pdf.close()
        self._second_reader.close()

    def text(self, number: int) -> PageText:
        with self._page(number) as page:
            width, height = page.get_size()
            text_page = text_page_of(page)
            text = text_page.get_text_range()
            layer = layer_of(page, text_page, text)
            if layer is TextLayer.GARBLED:
                text = self._ungarbled(page, number)
                layer = TextLayer.SOUND if text else layer
            else:
                shown = self._shown_text(page, text_page, number)
                text = with_line_breaks(text, text_page) if shown is None else shown
            return PageText(width, height, with_ligatures(cleaned(text)), layer)

    def words(self, number: int) -> Page:
        with self._page(number) as page:
            width, height = page.get_size()
            text_page = text_page_of(page)
            glyphs, sight = glyphs_of(page, text_page), Sight(page)
            runs = runs_of(glyphs)
            if layer_of(page, text_page, text_page.get_text_range()) is TextLayer.GARBLED:
                runs = self._second_reading(page, number, sight)
            else:
                shown = sight.glyphs(partial(glyphs_of, page)) if sight.doubts(runs) else glyphs
                runs = runs if shown is glyphs else runs_of(shown)
                if damage := _damaged_words(runs):
                    second = self._second_reading(page, number, sight)
                    # pdfplumber reads no annotations, and cannot part hidden text from the text over it.
                    is_whole = len(second) >= 0.9 * len(runs) and number not in self._flattened
                    is_whole = is_whole and (overlap(runs) or not overlap(second))
                    runs = second if is_whole and _damaged_words(second) < damage else runs
            placed = [(run, box) for run in runs if (box := box_of(run, width, height))]
            placed = visible(placed, sight.picture) if placed else placed
        # Unpainted text over a scan was put there by some other OCR program.
        scanned = 2 * sum(not run.style.painted for run, _ in placed) > len(placed)
        return Page(number, width, height, words_of(placed), TextSource.OCR if scanned else TextSource.EMBEDDED)

    def size(self, number: int) -> tuple[float, float]:
        with self._page(number) as page:
            width, height = page.get_size()
            return width, height

    def render(self, number: int, scale: float, box: Box = WHOLE_PAGE, *, grey: bool = False) -> Image.Image:
        with self._page(number) as page:
            return rendered(page, scale, box, grey=grey)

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

    def _second_reading(self, page: pdfium.PdfPage, number: int, sight: Sight | None = None) -> list[Run]:
        glyphs = self._second_reader.glyphs(number, page.get_bbox(), page.get_rotation())
        runs = runs_of(glyphs)
        return runs_of(sight.among(glyphs)) if sight and sight.doubts(runs) else runs

    def _shown_text(self, page: pdfium.PdfPage, text_page: pdfium.PdfTextPage, number: int) -> str | None:
        """None where PDFium's own text will do. Drawing every page would cost too much, so it takes a sign.

        The first page is always looked at, as it says what the document is.
        """
        annotated = number in self._flattened
        if not (annotated or number == 1 or may_hide_text(text_page)):
            return None
        sight, runs = Sight(page), runs_of(glyphs_of(page, text_page))
        shown = runs_of(sight.glyphs(partial(glyphs_of, page))) if sight.doubts(runs) else runs
        if annotated:
            # What was filled in comes last in the page, far from its label.
            return text_of(in_rows(shown))
        return (
            None
            if Counter("".join(run.text for run in runs)) <= Counter("".join(run.text for run in shown))
            else text_of(shown)
        )

    @contextmanager
    def _page(self, number: int) -> Iterator[pdfium.PdfPage]:
        try:
            with closing(self._pdf[number - 1]) as page:
                if number in self._flattened or not is_annotated(page):
                    yield page
                    return
                flatten(page)
                self._flattened.add(number)
            with closing(self._pdf[number - 1]) as page:
                yield page
        except pdfium.PdfiumError:
            raise UnreadableFileError(f"The PDF is damaged: page {number} cannot be read.") from None


def _damaged_words(runs: list[Run]) -> int:
    return sum(UNKNOWN in run.text and bool(_DAMAGED_WORD.search(run.text)) for run in runs)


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
