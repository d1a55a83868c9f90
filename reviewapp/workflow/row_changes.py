"""The rows that a table has after one is added, removed or moved, or after a settlement. Give them to `set_rows`."""

from enum import StrEnum

from reviewapp.base.errors import ConflictError, InvalidInputError
from reviewapp.documents.models import ReviewedRow, StoredTable
from reviewapp.documents.table_differences import TableDifference
from reviewapp.workflow.entered_values import chosen_value
from reviewapp.workflow.table_rows import CellEdit, RowEdit


class RowChange(StrEnum):
    ADD = "add"
    REMOVE = "remove"
    UP = "up"
    DOWN = "down"


class RowsToKeep(StrEnum):
    FIRST = "first"
    SECOND = "second"
    BOTH = "both"


def changed_rows(table: StoredTable, change: RowChange, row: int | None) -> tuple[list[RowEdit], int]:
    """Also returns the position to look at next. A row is added below `row`, or else at the end."""
    rows = [RowEdit(each) for each in table.row_ids]
    if row not in table.row_ids and (row is not None or change != RowChange.ADD):
        raise ConflictError("That row is no longer in the table.")
    at = len(rows) - 1 if row is None else table.row_ids.index(row)
    if change == RowChange.ADD:
        return [*rows[: at + 1], RowEdit(None), *rows[at + 1 :]], at + 1
    moved = rows.pop(at)
    if change == RowChange.REMOVE:
        return rows, min(at, len(rows) - 1)
    to = at - 1 if change == RowChange.UP else at + 1
    if not 0 <= to <= len(rows):
        raise InvalidInputError(f"That is already the {'first' if to < 0 else 'last'} row.")
    return [*rows[:to], moved, *rows[to:]], to


def settled_rows(table: StoredTable, difference: TableDifference, keep: RowsToKeep) -> list[RowEdit]:
    """In the order of the review that is kept, or the first's. Rows that the admin added stay, at the end."""
    standing, seconds = set(table.row_ids), [row.id for row in difference.second.rows]
    own = {other.id: row_id for row_id, other in difference.counterparts.items()}

    def edit(row: ReviewedRow, row_id: int | None) -> RowEdit:
        return RowEdit(row_id) if row_id in standing else _entered_again(table, row)

    if keep == RowsToKeep.SECOND:
        rows = [edit(row, row.id) for row in difference.second.rows]
    else:
        rows = [edit(row, own.get(row.id)) for row in difference.first.rows]
    for row in difference.only_in_second if keep == RowsToKeep.BOTH else ():
        above = set(seconds[: seconds.index(row.id)])
        rows.insert(max((at + 1 for at, each in enumerate(rows) if each.id in above), default=0), edit(row, row.id))
    added = standing.difference(seconds)
    return [*rows, *(RowEdit(each) for each in table.row_ids if each in added)]


def _entered_again(table: StoredTable, row: ReviewedRow) -> RowEdit:
    cells = {
        name: CellEdit(chosen_value(name, value, note=row.notes.get(name)), unchecked=name in row.unchecked or None)
        for name, value in row.cells.items()
        if table.definition.column(name)
    }
    return RowEdit(None, cells)
