"""Drawing a page, and how large."""

import math
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from extraction.geometry import WHOLE_PAGE, Box

MAX_PIXELS = 16_000_000
_MAX_SIDE = 16_000  # WebP holds no more than 16,383.


def rendered(page: pdfium.PdfPage, scale: float, box: Box = WHOLE_PAGE, *, grey: bool) -> Image.Image:
    (width, height), (left, top, right, bottom) = pixel_window(page.get_size(), scale, box)
    layout = raw.FPDFBitmap_Gray if grey else raw.FPDFBitmap_BGRx
    with closing(pdfium.PdfBitmap.new_native(right - left, bottom - top, layout)) as bitmap:
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, bitmap.width, bitmap.height)
        placement = (bitmap, page, -left, -top, width, height, 0, raw.FPDF_ANNOT)
        raw.FPDF_RenderPageBitmap(*placement)
        if page.formenv:
            raw.FPDF_FFLDraw(page.formenv, *placement)
        picture: Image.Image = bitmap.to_pil().convert("L" if grey else "RGB")
        return picture


def pixel_window(
    size: tuple[float, float], scale: float, box: Box
) -> tuple[tuple[int, int], tuple[int, int, int, int]]:
    """The whole page's size in pixels, and the box's edges within it, at least a pixel apart."""
    scale = min(scale, math.sqrt(MAX_PIXELS / (size[0] * size[1])), _MAX_SIDE / max(size))
    width, height = (max(1, round(side * scale)) for side in size)
    left, right = _span(box.left, box.right, width)
    top, bottom = _span(box.top, box.bottom, height)
    return (width, height), (left, top, right, bottom)


def _span(start: float, end: float, length: int) -> tuple[int, int]:
    first = min(max(0, math.floor(start * length)), length - 1)
    return first, min(max(first + 1, math.ceil(end * length)), length)
