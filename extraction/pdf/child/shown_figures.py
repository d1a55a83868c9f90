"""Compares a page's figures with its picture: puts their signs right, and says whether OCR must check their digits."""

from collections.abc import Callable

import pypdfium2 as pdfium
from PIL import Image

from extraction.geometry import Box
from extraction.pdf.child.characters import LOST_DIGIT
from extraction.pdf.child.digit_shapes import has_misnamed_digit
from extraction.pdf.child.drawn_signs import with_drawn_signs
from extraction.pdf.child.glyph_shapes import Shape, as_drawn
from extraction.pdf.child.glyphs import Ink, Run, glyphs_of, ink_reader

Placed = list[tuple[Run, Box]]


class ShownFigures:
    """`render` draws part of the page in grey, at so many pixels a point."""

    def __init__(
        self, page: pdfium.PdfPage, text_page: pdfium.PdfTextPage, render: Callable[[float, Box], Image.Image]
    ) -> None:
        self._size = page.get_size()
        self._render = render
        self.glyphs, self._digits = as_drawn(glyphs_of(page, text_page), ink_reader(page, text_page))

    def keep_only(self, glyphs: list[Run], ink_of: Callable[[Run], Ink]) -> None:
        """Starts again from the glyphs that show, on a page that hides others."""
        self.glyphs, self._digits = as_drawn(glyphs, ink_of)

    def signed(self, placed: Placed, picture: Image.Image) -> Placed:
        return with_drawn_signs(placed, self._size, picture, self._draw)

    def are_suspect(self, placed: Placed, sound: set[Shape]) -> bool:
        """True if a figure is unpainted, and so some other OCR program's guess, or its font misnames a digit.

        `sound` holds the file's digits that have passed already, and is added to.
        """
        figures = [run for run, _ in placed if not run.text.isalpha()]
        if any(LOST_DIGIT in run.text or (not run.style.painted and _has_digit(run)) for run in figures):
            return True
        lines: dict[float, list[Run]] = {}
        for run in figures:
            lines.setdefault(run.baseline, []).append(run)
        shown = {
            shape: (glyph, ink)
            for shape, (glyph, ink) in self._digits.items()
            if shape not in sound and any(run.start <= glyph.start < run.end for run in lines.get(glyph.baseline, ()))
        }
        if has_misnamed_digit(list(shown.values()), self._draw):
            return True
        sound.update(shown)
        return False

    def _draw(self, ink: Ink, turn: int, scale: float) -> Image.Image:
        return self._render(scale, ink.box(turn, self._size)).rotate(-turn, expand=True)


def _has_digit(run: Run) -> bool:
    return any(map(str.isdigit, run.text))
