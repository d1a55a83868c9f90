"""Correcting, accepting and undoing. Each function is one transaction, one version and one step of undo.

A name is a field's, a cell's or a table's. Accepting a table confirms that its rows are complete.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any
from uuid import UUID

import msgspec

from reviewapp.accounts.models import User
from reviewapp.base.errors import ConflictError
from reviewapp.base.text import optional_text
from reviewapp.documents.locking import reviewing
from reviewapp.documents.models import (
    Correction,
    CorrectionState,
    Document,
    FieldState,
    FieldValue,
    StoredTable,
    StoredValue,
)
from reviewapp.learning import review_events
from reviewapp.workflow.edit_steps import EDITED, EditStep, editing, last_step
from reviewapp.workflow.entered_values import EnteredValue, as_reviewed
from reviewapp.workflow.extracted_tables import record_flags


def correct(
    document_id: UUID | str,
    values: Sequence[EnteredValue],
    *,
    user: User,
    version: int | None = None,
    accepting: Sequence[str] = (),
) -> Document:
    """A value that equals the proposed one accepts it, and is no correction."""
    with editing(document_id, [*(entered.field for entered in values), *accepting], user, version) as step:
        for entered in values:
            enter(step, entered)
        for name in accepting:
            let_stand(step, name)
    return step.document


def accept(document_id: UUID | str, names: Sequence[str], *, user: User, version: int | None = None) -> Document:
    """The reviewer has looked at these values and lets them stand. Accepting a formula's does nothing."""
    with editing(document_id, names, user, version) as step:
        for name in step.values:
            let_stand(step, name)
    return step.document


def mark_unchecked(
    document_id: UUID | str, name: str, *, unchecked: bool, user: User, version: int | None = None
) -> Document:
    with editing(document_id, [name], user, version) as step:
        set_unchecked(step, name, unchecked)
    return step.document


def set_note(document_id: UUID | str, name: str, note: str, *, user: User, version: int | None = None) -> Document:
    """A corrected field's note is part of what it teaches, so the correction is made again with it."""
    note = optional_text(note, what="note")
    with editing(document_id, [name], user, version) as step:
        row = step.value(name)
        if standing := step.document.corrections.standing().filter(field=name).first():
            marks = (row.unchecked, row.disputed, row.checked_in)
            enter(
                step, EnteredValue(name, standing.value, standing.page, standing.boxes, note, doubts=row.entered_doubts)
            )
            row.unchecked, row.disputed, row.checked_in = marks
        else:
            put_note(step, name, note)
    return step.document


def undo(document_id: UUID | str, *, user: User, version: int | None = None) -> tuple[Document, list[str]]:
    """Takes back the last action of this review, if it was the user's. Also returns the values that it had changed."""
    with reviewing(document_id, user=user, version=version, fields=()) as document:
        step = EditStep(document, user)
        edit = last_step(document, step.names)
        if edit is None:
            raise ConflictError("There is nothing to undo.")
        if edit.user_id != user.pk:
            raise ConflictError(
                f"There is nothing of yours to undo: the last change was by {edit.user or 'someone else'}."
            )
        step.load([name for name, before in edit.before.items() if before and step.has(name)])
        for name, row in step.values.items():
            _restore(step, row, edit.before[name])
        edit.delete()
        step.save()
    return document, list(step.values)


def withdraw_corrections(corrections: Iterable[Correction], state: CorrectionState) -> None:
    for correction in corrections:
        correction.state = state
        correction.save(update_fields=["state"])
        review_events.correction_undone(correction)


def reinstate(correction: Correction) -> None:
    correction.state = CorrectionState.STANDING
    correction.save(update_fields=["state"])
    review_events.correction_saved(correction)


def let_stand(step: EditStep, name: str) -> None:
    row = step.value(name)
    row.unchecked, row.disputed, row.checked_in = False, False, step.document.version
    if row.state == FieldState.UNTOUCHED:
        row.state = FieldState.ACCEPTED
    if row.corrected_json:
        row.corrected_json = row.corrected_json | {"doubts": []}
    step.log("value.accepted", field=name, value=row.text, blank=row.current.blank)


