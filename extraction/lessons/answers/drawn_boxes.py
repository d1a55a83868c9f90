"""Tick boxes that are drawn or scanned, and so are in the page's picture and not among its words."""

import io
from collections.abc import Iterator
from functools import lru_cache

from PIL import Image

from extraction.geometry import Box
from extraction.pages import Document, TextSource
from extraction.pdf.document import PdfDocument
from extraction.text.labels import letters

Pixel = tuple[int, int]
_INK_BELOW = 170
# In line heights: how far from its words a box may start, and how large it may be.
_REACH, _SMALLEST, _LARGEST = 3.0, 0.55, 2.0
# The share of each side that an outline runs along.
_SQUARE, _ROUND = 0.9, 0.4
# The share of a box's width that is not its middle, on each side, and how much of that middle is inked.
_MARGIN = 0.24
_EMPTY, _TICKED = 0.01, 0.1
_SOLID = 0.75
_READ_AS = frozenset("xXOD0口")


def drawn_box(document: Document, page: int, words: Box, side: int) -> tuple[bool, float] | None:
    """Whether the box on that side of the words is ticked, and how many line heights away it is.

    None if there is no box, or it is unclear what is in it.
    """
    if not isinstance(document, PdfDocument):
        return None
    picture = _decoded(document.image(page))
    width, height = picture.size
    line, y = (words.bottom - words.top) * height, round(words.centre[1] * height)
    edge = round((words.right if side > 0 else words.left) * width)
    if document.page(page).source is TextSource.OCR:
        # OCR often takes a ticked box for a part of its word. No letter is as square.
        within = _shapes(picture, range(edge + side, edge - side * round(line / 2), -side), y, line)
        if (shape := next(within, None)) and _is_outline(shape, line, _SQUARE):
            return _reading(picture, shape, 0.0)
    for shape in _shapes(picture, range(edge + 2 * side, edge + side * round(_REACH * line), side), y, line):
        left, top, right, bottom = _bounds(shape)
        if _is_in_a_word(document, page, Box(left / width, top / height, right / width, bottom / height)):
            return None
        if _is_outline(shape, line, _ROUND):
            return _reading(picture, shape, min(abs(left - edge), abs(right - edge)) / line)
    return None


def _shapes(picture: Image.Image, xs: range, y: int, line: float) -> Iterator[set[Pixel]]:
    """Those that this stretch of a row of pixels crosses, in order."""
    passed: set[Pixel] = set()
    for x in xs:
        if (x, y) not in passed and _is_ink(picture, (x, y)):
            passed |= (shape := _shape_at(picture, (x, y), round(_LARGEST * line) + 1))
            yield shape


def _bounds(shape: set[Pixel]) -> tuple[int, int, int, int]:
    xs, ys = zip(*shape, strict=True)
    return min(xs), min(ys), max(xs) + 1, max(ys) + 1


def _reading(picture: Image.Image, box: set[Pixel], gap: float) -> tuple[bool, float] | None:
    left, top, right, bottom = _bounds(box)
    inset = round((right - left) * _MARGIN)
    middle = picture.crop((left + inset, top + inset, right - inset, bottom - inset)).tobytes()
    inked = sum(shade < _INK_BELOW for shade in middle) / max(len(middle), 1)
    return None if _EMPTY < inked < _TICKED else (inked >= _TICKED, gap)


@lru_cache(maxsize=2)
def _decoded(image: bytes) -> Image.Image:
    return Image.open(io.BytesIO(image)).convert("L")


def _is_ink(picture: Image.Image, pixel: Pixel) -> bool:
    shade = picture.getpixel(pixel) if 0 <= pixel[0] < picture.width and 0 <= pixel[1] < picture.height else None
    return isinstance(shade, int) and shade < _INK_BELOW


def _shape_at(picture: Image.Image, start: Pixel, reach: int) -> set[Pixel]:
    """The ink that is joined to this pixel, as far as `reach`."""
    shape, waiting = {start}, [start]
    while waiting:
        x, y = waiting.pop()
        for near in ((x + across, y + down) for across in (-1, 0, 1) for down in (-1, 0, 1)):
            is_close = max(abs(near[0] - start[0]), abs(near[1] - start[1])) <= reach
            if near not in shape and is_close and _is_ink(picture, near):
                shape.add(near)
                waiting.append(near)
    return shape


def _is_in_a_word(document: Document, page: int, box: Box) -> bool:
    """Many letters have an outline too. A typed tick is no word, and nor is what OCR makes of a box."""
    there = (word.text for word in document.page(page).words if word.box.contains(*box.centre))
    return any(len(letters(text)) > 1 or (text.isalnum() and text not in _READ_AS) for text in there)


def _is_outline(shape: set[Pixel], line: float, least: float) -> bool:
    """Whether it runs along that share of each of its four sides. A solid shape is a bullet."""
    left, top, right, bottom = _bounds(shape)
    wide, high = right - left, bottom - top
    if not (_SMALLEST * line <= high <= _LARGEST * line and 0.75 <= wide / high <= 1.33):
        return False
    sides = (
        len({x for x, y in shape if y < top + 2}) / wide,
        len({x for x, y in shape if y >= bottom - 2}) / wide,
        len({y for x, y in shape if x < left + 2}) / high,
        len({y for x, y in shape if x >= right - 2}) / high,
    )
    return min(sides) >= least and len(shape) < _SOLID * wide * high
