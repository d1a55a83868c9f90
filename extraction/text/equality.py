"""The one test of whether two values' texts say the same."""

import re

from extraction.text.folding import fold

ABBREVIATION = re.compile(r"(?:\b(?:Inc|Ltd|Co|Corp|INC|LTD|CO|CORP|Bhd|plc|Bros|Cie|St|Jr|Sr|No)|\.\w)\.$")
_DASHES = str.maketrans(dict.fromkeys("−–—‐‑‒", "-"))
_MEANINGFUL = re.compile(
    r"[^\W_]|[+%<>=≤≥$£€¥₹]"  # letters, digits, and signs that say something
    r"|(?<=\d)[-.,/:](?=\d)|(?<!\w)[-.](?=\d)|^\((?=[\d.,]+\)$)"  # a mark inside a number, or before it
    r"|(?:(?<=\d|\b[a-z])|(?<=\b[a-z]{2})|(?<=\b[a-z]{3})|(?<=aa|bb|cc))-(?!\w)"  # the minus of a grade: "AA-"
)


def same_text(one: str | None, other: str | None) -> bool:
    """Case, accents, spacing and punctuation do not count. Signs do: "AA+" is not "AA-", nor "1.5" "15"."""
    return one == other or (one is not None and other is not None and text_key(one) == text_key(other))


def text_key(text: str) -> str:
    """Equal for texts that are the same."""
    return "".join(_MEANINGFUL.findall(fold(text).translate(_DASHES))) or text


def without_punctuation(text: str) -> str:
    """Words taken from a sentence, without its quotes, brackets and commas. An abbreviation keeps its point."""
    text = text.strip(' ,;:“”"')
    if not ABBREVIATION.search(text):
        text = text.rstrip(".").rstrip('”",')
    if text.count(")") > text.count("(") or re.fullmatch(r"\([^()]*\)", text):
        text = text.removesuffix(")")
    return (text.removeprefix("(") if text.count("(") > text.count(")") else text).strip('“”"')
