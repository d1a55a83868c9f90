"""Cleans text: characters that look alike get one spelling, and those that a database would refuse are replaced."""

import re
import unicodedata

UNKNOWN = "\ufffd"
# Stands for a glyph of unknown meaning that is shaped like a digit, until OCR has read it.
LOST_DIGIT = "\ufffc"

_SPACES = "\t\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"
_UNPRINTED = "\r\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff"
# PDFium reports a hyphen at the end of a line as U+0002 or U+FFFE. A soft hyphen in a PDF is one that was printed.
_HYPHENS = "\x02\ufffe\xad\u2010\u2011"
_COMPATIBLE = (*range(0xFB00, 0xFB07), *range(0xFF01, 0xFF5F), 0x132, 0x133)
_REPLACEMENTS = (
    dict.fromkeys(_SPACES, " ")
    | dict.fromkeys(_UNPRINTED, "")
    | dict.fromkeys(_HYPHENS, "-")
    | {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in _COMPATIBLE}
    | dict.fromkeys("\uf0b7\uf0a7\uf0d8\uf06c\uf06e", "•")
    | {"\uf001": "fi", "\uf002": "fl"}
    | {"\uf020": " ", "\u2028": "\n", "\u2029": "\n"}
)
_ODD = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ue000-\uf8ff\uffff" + "".join(_REPLACEMENTS) + "]")
# U+FFFE also stands for a glyph that is mapped to null. Two together are no hyphens.
_NULLS = re.compile("\ufffe(?:[.,]?\ufffe)+")


def cleaned(text: str) -> str:
    """Control and private-use characters, which stand for glyphs of unknown meaning, become UNKNOWN."""
    if "\ufffe" in text:
        text = _NULLS.sub(lambda match: match[0].replace("\ufffe", UNKNOWN), text)
    return _ODD.sub(lambda match: _REPLACEMENTS.get(match[0], UNKNOWN), text.replace("\r\n", "\n").replace("\xa0", " "))


# Fonts often give no meaning for their ligatures. These restore them in key words, such as "profit" and "flows".
_LOST_LIGATURES = (
    (
        re.compile(
            f"(?i)(?<=pro){UNKNOWN}(?=t)|(?<=bene){UNKNOWN}|(?<=de){UNKNOWN}(?=cit)|{UNKNOWN}(?=nan[cz]|xed|scal)"
        ),
        "fi",
    ),
    (re.compile(f"(?i){UNKNOWN}(?=ows?\\b|ux\\b|uss|ujo)"), "fl"),
)


def with_ligatures(text: str) -> str:
    if UNKNOWN in text:
        for pattern, letters in _LOST_LIGATURES:
            text = pattern.sub(letters, text)
    return text
