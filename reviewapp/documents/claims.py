"""Who is reviewing a document. A claim leaves the version alone, so it never spoils an open form."""

from collections.abc import Iterable
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Permission
from reviewapp.documents.locking import drop_claim, lock, note_activity, require_may_review, require_status
from reviewapp.documents.models import Document, Stage, Status
from reviewapp.documents.models.document import QUEUE_ORDER

CLAIM_FIELDS = ["claimed_by", "claimed_until", "last_active_at", "active_seconds"]


@transaction.atomic
def claim(document_id: UUID | str, *, user: User) -> Document:
    """Takes or renews a claim. An open page calls this every half minute."""
    document = lock(document_id)
    require_status(document, (Status.IN_REVIEW,))
    require_may_review(document, user)
    return _claimed(document, user)


@transaction.atomic
def release(document_id: UUID | str, *, user: User) -> None:
    """Gives up the user's own claim, if they hold it."""
    document = lock(document_id)
    if document.claimed_by_id == user.pk:
        note_activity(document, user)
        drop_claim(document)
        document.save(update_fields=CLAIM_FIELDS)


@transaction.atomic
def take_next(user: User, *, skipping: Iterable[UUID] = ()) -> Document | None:
    """Claims the most pressing document, and never one that a simultaneous caller is getting."""
    for candidates in _candidates(user, skipping):
        # If all are locked, it waits: a refresh or a reader holds the lock for a moment, and claims nothing.
        for skip_locked in (True, False):
            if document := candidates.select_for_update(skip_locked=skip_locked, no_key=True).first():
                return _claimed(document, user)
    return None


def peek_next(user: User, *, skipping: Iterable[UUID] = ()) -> Document | None:
    """What `take_next` would give now."""
    return next(filter(None, (candidates.first() for candidates in _candidates(user, skipping))), None)


def _candidates(user: User, skipping: Iterable[UUID]) -> tuple[QuerySet[Document], ...]:
    """The documents that the user may take: those assigned to them, and then those assigned to nobody."""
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
    document.save(update_fields=CLAIM_FIELDS)
    return document
