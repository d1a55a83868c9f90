"""Sending documents to be read again."""

from uuid import UUID

from django.db.models import Q

from reviewapp.accounts.models import User
from reviewapp.audit.log import record
from reviewapp.dashboards import hooks as figures
from reviewapp.documents.locking import changing
from reviewapp.documents.models import Document, Status
from reviewapp.errors import InvalidInputError
from reviewapp.jobs.queue import enqueue
from reviewapp.text import storable

_PASSWORD_LENGTH = 255


def queue_for_reading(document: Document) -> None:
    """Changes a locked document in place, for the caller to save. A reading that is under way is called off."""
    document.status, document.error, document.needs_password = Status.QUEUED, "", False
    document.progress_step, document.progress_done, document.progress_total = "", 0, 0
    document.reading += 1
    # Somebody is waiting at the screen, which a bulk ingest must not hold up.
    enqueue("extract", key=str(document.pk), ahead=True, document_id=str(document.pk))


def retry(document_id: UUID | str, *, user: User, password: str | None = None) -> Document:
    if password and (len(password) > _PASSWORD_LENGTH or storable(password) != password):
        raise InvalidInputError(f"A PDF's password has at most {_PASSWORD_LENGTH} characters, all printable.")
    with changing(document_id, statuses=(Status.FAILED, Status.REJECTED), version=None) as document:
        if password and (document.needs_password or not document.password):
            document.password = password
        document.decided_by = document.decided_at = None
        queue_for_reading(document)
        figures.document_decided(document)
        record(user, "document.retried", document)
    return document


def refresh_waiting(*, issuer_id: int | None = None, doc_type: str | None = None) -> None:
    """Re-extracts the untouched documents in a lesson's scope. They stay in review meanwhile."""
    waiting = Q(status=Status.IN_REVIEW, touched=False)
    if issuer_id is not None:
        waiting &= Q(issuer=issuer_id)
    if doc_type is not None:
        waiting &= Q(doc_type=doc_type)
    # One that is being read has no issuer yet. Marked first, it is caught either here or by the query below.
    Document.objects.filter(status=Status.EXTRACTING).update(brief_outdated=True)
    for pk in Document.objects.filter(waiting).values_list("pk", flat=True).iterator():
        # A wide lesson can touch the whole queue, which must not hold up new uploads.
        enqueue("refresh" if issuer_id is None else "extract", key=str(pk), document_id=str(pk))


def request_page_reading(document: Document, page: int) -> None:
    """Has OCR read a scanned page that extraction passed over, so that its figures can be clicked."""
    enqueue("read-page", key=f"{document.pk}:{page}", document_id=str(document.pk), page=page)
