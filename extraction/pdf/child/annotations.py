"""Making form fields, text boxes, stamps and mark-up part of their page, so that they are read as they are drawn."""

import ctypes
import re
import textwrap
from collections.abc import Callable, Iterator
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extraction.geometry import Box
from extraction.pdf.child.pixels import rendered

_UNDRAWN = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)
_SPECK = Box(0, 0, 0, 0)
_TYPE_SIZE = 10.0
_LETTER_WIDTH = 0.5  # ems


def is_annotated(page: pdfium.PdfPage) -> bool:
    return any(raw.FPDFAnnot_GetSubtype(annotation) not in _UNDRAWN for annotation in _annotations(page))


def flatten(page: pdfium.PdfPage, is_switched_off: Callable[[int], bool]) -> None:
    """Changes the open document only, and shows once the page is loaded again.

    `is_switched_off` says whether the annotation with that index is in a layer that is off, which PDFium ignores.
    """
    for annotation in _annotations(page):
        if raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_FREETEXT and not _has(annotation, b"AP"):
            _draw_text_box(annotation, _string(annotation, b"Contents"))
        if not _has(annotation, b"AS"):
            # Flattening would draw a tick box that has no state in the first state that it finds, ticked or not.
            raw.FPDFAnnot_SetStringValue(annotation, b"AS", _wide(_string(annotation, b"V") or "Off"))
        only_printed = raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_NOVIEW
        if only_printed or (_has(annotation, b"OC") and is_switched_off(raw.FPDFPage_GetAnnotIndex(page, annotation))):
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
    # Drawing any part of the page makes PDFium work out the appearances that the file leaves to the viewer.
    rendered(page, 1, _SPECK, grey=True)
    for annotation in _annotations(page):
        # It does not for a field that the file's form does not list, as when pages were copied out of a form.
        if _string(annotation, b"FT") in ("Tx", "Ch") and not _has(annotation, b"AP"):
            _draw_text_box(annotation, _string(annotation, b"V"))
    # Flattening takes a page that inherits its size for US Letter.
    shown = page.get_bbox()
    page.set_mediabox(*shown)
    page.set_cropbox(*shown)
    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)


def _annotations(page: pdfium.PdfPage) -> Iterator[Any]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        if annotation := raw.FPDFPage_GetAnnot(page, index):
            try:
                yield annotation
            finally:
                raw.FPDFPage_CloseAnnot(annotation)


def _has(annotation: Any, key: bytes) -> bool:
    return bool(raw.FPDFAnnot_HasKey(annotation, key))


def _draw_text_box(annotation: Any, text: str) -> None:
    """Other viewers draw a text box that has no appearance from its text and colour, but PDFium draws nothing."""
    rect = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, rect)
    (left, right), (bottom, top) = sorted((rect.left, rect.right)), sorted((rect.bottom, rect.top))
    steps = []
    channels = [ctypes.c_uint() for _ in range(4)]
    if _has(annotation, b"C") and raw.FPDFAnnot_GetColor(annotation, raw.FPDFANNOT_COLORTYPE_Color, *channels):
        # An empty colour, which means no background, is reported as black.
        colour = [channel.value / 255 for channel in channels[:3]]
        if any(colour):
            steps.append(
                "{:f} {:f} {:f} rg {:f} {:f} {:f} {:f} re f".format(*colour, left, bottom, right - left, top - bottom)
            )
    given = re.search(r"(\d+\.?\d*)\s+Tf", _string(annotation, b"DA"))
    size = float(given[1]) if given and float(given[1]) else _TYPE_SIZE
    letters = max(1, int((right - left) / (_LETTER_WIDTH * size)))
    lines = [
        line
        for paragraph in text.splitlines()
        for line in textwrap.wrap(paragraph, letters, break_long_words=False, break_on_hyphens=False)
    ]
    # A font that the appearance does not define is drawn as Helvetica, in the Windows encoding.
    steps.append(f"0 g BT /Helvetica {size:f} Tf {size:f} TL {left + 1:f} {top:f} Td")
    steps += [f"<{line.replace('−', '-').encode('cp1252', 'replace').hex()}> '" for line in lines]
    raw.FPDFAnnot_SetAP(annotation, raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL, _wide(" ".join([*steps, "ET"])))


def _wide(text: str) -> Any:
    return ctypes.cast(ctypes.create_string_buffer(f"{text}\0".encode("utf-16-le")), raw.FPDF_WIDESTRING)


def _string(annotation: Any, key: bytes) -> str:
    length = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    content = ctypes.create_string_buffer(length)
    raw.FPDFAnnot_GetStringValue(annotation, key, ctypes.cast(content, raw.FPDF_WIDESTRING), length)
    return content.raw[:-2].decode("utf-16-le", "replace")
