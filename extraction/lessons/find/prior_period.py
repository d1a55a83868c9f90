"""Recognising a row by its comparative figure, which a reviewer approved when it was the current one."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from extraction.fields import FieldSpec
from extraction.lessons.filing_index import CellPosition, FilingIndex
from extraction.tables.model import Column
from extraction.text.numbers import TELLING_DIGITS, significant_digits
from extraction.values import ApprovedFiling, Value

_SAME_PERIOD = timedelta(days=15)


@dataclass(frozen=True, slots=True)
class PriorPeriodMatch:
    """The scale and sign that turn the printed comparative into the approved value."""

    scale: Decimal
    negated: bool
    # Whether the figure has enough digits that no other row would match it by chance.
    is_strong: bool


def approved_amounts(filing: FilingIndex, spec: FieldSpec) -> list[tuple[ApprovedFiling, Decimal]]:
    amounts = [(earlier, earlier.values.get(spec.name)) for earlier in filing.history]
    return [(earlier, Decimal(text)) for earlier, text in amounts if text and text != "0"]


def prior_period_match(
    position: CellPosition, spec: FieldSpec, approved: list[tuple[ApprovedFiling, Decimal]]
) -> PriorPeriodMatch | None:
    columns = [each for each in position.table.columns if each.index != position.column.index and not each.variance]
    for earlier, amount in approved:
        for column in columns:
            cell = position.row.cell(column)
            if not cell or not cell.number or not _may_be_of(column, position.column, earlier.period_end):
                continue
            for scale in spec.handler.scales:
                if _rounds_to(abs(cell.number), scale, abs(amount)):
                    digits = min(len(cell.number.as_tuple().digits), len(significant_digits(amount)) + 1)
                    return PriorPeriodMatch(scale, (cell.number < 0) != (amount < 0), digits >= TELLING_DIGITS)
    return None


def is_contradicted(value: Value, doc_type: str, approved: list[tuple[ApprovedFiling, Decimal]]) -> bool:
    """For a value with no `PriorPeriodMatch`: whether it has a comparative for a period that was approved."""
    return any(
        earlier.period_end and each.period_end and abs(earlier.period_end - each.period_end) <= _SAME_PERIOD
        for earlier, _ in approved
        for each in value.comparatives
        if earlier.doc_type == doc_type or each.months is None
    )


def _may_be_of(column: Column, current: Column, period_end: date | None) -> bool:
    if period_end is None or column.year is None:
        return current.year is None
    if current.year and not _is_before(column, current):
        return False
    if column.period_end:
        return abs(column.period_end - period_end) <= _SAME_PERIOD
    return abs(column.year - period_end.year) <= 1


def _is_before(column: Column, current: Column) -> bool:
    if column.period_end and current.period_end:
        return column.period_end < current.period_end
    return (column.year or 0, column.quarter or 4) < (current.year or 0, current.quarter or 4)


def _rounds_to(printed: Decimal, scale: Decimal, approved: Decimal) -> bool:
    """Equal or, when the issuer has moved between thousands and millions, equal at the coarser of the two."""
    gap = abs(printed * scale - approved)
    if not gap or gap * 100 > approved:
        return not gap
    printed_step = scale.scaleb(int(printed.as_tuple().exponent))
    approved_step = Decimal(1).scaleb(int(approved.normalize().as_tuple().exponent))
    if approved_step >= 100 * printed_step:
        return gap <= min(approved_step, 1000 * printed_step) / 2 and gap * 1000 < approved
    return approved_step < printed_step and gap <= printed_step / 2
