"""Storing the values that extraction proposes, in the fields that nobody has touched."""

from collections.abc import Mapping

from extraction.values import Value
from reviewapp.documents.checking import count_flags, recheck
from reviewapp.documents.lookup import NOT_YET_READ
from reviewapp.documents.models import Document, FieldState, FieldValue
from reviewapp.workflow.removed_fields import follow_fields

_KEY = ("id", "document", "field")


def store_proposals(document: Document, values: Mapping[str, Value]) -> bool:
    """Gives a locked document a row for each field of its type. Returns whether any proposal differs from before."""
    rows, changed = follow_fields(document)
    open_rows = [row for row in rows if row.state == FieldState.UNTOUCHED and not (row.unchecked or row.disputed)]
    for row in open_rows:
        current = row.proposed if row.pk else None
        value = values.get(row.field_id) or current or NOT_YET_READ
        changed |= value != current
        row.propose(value)
    if changed:
        # The undo steps hold earlier proposals, which have now been replaced.
        document.edits.all().delete()
    recheck(document, rows)
    failing = {name for check in document.failed_checks for name in check.fields}
    for row in open_rows:
        row.flagged |= row.field_id in failing
    count_flags(document, rows)
    columns = [column.name for column in FieldValue._meta.concrete_fields if column.name not in _KEY]
    FieldValue.objects.bulk_update([row for row in open_rows if row.pk], columns)
    FieldValue.objects.bulk_create([row for row in open_rows if not row.pk])
    return changed
