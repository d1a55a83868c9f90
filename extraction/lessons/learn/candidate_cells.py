"""The printed cells that could be a corrected number. Each has a cost: how far it is from a plain reading."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial

from extraction.fields import FieldSpec
from extraction.lessons.filing_index import CellPosition, FilingIndex, Grid
from extraction.lessons.find.prior_period import approved_amounts, prior_period_match
from extraction.lessons.learn.explanation import Pointer
from extraction.tables.model import Cell, StatementKind
from extraction.text.likeness import is_catch_all, likeness
from extraction.text.numbers import TELLING_DIGITS, significant_digits
from extraction.text.scales import is_used_with

_PAGES_TO_LAY_OUT = 10
# A cell that costs this much more than the best is dropped.
_WORTH_KEEPING = 4.0
_SIMPLE = 1.0
_KIND_COSTS = {
    StatementKind.INCOME: 0.0,
    StatementKind.BALANCE: 0.05,
    StatementKind.CASH_FLOW: 0.1,
    StatementKind.COMPREHENSIVE_INCOME: 0.6,
    StatementKind.EQUITY: 1.6,
}


def candidate_cells(
    filing: FilingIndex, spec: FieldSpec, amount: Decimal, pointer: Pointer, *, like: str = ""
) -> list[CellPosition]:
    """The likeliest first. `like` is a label that the right row may resemble."""
    grids = dict.fromkeys([*(filing.grids_on(pointer.page) if pointer.page else []), *filing.primaries()])
    costs_in = partial(_costs, filing, spec, amount, pointer, like)
    costs = [each for grid in grids for each in costs_in(grid)]
    is_strong = len(significant_digits(amount)) > TELLING_DIGITS or pointer.page is not None
    if amount and not (is_strong and any(cost < _SIMPLE + 1.5 * bool(pointer.page) for cost, _ in costs)):
        more = dict.fromkeys(grid for page in _pages(filing, amount) for grid in filing.grids_on(page))
        costs += [each for grid in more if grid not in grids for each in costs_in(grid)]
    costs.sort(key=lambda pair: pair[0])
    if not amount and len(costs) > 1 and costs[1][0] - costs[0][0] < _SIMPLE:
        return []  # several dashes fit a zero equally well
    return [position for cost, position in costs if cost <= costs[0][0] + _WORTH_KEEPING]


def scale_between(
    filing: FilingIndex, number: Decimal, amount: Decimal, spec: FieldSpec, stated: Decimal | None = None
) -> Decimal | None:
    """The scale at which a printed number is the amount, sign apart. `stated` is one that its table names.

    A scale that the filing's country does not use is left out, since the reviewer has more likely mistyped a zero.
    """
    likely = (scale for scale in spec.handler.scales if abs(number * scale) == abs(amount))
    likely = (scale for scale in likely if is_used_with(scale, filing.reading.currency))
    return stated if stated and abs(number * stated) == abs(amount) else next(likely, None)


def _pages(filing: FilingIndex, amount: Decimal) -> list[int]:
    """Pages that print the digits. The notes come before the commentary, since they change less from year to year."""
    statements = min((grid.table.pages[0] for grid in filing.primaries()), default=1)
    pages = filing.pages_printing(amount, in_tables=True) or filing.pages_printing(amount)
    return sorted(pages, key=lambda page: (page < statements, page))[:_PAGES_TO_LAY_OUT]


def _costs(
    filing: FilingIndex, spec: FieldSpec, amount: Decimal, pointer: Pointer, like: str, grid: Grid
) -> Iterator[tuple[float, CellPosition]]:
    stated = grid.table.scale_note.scale_of(spec.type) if grid.table.scale_note else None
    for position, cell in grid.cells():
        if not scale_between(filing, cell.number, amount, spec, stated):
            continue
        departure = _departure(filing, spec, position, cell, amount)
        # Unless the reviewer pointed, a short number counts only where it reads plainly.
        is_on_page = cell.spot.page == pointer.page
        digits = len(cell.number.as_tuple().digits) + 1 if is_on_page else len(significant_digits(amount))
        # With no note to depart from, any scale is a plain reading.
        is_plain = departure < 2 or (is_on_page and not stated and departure < 3)
        if is_plain or pointer.hits(cell.spot) or digits >= TELLING_DIGITS + (departure > 3):
            cost = departure + _place_cost(filing, position, cell, pointer)
            yield cost - _label_bonus(filing, spec, position, like), position


def _departure(filing: FilingIndex, spec: FieldSpec, position: CellPosition, cell: Cell, amount: Decimal) -> float:
    """How far reading the cell as the amount departs from reading it plainly."""
    reading, table, column = filing.reading, position.table, position.column
    current = reading.current_columns(table)
    scale = reading.scale_at(table, position.row, column, cell, position.type_for(spec, amount))
    cost = 0.08 * ((cell.number < 0) != (amount < 0)) + 0.3 * (not position.row.label) + 4.0 * column.variance
    if abs(cell.number * scale.factor) != abs(amount):
        cost += 3.5 if scale.stated else 2.0
    if column not in current:
        cost += 3.5 if current and (column.year or 0) < (current[0].year or 0) else 2.0
    elif filing.year and column.year and column.year < filing.year and not filing.is_primary(position.grid):
        cost += 1.0 if column.year == filing.year - 1 and not column.period_end else 3.5
    return cost + 0.4 * (column.year is None) + 0.2 * (current[:1] != [column])


def _place_cost(filing: FilingIndex, position: CellPosition, cell: Cell, pointer: Pointer) -> float:
    table, is_primary = position.table, filing.is_primary(position.grid)
    cost = _KIND_COSTS[table.kind] if table.kind and is_primary else 1.5
    if not is_primary and any(table.pages[0] < grid.table.pages[0] for grid in filing.primaries()):
        cost += 0.3
    if pointer.boxes:
        return -6.0 if pointer.hits(cell.spot) else cost
    return cost + (2.5 if pointer.page and cell.spot.page != pointer.page else 0.0)


def _label_bonus(filing: FilingIndex, spec: FieldSpec, position: CellPosition, like: str) -> float:
    """More for a row named like the field, or whose comparative was approved last period. Less for "Other"."""
    named = max(likeness(each, position.name) for each in (spec.label, like) if each) if position.name else 0.0
    confirmed = prior_period_match(position, spec, approved_amounts(filing, spec)) is not None
    return 0.8 * named + 1.0 * confirmed - 1.7 * is_catch_all(position.name)
