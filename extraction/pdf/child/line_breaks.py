"""Line breaks that PDFium leaves out.

It judges the step between lines by a font's nominal size. Where a huge font is scaled down, as some browsers print,
a whole table becomes one line.
"""

import ctypes
import math
import re

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_LONGEST_LINE = 260
_LEAST_STEP = 2  # points


def with_line_breaks(text: str, text_page: pdfium.PdfTextPage) -> str:
    """`text` is all of `text_page`, not yet cleaned. A word lower and further left than the last starts a line."""
    if max(map(len, text.split("\n"))) <= _LONGEST_LINE or len(text) != text_page.count_chars():
        return text
    characters = list(text)
    x, y = ctypes.c_double(), ctypes.c_double()
    last_x = last_y = -math.inf
    for word in re.finditer(r"\S+", text):
        raw.FPDFText_GetCharOrigin(text_page.raw, word.start(), x, y)
        if last_y - y.value > _LEAST_STEP and last_x - x.value > _LEAST_STEP:
            characters[word.start() - 1] = "\n"
        last_x, last_y = x.value, y.value
    return "".join(characters)
