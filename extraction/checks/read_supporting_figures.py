"""Collect the supporting figures from the statements that the values were read from."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from extraction.checks.supporting_figures import SCALE_FIELDS, Footing, SupportingFigures
from extraction.fields import QUARTERLY, FieldType
from extraction.statements.candidate_rows import ColumnFigures
from extraction.statements.finders import FINDERS
from extraction.statements.net_income import is_minority, net_income_rows
from extraction.statements.per_share import is_per_share, is_share_count
from extraction.statements.profit_signs import UNSIGNED, sign_by_label
from extraction.statements.reading import Reading
from extraction.statements.sums import Sum, agree
from extraction.tables.model import Cell, Column, Row, StatementKind, Table
from extraction.text.labels import is_a
from extraction.text.numbers import Unit
from extraction.text.vocabulary import has_word, mentions
from extraction.values import Value

_MOST_ADJUSTMENTS = 5


@dataclass(frozen=True)
class _Source:
    """The cell that a value was read from."""

    reading: Reading
    table: Table
    row: Row
    column: Column
    cell: Cell

    @cached_property
    def figures(self) -> ColumnFigures:
        return ColumnFigures(self.table, self.column)

    @property
    def scale(self) -> Decimal:
        return self.reading.scale_at(self.table, self.row, self.column, self.cell, FieldType.MONEY).factor

    @property
    def precision(self) -> Decimal:
        return self.scale.scaleb(int(self.cell.number.as_tuple().exponent))

    def amount(self, row: Row, field_type: FieldType = FieldType.MONEY) -> Decimal:
        return self.reading.value_at(self.table, row, self.column, field_type).amount or Decimal(0)


def gather_supporting(reading: Reading, values: Mapping[str, Value]) -> SupportingFigures:
    found = {name: _source(reading, values[name], finder.kind) for name, finder in FINDERS.items() if name in values}
    sources = {name: source for name, source in found.items() if source}
    money = [name for name in sources if FINDERS[name].field_type == FieldType.MONEY]
    assets, income, cash_flow = (sources.get(name) for name in SCALE_FIELDS)
    return SupportingFigures(
        footings=tuple(filter(None, (_footing(name, sources[name]) for name in money))),
        pages=tuple(sorted({page for source in sources.values() for page in source.table.pages})),
        precision=max((sources[name].precision for name in money), default=Decimal(1)),
        liabilities_and_equity=_grand_total(assets) if assets else None,
        other_claims=_other_claims(assets) if assets else (),
        cash_flow_income=_opening_income(cash_flow, income) if cash_flow and income else None,
        income_adjustments=_income_adjustments(income) if income else (),
        yardsticks={name: sources[name].amount(sources[name].row) for name in SCALE_FIELDS if name in sources},
        share_counts=_share_counts(income) if income else (),
    )


def _source(reading: Reading, value: Value, kind: StatementKind) -> _Source | None:
    if not (found := value.evidence and reading.cell_at(value.evidence.figure, kind)):
        return None
    table, row, cell = found
    return None if cell.unit == Unit.PERCENT else _Source(reading, table, row, table.columns[cell.column], cell)


def _footing(field: str, source: _Source) -> Footing | None:
    """The subtotal that the row belongs to. If it does not add up in this column, another column can reveal it."""
    for column in (source.column, *(other for other in source.table.columns if other != source.column)):
        figures = ColumnFigures(source.table, column)
        if column.variance or not source.cell.number or source.row not in figures.rows:
            continue
        own = figures.rows.index(source.row)
        found = next((found for found in figures.sums if found.involves(own)), None)
        if found and (difference := _difference(found, figures, source.figures)) is not None:
            label = figures.labels[found.total] or "the unlabelled total"
            signed = found.terms.get(own, 1) * difference * source.scale
            return Footing(field, label, source.amount(source.row), own == found.total, signed)
    return None


def _difference(found: Sum, figures: ColumnFigures, current: ColumnFigures) -> Decimal | None:
    """The printed total less its rows in the current column, for a sum that holds among `figures`."""
    rows = figures.rows[found.start : found.total + 1]
    if rows[0] not in current.rows or current.rows[current.rows.index(rows[0]) :][: len(rows)] != rows:
        return None  # a row is blank in one of the two columns
    if 0 in figures.amounts[found.start : found.total] and figures.amounts != current.amounts:
        return None  # the other column cannot show with which sign such a row counts
    offset = current.rows.index(rows[0]) - found.start
    printed = current.amounts[found.total + offset]
    summed = sum((sign * current.amounts[index + offset] for index, sign in found.terms.items()), Decimal(0))
    # A small total of large rows carries their rounding.
    largest = max(abs(current.amounts[index + offset]) for index in found.terms).copy_sign(printed)
    return Decimal(0) if agree(printed + largest, summed + largest, len(found.terms)) else printed - summed


def _grand_total(assets: _Source) -> Decimal | None:
    figures = assets.figures
    later = range(figures.rows.index(assets.row) + 1, len(figures.rows))
    totals = [abs(assets.amount(figures.rows[index])) for index in figures.labelled("total_assets.opposite", later)]
    return max(totals, default=None)


def _other_claims(assets: _Source) -> tuple[Decimal, ...]:
    figures = assets.figures
    claims = [row for row in figures.rows if is_minority(row.text) or mentions("total_equity.other_claim", row.text)]
    for index in figures.labelled("total_liabilities.exact")[:1]:
        claims += figures.rows[index + 1 : index + 2]
    return _distinct(assets, claims)


def _opening_income(cash_flow: _Source, income: _Source) -> Decimal | None:
    """The net income that the cash flow statement starts from, if it covers the same months."""
    months = income.column.months
    if cash_flow.column.months != months or (months is None and income.reading.doc_type == QUARTERLY):
        return None
    first = cash_flow.figures.rows[0]
    named = is_a("net_income.plain", first.text) or is_a("net_income.including", first.text)
    partial = any(mentions("net_income.continuing", heading) for heading in first.section)
    amount = cash_flow.amount(first)
    sign = sign_by_label(first.text, amount)
    # Under "Net loss", an unsigned figure is a loss, unless the row has signed ones too.
    is_signed = sign and sign.doubt == UNSIGNED and any(cell.number < 0 for cell in first.cells)
    return (-amount if sign and sign.negated and not is_signed else amount) if named and not partial else None


def _income_adjustments(income: _Source) -> tuple[Decimal, ...]:
    rows = [
        row
        for row in income.figures.rows
        if is_minority(row.text)
        or mentions("net_income.discontinued", row.text)
        or has_word("net_income.preferred_dividend", row.text)
    ]
    rows = [row for row in rows if not is_per_share(row)]
    own = income.amount(income.row)
    others = {abs(income.amount(found.row) - own) for found in net_income_rows(income.figures)}
    return tuple(dict.fromkeys((*sorted(others - {0})[:2], *_distinct(income, rows))))[:_MOST_ADJUSTMENTS]


def _share_counts(income: _Source) -> tuple[Decimal, ...]:
    return tuple(income.amount(row, FieldType.COUNT) for row in income.figures.rows if is_share_count(row))[:8]


def _distinct(source: _Source, rows: list[Row]) -> tuple[Decimal, ...]:
    amounts = dict.fromkeys(abs(source.amount(row)) for row in rows)
    return tuple(amount for amount in amounts if amount)[:_MOST_ADJUSTMENTS]
