"""Small pictures of evidence: the lines of a page that matter, with the value marked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from io import BytesIO
from urllib.parse import urlencode
from uuid import UUID

import numpy
from django.urls import reverse
from PIL import Image, ImageChops, ImageDraw

from extraction.geometry import Box, Spot, enclosing
from extraction.values import Evidence

MOST_BOXES = 12
# In pixels of a page image.
_WIDEST_GAP, _SEAM, _MARK_MARGIN = 28, 9, 3
# How far a picture reaches to either side, as a share of the page: past a row, and round a value in running text.
_REACH_OF_A_ROW, _REACH_OF_TEXT = 0.25, 0.45
_MARKER, _OUTLINE, _SEAM_COLOUR = "#fff0a8", "#a86a00", "#e4e7ec"


@dataclass(frozen=True, slots=True)
class Picture:
    url: str
    page: int
    description: str


def picture_of(document_id: UUID | None, evidence: Evidence | None) -> Picture | None:
    if document_id is None or evidence is None:
        return None
    figure = evidence.figure

    def on_the_page(spots: Iterable[Spot | None]) -> list[str]:
        boxes = [spot.box for spot in spots if spot and spot.page == figure.page][:MOST_BOXES]
        return [",".join(f"{min(max(side, 0), 1):.4f}" for side in box) for box in boxes]

    query = {
        "mark": on_the_page([figure, *evidence.addends]),
        "near": on_the_page([evidence.row, evidence.column, evidence.scale_note]),
    }
    row = f" in the row “{evidence.row.text}”" if evidence.row and evidence.row.text else ""
    address = reverse("governance:picture", args=[document_id, figure.page])
    return Picture(f"{address}?{urlencode(query, doseq=True)}", figure.page, f"“{figure.text}”{row}")


def draw(page_image: bytes, marks: Sequence[Box], near: Sequence[Box]) -> bytes:
    """As WebP. Distant lines are brought together, and wide gaps between columns closed, so the type stays large."""
    page = Image.open(BytesIO(page_image)).convert("RGB")
    _mark(page, marks)
    around, reach = enclosing([*marks, *near]), _REACH_OF_A_ROW if near else _REACH_OF_TEXT
    left, right = int(max(around.left - reach, 0) * page.width), int(min(around.right + reach, 1) * page.width)
    pixels = numpy.asarray(page)[:, left:right]
    seam = numpy.asarray(Image.new("RGB", (right - left, _SEAM), "white")).copy()
    seam[_SEAM // 2] = numpy.asarray(Image.new("RGB", (1, 1), _SEAM_COLOUR))[0, 0]
    strips = [part for top, bottom in _bands(marks, near, page.height) for part in (seam, pixels[top:bottom])][1:]
    output = BytesIO()
    Image.fromarray(_gaps_closed(numpy.concatenate(strips))).save(output, "WEBP", quality=88, method=1)
    return output.getvalue()


def _mark(page: Image.Image, marks: Sequence[Box]) -> None:
    for box in marks:
        left, top = (int(side) - _MARK_MARGIN for side in (box.left * page.width, box.top * page.height))
        right, bottom = (int(side) + _MARK_MARGIN for side in (box.right * page.width, box.bottom * page.height))
        patch = page.crop((left, top, right, bottom))
        page.paste(ImageChops.multiply(patch, Image.new("RGB", patch.size, _MARKER)), (left, top))
        ImageDraw.Draw(page).rounded_rectangle((left, top, right, bottom), radius=3, outline=_OUTLINE, width=2)


def _bands(marks: Sequence[Box], near: Sequence[Box], height: int) -> list[tuple[int, int]]:
    """Rows of pixels: each marked line with the lines on either side, and each other line alone."""
    line = min(marks[0].bottom - marks[0].top, 0.02) * height
    padded = [(box, 1.7 * line) for box in marks] + [(box, 0.25 * line) for box in near]
    spans = sorted((int(box.top * height - pad), int(box.bottom * height + pad) + 1) for box, pad in padded)
    bands: list[tuple[int, int]] = []
    for top, bottom in spans:
        if bands and top <= bands[-1][1] + line:
            bands[-1] = (bands[-1][0], max(bands[-1][1], bottom))
        else:
            bands.append((min(max(top, 0), height - 1), bottom))
    return bands


def _gaps_closed(pixels: numpy.ndarray) -> numpy.ndarray:
    """A column of pixels that repeats the one before it holds no type, even where rows are shaded or ruled."""
    columns = numpy.arange(pixels.shape[1])
    differs = numpy.concatenate([[True], (pixels[:, 1:] != pixels[:, :-1]).any(axis=(0, 2))])
    repeats = columns - numpy.maximum.accumulate(columns * differs)
    kept: numpy.ndarray = pixels[:, repeats < _WIDEST_GAP]
    return kept
