"""Importing approved values: a preview first, and then one transaction for all that pass or are confirmed."""

import hashlib
from collections.abc import Collection
from datetime import timedelta
from typing import IO
from uuid import UUID

import msgspec
from django.db import transaction
from django.utils import timezone

from reviewapp.accounts.models import User
from reviewapp.audit.log import record
from reviewapp.base.errors import ConflictError, InvalidInputError, RefusedError
from reviewapp.base.text import MAX_NOTE_LENGTH
from reviewapp.documents.locking import lock
from reviewapp.documents.models import Status
from reviewapp.documents.tables import tables_in_order
from reviewapp.history_import.checks import check_plan
from reviewapp.history_import.models import HistoryImport, ImportState
from reviewapp.history_import.plan import ImportPlan, PlannedDocument, plan_import
from reviewapp.history_import.preview import Preview, PreviewedDocument
from reviewapp.jobs.queue import enqueue
from reviewapp.sheets.reading import MAX_BYTES
from reviewapp.workflow import corrections, decisions
from reviewapp.workflow.entered_values import EnteredValue, typed_value
from reviewapp.workflow.uploads import display_name

UNCONFIRMED = (ImportState.PREVIEW, ImportState.FAILED)
# Finding more changed values than this on their pages would keep a browser waiting.
_CHANGES_CHECKED_AT_ONCE = 40


def preview(file: IO[bytes], *, name: str, user: User) -> tuple[HistoryImport, Preview]:
    """Raises when the file cannot be read at all. Problems with its rows are in the preview."""
    content = file.read(MAX_BYTES + 1)
    checked = check_plan(plan_import(content, user))
    sheet = HistoryImport(file_name=display_name(name), content=content, user=user)
    sheet.preview_json = msgspec.to_builtins(checked)
    sheet.save()
    return sheet, checked


def start_preview(file: IO[bytes], *, name: str, user: User) -> HistoryImport:
    """As `preview`, but a sheet that changes many values is checked in the background."""
    sheet = HistoryImport(file_name=display_name(name), content=file.read(MAX_BYTES + 1), user=user)
    plan = plan_import(bytes(sheet.content), user)
    sheet.save()
    _start_check(sheet, plan, user)
    return sheet


def check_again(sheet: HistoryImport, *, user: User) -> None:
    _start_check(sheet, plan_import(bytes(sheet.content), user), user)


def run_check(import_id: int) -> None:
    checking = HistoryImport.objects.filter(pk=import_id, state=ImportState.CHECKING)
    if sheet := checking.select_related("user").first():
        try:
            checked = check_plan(plan_import(bytes(sheet.content), sheet.user))
            checking.update(state=ImportState.PREVIEW, preview_json=msgspec.to_builtins(checked))
        except RefusedError as error:
            fail_import(str(error), import_id=import_id)


@transaction.atomic
def confirm(sheet: HistoryImport, *, user: User, despite_objections: Collection[UUID] = ()) -> None:
    """The import runs in the background, in this user's name. Of the failing documents it takes only those named."""
    _require_sound(plan_import(bytes(sheet.content), user))
    shown = {each.id: each for each in sheet.preview.documents} if sheet.preview else {}
    if unknown := [each for each in despite_objections if each not in shown]:
        raise InvalidInputError(f"The preview has no document {unknown[0]}.")
    confirmed = [each for each in despite_objections if shown[each].objections]
    if shown and not any(each.goes_ahead(confirmed) for each in shown.values()):
        raise InvalidInputError("No document passes its checks, and none was confirmed. There is nothing to import.")
    _take_up(sheet, user, state=ImportState.IMPORTING, confirmed=confirmed)
    enqueue("import-history", import_id=sheet.pk)


def run_import(import_id: int) -> None:
    sheet = HistoryImport.objects.filter(pk=import_id, state=ImportState.IMPORTING).select_related("user").first()
    if sheet is None:
        return
    try:
        plan = plan_import(bytes(sheet.content), sheet.user)
        _require_sound(plan)
        # What a person saw fail, and did not confirm, stays out even if it would pass now.
        shown = {each.id: each.objections for each in sheet.preview.failing} if sheet.preview else {}
        for planned in plan.documents:
            planned.objections += shown.get(planned.document.pk, [])
        # Finding each value on its page is the slow part, so it is done before any lock is taken.
        checked = check_plan(plan, sheet.confirmed)
        taken = [
            (planned, previewed, _entered_values(planned))
            for planned, previewed in zip(plan.documents, checked.documents, strict=True)
            if previewed.goes_ahead(sheet.confirmed)
        ]
        with transaction.atomic():
            _write(sheet, checked, taken)
    except RefusedError as error:
        fail_import(str(error), import_id=import_id)


