"""Writing what extraction proposes, round whatever people have already decided."""

from collections.abc import Mapping

from extraction.values import Value
from reviewapp.catalog.lookup import fields_of
from reviewapp.documents.checking import count_flags, recheck
from reviewapp.documents.corrections import withdraw_corrections
from reviewapp.documents.lookup import NOT_YET_READ
from reviewapp.documents.models import CorrectionState, Document, FieldState, FieldValue

_KEY = ("id", "document", "field")


def store_proposals(document: Document, values: Mapping[str, Value]) -> bool:
    """Gives a locked document a row for each field of its type. Returns whether any proposal differs from before."""
    names = [field.name for field in fields_of(document.doc_type_id)]
    existing = {row.field_id: row for row in document.field_values.all()}
    gone = existing.keys() - set(names)
    if gone:
        withdraw_corrections(document.corrections.standing().filter(field__in=gone), CorrectionState.UNDONE)
        document.field_values.filter(field__in=gone).delete()
    rows = [existing.get(name) or FieldValue(document=document, field_id=name) for name in names]
    open_rows = [row for row in rows if row.state == FieldState.UNTOUCHED and not (row.unchecked or row.disputed)]
    changed = bool(gone)
    for row in open_rows:
        current = row.proposed if row.pk else None
        value = values.get(row.field_id) or current or NOT_YET_READ
        changed |= value != current
        row.propose(value)
    if changed:
        # They describe values that are no longer there to go back to.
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
