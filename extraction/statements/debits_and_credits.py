"""Give a statement that prints "Dr" and "Cr" the signs that other statements print."""

from collections.abc import Iterator
from dataclasses import replace

from extraction.statements.per_share import is_per_share
from extraction.tables.model import Cell, Row, StatementKind, Table
from extraction.text.labels import is_a
from extraction.text.numbers import is_debit
from extraction.text.vocabulary import has_word, mentions

_UNKNOWN_SIDE = "Nothing shows whether a debit in this statement is cash coming in or going out."


def with_usual_signs(table: Table) -> Table:
    """Income, assets, liabilities, equity and cash coming in are positive on their own side."""
    marks = {is_debit(cell.spot.text) for row in table.rows for cell in row.cells} - {None}
    if not marks:
        return table
    sides = list(_positive_debits(table))
    # Where only one side is marked, on rows that belong to it, the unmarked figures are on the other side.
    opening = [row for row in table.rows if has_word("revenue.word", row.text)][:1]
    is_marked = any(_side(row) is False for row in opening) or table.kind != StatementKind.INCOME
    unmarked = True if marks == {False} and is_marked and _is_mostly_sided(table) else None
    rows = (
        replace(row, cells=tuple(_signed(cell, side, None if is_per_share(row) else unmarked) for cell in row.cells))
        for row, side in zip(table.rows, sides, strict=True)
    )
    return replace(table, rows=tuple(rows))


def side_doubt(table: Table, cell: Cell) -> str | None:
    is_marked = table.kind == StatementKind.CASH_FLOW and is_debit(cell.spot.text) is not None
    return _UNKNOWN_SIDE if is_marked and _debits_are_payments(table) is None else None


def _is_mostly_sided(table: Table) -> bool:
    """False if a mark only picks out the odd figure that runs the other way."""
    return table.kind == StatementKind.INCOME or 4 * sum(_side(row) is not None for row in table.rows) > len(table.rows)


def _signed(cell: Cell, debit_is_positive: bool, unmarked: bool | None) -> Cell:
    debit = is_debit(cell.spot.text)
    if debit is None and (unmarked is None or cell.number < 0):
        return cell
    is_positive = (unmarked if debit is None else debit) == debit_is_positive
    return replace(cell, number=abs(cell.number) if is_positive else -abs(cell.number))


def _side(row: Row) -> bool | None:
    return is_debit(row.cells[0].spot.text) if row.cells else None


def _positive_debits(table: Table) -> Iterator[bool]:
    """For each row, whether a debit is positive."""
    if table.kind != StatementKind.BALANCE:
        inflow = table.kind == StatementKind.CASH_FLOW and _debits_are_payments(table) is False
        yield from (inflow for _ in table.rows)
        return
    among_assets, heading = True, ""
    for row in table.rows:
        for text in (row.heading if row.heading != heading else "", row.text):
            if has_word("total_assets.side", text) and not is_a("total_assets.opposite", text):
                among_assets = True
            elif has_word("total_liabilities.side", text) or mentions("signature.capital", text):
                among_assets = False
        among_assets = among_assets or is_a("cash.exact", row.text) or is_a("cash.usual", row.text)
        yield among_assets
        heading = row.heading
        if is_a("total_assets.exact", row.text) or is_a("total_assets.opposite", row.text):
            among_assets = not among_assets


def _debits_are_payments(table: Table) -> bool | None:
    """Statements of cash flows differ, but a purchase is always a payment."""
    purchases = (row for row in table.rows if is_a("capital_expenditure.exact", row.text))
    return next((side is not False for side in map(_side, purchases)), None)
