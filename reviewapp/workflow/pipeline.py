"""From a stored file to values that are ready for review: read, classify, recall, extract, check, one write."""

import time
from typing import Any

import msgspec
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from extraction.agent.state import RemarkKind
from extraction.agent.tools import THOROUGH_OCR, pages_for_thorough_ocr
from extraction.classify import classify
from extraction.errors import PasswordNeededError, UnreadableFileError
from extraction.llm.messages import Model, Usage
from extraction.ocr.select import read_scan, wants_ocr
from extraction.pdf.document import Progress
from extraction.run import Extraction, plan_of
from extraction.statements.candidate_pages import likeliest_pages
from reviewapp.agent import checkpoints
from reviewapp.agent.model_calls import DeferredModel, ModelNeededError, count_usage
from reviewapp.agent.running import keep_transcript, run_agent
from reviewapp.audit.log import record
from reviewapp.base.durability import without_waiting_for_disk
from reviewapp.base.text import storable
from reviewapp.documents.checking import count_flags
from reviewapp.documents.clickable_figures import prepare_overlays
from reviewapp.documents.locking import lock, save_next_version
from reviewapp.documents.models import Document, Run, SecondLook, Status
from reviewapp.documents.originals import keep_ocr, open_original
from reviewapp.documents.reading_queue import enqueue_refresh
from reviewapp.documents.tables import tables_in_order
from reviewapp.documents.value_details import value_details
from reviewapp.jobs.queue import enqueue
from reviewapp.learning import review_events
from reviewapp.learning.briefing import with_taught_type
from reviewapp.learning.reading_inputs import ReadingInputs, is_outdated
from reviewapp.notices.models import Topic
from reviewapp.notices.outbox import record_and_notify
from reviewapp.tallies import recording as tallies
from reviewapp.workflow.extracted_values import store_proposals
from reviewapp.workflow.following_memory import follow_without_reading
from reviewapp.workflow.identifying import identify, is_corrected_by_upload, keeps_its_issuer, keeps_its_type

_PROGRESS_SECONDS = 0.3
_DEFERRED = DeferredModel()
_NOT_READ_AGAIN = "What Errata has learned has changed, but the file could not be read again to bring this up to date."


class _OcrNeededError(Exception):
    pass


def read_document(document_id: str, *, may_ocr: bool = False, model: Model = _DEFERRED) -> None:
    """Reads a queued document, or refreshes one in review that memory can change. Anything else is left alone.

    A run that needs OCR or a model, and has not been allowed it here, is passed to the queue that waits for that.
    """
    document = _begin(document_id)
    if document is None:
        return
    progress = _Progress(document)
    try:
        run, inputs, extraction = _read(document, progress, may_ocr=may_ocr, model=model)
    except _OcrNeededError:
        progress("Waiting for text recognition", 0, 0)
        enqueue("extract-scan", document_id=document_id)
    except ModelNeededError:
        progress("Waiting for the model", 0, 0)
        enqueue("extract-with-model", document_id=document_id)
    except UnreadableFileError as error:
        fail(document_id, str(error), needs_password=isinstance(error, PasswordNeededError), reading=document.reading)
    else:
        _finish(document, run, inputs, extraction)


def _read(
    document: Document, progress: Progress, *, may_ocr: bool, model: Model
) -> tuple[Run, ReadingInputs, Extraction]:
    """The run is not saved yet."""
    started = time.monotonic()
    with open_original(document, progress=progress) as source:
        if not may_ocr and wants_ocr(source):
            raise _OcrNeededError
        source.read_ahead(likeliest_pages(source))
        read_scan(source)
        keep_ocr(document, source)
        classification = with_taught_type(classify(source), source)
        document.classification, document.page_count = msgspec.to_builtins(classification), source.page_count
        identify(document)
        inputs = ReadingInputs.of(document)
        plan = plan_of(inputs.brief, str(document.doc_type_id))
        if not may_ocr and THOROUGH_OCR in (*plan.steps, *plan.fallback) and pages_for_thorough_ocr(source):
            raise _OcrNeededError
        extraction, seconds_before = run_agent(document, source, inputs.brief, model=model, progress=progress)
        prepare_overlays(source, extraction.values.values())
    seconds = seconds_before + time.monotonic() - started
    run = Run(
        seconds=seconds, steps=len(extraction.trace), brief=_as_json(inputs.brief), trace=_as_json(extraction.trace)
    )
    return run, inputs, extraction


@transaction.atomic
def fail(document_id: str, reason: str, *, needs_password: bool = False, reading: int | None = None) -> None:
    """Marks a document as unreadable. One that is already in review keeps its status and its values."""
    document = lock(document_id)
    if reading not in (None, document.reading):
        return
    if document.status == Status.IN_REVIEW:
        _flag_remembered_values(document)
        save_next_version(document, is_refresh=True)
    elif document.is_busy:
        document.status, document.error, document.needs_password = Status.FAILED, storable(reason), needs_password
        save_next_version(document)
        checkpoints.discard(document.pk)
        record_and_notify(None, Topic.FAILED, document, error=document.error)


