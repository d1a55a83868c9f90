"""Correcting, accepting and undoing. Each function is one transaction, one version and one step of undo."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from typing import Any
from uuid import UUID

import msgspec
from django.forms import model_to_dict
from django.utils import timezone

from reviewapp.accounts.models import User
from reviewapp.audit.log import record
from reviewapp.base.errors import ConflictError
from reviewapp.base.text import optional_text
from reviewapp.documents.checking import recheck
from reviewapp.documents.locking import reviewing
from reviewapp.documents.lookup import no_such_field
from reviewapp.documents.models import Correction, CorrectionState, Document, Edit, FieldState, FieldValue
from reviewapp.learning import review_events
from reviewapp.workflow.entered_values import EnteredValue, as_reviewed
from reviewapp.workflow.moved_values import take_newer_reading

# The columns of a value that a reviewer's action can change, and that undoing it restores.
_EDITED = ("corrected_json", "state", "unchecked", "disputed", "note", "checked_in")


def correct(
    document_id: UUID | str, values: Sequence[EnteredValue], *, user: User, version: int | None = None
) -> Document:
    """A value that equals the proposed one accepts it, and is no correction."""
    with _editing(document_id, [entered.field for entered in values], user, version) as (document, rows):
        for entered in values:
            _enter(document, rows[entered.field], entered, user)
            rows[entered.field].checked_in = document.version
    return document


def accept(document_id: UUID | str, names: Sequence[str], *, user: User, version: int | None = None) -> Document:
    """The reviewer has looked at these values and lets them stand."""
    with _editing(document_id, names, user, version) as (document, rows):
        for row in rows.values():
            row.unchecked, row.disputed, row.checked_in = False, False, document.version
            if row.state == FieldState.UNTOUCHED:
                row.state = FieldState.ACCEPTED
            if row.corrected_json:
                row.corrected_json = row.corrected_json | {"doubts": []}
            row.changed_by = user
            record(user, "value.accepted", document, field=row.field_id, value=row.text, blank=row.current.blank)
    return document


def mark_unchecked(
    document_id: UUID | str, name: str, *, unchecked: bool, user: User, version: int | None = None
) -> Document:
    with _editing(document_id, [name], user, version) as (document, rows):
        rows[name].unchecked = unchecked
        rows[name].disputed &= not unchecked
        record(user, "value.unchecked", document, field=name, unchecked=unchecked)
    return document


def set_note(document_id: UUID | str, name: str, note: str, *, user: User, version: int | None = None) -> Document:
    """A corrected field's note is part of what it teaches, so the correction is made again with it."""
    note = optional_text(note, what="note")
    with _editing(document_id, [name], user, version) as (document, rows):
        if standing := document.corrections.standing().filter(field=name).first():
            row, marks = rows[name], (rows[name].unchecked, rows[name].disputed)
            again = EnteredValue(name, standing.value, standing.page, standing.boxes, note, doubts=row.entered_doubts)
            _enter(document, row, again, user)
            row.unchecked, row.disputed = marks
        else:
            rows[name].note = note
            record(user, "value.noted", document, field=name, note=note)
    return document


def undo(document_id: UUID | str, *, user: User, version: int | None = None) -> tuple[Document, list[str]]:
    """Takes back the last action of this review, if it was the user's. Also returns the fields that it had changed."""
    with reviewing(document_id, user=user, version=version, fields=()) as document:
        rows = {row.field_id: row for row in document.field_values.all()}
        edit = last_step(document, rows.keys())
        if edit is None:
            raise ConflictError("There is nothing to undo.")
        if edit.user_id != user.pk:
            raise ConflictError(
                f"There is nothing of yours to undo: the last change was by {edit.user or 'someone else'}."
            )
        names = [name for name in edit.before if name in rows]
        for name in names:
            _restore(document, rows[name], edit.before[name], user)
        edit.delete()
        recheck(document, rows.values())
    return document, names


def last_step(document: Document, names: Collection[str]) -> Edit | None:
    """`names` are the document's fields. A step on a removed field waits for the field to come back."""
    return document.edits.filter(before__has_any_keys=list(names)).order_by("id").last() if names else None


def withdraw_corrections(corrections: Iterable[Correction], state: CorrectionState) -> None:
    for correction in corrections:
        correction.state = state
        correction.save(update_fields=["state"])
        review_events.correction_undone(correction)


