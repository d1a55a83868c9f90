"""The sign that a field gives to a printed figure."""

import re

from extraction.fields import FieldSpec
from extraction.statements.candidate_rows import ColumnFigures
from extraction.statements.net_income import net_income_rows
from extraction.statements.profit_signs import (
    UNSIGNED,
    Sign,
    cash_flow_sign,
    income_sign,
    per_share_sign,
    sign_by_label,
)
from extraction.tables.model import Row
from extraction.text.labels import is_a
from extraction.values import Origin, Value

ALWAYS_POSITIVE = frozenset({"total_assets", "total_liabilities", "capital_expenditure"})
_PROFITS = frozenset({"operating_income", "net_income", "eps_diluted"})
_DEFINED_SIGN = re.compile(r"\b(?:as an?|always) (positive|negative)\b", re.I)


def with_statement_sign(value: Value, name: str, figures: ColumnFigures, row: Row) -> Value:
    """The sign that a built-in field's row means, where its statement may print another."""
    if name in ALWAYS_POSITIVE:
        return value.with_sign(negative=False)
    index, sign = figures.rows.index(row), Sign()
    if name == "eps_diluted":
        income = next((figures.rows.index(found.row) for found in net_income_rows(figures)), None)
        sign = per_share_sign(figures, index, income)
    elif name in (*_PROFITS, "revenue"):
        sign = income_sign(figures, index)
    elif name == "operating_cash_flow":
        sign = cash_flow_sign(figures, index)
    elif name == "total_equity" and is_a("total_equity.deficit", row.text) and figures.amounts[index] > 0:
        sign = Sign(True, UNSIGNED) if _owes_more_than_it_has(figures) else sign
    return _signed(value, sign, row.text or row.heading)


def _owes_more_than_it_has(figures: ColumnFigures) -> bool:
    assets, liabilities = (figures.labelled(f"total_{side}.exact") for side in ("assets", "liabilities"))
    return bool(assets and liabilities) and figures.amounts[liabilities[0]] > figures.amounts[assets[0]]


def _signed(value: Value, sign: Sign, label: str) -> Value:
    value = value.with_negation(True) if sign.negated and value.amount else value
    return value.doubted(sign.doubt.format(label), confidence=0.85) if sign.doubt else value


def _with_sign_of_label(value: Value, name: str) -> Value:
    """Spending is positive however it is printed, and a "Net loss" is negative."""
    label = value.evidence.row.text if value.evidence and value.evidence.row and not value.evidence.addends else ""
    if name in ALWAYS_POSITIVE:
        return value.with_sign(negative=False)
    sign = sign_by_label(label, value.amount) if name in _PROFITS and value.amount and not value.negated else None
    return _signed(value, sign, label) if sign else value


def defined_as_negative(field: FieldSpec) -> bool | None:
    """None if its description gives no sign."""
    defined = _DEFINED_SIGN.search(field.description)
    return defined[1].lower() == "negative" if defined else None


def with_field_sign(clicked: Value, field: FieldSpec, replaced: Value) -> Value:
    """For a figure that is clicked in place of another. A sign that was taught outranks the field's definition."""
    negative = defined_as_negative(field)
    is_taught = replaced.origin in (Origin.MEMORY, Origin.REVIEWER) and bool(replaced.amount)
    if is_taught and (negative is not None or field.name in ALWAYS_POSITIVE):
        return clicked.with_sign(negative=(replaced.amount or 0) < 0)
    if negative is not None:
        return clicked.with_sign(negative=negative)
    if is_taught and replaced.negated and _is_printed_alike(clicked, replaced):
        return clicked.with_negation(True)
    return _with_sign_of_label(clicked, field.name)


def _is_printed_alike(clicked: Value, reversed_one: Value) -> bool:
    """With the same sign, and on the same page or with the same digits."""
    if not (clicked.amount and clicked.evidence and reversed_one.amount and reversed_one.evidence):
        return False
    is_near = clicked.evidence.figure.page == reversed_one.evidence.figure.page
    return clicked.amount == -reversed_one.amount or (is_near and clicked.amount * reversed_one.amount < 0)
