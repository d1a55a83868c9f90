"""Storing the values that extraction proposes, in the fields that nobody has touched."""

from collections.abc import Mapping
from copy import copy

from extraction.table_values import TableValue
from extraction.values import Value
from reviewapp.documents.checking import count_flags, recheck
from reviewapp.documents.lookup import NOT_YET_READ
from reviewapp.documents.models import Document, FieldValue, Stage
from reviewapp.workflow.extracted_tables import store_tables
from reviewapp.workflow.moved_values import take_reading
from reviewapp.workflow.removed_fields import follow_fields

_KEY = ("id", "document", "field")
_COLUMNS = [column.attname for column in FieldValue._meta.concrete_fields if column.name not in _KEY]


def store_proposals(
    document: Document, values: Mapping[str, Value], tables: Mapping[str, TableValue] | None = None
) -> bool:
    """Gives a locked document each field and table of its type, and checks it. Returns whether any shows a change."""
    rows, changed = follow_fields(document)
    changed |= store_tables(document, tables or {})
    before = {row.field_id: copy(row) for row in rows if row.pk}
    open_rows = [row for row in rows if row.follows_memory]
    for row in rows:
        _store(document, row, values.get(row.field_id))
    # A field that already fails a check without a flag does so through a reviewer's own edit, and stays unflagged.
    known = _failing(document) - {name for name, row in before.items() if row.flagged}
    recheck(document, rows)
    failing = _failing(document) - known
    for row in open_rows:
        row.flagged = row.proposed.needs_attention or row.field_id in failing
        old = before.get(row.field_id)
        if document.ready_at and not (old and old.flagged) and row.flagged:
            row.mark_moved(document, row.second_look)
        changed |= old is None or (old.proposed, old.flagged) != (row.proposed, row.flagged)
        if row.proposed == NOT_YET_READ:
            document.read_with = ""
    count_flags(document, rows)
    for row in filter(lambda row: row.formula, rows):
        old = before.get(row.field_id)
        changed |= old is None or (old.proposed, old.formula) != (row.proposed, row.formula)
    FieldValue.objects.bulk_update([row for row in rows if row.pk and _differs(row, before[row.field_id])], _COLUMNS)
    FieldValue.objects.bulk_create([row for row in rows if not row.pk])
    return changed


def _store(document: Document, row: FieldValue, value: Value | None) -> None:
    if row.formula:
        return
    if not row.pk:
        row.propose(value or NOT_YET_READ)
    elif value:
        take_reading(document, row, value)
    if value and row.follows_memory and document.stage != Stage.FIRST:
        # After the first review, a value that was added or taken back is read once, and then stays like the others.
        row.held = True


def _failing(document: Document) -> set[str]:
    return {name for check in document.failed_checks for name in check.fields}


def _differs(row: FieldValue, old: FieldValue) -> bool:
    return any(getattr(row, column) != getattr(old, column) for column in _COLUMNS)
