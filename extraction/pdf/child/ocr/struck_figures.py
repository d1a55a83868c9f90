"""Figures on a scan that have a line through them, which OCR reads as if it were not there."""

from dataclasses import replace

import numpy as np

from extraction.pages import Page, Word
from extraction.pdf.child.ocr.ink import Pixels, Rect, ink_of
from extraction.pdf.child.ocr.proofreading import DISPUTED, is_figure

_SHORTEST = 3
# In shares of a word's height, from its top: where a strike may start and end.
_HIGHEST, _LOWEST = 0.25, 0.68


def with_struck_figures_doubted(page: Page, picture: Pixels, scale: float) -> Page:
    """They stay, flagged, since a crease or a streak from the scanner looks the same."""
    ink = ink_of(picture, scale)
    words = (replace(word, confidence=DISPUTED) if _is_struck(word, ink) else word for word in page.words)
    return replace(page, words=tuple(words))


def _is_struck(word: Word, ink: Pixels) -> bool:
    """Whether a straight line, level or not, is inked all the way across it. Digits have paper between them."""
    if len(word.text) < _SHORTEST or not is_figure(word):
        return False
    rect = Rect(*(round(side * length) for side, length in zip(word.box, ink.shape[::-1] * 2, strict=True)))
    patch = np.rot90(rect.of(ink), -word.turn // 90)
    height, width = patch.shape
    columns = np.arange(height // 6, width - height // 6)
    ends = np.arange(int(_HIGHEST * height), int(_LOWEST * height))
    if len(columns) < height or not len(ends):
        return False
    lines = np.linspace(ends[:, None], ends[None, :], len(columns), axis=-1).round().astype(int)
    return bool(patch[lines, columns].all(axis=-1).any())
