"""The pieces in which a page draws its text, and switching them off to see what each one adds to the picture."""

import ctypes
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extraction.pdf.child.glyphs import is_diagonal, unchecked

_page_part = unchecked(raw.FPDFPage_GetObject, ctypes.c_void_p)
_form_part = unchecked(raw.FPDFFormObj_GetObject, ctypes.c_void_p)
_type_of = unchecked(raw.FPDFPageObj_GetType, ctypes.c_int)
_set_active = unchecked(raw.FPDFPageObj_SetIsActive, ctypes.c_int)
_get_matrix = unchecked(raw.FPDFPageObj_GetMatrix, ctypes.c_int)
_get_bounds = unchecked(raw.FPDFPageObj_GetBounds, ctypes.c_int)
_count_in_form = unchecked(raw.FPDFFormObj_CountObjects, ctypes.c_int)

_MOST_SHEETS = 8
_CELL = 24  # points
# Kerning and tight lines make neighbours overlap by less than this share of the smaller one.
_OVERLAP = 0.3

Rectangle = tuple[float, float, float, float]


class TextObject(NamedTuple):
    handle: ctypes.c_void_p
    # From the space of the form that holds it to the page's.
    placement: pdfium.PdfMatrix


def text_objects(page: pdfium.PdfPage, *, diagonal: bool = False) -> list[TextObject]:
    """In the order of drawing. Diagonal text gives no words, so it is listed by itself."""
    found = []
    matrix = raw.FS_MATRIX()
    into_matrix = ctypes.byref(matrix)

    def collect(addresses: list[int], placement: pdfium.PdfMatrix) -> None:
        for handle in map(ctypes.c_void_p, addresses):
            kind = _type_of(handle)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                _get_matrix(handle, into_matrix)
                a, b = matrix.a, matrix.b
                x, y = a * placement.a + b * placement.c, a * placement.b + b * placement.d
                if bool(y and is_diagonal(x, y)) == diagonal:
                    found.append(TextObject(handle, placement))
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                _get_matrix(handle, into_matrix)
                inner = pdfium.PdfMatrix.from_raw(matrix).multiply(placement)
                collect([_form_part(handle, index) for index in range(_count_in_form(handle))], inner)

    whole = page.raw
    collect([_page_part(whole, index) for index in range(raw.FPDFPage_CountObjects(whole))], pdfium.PdfMatrix())
    return found


@contextmanager
def switched(objects: Collection[TextObject], *, on: bool) -> Iterator[None]:
    """PDFium neither draws nor reads an object that is off."""
    for each in objects:
        _set_active(each.handle, on)
    try:
        yield
    finally:
        for each in objects:
            _set_active(each.handle, not on)


def sheets_of(objects: list[TextObject]) -> list[list[TextObject]]:
    """Deals the objects onto sheets, so that none lies on another of its sheet. An ordinary page has one."""
    sheets: defaultdict[int, list[TextObject]] = defaultdict(list)
    rows: defaultdict[int, list[tuple[Rectangle, int]]] = defaultdict(list)
    sides = [ctypes.c_float() for _ in range(4)]
    into_sides = [ctypes.byref(side) for side in sides]
    for each in objects:
        _get_bounds(each.handle, *into_sides)
        bounds = left, bottom, right, top = each.placement.on_rect(*(side.value for side in sides))
        near = [rows[row] for row in range(int(bottom // _CELL), int(min(top, bottom + 100 * _CELL) // _CELL) + 1)]
        taken = {
            sheet
            for row in near
            for other, sheet in row
            if other[2] > left and other[0] < right and _overlap(bounds, other)
        }
        sheet = next((sheet for sheet in range(_MOST_SHEETS) if sheet not in taken), _MOST_SHEETS - 1)
        sheets[sheet].append(each)
        for row in near:
            row.append((bounds, sheet))
    return list(sheets.values())


def _overlap(one: Rectangle, other: Rectangle) -> bool:
    across, up = (min(one[axis + 2], other[axis + 2]) - max(one[axis], other[axis]) for axis in (0, 1))
    least = min(each[axis + 2] - each[axis] for each in (one, other) for axis in (0, 1))
    return min(across, up) > _OVERLAP * least
