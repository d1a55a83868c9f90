"""Importing approved values: preview first, then all of them or none."""

import hashlib
from datetime import timedelta
from typing import IO

from django.db import transaction
from django.utils import timezone

from reviewapp.accounts.models import User
from reviewapp.audit.log import record
from reviewapp.base.errors import ConflictError, InvalidInputError, RefusedError
from reviewapp.documents.locking import lock
from reviewapp.history_import.models import HistoryImport, ImportState
from reviewapp.history_import.plan import ImportPlan, PlannedDocument, plan_import
from reviewapp.history_import.sheets import MAX_BYTES
from reviewapp.jobs.queue import enqueue
from reviewapp.workflow import corrections, decisions
from reviewapp.workflow.entered_values import EnteredValue, typed_value
from reviewapp.workflow.uploads import display_name


def preview(file: IO[bytes], *, name: str, user: User) -> tuple[HistoryImport, ImportPlan]:
    """Raises when the file cannot be read at all. Problems with its rows are in the plan."""
    content = file.read(MAX_BYTES + 1)
    plan = plan_import(content)
    return HistoryImport.objects.create(file_name=display_name(name), content=content, user=user), plan


@transaction.atomic
def confirm(sheet: HistoryImport, *, user: User) -> None:
    """The import runs in the background, in this user's name."""
    _require_sound(plan_import(bytes(sheet.content)))
    unconfirmed = HistoryImport.objects.filter(pk=sheet.pk, state__in=[ImportState.PREVIEW, ImportState.FAILED])
    if not unconfirmed.update(state=ImportState.IMPORTING, user=user, outcome=""):
        raise ConflictError("This import has already been confirmed.")
    enqueue("import-history", import_id=sheet.pk)


def run_import(import_id: int) -> None:
    sheet = HistoryImport.objects.filter(pk=import_id, state=ImportState.IMPORTING).select_related("user").first()
    if sheet is None:
        return
    try:
        plan = plan_import(bytes(sheet.content))
        _require_sound(plan)
        # Finding each value on its page is the slow part, so it is done before any lock is taken.
        entered = [_entered_values(planned) for planned in plan.documents]
        with transaction.atomic():
            _write(sheet, plan, entered)
    except RefusedError as error:
        fail_import(str(error), import_id=import_id)


def fail_import(reason: str, *, import_id: int) -> None:
    running = HistoryImport.objects.filter(pk=import_id, state=ImportState.IMPORTING)
    running.update(state=ImportState.FAILED, outcome=f"{reason} Nothing was changed.")


def forget_old_previews() -> None:
    stale = HistoryImport.objects.filter(created_at__lt=timezone.now() - timedelta(days=7))
    stale.filter(state__in=[ImportState.PREVIEW, ImportState.FAILED]).delete()


def _require_sound(plan: ImportPlan) -> None:
    if plan.problems:
        more = f" There are {len(plan.problems):,} problems in all." if len(plan.problems) > 1 else ""
        raise InvalidInputError(plan.problems[0] + more)


def _entered_values(planned: PlannedDocument) -> list[EnteredValue]:
    return [typed_value(planned.document, name, text, literal=True) for name, text in planned.values.items()]


def _write(sheet: HistoryImport, plan: ImportPlan, entered: list[list[EnteredValue]]) -> None:
    running = HistoryImport.objects.filter(pk=sheet.pk, state=ImportState.IMPORTING)
    outcome = f"Documents approved: {len(plan.documents):,}. Values corrected: {plan.corrections:,}."
    if not running.update(state=ImportState.DONE, outcome=outcome):
        return
    for planned in sorted(plan.documents, key=lambda planned: planned.document.pk):
        # Refuse if a person has changed it since the plan was made. A refresh by a new lesson is harmless.
        if (now := lock(planned.document.pk)).touched and now.edited_version > planned.document.version:
            raise ConflictError(f"Somebody changed {now} during the import.")
        # A field that was added or taken back meanwhile, and is not in the sheet, is unchecked too.
        planned.rows = {row.field_id: row for row in now.field_values.all()}
    for planned, its_values in zip(plan.documents, entered, strict=True):
        corrections.correct(planned.document.pk, its_values, user=sheet.user)
        decisions.approve(
            planned.document.pk,
            user=sheet.user,
            override_reason=f"Approved earlier, according to {sheet.file_name}.",
            unchecked=planned.unchecked,
            reviewed_elsewhere=True,
        )
    documents, digest = [planned.document.pk for planned in plan.documents], hashlib.sha256(sheet.content).hexdigest()
    record(sheet.user, "history.imported", sheet, name=sheet.file_name, sha256=digest, documents=documents)
