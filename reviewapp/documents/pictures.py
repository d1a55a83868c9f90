"""A picture of the part of a page that a value was read from."""

import io

from PIL import Image, ImageDraw

from extraction.geometry import Box, enclosing
from extraction.pdf.document import PdfDocument
from extraction.values import Evidence

_MARGIN = 0.025
_PADDING_PIXELS = 4
_FIGURE_TINT, _CONTEXT_TINT = (255, 196, 0, 90), (60, 120, 255, 45)


def marked_evidence(source: PdfDocument, evidence: Evidence) -> bytes:
    """WebP of the figure with its row label, column header and scale note, each tinted."""
    page = evidence.figure.page
    figures = [spot.box for spot in (evidence.figure, *evidence.addends) if spot.page == page]
    context = [spot.box for spot in (evidence.row, evidence.column, evidence.scale_note) if spot and spot.page == page]
    picture = Image.open(io.BytesIO(source.image(page))).convert("RGB")
    pen = ImageDraw.Draw(picture, "RGBA")
    for boxes, tint in ((context, _CONTEXT_TINT), (figures, _FIGURE_TINT)):
        for box in boxes:
            left, top, right, bottom = _in_pixels(box, picture)
            pen.rectangle(
                (left - _PADDING_PIXELS, top - _PADDING_PIXELS, right + _PADDING_PIXELS, bottom + _PADDING_PIXELS), tint
            )
    marked = enclosing([*figures, *context])
    band = Box(0, max(0, marked.top - _MARGIN), 1, min(1, marked.bottom + _MARGIN))
    output = io.BytesIO()
    picture.crop(_in_pixels(band, picture)).save(output, "WEBP", quality=85, method=1)
    return output.getvalue()


def _in_pixels(box: Box, picture: Image.Image) -> tuple[float, float, float, float]:
    return box.left * picture.width, box.top * picture.height, box.right * picture.width, box.bottom * picture.height
