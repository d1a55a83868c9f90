"""Keeping a document's values in step with the fields of its type, as fields are removed and come back."""

from collections.abc import Collection

from reviewapp.catalog.lookup import fields_of
from reviewapp.documents.locking import lock_all
from reviewapp.documents.lookup import blank_value
from reviewapp.documents.models import CorrectionState, Document, FieldState, FieldValue, Status
from reviewapp.workflow.corrections import reinstate, withdraw_corrections


def follow_fields(document: Document) -> tuple[list[FieldValue], bool]:
    """Puts away a locked document's values of removed fields, and brings back those of fields that have returned.

    Returns a row for each field of its type, and whether any went or came back. A new field's row is empty and unsaved.
    """
    names = [field.name for field in fields_of(document.doc_type_id)]
    rows = {row.field_id: row for row in document.field_values.all()}
    if gone := rows.keys() - set(names):
        withdraw_corrections(document.corrections.standing().filter(field__in=gone), CorrectionState.SHELVED)
        document.field_values.filter(field__in=gone).delete()
    missing = set(names) - rows.keys()
    returned = _bring_back(document, missing) if missing and document.touched else {}
    rows |= returned
    return [rows.get(name) or FieldValue(document=document, field_id=name) for name in names], bool(gone or returned)


def add_blank_values(doc_type: str, name: str) -> None:
    """Lets reviewers fill a new field at once, before their documents have been read for it."""
    # Without the lock, a document that is being approved would gain a value that its approval does not cover.
    waiting = lock_all(Document.objects.filter(doc_type=doc_type, status=Status.IN_REVIEW).only("decided_at"))
    FieldValue.objects.bulk_create(
        [blank_value(each, name) for each in waiting], batch_size=1000, ignore_conflicts=True
    )


def _bring_back(document: Document, names: Collection[str]) -> dict[str, FieldValue]:
    rows = {}
    for correction in document.corrections.filter(state=CorrectionState.SHELVED, stage=document.stage, field__in=names):
        row = rows[correction.field_id] = FieldValue(document=document, field_id=correction.field_id)
        row.propose(correction.proposed)
        row.corrected_json, row.text, row.note = correction.value_json, correction.value.text, correction.note
        row.state, row.changed_by_id, row.changed_at = FieldState.CORRECTED, correction.user_id, correction.created_at
        row.save()
        reinstate(correction)
    return rows
