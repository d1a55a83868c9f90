"""Assigning and scheduling documents. Like claims, these leave the version alone, so they never spoil an open form."""

from collections.abc import Iterable
from datetime import date
from uuid import UUID

from django.db import transaction

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Permission
from reviewapp.audit.log import record
from reviewapp.base.errors import InvalidInputError
from reviewapp.documents.claims import CLAIM_FIELDS
from reviewapp.documents.locking import LockedDocument, drop_claim, lock_all
from reviewapp.documents.models import UNDECIDED, Document, Priority, Stage, Status
from reviewapp.documents.reading_queue import enqueue_reading
from reviewapp.documents.turns import why_barred


@transaction.atomic
def assign(document_ids: Iterable[UUID], *, assignee: User | None, user: User | None) -> int:
    """Hands open documents to a reviewer, or back to everyone. Anyone else's claim ends; their work is kept."""
    if assignee and not assignee.can(Permission.REVIEW):
        raise InvalidInputError(f"{assignee} cannot review documents.")
    documents = _lock_undecided(document_ids)
    for document in documents:
        if assignee and (reason := why_barred(document, assignee)):
            raise InvalidInputError(f"{document} cannot go to {assignee}, so nothing was assigned. {reason}")
        document.assignee = assignee
        if assignee and document.claimed_by_id != assignee.pk:
            drop_claim(document)
        record(user, "document.assigned", document, assignee=assignee.get_username() if assignee else None)
    return Document.objects.bulk_update(documents, ["assignee", *CLAIM_FIELDS], batch_size=500)


def unassign_barred(*, user: User | None) -> None:
    """For when the team has changed: a document that is no longer for its assignee would be offered to nobody."""
    later = Document.objects.exclude(stage=Stage.FIRST).filter(assignee__isnull=False).select_related("assignee")
    assign([each.pk for each in later if each.assignee and why_barred(each, each.assignee)], assignee=None, user=user)


@transaction.atomic
def set_priority(document_ids: Iterable[UUID], *, priority: Priority, user: User | None) -> int:
    documents = _lock_undecided(document_ids)
    for document in documents:
        if document.status == Status.QUEUED and priority > max(document.priority, Priority.NORMAL):
            enqueue_reading(document.pk, ahead=True)
    return _reschedule(documents, user, priority=priority)


@transaction.atomic
def set_due_date(document_ids: Iterable[UUID], *, due_on: date | None, user: User | None) -> int:
    return _reschedule(_lock_undecided(document_ids), user, due_on=due_on)


def _reschedule(documents: list[LockedDocument], user: User | None, **change: object) -> int:
    for document in documents:
        record(user, "document.rescheduled", document, **change)
    return Document.objects.filter(pk__in=[document.pk for document in documents]).update(**change)


def _lock_undecided(document_ids: Iterable[UUID]) -> list[LockedDocument]:
    return lock_all(Document.objects.filter(pk__in=list(document_ids), status__in=UNDECIDED))
