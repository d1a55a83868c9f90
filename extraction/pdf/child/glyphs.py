"""A page's characters as PDFium places them, measured along the direction in which each one reads."""

import ctypes
import math
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extraction.pdf.child.characters import cleaned

_BOLD_NAME = re.compile(rb"bold|black|heavy|demi|[-,]bd|-sb", re.IGNORECASE)
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_NEARLY_WHITE = 245


@dataclass(frozen=True, slots=True)
class Style:
    size: float
    bold: bool
    turn: int
    # Unpainted, transparent or white: only the rendered page can tell whether anything shows there.
    faint: bool = False
    painted: bool = True


class Glyph(NamedTuple):
    """In points, on the displayed page turned by `style.turn` about its top left corner: see `upright`."""

    text: str
    start: float
    end: float
    baseline: float
    style: Style
    after_space: bool


def upright(x: float, y: float, turn: int) -> tuple[float, float]:
    """Turns a point clockwise about the origin, with y pointing down."""
    if turn == 0:
        return x, y
    return (-y, x) if turn == 90 else (-x, -y) if turn == 180 else (y, -x)


def turn_of(x: float, y: float) -> int:
    """The turn that makes text running in this direction (y pointing down) read from left to right."""
    return round(-math.degrees(math.atan2(y, x)) / 90) % 4 * 90


_clean = lru_cache(maxsize=4096)(lambda code: cleaned(chr(code)) if code <= 0x10FFFF else "")


def glyphs_of(page: pdfium.PdfPage, text_page: pdfium.PdfTextPage) -> list[Glyph]:
    handle, rotation = text_page.raw, page.get_rotation()
    left, bottom, right, top = page.get_bbox()
    # The corner of the crop that is displayed at the top left.
    corner_x, corner_y = {0: (left, top), 90: (left, bottom), 180: (right, bottom), 270: (right, top)}[rotation]
    rect, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    styles: dict[int, Style] = {}
    glyphs: list[Glyph] = []
    after_space = False
    for index in range(text_page.count_chars()):
        text = _clean(raw.FPDFText_GetUnicode(handle, index))
        if not text or text.isspace() or not (owner := raw.FPDFText_GetTextObject(handle, index)):
            after_space = after_space or bool(text)
            continue
        raw.FPDFText_GetLooseCharBox(handle, index, rect)
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        address = ctypes.addressof(owner.contents)
        if (style := styles.get(address)) is None:
            style = styles[address] = _style(handle, index, owner, rect, rotation)
        turn = (rotation + style.turn) % 360
        one = upright(rect.left - corner_x, corner_y - rect.top, turn)[0]
        other = upright(rect.right - corner_x, corner_y - rect.bottom, turn)[0]
        baseline = upright(x.value - corner_x, corner_y - y.value, turn)[1]
        glyphs.append(Glyph(text, min(one, other), max(one, other), baseline, style, after_space))
        after_space = False
    return glyphs


def _style(handle: Any, index: int, owner: Any, rect: Any, rotation: int) -> Style:
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(handle, index, matrix)
    nominal = raw.FPDFText_GetFontSize(handle, index)
    turn = turn_of(matrix.a * nominal, -matrix.b * nominal)
    stretch = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    size = abs(nominal) * stretch
    height = rect.right - rect.left if turn % 180 else rect.top - rect.bottom
    if height > 3 * size:  # A Type 3 font keeps its scale in its own matrix.
        size = height
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    mode = raw.FPDFTextObj_GetTextRenderMode(owner)
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    coloured = raw.FPDFText_GetFillColor(handle, index, red, green, blue, alpha)
    painted = mode not in _UNPAINTED and not (coloured and alpha.value == 0)
    white = bool(coloured) and min(red.value, green.value, blue.value) >= _NEARLY_WHITE
    bold = bool(_BOLD_NAME.search(name.value)) or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE
    return Style(round(size, 2), bold, (turn - rotation) % 360, white or not painted, painted)
