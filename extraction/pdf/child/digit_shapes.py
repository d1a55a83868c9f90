"""Whether a font's digits look like the digits that it says they are.

This only decides whether OCR should look, so it compares thumbnails with those of two standard typefaces.
"""

import ctypes
import math
from contextlib import closing
from functools import cache
from operator import mul
from string import digits

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from extraction.pdf.child.glyphs import Draw, Ink, Run

_THUMBNAIL = (6, 9)
_PIXELS_AN_EM = 36
_INVERTED = bytes(range(255, -1, -1))
_TYPEFACES = (b"Helvetica", b"Helvetica-Bold", b"Helvetica-Oblique", b"Times-Roman", b"Times-Bold", b"Times-Italic")
# Another digit must fit this well, and this much better than the one named. Both are correlations.
_GOOD_FIT, _MARGIN = 0.8, 0.2


def has_misnamed_digit(samples: list[tuple[Run, Ink]], draw: Draw) -> bool:
    for glyph, ink in samples:
        scale = _PIXELS_AN_EM / glyph.style.size
        if _is_another_digit(glyph.text, _thumbnail(draw(ink.grown(1 / scale), glyph.style.turn, scale))):
            return True
    return False


def _is_another_digit(named: str, thumbnail: bytes) -> bool:
    shape = _normalised(thumbnail)

    def fit(digit: str) -> float:
        return max(sum(map(mul, shape, model)) for model in _models()[digit])

    own = fit(named)
    return own < 1 - _MARGIN and max(map(fit, digits)) > max(_GOOD_FIT, own + _MARGIN)


def _thumbnail(picture: Image.Image) -> bytes:
    """Most of a digit's edge is ground, which tells light type from dark."""
    shades, width = picture.tobytes(), picture.width
    edge = sorted(shades[:width] + shades[-width:] + shades[::width] + shades[width - 1 :: width])
    middle = (min(shades) + max(shades)) // 2
    if edge[len(edge) // 2] > middle:
        shades, middle = shades.translate(_INVERTED), 255 - middle
    bounds = Image.frombytes("L", picture.size, shades.translate(bytes(middle) + b"\xff" * (256 - middle))).getbbox()
    return Image.frombytes("L", picture.size, shades).resize(_THUMBNAIL, Image.Resampling.BILINEAR, bounds).tobytes()


def _normalised(thumbnail: bytes) -> list[float]:
    mean = sum(thumbnail) / len(thumbnail)
    length = math.hypot(*(shade - mean for shade in thumbnail)) or 1
    return [(shade - mean) / length for shade in thumbnail]


@cache
def _models() -> dict[str, list[list[float]]]:
    cell = 2 * _PIXELS_AN_EM
    with closing(pdfium.PdfDocument.new()) as pdf:
        page = pdf.new_page(cell * len(digits), cell * len(_TYPEFACES))
        for row, typeface in enumerate(_TYPEFACES):
            for column, digit in enumerate(digits):
                text = raw.FPDFPageObj_NewTextObj(pdf, typeface, _PIXELS_AN_EM)
                raw.FPDFText_SetText(text, (ctypes.c_ushort * 2)(ord(digit)))
                raw.FPDFPageObj_Transform(text, 1, 0, 0, 1, (column + 0.25) * cell, (row + 0.25) * cell)
                raw.FPDFPage_InsertObject(page, text)
        sheet = page.render(grayscale=True).to_pil().copy()
    return {
        digit: [
            _normalised(_thumbnail(sheet.crop((column * cell, top, (column + 1) * cell, top + cell))))
            for top in range(0, sheet.height, cell)
        ]
        for column, digit in enumerate(digits)
    }
