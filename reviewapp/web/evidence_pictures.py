"""Small pictures of evidence: the lines of a page that matter, with the value marked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from urllib.parse import urlencode
from uuid import UUID

import numpy
from django.urls import reverse
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageDraw

from extraction.geometry import Box, Spot, enclosing
from extraction.values import Evidence

MOST_BOXES = 12
# In pixels of a page image.
_WIDEST_GAP, _GUTTER, _BORDER, _MARK_MARGIN = 24, 15, 10, 3
# The least step in brightness, of 255, at the edge of a letter.
_SHARP = 70
# How far a picture reaches to either side, as a share of the page: past a row, and round a value with no known label.
_REACH_OF_A_ROW, _REACH_OF_A_LINE = 0.01, 0.8
_MARKER, _OUTLINE, _SEAM = "#fff0a8", "#a86a00", "#dde1e8"

Pixels = NDArray[numpy.uint8]
Flags = NDArray[numpy.bool_]


@dataclass(frozen=True, slots=True)
class Picture:
    url: str
    page: int
    description: str
    # For a sum: a picture of each other page that has one of its terms.
    others: tuple["Picture", ...] = ()


@dataclass(frozen=True, slots=True)
class _Cut:
    """The ranges of rows, and the columns, that are taken from a page's pixels."""

    bands: list[tuple[int, int]]
    columns: NDArray[numpy.int_]

    def holds(self, box: Box, size: tuple[int, int]) -> bool:
        width, height = size
        middle = (box.top + box.bottom) / 2 * height
        across = self.columns[0] - _GUTTER <= box.left * width and box.right * width <= self.columns[-1] + _GUTTER
        return bool(across) and any(top <= middle <= bottom for top, bottom in self.bands)


def picture_of(document_id: UUID | None, evidence: Evidence | None) -> Picture | None:
    if document_id is None or evidence is None:
        return None
    elsewhere = {each.page: each for each in evidence.addends if each.page != evidence.figure.page}
    others = (_of_one_page(document_id, Evidence(each, addends=evidence.addends)) for each in elsewhere.values())
    return replace(_of_one_page(document_id, evidence), others=tuple(others))


def _of_one_page(document_id: UUID, evidence: Evidence) -> Picture:
    figure = evidence.figure

    def on_the_page(spots: Iterable[Spot | None]) -> list[str]:
        boxes = [spot.box for spot in spots if spot and spot.page == figure.page][:MOST_BOXES]
        return [",".join(f"{min(max(side, 0), 1):.4f}" for side in box) for box in boxes]

    query = {
        "mark": on_the_page(dict.fromkeys([figure, *evidence.addends])),
        "near": on_the_page([evidence.row, evidence.column]),
        "note": on_the_page([evidence.scale_note]),
    }
    row = f" in the row “{evidence.row.text}”" if evidence.row and evidence.row.text else ""
    address = reverse("memory:picture", args=[document_id, figure.page])
    return Picture(f"{address}?{urlencode(query, doseq=True)}", figure.page, f"“{figure.text}”{row}")


