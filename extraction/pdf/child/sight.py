"""Which of a page's text a person sees, found by drawing the page with and without it.

Text that changes nothing in the picture is not shown, whether it is covered, clipped, in a layer that is off or in the
colour of its paper.
"""

import ctypes
from collections import defaultdict
from contextlib import closing
from functools import cached_property
from itertools import groupby, pairwise

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image, ImageChops

from extraction.pdf.child.glyphs import Ink, Run, address_of_owner, glyphs_of, ink_reader
from extraction.pdf.child.pixels import rendered
from extraction.pdf.child.shades import Shades
from extraction.pdf.child.strikes import may_be_struck, struck_out
from extraction.pdf.child.text_objects import TextObject, sheets_of, switched, text_objects
from extraction.pdf.child.text_page import text_page_of
from extraction.pdf.child.visibility import INK_CONTRAST, LEAST_CONTRAST
from extraction.pdf.child.words import touching

_FINE_SCALE = 2.5
# A page with this share of its text under a picture of writing is a searchable scan.
_UNDER_SCAN = 0.8
_ROW = 4  # points
_SPACE = 0.6  # ems, at most


class Sight:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page = page
        self._size = page.get_size()
        self._objects = text_objects(page)
        # What a close look found: the bounds of each glyph's ink, and the glyphs that are struck out.
        self.inks: dict[Run, Ink] = {}
        self.struck: list[Run] = []

    @cached_property
    def picture(self) -> Image.Image:
        """The whole page in grey, at a pixel a point."""
        return rendered(self._page, 1, grey=True)

    def doubts(self, runs: list[Run]) -> bool:
        """A quick look at the words on the page. Nearly every page passes it, and needs no closer one."""
        painted = [run for run in runs if run.style.painted]
        if not painted:
            return False
        if overlap(painted):
            return True
        bare = self._without_text(1)
        background, marks = Shades(bare, self._size), self._marks(self.picture, bare)
        return any(not _is_plainly_marked(run, marks) or may_be_struck(run, background) for run in painted)

    def glyphs(self) -> list[Run]:
        """The glyphs that show and are not struck out, and the unpainted ones, which only `visibility` can judge.

        Texts that lie on each other are drawn apart, to tell whose ink it is. They are read apart too, as PDFium drops
        a character that repeats the one under it.
        """
        order = {each.handle.value: index for index, each in enumerate(self._objects)}
        sheets, bare = sheets_of(self._objects), self._bare
        judged = []
        with switched([*self._objects, *self._watermarks], on=False):
            for sheet in sheets:
                with switched(sheet, on=True), closing(text_page_of(self._page)) as text_page:
                    marks = self._marks(rendered(self._page, _FINE_SCALE, grey=True), bare)
                    ink_of = ink_reader(self._page, text_page)
                    for glyph in glyphs_of(self._page, text_page):
                        if not glyph.style.diagonal:
                            ink = self.inks[glyph] = ink_of(glyph)
                            place = order.get(address_of_owner(text_page.raw, glyph.character), 0)
                            judged.append((place, glyph, _shows(glyph, ink, marks)))
        if len(sheets) > 1:
            judged.sort(key=lambda each: each[0])
        return self._kept([(glyph, shows) for _, glyph, shows in judged])

    def among(self, glyphs: list[Run]) -> list[Run]:
        """The same for another reader's glyphs, though those that lie on each other cannot be told apart."""
        bare = self._bare
        with switched(self._watermarks, on=False):
            marks = self._marks(rendered(self._page, _FINE_SCALE, grey=True), bare)
        return self._kept([(glyph, _shows(glyph, _band(glyph, -0.2, 0.8), marks)) for glyph in glyphs])

    def _kept(self, judged: list[tuple[Run, bool]]) -> list[Run]:
        background = Shades(self._bare, self._size)
        unseen = [glyph for glyph, shows in judged if not shows]
        if unseen and len(unseen) >= _UNDER_SCAN * len(judged):
            if 2 * sum(_lies_on_writing(glyph, background) for glyph in unseen) > len(unseen):
                self.inks |= {_unpainted(glyph): ink for glyph, ink in self.inks.items()}
                return [glyph if shows else _unpainted(glyph) for glyph, shows in judged]
            if len(unseen) == len(judged) and not self._can_draw():
                return unseen
        shown = _with_whole_words(judged) if unseen else [glyph for glyph, _ in judged]
        self.struck = struck_out([glyph for glyph in shown if glyph.style.painted], background)
        struck = set(self.struck)
        return [glyph for glyph in shown if glyph not in struck] if struck else shown

    def _can_draw(self) -> bool:
        """False if the text shows nothing even by itself: this machine lacks its font."""
        for each in self._objects:
            handle = ctypes.cast(each.handle, raw.FPDF_PAGEOBJECT)
            if drawn := raw.FPDFTextObj_GetRenderedBitmap(self._page.pdf, self._page, handle, 1):
                with closing(pdfium.PdfBitmap.from_raw(drawn)) as bitmap:
                    if bitmap.to_pil().getbbox():
                        return True
        return False

    @cached_property
    def _bare(self) -> Image.Image:
        with switched(self._watermarks, on=False):
            return self._without_text(_FINE_SCALE)

    @cached_property
    def _watermarks(self) -> list[TextObject]:
        """A close look leaves them out, for one that happens to cover a digit is not meant to remove it."""
        return text_objects(self._page, diagonal=True)

    def _without_text(self, scale: float) -> Image.Image:
        with switched(self._objects, on=False):
            return rendered(self._page, scale, grey=True)

    def _marks(self, picture: Image.Image, bare: Image.Image) -> Shades:
        """Zero wherever the text changes nothing."""
        return Shades(ImageChops.difference(picture, bare).point(lambda change: change >= LEAST_CONTRAST), self._size)


