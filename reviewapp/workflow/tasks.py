"""The jobs that read documents."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction

from extraction.agent.playbook_syntax import CAPS
from reviewapp.agent.model_calls import UnavailableModel, gateway
from reviewapp.documents.locking import lock, save_next_version
from reviewapp.documents.models import Document, Status
from reviewapp.documents.originals import keep_ocr, open_original
from reviewapp.documents.reading_queue import refresh_waiting
from reviewapp.jobs.queue import enqueue
from reviewapp.jobs.registry import job
from reviewapp.workflow import following_memory, pipeline
from reviewapp.workflow.extracted_values import store_proposals

# Longer than the PDF reader's own time limit, whose message says more than that of an expired lease.
_LEASE = timedelta(seconds=settings.ERRATA_READ_SECONDS) + timedelta(minutes=5)
_LONGEST_MODEL_TIME = timedelta(seconds=CAPS["max_seconds"][1])


def _give_up(reason: str, /, *, document_id: str, **_: str) -> None:
    pipeline.fail(document_id, f"Errata could not read this file, after several tries. {reason}")


@job("refresh", queue="background", lease=_LEASE, on_give_up=_give_up)
@job("refresh-now", queue="documents", lease=_LEASE, on_give_up=_give_up)
@job("extract", queue="documents", lease=_LEASE, on_give_up=_give_up)
def extract(*, document_id: str) -> None:
    pipeline.read_document(document_id)


@job("extract-scan", queue="scans", lease=_LEASE, on_give_up=_give_up)
def extract_scan(*, document_id: str) -> None:
    pipeline.read_document(document_id, may_ocr=True)


def _go_on_without_model(reason: str, *, document_id: str) -> None:
    enqueue("extract-without-model", key=document_id, document_id=document_id, reason=reason)


@job("extract-with-model", queue="model", lease=_LEASE + _LONGEST_MODEL_TIME, on_give_up=_go_on_without_model)
def extract_with_model(*, document_id: str) -> None:
    pipeline.read_document(document_id, may_ocr=True, model=gateway())


@job("extract-without-model", queue="documents", lease=_LEASE, on_give_up=_give_up)
def extract_without_model(*, document_id: str, reason: str) -> None:
    pipeline.read_document(document_id, may_ocr=True, model=UnavailableModel(f"The model could not be asked. {reason}"))


@job("read-page", queue="scans")
def read_page(*, document_id: str, page: int) -> None:
    document = Document.objects.get(pk=document_id)
    with open_original(document) as source:
        source.ocr([page])
        keep_ocr(document, source)


job("apply-lessons", queue="learning")(following_memory.start_following)
job("follow-memory", queue="background", lease=timedelta(hours=1))(following_memory.follow_all)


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
                    save_next_version(document)
                else:
                    document.save()
    refresh_waiting(doc_type=doc_type)
