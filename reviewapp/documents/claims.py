"""Who is reviewing a document. A claim leaves the version alone, so it never spoils an open form."""

from collections.abc import Iterable
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from reviewapp.accounts.models import User
from reviewapp.base.errors import ConflictError
from reviewapp.base.queries import matching
from reviewapp.documents.locking import drop_claim, lock, note_activity, require_may_review, require_status
from reviewapp.documents.models import Document, Status
from reviewapp.documents.models.document import QUEUE_ORDER
from reviewapp.documents.turns import barred

CLAIM_FIELDS = ["claimed_by", "claimed_until", "last_active_at", "active_seconds"]


class NotYoursError(ConflictError):
    """The user's claim has ended, or the document is meant for someone else. They may take it over."""


@transaction.atomic
def claim(document_id: UUID | str, *, user: User, renew: bool = False, take_over: bool = False) -> Document:
    """To `renew` is only to extend the user's own claim. Only `take_over` takes what is assigned to someone else."""
    document = lock(document_id)
    require_status(document, (Status.IN_REVIEW,))
    require_may_review(document, user)
    if not take_over:
        require_yours(document, user, had_claim=renew)
    return _claimed(document, user)


def require_yours(document: Document, user: User, *, had_claim: bool) -> None:
    """A claim that has only lapsed is still the user's, until someone else claims the document or is assigned it."""
    if document.status != Status.IN_REVIEW or document.claimed_by_id == user.pk:
        return
    reasons = ["Your claim on this document has ended."] if had_claim else []
    if document.assignee_id not in (None, user.pk):
        reasons.append(f"It is assigned to {document.assignee}.")
    if reasons:
        raise NotYoursError(" ".join(reasons))


@transaction.atomic
def release(document_id: UUID | str, *, user: User) -> None:
    """Gives up the user's own claim, if they hold it."""
    document = lock(document_id)
    if document.claimed_by_id == user.pk:
        note_activity(document, user)
        drop_claim(document)
        document.save(update_fields=CLAIM_FIELDS)


def release_all(user: User) -> None:
    for document_id in user.claimed_documents.values_list("pk", flat=True):
        release(document_id, user=user)


@transaction.atomic
def take_next(user: User, *, skipping: Iterable[UUID] = (), doc_type: str | None = None) -> Document | None:
    """Claims the most pressing document, and never one that a simultaneous caller is getting."""
    for candidates in _candidates(user, skipping, doc_type):
        # If all are locked, it waits: a refresh or a reader holds the lock for a moment, and claims nothing.
        for skip_locked in (True, False):
            if document := candidates.select_for_update(skip_locked=skip_locked, no_key=True).first():
                return _claimed(document, user)
    return None


def peek_next(user: User, *, skipping: Iterable[UUID] = (), doc_type: str | None = None) -> Document | None:
    """What `take_next` would give now."""
    return next(filter(None, (candidates.first() for candidates in _candidates(user, skipping, doc_type))), None)


def _candidates(user: User, skipping: Iterable[UUID], doc_type: str | None) -> tuple[QuerySet[Document], ...]:
    """The documents that the user may take: those assigned to them, and then those assigned to nobody."""
    free = Q(claimed_until=None) | Q(claimed_until__lte=timezone.now()) | Q(claimed_by=user)
    waiting = (
        Document.objects.filter(free, matching(doc_type=doc_type), status=Status.IN_REVIEW, escalated=False)
        .exclude(pk__in=list(skipping))
        .exclude(barred(user))
        .order_by(*QUEUE_ORDER)
    )
    return waiting.filter(assignee=user), waiting.filter(assignee=None)


def _claimed(document: Document, user: User) -> Document:
    if document.claimed_by_id != user.pk:
        document.claimed_by, document.last_active_at = user, None
    note_activity(document, user)
    document.save(update_fields=CLAIM_FIELDS)
    return document
