"""Who works on what. Claims and assignments leave the version alone, so they never spoil an open form."""

from collections.abc import Iterable
from datetime import date
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from reviewapp.accounts.models import User
from reviewapp.accounts.permissions import Permission
from reviewapp.audit.log import record
from reviewapp.documents.locking import drop_claim, lock, note_activity, require_status, require_turn
from reviewapp.documents.models import UNDECIDED, Document, Priority, Stage, Status
from reviewapp.documents.models.document import QUEUE_ORDER
from reviewapp.errors import InvalidInputError
from reviewapp.jobs.queue import enqueue

_CLAIM_FIELDS = ["claimed_by", "claimed_until", "last_active_at", "active_seconds"]


@transaction.atomic
def claim(document_id: UUID | str, *, user: User) -> Document:
    """Takes or renews a claim. An open page calls this every half minute."""
    document = lock(document_id)
    require_status(document, (Status.IN_REVIEW,))
    require_turn(document, user)
    return _claimed(document, user)


@transaction.atomic
def release(document_id: UUID | str, *, user: User) -> None:
    """Gives up the user's own claim, if they hold it."""
    document = lock(document_id)
    if document.claimed_by_id == user.pk:
        note_activity(document, user)
        drop_claim(document)
        document.save(update_fields=_CLAIM_FIELDS)


@transaction.atomic
def take_next(user: User, *, skipping: Iterable[UUID] = ()) -> Document | None:
    """Claims the most pressing document, and never one that a simultaneous caller is getting."""
    for candidates in _candidates(user, skipping):
        if document := candidates.select_for_update(skip_locked=True, no_key=True).first():
            return _claimed(document, user)
    return None


def peek_next(user: User, *, skipping: Iterable[UUID] = ()) -> Document | None:
    """What `take_next` would give now."""
    return next(filter(None, (candidates.first() for candidates in _candidates(user, skipping))), None)


@transaction.atomic
def assign(document_ids: Iterable[UUID], *, assignee: User | None, user: User | None) -> int:
    """Hands open documents to a reviewer, or back to everyone. Anyone else's claim ends; their work is kept."""
    if assignee and not assignee.can(Permission.REVIEW):
        raise InvalidInputError(f"{assignee} cannot review documents.")
    documents = _locked_open(document_ids)
    for document in documents:
        document.assignee = assignee
        if assignee and document.claimed_by_id != assignee.pk:
            drop_claim(document)
        record(user, "document.assigned", document, assignee=assignee.get_username() if assignee else None)
    return Document.objects.bulk_update(documents, ["assignee", *_CLAIM_FIELDS], batch_size=500)


@transaction.atomic
def set_priority(document_ids: Iterable[UUID], *, priority: Priority, user: User) -> int:
    documents = _locked_open(document_ids)
    for document in documents:
        if document.status == Status.QUEUED and priority > max(document.priority, Priority.NORMAL):
            enqueue("extract", key=str(document.pk), ahead=True, document_id=str(document.pk))
    return _reschedule(documents, user, priority=priority)


@transaction.atomic
def set_due_date(document_ids: Iterable[UUID], *, due_on: date | None, user: User) -> int:
    return _reschedule(_locked_open(document_ids), user, due_on=due_on)


def _reschedule(documents: list[Document], user: User, **change: object) -> int:
    for document in documents:
        record(user, "document.rescheduled", document, **change)
    return Document.objects.filter(pk__in=[document.pk for document in documents]).update(**change)


def _locked_open(document_ids: Iterable[UUID]) -> list[Document]:
    # Locking in a fixed order keeps two bulk changes from deadlocking.
    chosen = Document.objects.filter(pk__in=list(document_ids), status__in=UNDECIDED)
    return list(chosen.select_for_update(no_key=True).order_by("pk"))


def _candidates(user: User, skipping: Iterable[UUID]) -> tuple[QuerySet[Document], ...]:
    """The user's own documents first, then those assigned to nobody."""
    free = Q(claimed_until=None) | Q(claimed_until__lte=timezone.now()) | Q(claimed_by=user)
    waiting = (
        Document.objects.filter(free, status=Status.IN_REVIEW)
        .exclude(pk__in=list(skipping))
        .exclude(stage=Stage.SECOND, first_reviewer=user)
        .order_by(*QUEUE_ORDER)
    )
    if not user.can(Permission.ADMINISTER):
        waiting = waiting.filter(escalated=False).exclude(stage=Stage.SETTLEMENT)
    return waiting.filter(assignee=user), waiting.filter(assignee=None)


def _claimed(document: Document, user: User) -> Document:
    if document.claimed_by_id != user.pk:
        document.claimed_by, document.last_active_at = user, None
    note_activity(document, user)
    document.save(update_fields=_CLAIM_FIELDS)
    return document
