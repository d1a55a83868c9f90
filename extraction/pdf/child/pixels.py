"""How large to draw a page."""

import math

from extraction.geometry import Box

MAX_PIXELS = 16_000_000
_MAX_SIDE = 16_000  # WebP holds no more than 16,383.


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
