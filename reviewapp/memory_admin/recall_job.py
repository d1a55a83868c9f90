"""Carrying out a check or a recall, one batch at a time."""

from collections.abc import Iterable

import msgspec
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from memory.facts.abandoned import same_mistake
from memory.facts.footprint import Footprint
from memory.facts.withdrawal import withdraw
from memory.models import Filing
from memory.models.facts import RETIRED
from memory.models.values import value_to_json
from reviewapp.accounts.models import User
from reviewapp.documents.locking import lock
from reviewapp.documents.models import FieldValue, Status, StoredTable
from reviewapp.jobs.queue import enqueue
from reviewapp.learning.fact_changes import refresh_scope
from reviewapp.memory_admin.lesson_values import LessonValue, lesson_of, shaped_by
from reviewapp.memory_admin.lookup import document_id
from reviewapp.memory_admin.models import REOPENED_BY_DEFAULT, Choice, Effect, Recall, Rereading
from reviewapp.memory_admin.recall_reading import read_again
from reviewapp.memory_admin.shaped_values import values_of
from reviewapp.workflow import decisions
from reviewapp.workflow.rereading import take_back

# Documents to one job, so that a large recall leaves room for other work.
_BATCH = 25
_DUE = Q(effect__in=REOPENED_BY_DEFAULT) | Q(effect__in=(Effect.SAME, Effect.CORRECTED), choice=Choice.REOPEN)


def advance(recall_id: int) -> None:
    """Does one batch of work, and queues the next."""
    recall = Recall.objects.select_related("fact", "ordered_by").filter(pk=recall_id, error="").first()
    if recall is None or (recall.finished_at and not recall.footprint_json):
        return
    unfinished = Recall.objects.filter(pk=recall_id, finished_at=None)
    if recall.ordered_by and not _stands(recall):
        unfinished.update(finished_at=timezone.now(), error="The fact was given its lesson back meanwhile.")
    elif _do_batch(recall):
        enqueue("advance-recall", recall_id=recall.pk)
    else:
        unfinished.update(finished_at=timezone.now())


def give_up(reason: str, recall_id: int) -> None:
    Recall.objects.filter(pk=recall_id, finished_at=None).update(finished_at=timezone.now(), error=reason)


def follow_approval(filing: Filing, outcome: str) -> None:
    """Resumes each recall whose lesson is behind a value that has just been approved.

    Such a value can outlast a recall: beneath a correction that is then undone, in a rejected document that is tried
    again, or from a reading that had already begun.
    """
    if outcome != "approved" or not (document := document_id(filing.key)):
        return
    fields = FieldValue.objects.filter(document=document, shaped_by_memory=True).values("field")
    recalls = Recall.objects.filter(footprint_json__isnull=False).select_related("fact")
    # Any lesson may be behind a cell, since a statement follows its fields.
    if not StoredTable.objects.filter(
        Q(shaped_by_memory=True) | Q(cells__shaped_by_memory=True), document=document
    ).exists():
        recalls = recalls.filter(fact__field__in=fields)
    for recall in recalls:
        footprint = recall.footprint
        if footprint and any(each.rests for each in shaped_by(recall.fact.field, footprint, document=document)):
            enqueue("advance-recall", recall_id=recall.pk)


@transaction.atomic
def add_values(recall: Recall, values: Iterable[LessonValue]) -> bool:
    """Lists those that the recall has yet to deal with. Returns whether there were any."""
    # A newer check may have taken this one's place meanwhile.
    if not Recall.objects.select_for_update(no_key=True).filter(pk=recall.pk).values("pk"):
        return False
    known = dict(recall.rereadings.values_list("document", "effect"))
    due = [each.document_id for each in values if _is_due(each, known.get(each.document_id), recall)]
    rereadings = [
        Rereading(
            recall=recall,
            document_id=each.document.pk,
            shaped=each.shaped.text,
            shaped_json=value_to_json(each.shaped),
            effect=Effect.WAITING,
        )
        for each in values_of(recall.fact.field, due)
    ]
    renewed = ["shaped", "shaped_json", "without", "without_json", "columns", "effect"]
    Rereading.objects.bulk_create(
        rereadings, batch_size=500, update_conflicts=True, unique_fields=["recall", "document"], update_fields=renewed
    )
    return bool(rereadings)


