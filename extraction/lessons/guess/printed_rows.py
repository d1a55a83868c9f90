"""What a row's place in its table says about it, beyond its label."""

from extraction.fields import FieldType
from extraction.lessons.filing_index import Grid, sign_of
from extraction.lessons.guess.names import PAID, Printed, core_of, listed_words, maturity_of, words_in
from extraction.statements.lines.line_types import type_by_label
from extraction.tables.model import Row, StatementKind
from extraction.text.labels import is_a
from extraction.text.vocabulary import has_word

_BALANCE, _CASH_FLOW = StatementKind.BALANCE, StatementKind.CASH_FLOW
_OF_TYPE = {kind: listed_words(f"guess.{kind}") for kind in (FieldType.COUNT, FieldType.PER_SHARE)}
_ASSET, _LIABILITY = listed_words("guess.asset"), listed_words("guess.liability")


def printed_rows(grid: Grid) -> list[Printed]:
    totals = [has_word("row.total", name) for name in grid.names]
    headings = {heading for section in grid.sections for heading in section}
    sums = (name for name, is_total in zip(grid.names, totals, strict=True) if is_total)
    groups = frozenset(word for text in (*headings, *sums) for word in words_in(text))
    is_balance = grid.table.kind == _BALANCE
    last_asset = next((i for i, name in enumerate(grid.names) if is_balance and is_a("total_assets.exact", name)), None)
    rows = []
    for index, name in enumerate(grid.names):
        row = grid.table.rows[index]
        implied = words_in(row.heading) | _OF_TYPE.get(type_of_row(grid, index), frozenset())
        if last_asset is not None:
            implied |= _ASSET if index <= last_asset else _LIABILITY
        if grid.table.kind == _CASH_FLOW and is_bracketed(row):
            implied |= PAID
        due = maturity_of(core_of(name)) or (maturity_of(row.heading) if is_balance and not totals[index] else "")
        rows.append(Printed(name, implied, due, totals[index], groups))
    return rows


def type_of_row(grid: Grid, index: int) -> FieldType:
    """A balance sheet's line is money, though its label may speak of shares."""
    kind = grid.table.kind or StatementKind.INCOME
    by_label = FieldType.MONEY if kind == _BALANCE else type_by_label(kind, grid.table.rows[index])
    is_per_share = by_label == FieldType.MONEY and kind == StatementKind.INCOME and grid.is_per_share(index)
    return FieldType.PER_SHARE if is_per_share else by_label


def is_bracketed(row: Row) -> bool:
    """Whether it is negative in every period that has a figure."""
    return {sign_of(cell.number) for cell in row.cells} - {0} == {-1}


def is_movement(grid: Grid, index: int) -> bool:
    """Whether it stands under a heading such as "Changes in operating assets and liabilities"."""
    row = grid.table.rows[index]
    is_under = grid.table.kind == _CASH_FLOW and has_word("guess.movement", row.heading)
    return is_under and not has_word("guess.cash", row.text)