def draw(page_image: bytes, marks: Sequence[Box], near: Sequence[Box], note: Box | None = None) -> bytes:
    """As WebP. Distant lines are brought together, and wide gaps between columns closed, so the type stays large."""
    page = Image.open(BytesIO(page_image)).convert("RGB")
    _mark(page, marks)
    pixels = numpy.asarray(page)
    cut = _cut(pixels, marks, near, reach=_REACH_OF_A_ROW if near else _REACH_OF_A_LINE)
    cuts = [_cut(pixels, [], [note], reach=0), cut] if note and not cut.holds(note, page.size) else [cut]
    strips = [pixels[top:bottom, each.columns] for each in cuts for top, bottom in each.bands]
    width = max(strip.shape[1] for strip in strips) + 2 * _BORDER
    picture = Image.new("RGB", (width, sum(len(strip) + _BORDER for strip in strips) + _BORDER), "white")
    top = _BORDER
    for strip in strips:
        if top > _BORDER:
            ImageDraw.Draw(picture).line((0, top - _BORDER // 2, width, top - _BORDER // 2), _SEAM)
        picture.paste(Image.fromarray(strip), (_BORDER, top))
        top += len(strip) + _BORDER
    output = BytesIO()
    picture.save(output, "WEBP", quality=88, method=1)
    return output.getvalue()


def _mark(page: Image.Image, marks: Sequence[Box]) -> None:
    for box in marks:
        left, top = (int(side) - _MARK_MARGIN for side in (box.left * page.width, box.top * page.height))
        right, bottom = (int(side) + _MARK_MARGIN for side in (box.right * page.width, box.bottom * page.height))
        patch = page.crop((left, top, right, bottom))
        page.paste(ImageChops.multiply(patch, Image.new("RGB", patch.size, _MARKER)), (left, top))
        ImageDraw.Draw(page).rounded_rectangle((left, top, right, bottom), radius=3, outline=_OUTLINE, width=2)


def _cut(pixels: Pixels, marks: Sequence[Box], near: Sequence[Box], *, reach: float) -> _Cut:
    """Whole lines and whole words, with the columns of all strips still above one another."""
    height, width = pixels.shape[:2]
    around = enclosing([*marks, *near])
    left, right = min(int(max(around.left - reach, 0) * width), width - 1), int((around.right + reach) * width) + 1
    # Find text by its sharp changes of brightness along a line, which shading and horizontal rules lack.
    grey = pixels[:, :, 1].astype(int)
    edges = numpy.abs(numpy.diff(grey, axis=1, prepend=grey[:, :1])) > _SHARP
    bands = _bands(marks, near, numpy.asarray(edges[:, left:right].any(axis=1)))
    # Widen to whole words, first on the marked lines alone: a heading may leave no gap that all the lines share.
    marked = [(int(box.top * height), int(box.bottom * height) + 1) for box in marks]
    for lines in filter(None, (marked, bands)):
        inked = numpy.concatenate([edges[top:bottom] for top, bottom in lines]).any(axis=0)
        in_a_word = numpy.convolve(inked, numpy.ones(_GUTTER), "same")[:width] > 0
        left, right = _widened(left, right, in_a_word, width // 8)
    columns = numpy.arange(left, right)
    since_ink = columns - numpy.maximum.accumulate(numpy.where(in_a_word[left:right], columns, left))
    return _Cut(bands, columns[since_ink < _WIDEST_GAP])


def _bands(marks: Sequence[Box], near: Sequence[Box], inked: Flags) -> list[tuple[int, int]]:
    """Rows of pixels: each marked line with the lines on either side, and each other line alone."""
    height, first = len(inked), [*marks, *near][0]
    line = int(min(first.bottom - first.top, 0.02) * height)
    padded = [(box, 1.2 * line) for box in marks] + [(box, 0.1 * line) for box in near]
    spans = [
        (min(max(int(box.top * height - pad), 0), height - 1), int(box.bottom * height + pad) + 1)
        for box, pad in padded
    ]
    bands: list[tuple[int, int]] = []
    for top, bottom in sorted(_widened(*span, inked, 2 * line) for span in spans):
        if bands and top <= bands[-1][1] + line:
            bands[-1] = (bands[-1][0], max(bands[-1][1], bottom))
        else:
            bands.append((top, bottom))
    return bands


def _widened(start: int, end: int, inked: Flags, most: int) -> tuple[int, int]:
    """Out to the nearest clear line of pixels on each side, so that no letter is cut through."""
    end = min(end, len(inked))
    before = (each for each in range(start, max(start - most, -1), -1) if not inked[each])
    after = (each + 1 for each in range(end - 1, min(end + most, len(inked))) if not inked[each])
    return next(before, start), next(after, end)
