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
from extraction.pdf.child.characters import LOST_DIGIT, UNKNOWN, cleaned, with_ligatures
from extraction.pdf.child.corrections import shifts_of
from extraction.pdf.child.garbled_text import is_garbled
from extraction.pdf.child.glyph_shapes import Shape
from extraction.pdf.child.glyphs import Run, glyphs_of
from extraction.pdf.child.line_breaks import with_line_breaks
from extraction.pdf.child.pdfplumber_reader import PdfplumberReader
from extraction.pdf.child.pixels import rendered
from extraction.pdf.child.portfolio import only_member, open_pdf
from extraction.pdf.child.shown_figures import ShownFigures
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
        content = None
        try:
            self._pdf, members = open_pdf(source.path, source.password)
            # A portfolio with more than a placeholder is a document too.
            if members and len(self._pdf) == 1:
                with closing(self._pdf):
                    content = only_member(members)
                self._pdf = pdfium.PdfDocument(content, password=source.password)
        except pdfium.PdfiumError as error:
            raise _opening_error(error.err_code, source) from None
        # The state of each annotated page's own text, before the annotations became part of it.
        self._flattened: dict[int, TextLayer] = {}
        self._pdf.init_forms()
        self._second_reader = PdfplumberReader(source, content)
        self._failed_second_readings = 0
        self._sound_digits: set[Shape] = set()
        self.page_count = len(self._pdf)

    def close(self) -> None:
        self._pdf.close()
        self._second_reader.close()

    def text(self, number: int) -> PageText:
        with self._page(number) as page:
            width, height = page.get_size()
            text_page = text_page_of(page)
            text = text_page.get_text_range()
            layer = self._layer(page, text_page, text, number)
            words = None
            if layer is TextLayer.GARBLED:
                text = self._ungarbled(page, number)
                layer = TextLayer.SOUND if text else layer
            else:
                is_plain = False
                if number == 1 and layer is TextLayer.SOUND and number not in self._flattened:
                    # The first page is looked at anyway, and its words are always asked for.
                    words, is_plain = self._words(page, text_page, number)
                shown = None if is_plain else self._shown_text(page, text_page, number)
                text = with_line_breaks(text, text_page) if shown is None else shown
            return PageText(width, height, with_ligatures(cleaned(text)), layer, words)

    def words(self, number: int) -> Page:
        with self._page(number) as page:
            return self._words(page, text_page_of(page), number)[0]

    def _words(self, page: pdfium.PdfPage, text_page: pdfium.PdfTextPage, number: int) -> tuple[Page, bool]:
        """The page, and whether a quick look found all of its text plainly shown."""
        width, height = page.get_size()
        sight, is_plain = Sight(page), False
        figures = ShownFigures(page, text_page, partial(rendered, page, grey=True))
        if self._layer(page, text_page, text_page.get_text_range(), number) is TextLayer.GARBLED:
            runs = self._second_reading(page, number, sight)
        else:
            runs = runs_of(figures.glyphs)
            is_plain = not sight.doubts(runs)
            if not is_plain:
                figures.keep_only(sight.glyphs(), sight.inks.__getitem__)
                runs = runs_of(figures.glyphs)
            runs = self._least_damaged(runs, page, number, sight)
        placed = [(run, box) for run in runs if (box := box_of(run, width, height))]
        if placed:
            placed = figures.signed(visible(placed, sight.picture), sight.picture)
        suspect = figures.are_suspect(placed, self._sound_digits)
        # Unpainted text over a scan was put there by some other OCR program.
        scanned = 2 * sum(not run.style.painted for run, _ in placed) > len(placed)
        source = TextSource.OCR if scanned else TextSource.EMBEDDED
        shifts = shifts_of([run for run, _ in placed], runs_of(sight.struck), filled_in=number in self._flattened)
        return Page(number, width, height, words_of(placed, shifts), source, suspect), is_plain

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

    def _layer(self, page: pdfium.PdfPage, text_page: pdfium.PdfTextPage, text: str, number: int) -> TextLayer:
        """A scan still needs OCR, however much has been typed on it."""
        own = self._flattened.get(number)
        return own if own and own.needs_ocr else layer_of(page, text_page, text)

    def _ungarbled(self, page: pdfium.PdfPage, number: int) -> str:
        # pdfplumber would miss what was filled in, which OCR sees.
        if self._failed_second_readings >= _SECOND_READING_TRIES or number in self._flattened:
            return ""
        text = text_of(self._second_reading(page, number))
        # Reject a reading of only a few of the glyphs, which looks clean because the rest were dropped.
        if len(text) < 0.6 * page.get_textpage().count_chars() or is_garbled(text, unmapped=True):
            self._failed_second_readings += 1
            return ""
        self._failed_second_readings = 0
        return text

    def _least_damaged(self, runs: list[Run], page: pdfium.PdfPage, number: int, sight: Sight) -> list[Run]:
        """pdfplumber reads no annotations, and cannot part hidden text from the text over it."""
        if not (damage := _damaged_words(runs)) or number in self._flattened:
            return runs
        second = self._second_reading(page, number, sight)
        is_sound = len(second) >= 0.9 * len(runs) and (overlap(runs) or not overlap(second))
        return second if is_sound and _damaged_words(second) < damage else runs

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
        shown = runs_of(sight.glyphs()) if sight.doubts(runs) else runs
        if annotated:
            # What was filled in comes last in the page, far from its label.
            return text_of(in_rows(shown))
        return text_of(shown) if _letters(runs) - _letters(shown) else None

    @contextmanager
    def _page(self, number: int) -> Iterator[pdfium.PdfPage]:
        try:
            with closing(self._pdf[number - 1]) as page:
                if number in self._flattened or not is_annotated(page):
                    yield page
                    return
                with closing(text_page_of(page)) as text_page:
                    self._flattened[number] = layer_of(page, text_page, text_page.get_text_range())
                flatten(page, partial(self._second_reader.is_switched_off, number))
            with closing(self._pdf[number - 1]) as page:
                yield page
        except pdfium.PdfiumError:
            raise UnreadableFileError(f"The PDF is damaged: page {number} cannot be read.") from None


def _letters(runs: list[Run]) -> Counter[str]:
    return Counter("".join(run.text for run in runs))


def _damaged_words(runs: list[Run]) -> int:
    texts = (run.text.replace(LOST_DIGIT, UNKNOWN) for run in runs)
    return sum(UNKNOWN in text and bool(_DAMAGED_WORD.search(text)) for text in texts)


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
