"""A listed field's type of value: the words for each, and a guess from the label where the list gives none."""

import re
from functools import lru_cache

from extraction.fields import FieldType
from extraction.text.folding import spaced

# The type of a line that is a group's heading.
HEADING = "heading"
_WORDS = {
    FieldType.MONEY: "$, €, £, amount, currency, monetary, price",
    FieldType.PER_SHARE: "per unit",
    FieldType.COUNT: "number, numeric, integer, int, decimal, float, quantity",
    FieldType.PERCENT: "per cent, pct, rate",
    FieldType.DATE: "",
    FieldType.TEXT: "string, free text",
    FieldType.BOOLEAN: "yes no, y n, bool, true false, checkbox, flag",
    FieldType.CHOICE: "list, select, dropdown, drop down, enum",
}
# They say nothing of the value, so its type is guessed.
_UNSPECIFIC = ("formula", "calculated", "calculation")
# Over a label's plain words. The first that matches decides.
_GUESSES = (
    (FieldType.BOOLEAN, r"^(is|are|was|were|has|have|does|did) |\b(yes no|y n)$"),
    (FieldType.PER_SHARE, r"\bper (\w+ )?(share|unit)\b|\beps\b"),
    (FieldType.PERCENT, r"\b(percent|percentage|per cent)\b|\b(rate|margin|yield|growth)$"),
    (FieldType.DATE, r"\b(?<!to )(date|dated|deadline)\b|\b(on|until)$"),
    (
        FieldType.COUNT,
        r"^(total )?(number|no) of |\b(count|headcount|quantity|qty|ratio)$|^(shares|units)\b|\b(shares|units)$",
    ),
    (FieldType.TEXT, r"\b(number|no|id|code|name|address|reference|description|terms|type|currency|status|method)$"),
    (
        FieldType.MONEY,
        r"\b(amount|(sub)?total|gross|net|price|cost|fee|charge|discount|tax|balance|payment|revenue|sales|income|profit"
        r"|loss|earnings|expense|expenditure|asset|liabilitie|equity|debt|cash|payable|receivable)(e?s)?\b",
    ),
    (FieldType.DATE, r"\b(start|end|begins|starts|ends|expiry|expires)$"),
)


def plain_words(text: str) -> str:
    return spaced(text.replace("%", " percent "))


_TYPE_NAMED = {
    plain_words(word): kind
    for kind, words in _WORDS.items()
    for word in (kind.value, kind.handler.label, *filter(None, words.split(", ")))
}


def type_named(text: str) -> FieldType | None:
    return _TYPE_NAMED.get(plain_words(text))


def is_heading(text: str) -> bool:
    return plain_words(text) in (HEADING, "group", "section")


def is_type(text: str) -> bool:
    """Whether a column of types may hold this."""
    return bool(type_named(text)) or is_heading(text) or plain_words(text) in _UNSPECIFIC


@lru_cache(maxsize=1000)
def guessed_type(label: str) -> FieldType | None:
    """Only from words that any kind of document uses."""
    if label.endswith("?"):
        return FieldType.BOOLEAN
    words = plain_words(label)
    return next((kind for kind, pattern in _GUESSES if re.search(pattern, words)), None)
