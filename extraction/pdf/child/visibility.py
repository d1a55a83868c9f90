"""Dropping text that nobody can see: unpainted, white on white, covered or clipped.

A reviewer could never confirm such a value. The unpainted text of a searchable scan stays, as the scan shows it.
"""

from PIL import Image, ImageStat

from extraction.geometry import Box
from extraction.pdf.child.glyphs import Run

LEAST_CONTRAST = 5
INK_CONTRAST = 50
_PAPER = 225


def visible(placed: list[tuple[Run, Box]], picture: Image.Image) -> list[tuple[Run, Box]]:
    """`picture` is the rendered page, in grey."""
    shades = picture.tobytes()
    inked = [index for index, (run, _) in enumerate(placed) if not run.style.faint]
    # If no word shows at all, keep them all: the likelier cause is a font that this machine cannot draw.
    shown = {index for index in inked if _marks_page(placed[index][1], picture, shades)} or set(inked)
    printed = [placed[index][1] for index in shown]
    return [
        (run, box)
        for index, (run, box) in enumerate(placed)
        if index in shown or (run.style.faint and _shows(run, box, picture, printed))
    ]


def _marks_page(box: Box, picture: Image.Image, shades: bytes) -> bool:
    width, height = picture.size
    row = min(int((box.top + box.bottom) / 2 * height), height - 1) * width
    across = shades[row + int(box.left * width) : row + int(box.right * width)]
    # One row of pixels settles nearly every word, at a tenth of the cost.
    return (
        bool(across and max(across) - min(across) >= LEAST_CONTRAST)
        or _contrast(_patch(picture, box)) >= LEAST_CONTRAST
    )


def _shows(run: Run, box: Box, picture: Image.Image, printed: list[Box]) -> bool:
    patch = _patch(picture, box)
    if run.style.painted:
        stands_out = _contrast(patch) >= LEAST_CONTRAST and ImageStat.Stat(patch).median[0] < _PAPER
    else:
        stands_out = _contrast(patch) >= INK_CONTRAST
    return stands_out and not any(box.hits(other) for other in printed)


def _patch(picture: Image.Image, box: Box) -> Image.Image:
    width, height = picture.size
    left, top = min(int(box.left * width), width - 1), min(int(box.top * height), height - 1)
    return picture.crop((left, top, min(width, int(box.right * width) + 1), min(height, int(box.bottom * height) + 1)))


def _contrast(patch: Image.Image) -> int:
    shades = patch.tobytes()
    return max(shades) - min(shades)
