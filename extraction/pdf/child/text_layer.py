"""Whether a page needs OCR, decided without rendering it."""

from itertools import islice

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extraction.pdf.child.garbled_text import is_garbled
from extraction.pdf.messages import TextLayer

# A scan may carry this much real text: a page number, a signing service's stamp, a registry's header.
_STAMP_CHARACTERS = 250
_PICTURE_SHARE = 0.2
# This many path segments may be text drawn as outlines, which takes some twenty a letter.
_OUTLINE_SEGMENTS = 2000
_OBJECTS_LOOKED_AT = 5000
_PROBES = 9


def layer_of(page: pdfium.PdfPage, text_page: pdfium.PdfTextPage, text: str) -> TextLayer:
    if is_garbled(text, unmapped=_is_unmapped(text_page)):
        return TextLayer.GARBLED
    if len(text) < _STAMP_CHARACTERS and _may_show_writing(page):
        return TextLayer.MISSING
    if not text.strip():
        return TextLayer.BLANK
    middle = raw.FPDFText_GetTextObject(text_page.raw, text_page.count_chars() // 2)
    middle = middle or raw.FPDFText_GetTextObject(text_page.raw, 0)
    is_unpainted = raw.FPDFTextObj_GetTextRenderMode(middle) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
    return TextLayer.UNPAINTED if is_unpainted else TextLayer.SOUND


def _is_unmapped(text_page: pdfium.PdfTextPage) -> bool:
    count = text_page.count_chars()
    probes = range(0, count, max(1, count // _PROBES))
    return 2 * sum(raw.FPDFText_HasUnicodeMapError(text_page.raw, index) == 1 for index in probes) > len(probes)


def _may_show_writing(page: pdfium.PdfPage) -> bool:
    width, height = page.get_size()
    pictured, segments = 0.0, 0
    outermost = None
    for part in islice(page.get_objects(), _OBJECTS_LOOKED_AT):
        # Bounds inside a form are in the form's own space, so a picture there is given the whole form's.
        outermost = part if part.level == 0 else outermost
        if part.type == raw.FPDF_PAGEOBJ_IMAGE and outermost is not None:
            left, bottom, right, top = outermost.get_bounds()
            pictured += (right - left) * (top - bottom)
            outermost = None
        elif part.type == raw.FPDF_PAGEOBJ_PATH:
            count = raw.FPDFPath_CountSegments(part.raw)
            segments += count if count > 5 else 0  # Rules and boxes have five or fewer.
        if pictured >= _PICTURE_SHARE * width * height or segments >= _OUTLINE_SEGMENTS:
            return True
    return False
