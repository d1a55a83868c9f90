"""Filling a table from a box that a reviewer drags round the printed one."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from extraction.errors import UnreadableFileError
from extraction.geometry import Box
from extraction.lessons.dragging import Layout, dragged_rows, dragged_table
from extraction.text.equality import text_key
from extraction.values import TableRow, Value
from reviewapp.accounts.models import User
from reviewapp.base.errors import InvalidInputError, reraise
from reviewapp.documents.locking import require_current, require_status
from reviewapp.documents.lookup import get_document, get_table
from reviewapp.documents.models import Document, Status, StoredTable
from reviewapp.documents.originals import open_original
from reviewapp.documents.tables import rows_numbered
from reviewapp.workflow.entered_values import chosen_value, require_place, understand_for
from reviewapp.workflow.table_rows import CellEdit, RowEdit, set_rows


@dataclass(frozen=True, slots=True)
class Taken:
    """What to take from a box. `columns` and `left_out` index the columns and rows of the layout for `direction`."""

    page: int
    box: Box
    direction: str
    columns: dict[str, int]
    # None leaves out the totals.
    left_out: tuple[int, ...] | None = None
    # Keeps the rows that the table has.
    extend: bool = False


def layouts_in(document: Document, table: StoredTable, page: int, box: Box) -> tuple[Layout, ...]:
    """The ways to read the printed table in the box, the likeliest first."""
    require_place(document, page, [box])
    with reraise(UnreadableFileError, ValueError), open_original(document) as source:
        return dragged_table(source, page, box, table.definition).layouts


def take_rows(document_id: UUID | str, name: str, taken: Taken, *, user: User, version: int) -> tuple[Document, int]:
    """One step of undo. Replacing the rows also confirms them. Returns how many were taken too."""
    document = get_document(document_id)
    table = get_table(document, name)
    require_current(document, version, [name])
    require_status(document, (Status.IN_REVIEW,))
    printed = _printed_rows(document, table, taken)
    standing = {row.id: row.values for row in rows_numbered(table, table.row_ids)}
    edits = []
    for row in printed:
        row_id = _same_row(row, standing, table.definition.key, taken)
        standing.pop(row_id or 0, None)
        # A row that is only filled in keeps its name.
        kept = table.definition.key if row_id and taken.extend else ()
        edits.append(RowEdit(row_id, {column: _edit(cell) for column, cell in row.cells.items() if column not in kept}))
    if taken.extend:
        filled = {edit.id: edit for edit in edits}
        edits = [*(filled.get(each, RowEdit(each)) for each in table.row_ids), *(each for each in edits if not each.id)]
    return set_rows(document_id, name, edits, complete=not taken.extend, user=user, version=version)[0], len(printed)


def _printed_rows(document: Document, table: StoredTable, taken: Taken) -> list[TableRow]:
    require_place(document, taken.page, [taken.box])
    spec = table.definition
    # Part of a key will do: a fund's name is not printed in its table of fees.
    spec = replace(spec, key=tuple(column for column in spec.key if column in taken.columns) or spec.key)
    with reraise(UnreadableFileError, ValueError), open_original(document) as source:
        place = (str(document.doc_type_id), taken.page, taken.box)
        rows = dragged_rows(source, *place, spec, taken.direction, taken.columns, taken.left_out)
    for column in (each for each in spec.columns if each.name in taken.columns):
        texts = [text for row in rows if (text := row.text(column.name)) is not None]
        if not texts:
            raise InvalidInputError(f"{column.label}: that printed column has no values of its type.")
        for text in texts:
            understand_for(column, text, literal=True)
    return rows


def _same_row(row: TableRow, standing: Mapping[int, TableRow], key: Sequence[str], taken: Taken) -> int | None:
    """The nearest that has its name. When extending, one whose values came from another page is another row."""
    named = [column for column in key if column in row.cells]
    is_part = len(named) < len(key)
    distances = {}
    for row_id, other in standing.items():
        if not all(_same_name(row.text(column), other.text(column), loosely=is_part) for column in named):
            continue
        filled = _pages_of([other.cells[column] for column in row.cells if column not in key])
        if not taken.extend or not filled or taken.page in filled:
            distances[row_id] = min((abs(page - taken.page) for page in _pages_of(other.cells.values())), default=0)
    return min(distances, key=distances.__getitem__, default=None)


def _same_name(printed: str | None, stored: str | None, *, loosely: bool) -> bool:
    """Loosely, "Class A Shares" is the row "A"."""
    if text_key(printed or "") == text_key(stored or ""):
        return True
    return loosely and bool(stored) and f" {stored} ".casefold() in f" {printed} ".casefold()


def _pages_of(cells: Collection[Value]) -> set[int]:
    return {cell.evidence.figure.page for cell in cells if cell.evidence}


def _edit(cell: Value) -> CellEdit:
    """What had to be guessed, such as a scale, keeps the cell flagged."""
    return CellEdit(replace(chosen_value("", cell), doubts=cell.doubts))