def set_unchecked(step: EditStep, name: str, unchecked: bool) -> None:
    row = step.value(name)
    row.unchecked, row.disputed = unchecked, row.disputed and not unchecked
    step.log("value.unchecked", field=name, unchecked=unchecked)


def put_note(step: EditStep, name: str, note: str) -> None:
    """For a value that has no standing `Correction`."""
    step.value(name).note = note
    step.log("value.noted", field=name, note=note)


def enter(step: EditStep, entered: EnteredValue) -> None:
    """Only a field gets a `Correction`. Cells teach together, as their column, once the document is approved."""
    document, row = step.document, step.value(entered.field)
    note = row.note if entered.note is None else optional_text(entered.note, what="note")
    value, was = replace(as_reviewed(entered.value), doubts=entered.doubts), row.current
    logged = {"was": was.text, "was_blank": was.blank, "value": value.text, "blank": value.blank, "note": note}
    if row.state == FieldState.CORRECTED and isinstance(row, FieldValue):
        withdraw_corrections(document.corrections.standing().filter(field=row.name), CorrectionState.REPLACED)
    row.text, row.note, row.unchecked, row.disputed, row.checked_in = value.text, note, False, False, document.version
    if value.text == row.proposed_text:
        row.state = FieldState.ACCEPTED
        # If Errata could not read the page, keep the person's value, which says that it is truly not reported.
        row.corrected_json = msgspec.to_builtins(value) if row.proposed.unreadable else None
        if row.spec.handler.is_answer and value.evidence and value.evidence != row.proposed.evidence:
            # The answer was right, but the words that the person marked are what decides it.
            row.corrected_json = msgspec.to_builtins(
                replace(row.proposed, evidence=value.evidence, searched=None, doubts=())
            )
        step.log("value.accepted", field=row.name, **logged)
        return
    value = replace(value, currency=value.currency or row.proposed.currency)
    row.state, row.corrected_json = FieldState.CORRECTED, msgspec.to_builtins(value)
    step.log("value.corrected", field=row.name, **logged)
    if isinstance(row, FieldValue):
        correction = Correction.objects.create(
            document=document,
            field_id=row.name,
            user=step.user,
            stage=document.stage,
            proposed_json=row.proposed_json,
            value_json=row.corrected_json,
            page=entered.page,
            boxes_json=[list(box) for box in entered.boxes],
            note=note,
        )
        review_events.correction_saved(correction)


def _restore(step: EditStep, row: StoredValue, before: Mapping[str, Any]) -> None:
    was = row.current
    for column in before.keys() & EDITED:
        setattr(row, column, before[column])
    row.text = row.current.text
    if row.state == FieldState.ACCEPTED and row.second_look:
        # What was accepted at that step has since been taken back.
        row.state, row.corrected_json, row.text = FieldState.UNTOUCHED, None, row.proposed_text
    step.follow_memory(row)
    if isinstance(row, StoredTable):
        # A column may have been added while they were out of the table.
        record_flags(row, set(row.row_ids).difference(step.before[row.name]["row_ids"]))
    if (author := before.get("author")) and author[0] != step.user.pk:
        # The value is a colleague's again.
        row.changed_by_id, row.changed_at = author[0], datetime.fromisoformat(author[1])
    now = row.current
    step.log("value.undone", field=row.name, was=was.text, was_blank=was.blank, value=now.text, blank=now.blank)
    if isinstance(row, FieldValue):
        _restore_correction(step.document, row.name, before["correction_id"])


def _restore_correction(document: Document, name: str, correction_id: int | None) -> None:
    standing = document.corrections.standing().filter(field=name).first()
    if (standing.pk if standing else None) == correction_id:
        return
    withdraw_corrections([standing] if standing else [], CorrectionState.UNDONE)
    if correction_id is not None:
        reinstate(Correction.objects.get(pk=correction_id))
