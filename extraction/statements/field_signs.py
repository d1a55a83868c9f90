"""The sign that a field gives to a printed figure."""

import re

from extraction.fields import FieldSpec
from extraction.text.labels import is_a
from extraction.text.vocabulary import has_word
from extraction.values import Origin, Value

ALWAYS_POSITIVE = frozenset({"total_assets", "total_liabilities", "capital_expenditure"})
_PROFITS = frozenset({"operating_income", "net_income", "eps_diluted"})
_DEFINED_SIGN = re.compile(r"\b(?:as an?|always) (positive|negative)\b", re.I)


def with_built_in_sign(value: Value, name: str) -> Value:
    """Spending is positive however it is printed, and a "Net loss" is negative."""
    label = value.evidence.row.text if value.evidence and value.evidence.row and not value.evidence.addends else ""
    if name in ALWAYS_POSITIVE:
        return value.with_sign(negative=False)
    is_loss = name in _PROFITS and is_a("net_income.loss_only", label) and not has_word("net_income.profit", label)
    if is_loss and (value.amount or 0) > 0:
        doubt = f"“{label}” is printed without a sign, and is taken as negative."
        return value.with_sign(negative=True).doubted(doubt, confidence=0.85)
    return value


def with_field_sign(clicked: Value, field: FieldSpec, replaced: Value) -> Value:
    """For a figure that is clicked in place of another. A sign that was taught outranks the field's definition."""
    defined = _DEFINED_SIGN.search(field.description)
    is_taught = replaced.origin in (Origin.MEMORY, Origin.REVIEWER) and bool(replaced.amount)
    if is_taught and (defined or field.name in ALWAYS_POSITIVE):
        return clicked.with_sign(negative=(replaced.amount or 0) < 0)
    if defined:
        return clicked.with_sign(negative=defined[1].lower() == "negative")
    if is_taught and replaced.negated and _is_printed_alike(clicked, replaced):
        return clicked.with_negation(True)
    return with_built_in_sign(clicked, field.name)


def _is_printed_alike(clicked: Value, reversed_one: Value) -> bool:
    """With the same sign, and on the same page or with the same digits."""
    if not (clicked.amount and clicked.evidence and reversed_one.amount and reversed_one.evidence):
        return False
    is_near = clicked.evidence.figure.page == reversed_one.evidence.figure.page
    return clicked.amount == -reversed_one.amount or (is_near and clicked.amount * reversed_one.amount < 0)