def _is_due(value: LessonValue, effect: str | None, recall: Recall) -> bool:
    if effect is None:
        return not value.is_cleared and value.status != Status.REJECTED
    # It was not approved when its turn came, or was another value then, and now stands approved on the lesson.
    is_open = effect in (Effect.READ_AGAIN, Effect.CORRECTED) or (effect == Effect.SAME and not value.was_found_same)
    return is_open and value.rests and value.is_approved and recall.footprint_json is not None


def _stands(recall: Recall) -> bool:
    """False once the fact says again what was recalled."""
    if recall.only_version is not None:
        return bool(same_mistake(recall.fact, recall.only_version))
    later = recall.fact.versions.filter(number__gte=recall.fact_version or recall.fact.version)
    return not later.exclude(status__in=RETIRED).exists()


def _do_batch(recall: Recall) -> bool:
    """Returns whether there was anything to do. All values are read before any is sent back."""
    user, footprint = recall.ordered_by, recall.footprint
    if user and not footprint:
        _withdraw_lesson(recall, user)
        return True
    # Earlier periods come first, because they are the history that later ones are read with.
    waiting = recall.rereadings.filter(effect=Effect.WAITING).order_by("document__period_end", "pk")
    if unread := list(waiting.select_related("document")[:_BATCH]):
        lesson = lesson_of(recall.fact, recall.only_version)
        for rereading in unread:
            read_again(rereading, lesson)
        return True
    if user and footprint and (due := list(recall.rereadings.filter(_DUE)[:_BATCH])):
        for rereading in due:
            _send_back(rereading, recall, footprint, user)
        return True
    footprint = footprint or lesson_of(recall.fact, recall.only_version).footprint
    return add_values(recall, shaped_by(recall.fact.field, footprint))


def _withdraw_lesson(recall: Recall, user: User) -> None:
    lesson = lesson_of(recall.fact, recall.only_version)
    recall.rejected_twins.add(*lesson.to_reject)
    recall.excepted_twins.add(*lesson.to_except)
    withdraw(lesson, actor=user, reason=f"Recalled with fact {recall.fact_id}: {recall.reason}")
    with transaction.atomic():
        stored = msgspec.json.decode(msgspec.json.encode(lesson.footprint))
        Recall.objects.filter(pk=recall.pk).update(footprint_json=stored)
        # Stopping a suggestion changes no fact, so nothing else would have the waiting documents read again.
        for issuer_id in lesson.footprint.issuers or [None]:
            refresh_scope(issuer_id)


@transaction.atomic
def _send_back(rereading: Rereading, recall: Recall, footprint: Footprint, user: User) -> None:
    document, field = lock(rereading.document_id), recall.fact.field
    if not recall.rereadings.filter(_DUE, pk=rereading.pk).exists():
        return  # Another run of the job got here first.
    value = next(iter(shaped_by(field, footprint, document=document.pk)), None)
    what = f"version {recall.only_version} of fact" if recall.only_version else "fact"
    reason = f"The rule behind this value ({what} {recall.fact_id}) was recalled: {recall.reason}"
    is_approved, effect = document.status == Status.APPROVED, Effect.READ_AGAIN
    names = [field, *(value.columns if value else ())]
    if is_approved and rereading.choice == Choice.KEEP:
        effect = Effect.KEPT
    elif is_approved and (rereading.choice == Choice.REOPEN or (value and value.rests)):
        decisions.reopen(document.pk, user=user, reason=reason, reread=names)
        effect = Effect.SENT_BACK
    elif rereading.taught or (value and value.is_corrected):
        effect = Effect.CORRECTED
    elif value and value.rests:
        for name in names:
            take_back(document.pk, name, user=user, reason=reason)
    # A choice to reopen lapses if someone else has reopened the document first.
    choice = "" if effect == Effect.CORRECTED else rereading.choice
    Rereading.objects.filter(pk=rereading.pk).update(effect=effect, choice=choice)
