"""The one way to change a document: lock its row, change it, and save it as its next version.

People's changes go through `changing` or `reviewing`, which also check the status, the version and the claim. Jobs call
`lock` and `save_next_version` themselves, because they may find nothing to change. Claims, assignments and a reading's
progress are not part of a version. A version that only follows memory outdates no more than the fields that it moved.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import NewType
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from reviewapp.accounts.models import User
from reviewapp.base.errors import ConflictError, NotAllowedError, NotFoundError
from reviewapp.documents.models import Document, Status
from reviewapp.documents.turns import why_barred

CLAIM_LENGTH = timedelta(minutes=5)
# A longer gap between a reviewer's actions is a break, and does not count as handling time.
LONGEST_PAUSE = timedelta(minutes=2)

# Only `lock` and `lock_all` give one, so the type checker refuses `save_next_version` without the lock.
LockedDocument = NewType("LockedDocument", Document)


class StaleVersionError(ConflictError):
    """The document changed after the writer last saw it."""


def lock(document_id: UUID | str) -> LockedDocument:
    # `no_key` is the weaker lock, which lets others insert rows that refer to the document meanwhile.
    return LockedDocument(one_of(Document.objects.select_for_update(no_key=True), document_id))


def lock_all(documents: QuerySet[Document]) -> list[LockedDocument]:
    """Locks in a fixed order, so that two bulk changes cannot deadlock."""
    return [LockedDocument(each) for each in documents.select_for_update(no_key=True).order_by("pk")]


def save_next_version(document: LockedDocument, *, is_refresh: bool = False) -> None:
    document.version += 1
    document.refreshes = document.refreshes + 1 if is_refresh else 0
    document.save()


def one_of(documents: QuerySet[Document], document_id: UUID | str) -> Document:
    try:
        return documents.get(pk=UUID(str(document_id)))
    except (ValueError, Document.DoesNotExist):
        raise NotFoundError("There is no such document.") from None


@contextmanager
def changing(
    document_id: UUID | str, *, statuses: tuple[Status, ...], version: int | None, fields: Collection[str] | None = None
) -> Iterator[Document]:
    """Locks the document and checks it. After the block, saves it as its next version.

    `fields` are the fields and tables that the change is about, if it is not about them all.
    """
    with transaction.atomic():
        document = lock(document_id)
        if version is not None:
            require_current(document, version, fields)
        require_status(document, statuses)
        yield document
        save_next_version(document)


@contextmanager
def reviewing(
    document_id: UUID | str,
    *,
    user: User,
    version: int | None,
    statuses: tuple[Status, ...] = (Status.IN_REVIEW,),
    fields: Collection[str] | None = None,
) -> Iterator[Document]:
    with changing(document_id, statuses=statuses, version=version, fields=fields) as document:
        require_may_review(document, user)
        note_activity(document, user)
        yield document


def require_current(document: Document, version: int, fields: Collection[str] | None) -> None:
    if not _is_current(document, version, fields):
        raise StaleVersionError(
            f"The document has changed since you loaded it: it is at version {document.version}, not {version}."
        )


def _is_current(document: Document, version: int, fields: Collection[str] | None) -> bool:
    if not document.edited_version <= version < document.version:
        return version == document.version
    moved = document.field_values.filter(moved_in__gt=version).values_list("field", flat=True)
    tables = document.tables.filter(moved_in__gt=version).values_list("name", flat=True)
    return not any(fields is None or name in fields for name in moved.union(tables))


def require_status(document: Document, statuses: tuple[Status, ...]) -> None:
    if document.status not in statuses:
        allowed = " or ".join(status.label.lower() for status in statuses)
        raise ConflictError(f"The document is {document.get_status_display().lower()}, not {allowed}.")


def require_may_review(document: Document, user: User) -> None:
    """Refuses if the claim is someone else's, or if this stage of review is not for this user."""
    if document.is_claimed and document.claimed_by_id != user.pk:
        raise ConflictError(f"{document.claimed_by} is reviewing this document.")
    if reason := why_barred(document, user):
        raise NotAllowedError(reason)


def note_activity(document: Document, user: User) -> None:
    """Adds to the document's handling time, and renews the user's claim if they have one."""
    now = timezone.now()
    if document.last_active_at and timedelta() < now - document.last_active_at <= LONGEST_PAUSE:
        document.active_seconds += (now - document.last_active_at).total_seconds()
    document.last_active_at = now
    if document.claimed_by_id == user.pk:
        document.claimed_until = now + CLAIM_LENGTH


def drop_claim(document: Document) -> None:
    document.claimed_by = document.claimed_until = document.last_active_at = None
