"""Printed text, reduced to the forms that are compared."""

import re
import unicodedata
from functools import lru_cache

_LETTERS = {"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d"}
_OTHER_LETTER = re.compile(f"[{''.join(_LETTERS)}]")
_ACCENTS = re.compile("[\u0300-\u036f\u00ad]")
_TOKEN = re.compile(r"[^\W\d_]+|\d+|[$£€¥₹₩₦₱₺₪฿¢%]")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def fold(text: str) -> str:
    """Lower case, without accents, ligatures or trade marks."""
    if text.isascii():
        return text.lower().replace("&", " and ")
    text = unicodedata.normalize("NFKD", text.replace("™", "").replace("℠", ""))
    text = _ACCENTS.sub("", text).casefold().replace("&", " and ")
    return _OTHER_LETTER.sub(lambda letter: _LETTERS[letter[0]], text)


@lru_cache(maxsize=4096)
def spaced(text: str) -> str:
    """Words, numbers and currency signs, one space apart."""
    return " ".join(_TOKEN.findall(fold(text)))


def squashed(text: str) -> str:
    """Letters and digits only, because text layers split words and OCR joins them."""
    return _NOT_ALPHANUMERIC.sub("", fold(text))


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