def _flag_remembered_values(document: Document) -> None:
    """A person checks them in place of the reading, so that the document can still be approved."""
    rows, inputs = list(document.field_values.all()), ReadingInputs.of(document)
    advised = {each.field for each in inputs.brief.advice}
    for row in rows:
        if row.follows_memory and (row.shaped_by_memory or row.field_id in advised) and not row.second_look:
            row.mark_moved(document, SecondLook.at(row.current, _NOT_READ_AGAIN))
            row.save()
    for table in tables_in_order(document):
        is_advised = table.shaped_by_memory or any(name.startswith(f"{table.name}.") for name in advised)
        if is_advised and not (table.held or table.unchecked or table.second_look):
            table.mark_moved(document, SecondLook.at(table.current, _NOT_READ_AGAIN))
            table.save()
    count_flags(document, rows)
    document.read_with = inputs.digest_for(document)


@transaction.atomic
def _begin(document_id: str) -> Document | None:
    """A busy document's reading calls off the earlier ones. Of two refreshes, the first to finish counts."""
    document = lock(document_id)
    if not (document.is_busy or (document.status == Status.IN_REVIEW and follow_without_reading(document))):
        checkpoints.discard(document.pk)
        return None
    document.brief_outdated = False
    if document.is_busy:
        document.reading += 1
    if document.status == Status.QUEUED:
        document.status = Status.EXTRACTING
        save_next_version(document)
    else:
        document.save(update_fields=["reading", "brief_outdated"])
    return document


@transaction.atomic
def _finish(read: Document, run: Run, inputs: ReadingInputs, extraction: Extraction) -> None:
    document = lock(read.pk)
    if document.reading != read.reading:
        if document.status == Status.IN_REVIEW:
            # Another refresh finished first, and may have known less.
            enqueue_refresh(document.pk, now=document.is_claimed)
        return
    checkpoints.discard(document.pk)
    was_waiting = document.is_busy
    if not (was_waiting or document.status == Status.IN_REVIEW):
        return
    same_type, same_issuer = document.doc_type_id == read.doc_type_id, document.issuer_id == read.issuer_id
    same_identity = same_type and same_issuer
    if (not same_type and keeps_its_type(document)) or (not same_issuer and keeps_its_issuer(document)):
        # Somebody started on it meanwhile, so it is read once more, as what it is now.
        enqueue_refresh(document.pk, now=True)
        return
    changed = _apply_reading(document, read, extraction) or not same_identity
    document.reading, document.read_with = document.reading + 1, inputs.digest_for(document)
    # Memory may have changed meanwhile, and been compared with the reading before this one.
    if document.brief_outdated or (not was_waiting and is_outdated(document)):
        enqueue_refresh(document.pk, now=document.is_claimed)
    usage = count_usage(document.pk) if settings.ERRATA_LLM_MODEL else Usage()
    run.document, run.tokens, run.cost = document, usage.tokens, usage.cost
    if not (was_waiting or changed):
        # Nothing differs. The version stays, so that a reviewer who has the document open is not disturbed.
        document.save()
        if usage.tokens:
            _save_run(run, extraction)
        return
    if document.ready_at is None and is_corrected_by_upload(document):
        review_events.identity_corrected(document, document.uploaded_by)
    document.status, document.ready_at = Status.IN_REVIEW, document.ready_at or timezone.now()
    document.progress_step, document.progress_done, document.progress_total = "", 0, 0
    save_next_version(document, is_refresh=same_identity and not was_waiting)
    _save_run(run, extraction)
    if was_waiting:
        record_and_notify(None, Topic.READY, document, run=run.pk, **value_details(document, proposed=True))
    else:
        record(None, "document.refreshed", document, run=run.pk, **value_details(document, proposed=True))


def _apply_reading(document: Document, read: Document, extraction: Extraction) -> bool:
    """Gives the locked document what the reading found. Returns whether its values, checks or remarks differ."""
    before = (document.check_results, document.remarks)
    document.doc_type_id, document.issuer_id = read.doc_type_id, read.issuer_id
    document.classification, document.page_count = read.classification, read.page_count
    about_identity = [remark for remark in read.remarks if remark["kind"] == RemarkKind.MEMORY]
    document.witnesses, document.remarks = (
        _as_json(extraction.witnesses),
        _as_json([*about_identity, *extraction.notices]),
    )
    changed = store_proposals(document, extraction.values, extraction.tables)
    return changed or before != (document.check_results, document.remarks)


def _save_run(run: Run, extraction: Extraction) -> None:
    run.save()
    keep_transcript(run, extraction)
    tallies.run_finished(run)


def _as_json(content: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(content))


class _Progress:
    """Shows a reading's progress on its document, without a write for every page."""

    def __init__(self, document: Document) -> None:
        self._row: QuerySet[Document] = Document.objects.filter(
            pk=document.pk, reading=document.reading, status=Status.EXTRACTING
        )
        self._step, self._written_at = "", 0.0

    def __call__(self, step: str, done: int, total: int) -> None:
        if step != self._step or time.monotonic() - self._written_at >= _PROGRESS_SECONDS:
            with without_waiting_for_disk():
                self._row.update(progress_step=step[:200], progress_done=done, progress_total=total)
            self._step, self._written_at = step, time.monotonic()
