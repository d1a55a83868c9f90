from datetime import timedelta

from django.conf import settings
from django.db import transaction

from reviewapp.documents import pipeline
from reviewapp.documents.locking import lock
from reviewapp.documents.models import Document, Status
from reviewapp.documents.originals import keep_ocr, open_source
from reviewapp.documents.proposals import store_proposals
from reviewapp.documents.requeue import refresh_waiting
from reviewapp.jobs.registry import job

# The reader stops itself at its limit, with a better message than a lapsed lease could give.
_LEASE = timedelta(seconds=settings.ERRATA_READ_SECONDS) + timedelta(minutes=5)


def _give_up(reason: str, *, document_id: str) -> None:
    pipeline.fail(document_id, f"Errata could not read this file, after several tries. {reason}")


@job("extract", queue="documents", lease=_LEASE, on_give_up=_give_up)
def extract(*, document_id: str) -> None:
    pipeline.read_document(document_id)


@job("extract-scan", queue="scans", lease=_LEASE, on_give_up=_give_up)
def extract_scan(*, document_id: str) -> None:
    pipeline.read_document(document_id, may_ocr=True)


@job("refresh", queue="background", lease=_LEASE, on_give_up=_give_up)
def refresh(*, document_id: str) -> None:
    pipeline.read_document(document_id)


@job("read-page", queue="scans")
def read_page(*, document_id: str, page: int) -> None:
    document = Document.objects.get(pk=document_id)
    with open_source(document) as source:
        source.ocr([page])
        keep_ocr(document, source)


@job("follow-catalog", queue="background", lease=timedelta(hours=1))
def follow_catalog(*, doc_type: str) -> None:
    """Brings documents in review into line with their type's fields and checks."""
    waiting = Document.objects.filter(doc_type=doc_type, status=Status.IN_REVIEW)
    for document_id in list(waiting.values_list("pk", flat=True)):
        with transaction.atomic():
            document = lock(document_id)
            if document.status == Status.IN_REVIEW:
                failing = document.failed_checks
                if store_proposals(document, {}) or document.failed_checks != failing:
                    document.version += 1
                document.save()
    refresh_waiting(doc_type=doc_type)
