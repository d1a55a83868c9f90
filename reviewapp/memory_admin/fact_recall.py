"""Recalling a bad fact: which values it shaped, which would change without it, and sending those back to review."""

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from extraction.text.equality import same_text
from memory.facts.backtest import backtest_value
from memory.models import Fact, FactStatus, Filing
from memory.models.facts import RETIRED
from memory.shelf import OpenFilings
from reviewapp.accounts.models import User
from reviewapp.audit.log import record
from reviewapp.base.errors import ConflictError
from reviewapp.base.text import required_text
from reviewapp.catalog.lookup import fields_of
from reviewapp.documents.locking import changing, lock
from reviewapp.documents.models import Document, FieldState, FieldValue, Stage, Status
from reviewapp.documents.reading_queue import queue_for_reading
from reviewapp.jobs.queue import enqueue
from reviewapp.memory_admin.fact_decisions import decide
from reviewapp.memory_admin.models import Effect, Recall, Rereading
from reviewapp.workflow import decisions

# Documents to one job, so that a large recall leaves room for other work.
_BATCH = 25


def shaped_values(fact: Fact) -> QuerySet[FieldValue]:
    return FieldValue.objects.filter(fact_ids__contains=[fact.pk], field=fact.field)


def values_in_force(fact: Fact) -> QuerySet[FieldValue]:
    """Those of documents in review or approved. Rejected ones are never used, and those being read get new values."""
    return shaped_values(fact).filter(document__status__in=(Status.IN_REVIEW, Status.APPROVED))


def count_unrecalled(fact: Fact) -> int:
    """How many approved values still come from a rejected fact. Only a fact recall takes them back."""
    if fact.status != FactStatus.REJECTED or Recall.objects.filter(fact=fact, ordered_by__isnull=False).exists():
        return 0
    return shaped_values(fact).filter(document__status=Status.APPROVED).exclude(state=FieldState.CORRECTED).count()


def visible_rereadings(fact: Fact) -> QuerySet[Rereading]:
    """Not those of documents in blind second review: they would show that the first reviewer corrected a value."""
    return Rereading.objects.filter(recall__fact=fact).exclude(document__stage=Stage.SECOND)


@transaction.atomic
def start_check(fact: Fact) -> Recall:
    """Starts reading the fact's values again without it. Changes no value and no fact."""
    return _start(fact, None, "")


@transaction.atomic
def order_recall(fact: Fact, *, user: User, reason: str | None, version: int | None = None) -> Recall:
    """Rejects the fact now. The job then sends back every document whose value differs without it."""
    reason = required_text(reason, what="reason for the recall", limit=2000)
    if fact.status not in RETIRED:
        decide(fact.pk, "reject", user=user, reason=f"Recalled: {reason}", version=version)
    record(user, "fact.recalled", fact, reason=reason)
    return _start(fact, user, reason)


def advance(recall_id: int) -> None:
    """Does one batch of work, and queues the next.

    Every value is read again before any is sent back, because reopening a document changes the history that the others
    are read with.
    """
    recall = Recall.objects.select_related("fact", "ordered_by").filter(pk=recall_id, finished_at=None).first()
    if recall is None:
        return
    unread = values_in_force(recall.fact).exclude(document__in=recall.rereadings.values("document"))
    if rows := list(unread.select_related("document")[:_BATCH]):
        _keep(recall, [_reread(recall, row) for row in rows])
    elif recall.ordered_by and (due := list(recall.rereadings.filter(effect=Effect.CHANGES)[:_BATCH])):
        for rereading in due:
            _send_back(rereading, recall, recall.ordered_by)
    else:
        Recall.objects.filter(pk=recall_id).update(finished_at=timezone.now())
        return
    enqueue("advance-recall", recall_id=recall.pk)


def give_up(reason: str, recall_id: int) -> None:
    Recall.objects.filter(pk=recall_id).update(finished_at=timezone.now(), error=reason)


def _start(fact: Fact, user: User | None, reason: str) -> Recall:
    Fact.objects.select_for_update(no_key=True).only("pk").get(pk=fact.pk)
    if Recall.objects.filter(fact=fact, finished_at=None, ordered_by__isnull=False).exists():
        raise ConflictError("A recall of this fact is already under way.")
    Recall.objects.filter(fact=fact).delete()
    recall = Recall.objects.create(fact=fact, ordered_by=user, reason=reason)
    enqueue("advance-recall", recall_id=recall.pk)
    return recall


@transaction.atomic
def _keep(recall: Recall, rereadings: list[Rereading]) -> None:
    # A newer check may have taken this one's place meanwhile.
    if Recall.objects.select_for_update().filter(pk=recall.pk).first():
        Rereading.objects.bulk_create(rereadings, ignore_conflicts=True)


def _reread(recall: Recall, row: FieldValue) -> Rereading:
    rereading = Rereading(recall=recall, document=row.document, shaped=row.proposed_text, effect=Effect.CORRECTED)
    if row.state != FieldState.CORRECTED:
        filing = _filing_of(row.document)
        with OpenFilings() as files:
            trial = backtest_value(recall.fact, filing, files)
        rereading.effect = Effect.UNREADABLE
        if trial:
            rereading.without = trial.without
            rereading.effect = Effect.SAME if same_text(trial.without, row.text) else Effect.CHANGES
    return rereading


def _filing_of(document: Document) -> Filing:
    """Memory's record of the document, or an unsaved stand-in if it has not been approved."""
    return Filing.objects.filter(key=str(document.pk), approved_at__isnull=False).first() or Filing(
        key=str(document.pk),
        issuer_id=document.issuer_id,
        doc_type=str(document.doc_type_id),
        period_end=document.period_end,
        field_specs=msgspec.to_builtins(fields_of(document.doc_type_id)),
    )


@transaction.atomic
def _send_back(rereading: Rereading, recall: Recall, user: User) -> None:
    fact, document = recall.fact, lock(rereading.document_id)
    row = values_in_force(fact).filter(document=document).first()
    effect = Effect.SENT_BACK
    if row and row.state == FieldState.CORRECTED:
        effect = Effect.CORRECTED
    elif row and document.status == Status.APPROVED:
        reason = f"Fact {fact.pk} was recalled: {recall.reason}"
        decisions.reopen(document.pk, user=user, reason=reason, reread=[fact.field])
    elif row:
        _read_again(row, user)
    Rereading.objects.filter(pk=rereading.pk).update(effect=effect)


def _read_again(row: FieldValue, user: User) -> None:
    """Takes the value back from a document in review. A refresh would skip the document if someone has touched it."""
    with changing(row.document_id, statuses=(Status.IN_REVIEW,), version=None) as document:
        FieldValue.objects.filter(pk=row.pk).update(state=FieldState.UNTOUCHED, unchecked=False)
        queue_for_reading(document)
        record(user, "document.reread", document, field=row.field_id)
