"""Taking a value back: it is flagged with what it was and why, and read again unless a person entered it."""

from collections.abc import Collection
from uuid import UUID

from django.db import transaction

from reviewapp.accounts.models import User
from reviewapp.audit.log import record
from reviewapp.base.text import required_text
from reviewapp.documents.checking import count_flags
from reviewapp.documents.locking import lock, require_status, save_next_version
from reviewapp.documents.lookup import get_table, no_such_field
from reviewapp.documents.models import UNDECIDED, Document, FieldState, SecondLook, Status, StoredValue
from reviewapp.documents.reading_queue import enqueue_refresh, queue_for_reading
from reviewapp.documents.tables import rows_numbered, save_cells, with_definitions


@transaction.atomic
def take_back(document_id: UUID | str, field: str, *, user: User, reason: str) -> Document:
    """For a document that is not decided, at any stage and whoever has claimed it. Its reviewer reads the reason."""
    reason = required_text(reason, what="reason for taking the value back")
    document = lock(document_id)
    require_status(document, UNDECIDED)
    flag_for_rereading(document, [field], reason)
    if document.is_busy:
        queue_for_reading(document)
    elif document.status == Status.IN_REVIEW:
        # A refresh that is under way may still have the old brief, so it is called off.
        document.reading += 1
        enqueue_refresh(document.pk, now=True)
    save_next_version(document, is_refresh=True)
    record(user, "document.reread", document, field=field, reason=reason)
    return document


def flag_for_rereading(document: Document, names: Collection[str], reason: str) -> None:
    """A name is a field's, or a column's as "table.column". The caller saves the locked document, and has it read."""
    rows = {row.field_id: row for row in document.field_values.all()}
    for name in names:
        if "." in name:
            _take_back_column(document, name, reason)
        elif (row := rows.get(name)) is None:
            raise no_such_field(name)
        elif not row.formula:
            _take_back(document, row, reason)
            row.save()
    document.read_with = ""
    count_flags(document, rows.values())


def set_held(document: Document, held: bool) -> None:
    """A value that is held no longer follows memory."""
    document.field_values.update(held=held)
    document.tables.update(held=held)


def _take_back_column(document: Document, name: str, reason: str) -> None:
    """Also from a table that is switched off, which would otherwise come back with it."""
    table_name, _, column = name.partition(".")
    table = next(with_definitions(document.tables.filter(name=table_name)), None) or get_table(document, table_name)
    if not table.definition.column(column):
        # Only the document's earlier type had the column. Its cells are read afresh if that type returns.
        if not (left_over := table.cells.filter(column=column)).exists():
            raise no_such_field(name)
        left_over.exclude(state=FieldState.CORRECTED).delete()
        return
    cells = [row.cells[column] for row in rows_numbered(table, table.row_ids)]
    for cell in cells:
        _take_back(document, cell, reason)
    save_cells(cells)
    # The lesson may have chosen the rows too.
    _take_back(document, table, reason)
    table.save()


def _take_back(document: Document, row: StoredValue, reason: str) -> None:
    row.mark_moved(document, SecondLook.at(row.current, reason))
    row.unchecked = row.held = False
    if row.state == FieldState.ACCEPTED:
        row.state, row.corrected_json = FieldState.UNTOUCHED, None