def overlap(runs: list[Run]) -> bool:
    rows: defaultdict[tuple[int, int], list[Run]] = defaultdict(list)
    for run in runs:
        size = run.style.size
        for row in range(int((run.baseline - 0.6 * size) // _ROW), int(run.baseline // _ROW) + 1):
            rows[run.style.turn, row].append(run)
    for members in rows.values():
        members.sort(key=lambda run: run.start)
        for last, run in pairwise(members):
            size = min(last.style.size, run.style.size)
            if last.end - run.start > 0.2 * size and abs(last.baseline - run.baseline) < 0.8 * size:
                return True
    return False


def _is_plainly_marked(run: Run, marks: Shades) -> bool:
    """A figure must show at both ends, for its sign or a digit may be covered by itself."""
    across = marks.row(run, run.start, run.end, run.baseline - 0.3 * run.style.size)
    if not any(across):
        band = _band(run, 0.15, 0.55) if any(map(str.isalnum, run.text)) else _band(run, -0.2, 0.8)
        return any(marks.patch(run, band))
    if run.text.isalpha() or not any(map(str.isdigit, run.text)):
        return True
    if run.text[0] in "(-−–":
        sign = run._replace(end=run.start + 0.25 * run.style.size)
        return any(marks.patch(sign, _band(sign, 0.15, 0.55)))
    half = int(run.style.size / 2) + 1
    return any(across[:half]) and (run.text[-1] in ".,;:”’\"'*" or any(across[-half:]))


def _shows(glyph: Run, ink: Ink, marks: Shades) -> bool:
    """It must show in its middle: a cover often leaves its tips, and its neighbour's ink reaches its edges."""
    if not glyph.style.painted:
        return True
    across, down = 0.1 * (ink.right - ink.left), 0.25 * (ink.bottom - ink.top)
    middle = Ink(ink.left + across, ink.top + down, ink.right - across, ink.bottom - down)
    if not glyph.text.isalnum():  # "=" and ":" have nothing in their middle.
        return any(marks.patch(glyph, middle if glyph.text in "()$," else ink))
    # The bounds of the ink may be wrong where another font stands in for a missing one.
    inset = 0.2 * (glyph.end - glyph.start)
    body = _band(glyph, 0.15, 0.5)._replace(left=glyph.start + inset, right=glyph.end - inset)
    return any(marks.patch(glyph, middle)) or any(marks.patch(glyph, body))


def _with_whole_words(judged: list[tuple[Run, bool]]) -> list[Run]:
    """The glyphs that show, and the rest of a text that its cell cuts off: "1,005" must not stand for "1,005,983"."""
    shown = {glyph for glyph, shows in judged if shows}
    kept = []
    for phrase in touching([glyph for glyph, _ in judged], _SPACE):
        for piece in (list(glyphs) for _, glyphs in groupby(phrase, lambda glyph: id(glyph.style))):
            kept += piece if _is_cut(piece, shown) else [glyph for glyph in piece if glyph in shown]
    return kept


def _is_cut(piece: list[Run], shown: set[Run]) -> bool:
    """Whether it stops showing in the middle of a word, and no other digits have taken the place of its own."""
    edge = next((place for place, glyph in enumerate(piece) if glyph not in shown), 0)
    if not edge or piece[edge].after_space or not (piece[edge - 1].text.isalnum() or piece[edge - 1].text in ",./-"):
        return False
    return not any(
        other.text.isdigit()
        and other.start <= (glyph.start + glyph.end) / 2 <= other.end
        and abs(other.baseline - glyph.baseline) < glyph.style.size / 2
        for glyph in piece[edge:]
        if glyph.text.isdigit() and glyph not in shown
        for other in shown
    )


def _band(run: Run, low: float, high: float) -> Ink:
    """Between two heights above the baseline, in ems."""
    return Ink(run.start, run.baseline - high * run.style.size, run.end, run.baseline - low * run.style.size)


def _lies_on_writing(glyph: Run, background: Shades) -> bool:
    patch = background.patch(glyph, _band(glyph, 0.1, 0.6))
    return bool(patch) and max(patch) - min(patch) >= INK_CONTRAST


def _unpainted(glyph: Run) -> Run:
    return glyph._replace(style=glyph.style._replace(faint=True, painted=False))
