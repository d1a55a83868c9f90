"""Queueing documents to be read, or read again."""

from uuid import UUID

from django.db.models import Q, TextField
from django.db.models.functions import Cast

from reviewapp.documents.models import Document, Status
from reviewapp.jobs.models import Job, JobState
from reviewapp.jobs.queue import enqueue


def enqueue_reading(document_id: UUID, *, ahead: bool = False, in_background: bool = False) -> None:
    enqueue("refresh" if in_background else "extract", ahead=ahead, document_id=str(document_id))


def queue_for_reading(document: Document) -> None:
    """Changes a locked document in place, for the caller to save. A reading that is under way is called off."""
    document.status, document.error, document.needs_password = Status.QUEUED, "", False
    document.progress_step, document.progress_done, document.progress_total = "", 0, 0
    document.reading += 1
    # It goes ahead of any bulk ingest, because somebody is waiting at the screen.
    enqueue_reading(document.pk, ahead=True)


def refresh_waiting(*, issuer_id: int | None = None, doc_type: str | None = None) -> None:
    """Re-extracts the untouched documents in a lesson's scope. They stay in review meanwhile."""
    waiting = Q(status=Status.IN_REVIEW, touched=False)
    if issuer_id is not None:
        waiting &= Q(issuer=issuer_id)
    if doc_type is not None:
        waiting &= Q(doc_type=doc_type)
    # A document that is being read has no issuer yet, so all of them are marked to be read once more. This comes
    # first: one that finishes meanwhile is then found by the query below.
    Document.objects.filter(status=Status.EXTRACTING).update(brief_outdated=True)
    for pk in Document.objects.filter(waiting).values_list("pk", flat=True).iterator():
        # A lesson for all issuers can touch the whole queue, so it runs in the background and delays no upload.
        enqueue_reading(pk, in_background=issuer_id is None)


def request_page_reading(document: Document, page: int) -> None:
    """Has OCR read a scanned page that extraction passed over, so that its figures can be clicked."""
    enqueue("read-page", document_id=str(document.pk), page=page)


def is_due_for_rereading(document: Document) -> bool:
    """True from an approval until the issuer's untouched documents have been read with what it taught."""
    if document.touched or document.status != Status.IN_REVIEW or document.issuer_id is None:
        return False
    approved = Document.objects.filter(issuer=document.issuer_id, status=Status.APPROVED)
    learning = Q(kind="learn", key__in=approved.values(key=Cast("pk", TextField())))
    return (
        Job.objects.filter(learning | Q(kind="extract", key=str(document.pk))).exclude(state=JobState.FAILED).exists()
    )