def reinstate(correction: Correction) -> None:
    correction.state = CorrectionState.STANDING
    correction.save(update_fields=["state"])
    review_events.correction_saved(correction)


@contextmanager
def _editing(
    document_id: UUID | str, names: Sequence[str], user: User, version: int | None
) -> Iterator[tuple[Document, dict[str, FieldValue]]]:
    with reviewing(document_id, user=user, version=version, fields=names) as document:
        every = {row.field_id: row for row in document.field_values.all()}
        if unknown := [name for name in names if name not in every]:
            raise no_such_field(unknown[0])
        rows = {name: every[name] for name in names}
        any_corrected = any(row.state == FieldState.CORRECTED for row in rows.values())
        standing = dict(document.corrections.standing().values_list("field", "pk")) if any_corrected else {}
        before = {name: _as_it_stands(row, standing.get(name)) for name, row in rows.items()}
        Edit.objects.create(document=document, user=user, before=before)
        yield document, rows
        for row in rows.values():
            _save(document, row, user)
        document.touched = True
        recheck(document, every.values())


def _as_it_stands(row: FieldValue, correction_id: int | None) -> dict[str, Any]:
    author = [row.changed_by_id, row.changed_at.isoformat()] if row.changed_at else None
    return model_to_dict(row, _EDITED) | {"correction_id": correction_id, "author": author}


def _enter(document: Document, row: FieldValue, entered: EnteredValue, user: User) -> None:
    note = row.note if entered.note is None else optional_text(entered.note, what="note")
    value, was = replace(as_reviewed(entered.value), doubts=entered.doubts), row.current
    logged = {"was": was.text, "was_blank": was.blank, "value": value.text, "blank": value.blank, "note": note}
    if row.state == FieldState.CORRECTED:
        withdraw_corrections(document.corrections.standing().filter(field=row.field_id), CorrectionState.REPLACED)
    row.text, row.note, row.unchecked, row.disputed = value.text, note, False, False
    if value.text == row.proposed_text:
        row.state = FieldState.ACCEPTED
        # If Errata could not read the page, keep the person's value, which says that it is truly not reported.
        row.corrected_json = msgspec.to_builtins(value) if row.proposed.unreadable else None
        record(user, "value.accepted", document, field=row.field_id, **logged)
        return
    value = replace(value, currency=value.currency or row.proposed.currency)
    row.state, row.corrected_json = FieldState.CORRECTED, msgspec.to_builtins(value)
    correction = Correction.objects.create(
        document=document,
        field_id=row.field_id,
        user=user,
        stage=document.stage,
        proposed_json=row.proposed_json,
        value_json=row.corrected_json,
        page=entered.page,
        boxes_json=[list(box) for box in entered.boxes],
        note=note,
    )
    review_events.correction_saved(correction)
    record(user, "value.corrected", document, field=row.field_id, **logged)


def _restore(document: Document, row: FieldValue, before: Mapping[str, Any], user: User) -> None:
    was = row.current
    for column in before.keys() & _EDITED:
        setattr(row, column, before[column])
    row.text = row.current.text
    if row.state == FieldState.ACCEPTED and row.second_look:
        # What was accepted at that step has since been taken back.
        row.state, row.corrected_json, row.text = FieldState.UNTOUCHED, None, row.proposed_text
    _save(document, row, user)
    if (author := before.get("author")) and author[0] != user.pk:
        # The value is a colleague's again.
        row.changed_by_id, row.changed_at = author[0], datetime.fromisoformat(author[1])
        row.save(update_fields=["changed_by", "changed_at"])
    record(
        user,
        "value.undone",
        document,
        field=row.field_id,
        was=was.text,
        was_blank=was.blank,
        value=row.text,
        blank=row.current.blank,
    )
    standing = document.corrections.standing().filter(field=row.field_id).first()
    if (standing.pk if standing else None) == before["correction_id"]:
        return
    withdraw_corrections([standing] if standing else [], CorrectionState.UNDONE)
    if before["correction_id"] is not None:
        reinstate(Correction.objects.get(pk=before["correction_id"]))


def _save(document: Document, row: FieldValue, user: User) -> None:
    take_newer_reading(document, row)
    row.changed_by, row.changed_at = user, timezone.now()
    row.save()
