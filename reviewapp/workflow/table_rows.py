"""Giving a table the rows that it should have, with any changes to their cells, as one step of undo."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from uuid import UUID

from extraction.geometry import Box
from extraction.pdf.document import PdfDocument
from extraction.table_values import MOST_ROWS
from extraction.values import Value
from reviewapp.accounts.models import User
from reviewapp.base.errors import InvalidInputError
from reviewapp.base.text import optional_text, storable
from reviewapp.documents.locking import require_current, require_status
from reviewapp.documents.lookup import get_table
from reviewapp.documents.models import CellName, Document, Status, StoredCell, StoredTable
from reviewapp.documents.originals import opened_when_needed
from reviewapp.documents.tables import count_of_rows, new_cell, rows_numbered
from reviewapp.workflow.corrections import enter, let_stand, put_note, set_unchecked
from reviewapp.workflow.edit_steps import EditStep, editing
from reviewapp.workflow.entered_values import EnteredValue, require_place, typed_for, understand_for

# Looking for a typed value in the file takes time, so any more than these are saved without evidence.
_MOST_LOOKED_FOR = 300


@dataclass(frozen=True, slots=True)
class TypedCell:
    """As a program gives it: in base units, and None for "not reported"."""

    text: str | None
    page: int | None = None
    box: Box | None = None


@dataclass(frozen=True, slots=True)
class CellEdit:
    """The `field` of an entered value is ignored. `typed` must become `entered` first: see `with_evidence`."""

    entered: EnteredValue | None = None
    typed: TypedCell | None = None
    accept: bool = False
    unchecked: bool | None = None
    note: str | None = None


@dataclass(frozen=True, slots=True)
class RowEdit:
    """A new row has no id."""

    id: int | None
    cells: Mapping[str, CellEdit] = field(default_factory=dict)


def set_rows(
    document_id: UUID | str, name: str, rows: Sequence[RowEdit], *, complete: bool, user: User, version: int
) -> tuple[Document, list[int]]:
    """A row that is left out is removed. `complete` also confirms that none is missing. Returns the rows' ids too."""
    with editing(document_id, [name], user, version) as step:
        table = step.values[name]
        if not isinstance(table, StoredTable):
            raise InvalidInputError(f"“{table.spec.label}” is a field, and has no rows.")
        _validate(table, rows)
        ids = [row.id or table.new_row_id() for row in rows]
        _arrange(step, table, ids)
        columns = [column.name for column in table.definition.columns]
        # Every cell of a new row is loaded, so that one which is left empty is saved with its flag.
        names = (
            CellName(name, each, column)
            for each, row in zip(ids, rows, strict=True)
            for column in (row.cells if row.id else columns)
        )
        step.load(list(map(str, names)))
        for row_id, row in zip(ids, rows, strict=True):
            for column, edit in row.cells.items():
                _edit(step, str(CellName(name, row_id, column)), edit)
        if complete:
            let_stand(step, name)
    return step.document, ids


def with_evidence(document: Document, name: str, rows: Sequence[RowEdit], *, version: int) -> list[RowEdit]:
    """Finds where each typed cell is printed. It reads the file, so call it before `set_rows`, outside any lock."""
    table = get_table(document, name)
    require_current(document, version, [name])
    require_status(document, (Status.IN_REVIEW,))
    _validate(table, rows)
    typed_in = [row.id for row in rows if row.id and any(edit.typed for edit in row.cells.values())]
    stored, searches, found = {row.id: row.cells for row in rows_numbered(table, typed_in)}, count(), []
    with opened_when_needed(document) as source:
        for number, row in enumerate(rows, 1):
            cells = dict(row.cells)
            for column, typed in ((column, edit.typed) for column, edit in row.cells.items() if edit.typed):
                cell = stored[row.id][column] if row.id else new_cell(table, 0, column)
                try:
                    cells[column] = replace(cells[column], entered=_entered(cell, typed, source, searches))
                except InvalidInputError as error:
                    raise InvalidInputError(f"Row {number}: {error}") from error
            found.append(RowEdit(row.id, cells))
    return found


def warnings_in(rows: Sequence[RowEdit]) -> Iterator[str]:
    for number, row in enumerate(rows, 1):
        for column, edit in row.cells.items():
            if edit.entered and edit.entered.warning:
                yield f"Row {number}, {column}: {edit.entered.warning}"


def _entered(
    cell: StoredCell, typed: TypedCell, source: Callable[[], PdfDocument], searches: Iterator[int]
) -> EnteredValue:
    document, text, page, box = cell.table.document, typed.text, typed.page, typed.box
    if text is not None and text != cell.text and next(searches) >= _MOST_LOOKED_FOR:
        require_place(document, page, [box] if box else [])
        return EnteredValue(cell.name, Value(understand_for(cell.spec, text, literal=True)))
    return typed_for(document, cell, source, text, page=page, box=box, literal=True)


def _validate(table: StoredTable, rows: Sequence[RowEdit]) -> None:
    if len(rows) > MOST_ROWS:
        raise InvalidInputError(f"A table may have {MOST_ROWS:,} rows, and this has {len(rows):,}.")
    known, times = set(table.row_ids), Counter(row.id for row in rows)
    columns = [column.name for column in table.definition.columns]
    for number, row in enumerate(rows, 1):
        if row.id is not None and row.id not in known:
            raise InvalidInputError(f"Row {number}: the table has no row with the id {row.id}. A new row has no id.")
        if row.id is not None and times[row.id] > 1:
            raise InvalidInputError(f"Row {number}: the id {row.id} is given to more than one row.")
        if unknown := [name for name in row.cells if name not in columns]:
            name = storable(unknown[0])[:80]
            raise InvalidInputError(f"Row {number}: there is no column “{name}”. The columns are {', '.join(columns)}.")


def _arrange(step: EditStep, table: StoredTable, ids: list[int]) -> None:
    if ids == table.row_ids:
        return
    before, after = set(table.row_ids), set(ids)
    is_moved = [each for each in ids if each in before] != [each for each in table.row_ids if each in after]
    added, removed = sorted(after - before), sorted(before - after)
    step.log("table.rows_changed", table=table.name, added=added, removed=removed, moved=is_moved)
    table.row_ids, table.rows_edited = ids, True
    table.text = count_of_rows(ids)


def _edit(step: EditStep, name: str, edit: CellEdit) -> None:
    if edit.entered:
        enter(step, replace(edit.entered, field=name, note=edit.entered.note if edit.note is None else edit.note))
    elif edit.note is not None:
        put_note(step, name, optional_text(edit.note, what="note"))
    if edit.accept:
        let_stand(step, name)
    if edit.unchecked is not None:
        set_unchecked(step, name, edit.unchecked)
