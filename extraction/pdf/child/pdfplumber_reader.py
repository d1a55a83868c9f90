"""A page's characters as pdfplumber reads them.

It is some fifty times slower than PDFium, but can name glyphs that PDFium cannot: it consults an embedded font's own
character map when the PDF has none, and understands glyph names such as "f_i". That spares those pages OCR.
"""

import io
import logging
import math
from typing import TYPE_CHECKING, Any

from extraction.pdf.child.characters import UNKNOWN, cleaned
from extraction.pdf.child.glyphs import Run, Style, crop_corner, is_bold, is_diagonal, turn_of, upright
from extraction.pdf.messages import Source

if TYPE_CHECKING:
    from pdfplumber.pdf import PDF

Rectangle = tuple[float, float, float, float]

logging.getLogger("pdfminer").setLevel(logging.CRITICAL)


class PdfplumberReader:
    def __init__(self, source: Source, member: bytes | None) -> None:
        """`member` is read in place of the portfolio that holds it."""
        self._source = source
        self._file = io.BytesIO(member) if member else source.path
        self._pdf: PDF | None = None

    def close(self) -> None:
        if self._pdf:
            self._pdf.stream.close()

    def glyphs(self, number: int, crop: Rectangle, rotation: int) -> list[Run]:
        """Nothing, if pdfplumber cannot read the page: PDFium's reading then stands."""
        try:
            page = self._opened().pages[number - 1]
            characters = page.chars
            page.close()
        except MemoryError:
            raise
        except Exception:  # On a damaged file, pdfminer raises errors of every type.
            return []
        left, top = _corner(page.page_obj.mediabox, crop, rotation)
        glyphs, after_space = [], False
        for character in characters:
            text = UNKNOWN if character["text"].startswith("(cid:") else cleaned(character["text"])
            if text.strip():
                glyphs.append(_glyph(character, text, left, top, after_space))
            after_space = text.isspace()
        return glyphs

    def is_switched_off(self, number: int, annotation: int) -> bool:
        """Whether the page's annotation with that index is only in layers that are off when the file opens."""
        from pdfminer.pdftypes import dict_value, list_value, resolve1

        try:
            pdf = self._opened()
            settings = dict_value(dict_value(pdf.doc.catalog["OCProperties"])["D"])
            on, off = ({layer.objid for layer in list_value(settings.get(state, []))} for state in ("ON", "OFF"))
            starts_off = getattr(settings.get("BaseState"), "name", None) == "OFF"
            named = dict_value(list_value(pdf.pages[number - 1].page_obj.annots)[annotation])["OC"]
            group = dict_value(named).get("OCGs", named)
            layers = resolve1(group) if isinstance(resolve1(group), list) else [group]
            return bool(layers) and all(each.objid in off or (starts_off and each.objid not in on) for each in layers)
        except MemoryError:
            raise
        except Exception:
            return False

    def _opened(self) -> "PDF":
        # Importing it takes longer than reading a whole filing, and few files need it.
        import pdfplumber

        self._pdf = self._pdf or pdfplumber.open(self._file, password=self._source.password)
        return self._pdf


def _corner(media: Rectangle, crop: Rectangle, rotation: int) -> tuple[float, float]:
    """The displayed top left corner in pdfminer's space, which is the turned MediaBox with y pointing up.

    pdfplumber's own `cropbox` is not mirrored on a rotated page.
    """
    x, y = crop_corner(crop, rotation)
    # The origin is the corner that is displayed at the bottom left.
    origin_x, origin_y = crop_corner(media, (rotation + 90) % 360)
    return upright(x - origin_x, y - origin_y, -rotation % 360)


def _glyph(character: dict[str, Any], text: str, left: float, top: float, after_space: bool) -> Run:
    a, b, _, _, x, y = character["matrix"]
    turn = turn_of(a, -b)
    start, baseline = upright(x - left, top - y, turn)
    size = character["width"] if turn % 180 else character["height"]
    style = Style(round(size, 2), is_bold(str(character["fontname"])), turn, diagonal=is_diagonal(a, b))
    return Run(text, start, start + character["adv"] * math.hypot(a, b), baseline, style, after_space)
