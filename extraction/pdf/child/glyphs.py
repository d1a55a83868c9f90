"""A page's characters as PDFium places them, measured along the direction in which each one reads."""

import ctypes
import math
import re
import sys
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from extraction.geometry import Box
from extraction.pdf.child.characters import UNKNOWN, cleaned

_BOLD_NAME = re.compile(r"bold|black|heavy|demi|[-,]bd|-sb", re.IGNORECASE)
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_NEARLY_WHITE = 245
# Text at more degrees than this counts as diagonal. A searchable scan's text follows its skew, which is less.
_STEEPEST_LINE = 15


class Style(NamedTuple):
    size: float
    bold: bool
    turn: int
    # Unpainted, transparent or white: only the rendered page can tell whether anything shows there.
    faint: bool = False
    painted: bool = True
    diagonal: bool = False


class Run(NamedTuple):
    """One glyph, or the glyphs of a word.

    It is measured in points, on the displayed page turned by `style.turn` about its top left corner: see `upright`.
    """

    text: str
    start: float
    end: float
    baseline: float
    style: Style
    after_space: bool = False
    # A glyph's place among PDFium's characters.
    character: int = 0


class Ink(NamedTuple):
    """A rectangle, measured as a `Run` is."""

    left: float
    top: float
    right: float
    bottom: float

    def grown(self, margin: float) -> "Ink":
        return Ink(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def box(self, turn: int, size: tuple[float, float]) -> Box:
        left, top, right, bottom = _turned(self, -turn % 360)
        return Box(left / size[0], top / size[1], right / size[0], bottom / size[1])


# Draws part of the page in grey, upright for text of the given turn, at so many pixels a point.
Draw = Callable[[Ink, int, float], Image.Image]


def _turned(ink: Ink, turn: int) -> Ink:
    if not turn:
        return ink
    (x0, y0), (x1, y1) = upright(ink.left, ink.top, turn), upright(ink.right, ink.bottom, turn)
    return Ink(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))


def upright(x: float, y: float, turn: int) -> tuple[float, float]:
    """Turns a point clockwise about the origin, with y pointing down."""
    if turn == 0:
        return x, y
    return (-y, x) if turn == 90 else (-x, -y) if turn == 180 else (y, -x)


def turn_of(x: float, y: float) -> int:
    """The turn that makes text running in this direction (y pointing down) read from left to right."""
    return round(-math.degrees(math.atan2(y, x)) / 90) % 4 * 90


def is_diagonal(x: float, y: float) -> bool:
    return _STEEPEST_LINE < math.degrees(math.atan2(y, x)) % 90 < 90 - _STEEPEST_LINE


def crop_corner(crop: tuple[float, float, float, float], rotation: int) -> tuple[float, float]:
    """The corner that is displayed at the top left."""
    left, bottom, right, top = crop
    return {0: (left, top), 90: (left, bottom), 180: (right, bottom), 270: (right, top)}[rotation]


def is_bold(font_name: str) -> bool:
    return bool(_BOLD_NAME.search(font_name))


@lru_cache(maxsize=4096)
def _clean(code: int) -> str:
    return cleaned(chr(code)) if code <= sys.maxunicode else UNKNOWN


def unchecked(function: Any, result: Any) -> Any:
    """The same PDFium function without ctypes' argument conversion, which costs more than the call."""
    twin = type(function)(ctypes.cast(function, ctypes.c_void_p).value)
    twin.restype, twin.argtypes = result, None
    return twin


_unicode_of = unchecked(raw.FPDFText_GetUnicode, ctypes.c_uint)
address_of_owner = unchecked(raw.FPDFText_GetTextObject, ctypes.c_void_p)
_get_box = unchecked(raw.FPDFText_GetLooseCharBox, ctypes.c_int)
_get_ink = unchecked(raw.FPDFText_GetCharBox, ctypes.c_int)
_get_origin = unchecked(raw.FPDFText_GetCharOrigin, ctypes.c_int)
_get_matrix = unchecked(raw.FPDFText_GetMatrix, ctypes.c_int)
_get_colour = unchecked(raw.FPDFText_GetFillColor, ctypes.c_int)
_size_of = unchecked(raw.FPDFText_GetFontSize, ctypes.c_double)
_mode_of = unchecked(raw.FPDFTextObj_GetTextRenderMode, ctypes.c_int)
_address_of_font = unchecked(raw.FPDFTextObj_GetFont, ctypes.c_void_p)