def fail_import(reason: str, *, import_id: int) -> None:
    running = HistoryImport.objects.filter(pk=import_id, state__in=[ImportState.CHECKING, ImportState.IMPORTING])
    running.update(state=ImportState.FAILED, outcome=f"{reason} Nothing was changed.")


def forget_old_previews() -> None:
    stale = HistoryImport.objects.filter(created_at__lt=timezone.now() - timedelta(days=7))
    stale.filter(state__in=UNCONFIRMED).delete()


@transaction.atomic
def _start_check(sheet: HistoryImport, plan: ImportPlan, user: User) -> None:
    if plan.problems or sum(len(planned.changes) for planned in plan.documents) <= _CHANGES_CHECKED_AT_ONCE:
        _take_up(sheet, user, state=ImportState.PREVIEW, preview_json=msgspec.to_builtins(check_plan(plan)))
    else:
        _take_up(sheet, user, state=ImportState.CHECKING, preview_json=None)
        enqueue("check-history", import_id=sheet.pk)


def _take_up(sheet: HistoryImport, user: User, **columns: object) -> None:
    if not HistoryImport.objects.filter(pk=sheet.pk, state__in=UNCONFIRMED).update(user=user, outcome="", **columns):
        is_checking = sheet.state == ImportState.CHECKING
        raise ConflictError(f"This import {'is being checked' if is_checking else 'has already been confirmed'}.")


def _require_sound(plan: ImportPlan) -> None:
    if plan.problems:
        more = f" There are {len(plan.problems):,} problems in all." if len(plan.problems) > 1 else ""
        raise InvalidInputError(plan.problems[0] + more)


def _entered_values(planned: PlannedDocument) -> list[EnteredValue]:
    return [typed_value(planned.document, name, text, literal=True) for name, text in planned.values.items()]


def _write(
    sheet: HistoryImport, checked: Preview, taken: list[tuple[PlannedDocument, PreviewedDocument, list[EnteredValue]]]
) -> None:
    running = HistoryImport.objects.filter(pk=sheet.pk, state=ImportState.IMPORTING)
    if not running.update(state=ImportState.DONE, preview_json=msgspec.to_builtins(checked)):
        return
    for planned in sorted((planned for planned, _, _ in taken), key=lambda planned: planned.document.pk):
        # Refuse if a person has changed it since the plan was made. A refresh by a new lesson is harmless.
        now = lock(planned.document.pk)
        if (now.touched and now.edited_version > planned.document.version) or now.escalated:
            raise ConflictError(f"Somebody changed {now} during the import.")
        # A field that was added or taken back meanwhile, and is not in the sheet, is unchecked too.
        planned.rows = {row.field_id: row for row in now.field_values.all()}
    approved = sum(_review(sheet, *each) for each in taken)
    outcome = f"Documents approved: {approved:,}. Values corrected: {sum(len(each.changes) for _, each, _ in taken):,}."
    if waiting := len(taken) - approved:
        outcome += f" Waiting for a second review: {waiting:,}."
    if left := len(checked.documents) - len(taken):
        outcome += f" Left in review, since they fail: {left:,}."
    HistoryImport.objects.filter(pk=sheet.pk).update(outcome=outcome)
    documents, digest = [planned.document.pk for planned, _, _ in taken], hashlib.sha256(sheet.content).hexdigest()
    record(sheet.user, "history.imported", sheet, name=sheet.file_name, sha256=digest, documents=documents)


def _review(
    sheet: HistoryImport, planned: PlannedDocument, previewed: PreviewedDocument, values: list[EnteredValue]
) -> bool:
    """Returns whether the document is now approved. If not, it waits for its second review."""
    for table in tables_in_order(planned.document):
        # The sheet says nothing of tables, so their cells must not be compared with its values.
        corrections.mark_unchecked(planned.document.pk, table.name, unchecked=True, user=sheet.user)
    document = corrections.correct(planned.document.pk, values, user=sheet.user)
    if document.failed_checks and not previewed.objections:
        raise ConflictError(f"A check of {document} began to fail during the import.")
    reason = f"Approved earlier, according to {sheet.file_name}."
    if previewed.objections:
        reason += f" Confirmed in spite of this: {' '.join(previewed.objections)}"
    document = decisions.approve(
        document.pk,
        user=sheet.user,
        override_reason=reason[:MAX_NOTE_LENGTH],
        unchecked=planned.unchecked,
        reviewed_elsewhere=True,
    )
    return document.status == Status.APPROVED
