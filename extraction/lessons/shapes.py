"""The shape of a field's approved values, and whether a new value looks like them."""

import re
from collections.abc import Mapping, Sequence

from extraction.brief import Shape
from extraction.fields import FieldSpec, FieldType
from extraction.values import Value

# Approved values by field name, one mapping for each document.
Approved = Sequence[Mapping[str, str | None]]
_DOCUMENTS_TO_ORDER_DATES = 3
_TELLING_MARKS = "#:;()%$£€"


def learn_shape(spec: FieldSpec, fields: Sequence[FieldSpec], approved: Approved) -> Shape:
    """Its bounds are coarse, so that most approvals leave it as it is."""
    texts = [text for each in approved if (text := each.get(spec.name))]
    if spec.type == FieldType.DATE:
        dates = [each.name for each in fields if each.type == FieldType.DATE and each != spec]
        return Shape(
            not_before=tuple(name for name in dates if _always_in_order(name, spec.name, approved)),
            not_after=tuple(name for name in dates if _always_in_order(spec.name, name, approved)),
        )
    sizes = [size for text in texts if (size := _size(spec, text)) is not None]
    patterns = () if spec.type.is_numeric else tuple(sorted(set(map(_pattern, texts))))
    return Shape(patterns, (min(sizes) - 1, max(sizes) + 1) if sizes else None)


def misfit(spec: FieldSpec, shape: Shape, values: Mapping[str, Value], labels: Mapping[str, str]) -> str | None:
    """Why the field's value does not look like the approved ones, if it does not. `labels` are the fields' own."""
    if (text := values[spec.name].text) is None or spec.handler.is_answer:
        return None
    if shape.patterns and _pattern(text) not in shape.patterns:
        return "This is not written like the values that were approved for this field."
    if shape.sizes and (size := _size(spec, text)) is not None and not shape.sizes[0] <= size <= shape.sizes[1]:
        words = ("smaller", "larger") if spec.type.is_numeric else ("shorter", "longer")
        return f"This is much {words[size > shape.sizes[1]]} than the values that were approved for this field."
    for name in (*shape.not_before, *shape.not_after):
        other = values[name].text if name in values else None
        if other and (text < other if name in shape.not_before else text > other):
            side = "before" if text < other else "after"
            return f"This date is {side} “{labels[name]}”, which it never was in approved documents."
    return None


def _size(spec: FieldSpec, text: str) -> int | None:
    """A number's power of ten, or the power of two of a text's length. Zero has none."""
    if spec.type.is_numeric:
        return amount.adjusted() if (amount := spec.handler.amount(text)) else None
    return len(text).bit_length()


def _pattern(text: str) -> str:
    """For a code, its runs of digits and letters: "9-9" for 4021-1. For words, the marks that are rare in a name."""
    if sum(map(str.isdigit, text)) > sum(map(str.isalpha, text)):
        return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", text))
    return "words" + "".join(mark for mark in _TELLING_MARKS if mark in text)


def _always_in_order(first: str, second: str, approved: Approved) -> bool:
    pairs = [(one, other) for each in approved if (one := each.get(first)) and (other := each.get(second))]
    return len(pairs) >= _DOCUMENTS_TO_ORDER_DATES and all(one <= other for one, other in pairs)
