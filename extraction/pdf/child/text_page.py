"""A page's text as PDFium orders it, and a cheap sign that some of it is not shown."""

import ctypes
import math
from collections import Counter
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extraction.pdf.child.glyphs import address_of_owner, unchecked

_DIRECTION_PROBES = 9
_HIDING_PROBES = 6

_get_box = unchecked(raw.FPDFText_GetCharBox, ctypes.c_int)


def text_page_of(page: pdfium.PdfPage) -> pdfium.PdfTextPage:
    """PDFium orders text as it is displayed, so a page that is shown on its side is read as if it were upright."""
    text_page, shown = page.get_textpage(), page.get_rotation()
    if not shown:
        return text_page
    count = text_page.count_chars()
    angles = (raw.FPDFText_GetCharAngle(text_page.raw, i) for i in range(0, count, count // _DIRECTION_PROBES + 1))
    turns = Counter(round(-math.degrees(angle) / 90) % 4 * 90 for angle in angles)
    upright = max(turns, key=turns.__getitem__, default=shown)
    if upright == shown:
        return text_page
    page.set_rotation(upright)
    text_page = page.get_textpage()
    page.set_rotation(shown)
    return text_page


def may_hide_text(text_page: pdfium.PdfTextPage) -> bool:
    """Whether one of a few characters lies on other text, outside its clip or in a layer. It draws nothing.

    The last character is among them, as corrections are added at the end.
    """
    handle, count = text_page.raw, text_page.count_chars()
    left, right, bottom, top = sides = [ctypes.c_double() for _ in range(4)]
    into_sides = [ctypes.byref(side) for side in sides]
    for index in range(count - 1, -1, -(count // _HIDING_PROBES + 1)):
        if not (owner := address_of_owner(handle, index)):
            continue
        _get_box(handle, index, *into_sides)
        x, y = (left.value + right.value) / 2, (bottom.value + top.value) / 2
        first = raw.FPDFText_GetCharIndexAtPos(handle, x, y, 0, 0)
        if 0 <= first < index - 2 and address_of_owner(handle, first) not in (None, owner):
            return True
        text_object = ctypes.cast(owner, raw.FPDF_PAGEOBJECT)
        if _is_in_layer(text_object) or _is_clipped_away(text_object):
            return True
    return False


def _is_in_layer(text_object: Any) -> bool:
    for index in range(raw.FPDFPageObj_CountMarks(text_object)):
        name, length = (ctypes.c_ushort * 3)(), ctypes.c_ulong()
        raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(text_object, index), name, ctypes.sizeof(name), length)
        if name[:] == [*b"OC", 0]:
            return True
    return False


def _is_clipped_away(text_object: Any) -> bool:
    clip = raw.FPDFPageObj_GetClipPath(text_object)
    for path in range(raw.FPDFClipPath_CountPaths(clip)):
        left, bottom, right, top, x, y = (ctypes.c_float() for _ in range(6))
        raw.FPDFPageObj_GetBounds(text_object, left, bottom, right, top)
        corners = [
            (x.value, y.value)
            for index in range(raw.FPDFClipPath_CountPathSegments(clip, path))
            if raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, index), x, y)
        ]
        middle = (left.value + right.value) / 2, (bottom.value + top.value) / 2
        if any(not min(axis) <= at <= max(axis) for axis, at in zip(zip(*corners, strict=True), middle, strict=False)):
            return True
    return False
