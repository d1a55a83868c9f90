"""Storing the values that extraction proposes, in the fields that nobody has touched."""

from collections.abc import Mapping

from extraction.values import Value
from reviewapp.catalog.lookup import fields_of
from reviewapp.documents.checking import count_flags, recheck
from reviewapp.documents.locking import lock_all
from reviewapp.documents.lookup import NOT_YET_READ, blank_value
from reviewapp.documents.models import CorrectionState, Document, FieldState, FieldValue, Status
from reviewapp.workflow.corrections import reinstate, withdraw_corrections

_KEY = ("id", "document", "field")


def store_proposals(document: Document, values: Mapping[str, Value]) -> bool:
    """Gives a locked document a row for each field of its type. Returns whether any proposal differs from before."""
    names = [field.name for field in fields_of(document.doc_type_id)]
    existing = {row.field_id: row for row in document.field_values.all()}
    gone = existing.keys() - set(names)
    if gone:
        withdraw_corrections(document.corrections.standing().filter(field__in=gone), CorrectionState.SHELVED)
        document.field_values.filter(field__in=gone).delete()
    rows = [existing.get(name) or FieldValue(document=document, field_id=name) for name in names]
    open_rows = [row for row in rows if row.state == FieldState.UNTOUCHED and not (row.unchecked or row.disputed)]
    changed = bool(gone)
    for row in open_rows:
        current = row.proposed if row.pk else None
        value = values.get(row.field_id) or current or NOT_YET_READ
        changed |= value != current
        row.propose(value)
    if existing.keys() != set(names) and document.touched:
        _bring_back_corrections(document, {row.field_id: row for row in rows if not row.pk})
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


def add_blank_values(doc_type: str, name: str) -> None:
    """Lets reviewers fill a new field at once, before their documents have been read for it."""
    # Without the lock, a document that is being approved would gain a value that its approval does not cover.
    waiting = lock_all(Document.objects.filter(doc_type=doc_type, status=Status.IN_REVIEW).only("decided_at"))
    FieldValue.objects.bulk_create(
        [blank_value(each, name) for each in waiting], batch_size=1000, ignore_conflicts=True
    )


def _bring_back_corrections(document: Document, returned: Mapping[str, FieldValue]) -> None:
    shelved = document.corrections.filter(state=CorrectionState.SHELVED, stage=document.stage, field__in=list(returned))
    for correction in shelved:
        row = returned[correction.field_id]
        row.corrected_json, row.text, row.note = correction.value_json, correction.value.text, correction.note
        row.state, row.changed_by_id, row.changed_at = FieldState.CORRECTED, correction.user_id, correction.created_at
        reinstate(correction)
