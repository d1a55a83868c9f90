"""Queueing documents to be read, or read again."""

from uuid import UUID

from django.db.models import Q, TextField
from django.db.models.functions import Cast

from reviewapp.documents.models import Document, Status
from reviewapp.jobs.models import Job, JobState
from reviewapp.jobs.queue import enqueue


def enqueue_reading(document_id: UUID, *, ahead: bool = False) -> None:
    enqueue("extract", ahead=ahead, document_id=str(document_id))


def enqueue_refresh(document_id: UUID, *, now: bool = False) -> None:
    """Has a document in review follow memory. That delays no upload, unless somebody needs it `now`."""
    enqueue("refresh-now" if now else "refresh", ahead=now, document_id=str(document_id))


def queue_for_reading(document: Document) -> None:
    """Changes a locked document in place, for the caller to save. A reading that is under way is called off."""
    document.status, document.error, document.needs_password = Status.QUEUED, "", False
    document.progress_step, document.progress_done, document.progress_total = "", 0, 0
    document.reading += 1
    # It goes ahead of any bulk ingest, because somebody is waiting at the screen.
    enqueue_reading(document.pk, ahead=True)


def refresh_waiting(*, issuer_id: int | None = None, doc_type: str | None = None) -> None:
    """Memory has changed in this scope. Of its documents in review, those that this can affect are read again."""
    enqueue("apply-lessons", issuer_id=issuer_id, doc_type=doc_type)


def hurry_refresh(document: Document) -> None:
    """For a document that somebody opens, or is about to: it does not wait for its turn in the background."""
    in_background = Q(kind="follow-memory") | Q(kind="refresh", key=str(document.pk))
    if document.status == Status.IN_REVIEW and _is_pending(in_background):
        enqueue_refresh(document.pk, now=True)


def request_page_reading(document: Document, page: int) -> None:
    """Has OCR read a scanned page that extraction passed over, so that its figures can be clicked."""
    enqueue("read-page", document_id=str(document.pk), page=page)


def is_due_for_rereading(document: Document) -> bool:
    """True from the approval of another of the issuer's documents until this one has what that taught."""
    if document.status != Status.IN_REVIEW or document.issuer_id is None:
        return False
    approved = Document.objects.filter(issuer=document.issuer_id, status=Status.APPROVED)
    learning = Q(kind="learn", key__in=approved.values(key=Cast("pk", TextField())))
    applying = Q(kind="apply-lessons", arguments__issuer_id=document.issuer_id)
    is_due = _is_pending(learning | applying | Q(kind="refresh-now", key=str(document.pk)))
    return is_due and any(each.filter(held=False).exists() for each in (document.field_values, document.tables))


def waits_for_ocr_or_model(document: Document) -> bool:
    return is_pending_for(document.pk, "extract-scan", "extract-with-model")


def is_pending_for(document_id: UUID, *kinds: str) -> bool:
    return _is_pending(Q(kind__in=kinds, key=str(document_id)))


def _is_pending(jobs: Q) -> bool:
    return Job.objects.filter(jobs).exclude(state=JobState.FAILED).exists()
