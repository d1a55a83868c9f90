"""What each line of a statement holds: money, a figure per share, a number of shares or a percentage."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from statistics import mode

from extraction.fields import FieldType
from extraction.statements.per_share import is_per_share, is_share_count
from extraction.statements.sums import Amounts, Sum
from extraction.tables.model import Row, StatementKind
from extraction.text.labels import is_a
from extraction.text.numbers import Unit
from extraction.text.vocabulary import has_word

_MONEY = FieldType.MONEY
# "Margin, %" and "as % of sales", but not "5% notes".
_IN_PERCENT = re.compile(r"(?<![\d\s])\s*%")


def line_types(
    kind: StatementKind,
    rows: Sequence[Row],
    amounts: Sequence[Amounts],
    known: Mapping[Row, FieldType],
    sums_among: Callable[[Sequence[int]], list[Sum]],
) -> list[FieldType]:
    """A label may speak of shares beside an amount of money, so arithmetic has the last word."""
    types = [known.get(row) or type_by_label(kind, row) for row in rows]
    decimals = [decimals_of(row) for row in rows]
    usual = mode(decimals)
    is_income = kind == StatementKind.INCOME
    # Figures per share for each kind of operations may say what they are only in their total.
    for own, group in groupby(range(len(rows)), key=decimals.__getitem__):
        run = list(group)
        if is_income and own > usual and any(types[index] == FieldType.PER_SHARE for index in run):
            for index in (index for index in run if types[index] == _MONEY):
                types[index] = FieldType.PER_SHARE
    for index in range(1, len(rows)) if is_income else ():
        if types[index] == _MONEY and _goes_on_with_shares(rows[index], types[index - 1]):
            types[index] = FieldType.COUNT
    plain = [index for index, each in enumerate(types) if each == _MONEY]
    unsure = [i for i, row in enumerate(rows) if types[i] != _MONEY and decimals[i] <= usual and row not in known]
    if not unsure:
        return types
    # Under its results, an income statement's line that says nothing may be a number of shares.
    sure = {index for index in plain if not is_income or index < unsure[0]}
    repeated = {amounts[index] for index in sure if any(amounts[index])}
    for index in (*plain, *unsure):
        if amounts[index] in repeated or not (is_income or any(amounts[index])):
            types[index] = _MONEY
            sure.add(index)
    for found in sums_among(sorted((*plain, *unsure))):
        members = {found.total, *found.terms}
        counts = any(types[index] == FieldType.COUNT for index in members)
        if members & sure or counts:
            for index in members:
                types[index] = _MONEY if members & sure else FieldType.COUNT
            sure |= members if members & sure else set()
    return types


def _goes_on_with_shares(row: Row, above: FieldType) -> bool:
    """For a line whose heading was left on the page before, or whose label only mentions shares."""
    if above == FieldType.COUNT and has_word("scale.shares", row.text):
        return True
    is_bare = not row.section and any(is_a(f"eps_diluted.{key}", row.text) for key in ("basic", "diluted"))
    return is_bare and above != _MONEY


def decimals_of(row: Row) -> int:
    return max(-int(cell.number.as_tuple().exponent) for cell in row.cells)


def type_by_label(kind: StatementKind, row: Row) -> FieldType:
    units = {cell.unit for cell in row.cells if cell.number}
    if units == {Unit.PERCENT} or _IN_PERCENT.search(row.text):
        return FieldType.PERCENT
    # In a cash flow statement, "shares issued" is what they were issued for.
    if is_share_count(row) and (kind != StatementKind.CASH_FLOW or has_word("scale.number", row.text)):
        return FieldType.COUNT
    return FieldType.PER_SHARE if units == {Unit.CENTS} or is_per_share(row) else _MONEY