def glyphs_of(page: pdfium.PdfPage, text_page: pdfium.PdfTextPage) -> list[Run]:
    handle, rotation = text_page.raw, page.get_rotation()
    corner_x, corner_y = crop_corner(page.get_bbox(), rotation)
    rect, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    into_rect, into_x, into_y = ctypes.byref(rect), ctypes.byref(x), ctypes.byref(y)
    read_style = _StyleReader(handle, rotation).read
    styles: dict[int, Style] = {}
    glyphs: list[Run] = []
    after_space = False
    for index in range(text_page.count_chars()):
        text = _clean(_unicode_of(handle, index))
        if not text or text.isspace() or not (owner := address_of_owner(handle, index)):
            after_space = after_space or bool(text)
            continue
        _get_box(handle, index, into_rect)
        _get_origin(handle, index, into_x, into_y)
        if (style := styles.get(owner)) is None:
            style = styles[owner] = read_style(index, owner, rect)
        start, end, baseline = rect.left - corner_x, rect.right - corner_x, corner_y - y.value
        if turn := (rotation + style.turn) % 360:
            sides = upright(start, corner_y - rect.top, turn)[0], upright(end, corner_y - rect.bottom, turn)[0]
            start, end, baseline = min(sides), max(sides), upright(x.value - corner_x, baseline, turn)[1]
        glyphs.append(Run(text, start, end, baseline, style, after_space, index))
        after_space = False
    return glyphs


def ink_reader(page: pdfium.PdfPage, text_page: pdfium.PdfTextPage) -> Callable[[Run], Ink]:
    """Gives the bounds of what a glyph from `glyphs_of` draws."""
    handle, rotation = text_page.raw, page.get_rotation()
    x, y = crop_corner(page.get_bbox(), rotation)
    left, right, bottom, top = sides = [ctypes.c_double() for _ in range(4)]
    into_sides = [ctypes.byref(side) for side in sides]

    def ink_of(glyph: Run) -> Ink:
        _get_ink(handle, glyph.character, *into_sides)
        ink = Ink(left.value - x, y - top.value, right.value - x, y - bottom.value)
        return _turned(ink, (rotation + glyph.style.turn) % 360)

    return ink_of


class _StyleReader:
    """Keeps its buffers, because a page printed from a browser may have a text object for every letter."""

    def __init__(self, handle: Any, rotation: int) -> None:
        self._handle = handle
        self._rotation = rotation
        self._matrix = raw.FS_MATRIX()
        self._colour = (ctypes.c_uint * 4)()
        self._channels = [ctypes.byref(self._colour, channel * ctypes.sizeof(ctypes.c_uint)) for channel in range(4)]
        self._bold_fonts: dict[int, bool] = {}

    def read(self, index: int, owner: int, rect: Any) -> Style:
        size, turn = self._size_and_turn(index, rect)
        text_object = ctypes.c_void_p(owner)
        mode = _mode_of(text_object)
        *shades, alpha = self._colour[:] if _get_colour(self._handle, index, *self._channels) else (0, 0, 0, 255)
        painted = mode not in _UNPAINTED and alpha > 0
        white = min(shades) >= _NEARLY_WHITE and mode == raw.FPDF_TEXTRENDERMODE_FILL
        bold = self._is_bold(index, _address_of_font(text_object)) or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE
        diagonal = is_diagonal(self._matrix.a, self._matrix.b)
        return Style(round(size, 2), bold, (turn - self._rotation) % 360, white or not painted, painted, diagonal)

    def _size_and_turn(self, index: int, rect: Any) -> tuple[float, int]:
        matrix = self._matrix
        _get_matrix(self._handle, index, ctypes.byref(matrix))
        nominal, a, b = _size_of(self._handle, index), matrix.a, matrix.b
        turn = turn_of(a * nominal, -b * nominal)
        size = abs(nominal * (a * matrix.d - b * matrix.c)) / (math.hypot(a, b) or 1)
        height = rect.right - rect.left if turn % 180 else rect.top - rect.bottom
        # Take the box's height where the size is far too small: a Type 3 font keeps its scale in a matrix of its own.
        return (height if height > 3 * size else size), turn

    def _is_bold(self, index: int, font: int) -> bool:
        if font not in self._bold_fonts:
            name = ctypes.create_string_buffer(128)
            raw.FPDFText_GetFontInfo(self._handle, index, name, len(name), None)
            self._bold_fonts[font] = is_bold(name.value.decode("latin-1"))
        return self._bold_fonts[font]
