"""Words that a PDF holds and a person cannot see: white on white, covered over, never drawn, or too small to read.

A model is shown only what the reviewer can check. The page's own picture decides, however the words were hidden.
"""

import io
import math
from dataclasses import replace
from functools import lru_cache

from PIL import Image

from extraction.geometry import Spot
from extraction.llm.untrusted import screened
from extraction.pages import Document, Page, TextSource, Word
from extraction.pdf.document import PdfDocument

_LEAST_POINTS = 2
# Between the lightest and the darkest pixel of a word, of 255.
_LEAST_CONTRAST = 24


def _hidden_words(document: Document, number: int) -> frozenset[Word]:
    page = document.page(number)
    if not isinstance(document, PdfDocument) or page.source is not TextSource.EMBEDDED:
        return frozenset()
    return _unseen(page, document.image(number))


def visible_page(document: Document, number: int) -> Page:
    page, hidden = document.page(number), _hidden_words(document, number)
    return replace(page, words=tuple(word for word in page.words if word not in hidden)) if hidden else page


def is_hidden(document: Document, spot: Spot) -> bool:
    """Whether any of the spot's words is hidden."""
    return any(
        word.text in spot.text and spot.box.contains(*word.box.centre) for word in _hidden_words(document, spot.page)
    )


def shown_text(document: Document, spot: Spot | None) -> str:
    """A label or a figure, as a model may see it."""
    return "" if spot is None or is_hidden(document, spot) else screened(spot.text)


@lru_cache(maxsize=32)
def _unseen(page: Page, image: bytes) -> frozenset[Word]:
    picture = Image.open(io.BytesIO(image)).convert("L")
    # Punctuation is never counted as hidden: a comma or an underline leaves no ink in the middle of its line.
    spelled = (word for word in page.words if any(map(str.isalnum, word.text)))
    return frozenset(word for word in spelled if _points(word, page) < _LEAST_POINTS or not _is_inked(word, picture))


def _points(word: Word, page: Page) -> float:
    left, top, right, bottom = word.box
    return (right - left) * page.width if word.turn % 180 else (bottom - top) * page.height


def _is_inked(word: Word, picture: Image.Image) -> bool:
    """Only the middle half of the line counts, since its neighbours reach into the rest."""
    left, top, right, bottom = word.box
    across, down = ((right - left) / 4, 0.0) if word.turn % 180 else (0.0, (bottom - top) / 4)
    first = math.floor((left + across) * picture.width), math.floor((top + down) * picture.height)
    last = math.ceil((right - across) * picture.width), math.ceil((bottom - down) * picture.height)
    inside = (max(first[0], 0), max(first[1], 0), min(last[0], picture.width), min(last[1], picture.height))
    if inside[0] >= inside[2] or inside[1] >= inside[3]:
        return False
    shades = picture.crop(inside).tobytes()
    return max(shades) - min(shades) >= _LEAST_CONTRAST
