"""Uploading, finding and identifying documents."""

from datetime import date, datetime
from decimal import Decimal
from typing import Any
from uuid import UUID

import msgspec
from django.db.models import QuerySet
from django.http import HttpRequest, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Query, Router, Schema
from ninja.files import UploadedFile
from ninja.pagination import paginate

from extraction.llm.messages import Call
from reviewapp.accounts.roles import Permission
from reviewapp.agent.models import Transcript
from reviewapp.api.access import Token, caller
from reviewapp.api.progress import progress_stream
from reviewapp.api.schemas import MAX_ID, DocumentOut, Paged, Paging, PriorityName, Versioned, priority_named
from reviewapp.base.errors import InvalidInputError
from reviewapp.documents.lookup import get_document
from reviewapp.documents.models import Document, Run, Stage, Status
from reviewapp.documents.search import DocumentFilter, find_documents
from reviewapp.workflow import decisions, type_and_issuer, uploads
from reviewapp.workflow.second_review import visible_runs

router = Router(tags=["Documents"])

_ONLY = "True lists only these; false lists all."


class ReceiptOut(Schema):
    name: str
    id: UUID | None
    is_new: bool
    refusal: str | None
    status: Status | None = Field(None, description="The document's, as it is now.")
    error: str | None = Field(None, description="Why the document could not be read.")
    not_applied: str | None = Field(None, description="Why a known document did not get all that was asked for.")


class UploadedOut(DocumentOut):
    files: list[ReceiptOut] = Field([], description="What became of the file, or of each file in a ZIP.")


class UploadIn(Schema):
    priority: PriorityName | None = Field(None, description="If left out: normal, or as it is for a known file.")
    due_on: date | None = None
    expected: str = Field("{}", description='Values to compare with, as a JSON object: {"revenue": "86400000"}.')
    doc_type: str | None = Field(None, description="The type of each new file, in place of Errata's choice.")
    issuer: str | None = Field(None, description="Its issuer, found by name, alias or former name, or else created.")


class DocumentQuery(Schema):
    status: list[Status] = []
    doc_type: str | None = None
    issuer_id: int | None = Field(None, ge=0, le=MAX_ID)
    assignee_id: int | None = Field(None, ge=0, le=MAX_ID)
    unassigned: bool = Field(False, description=_ONLY)
    stage: Stage | None = None
    priority: PriorityName | None = None
    escalated: bool = Field(False, description=_ONLY)
    flagged: bool = Field(False, description=_ONLY)
    needs_type: bool = Field(False, description=_ONLY)
    overdue: bool = Field(False, description=_ONLY)
    due_from: date | None = None
    due_to: date | None = None
    uploaded_from: date | None = None
    uploaded_to: date | None = None
    q: str = Field("", max_length=300, description="Part of a file's or issuer's name; the start of an id or hash.")


class IdentityIn(Versioned):
    doc_type: str | None = None
    issuer: str | None = None


class RetryIn(Schema):
    password: str | None = None


class RunOut(Schema):
    id: int
    finished_at: datetime
    seconds: float
    steps: int
    tokens: int
    cost: Decimal | None
    brief: dict[str, Any]
    trace: list[dict[str, Any]]


@router.post("/documents", auth=Token(Permission.UPLOAD), response=UploadedOut)
def upload_document(request: HttpRequest, file: File[UploadedFile], options: Form[UploadIn]) -> UploadedOut:
    """The same bytes again give the same document, with the options applied. A `doc_type` or `issuer` then changes
    nothing, and `warning` says so.

    For a ZIP, the answer is its first document.
    """
    priority = priority_named(options.priority) if options.priority else None
    chosen = uploads.UploadOptions(
        priority, options.due_on, _expected(options.expected), options.doc_type or "", options.issuer or ""
    )
    receipts = uploads.upload(file, name=file.name or "", user=caller(request), options=chosen)
    answer = UploadedOut.opened_by(caller(request), uploads.first_document(receipts))
    answer.warning = _warning(receipts)
    answer.files = [
        ReceiptOut(
            name=receipt.name,
            id=receipt.document.pk if receipt.document else None,
            is_new=receipt.is_new,
            refusal=receipt.refusal or None,
            status=Status(receipt.document.status) if receipt.document else None,
            error=(receipt.document.error or None) if receipt.document else None,
            not_applied=receipt.not_applied or None,
        )
        for receipt in receipts
    ]
    return answer


@router.get("/documents", response=Paged[DocumentOut])
@paginate(Paging, page=lambda request, page: DocumentOut.all_opened_by(caller(request), page))
def list_documents(request: HttpRequest, query: Query[DocumentQuery]) -> QuerySet[Document]:
    """Newest first; with `status=in_review` alone, in the order they should be reviewed."""
    conditions = query.model_dump(exclude={"status", "priority", "q"})
    priority = priority_named(query.priority) if query.priority else None
    found = find_documents(DocumentFilter(statuses=query.status, priority=priority, text=query.q, **conditions))
    return found.select_related("issuer", "assignee", "claimed_by")


@router.get("/documents/{id}", response=DocumentOut)
def read_document(request: HttpRequest, id: str) -> DocumentOut:
    return DocumentOut.opened_by(caller(request), get_document(id))


@router.patch("/documents/{id}", auth=Token(Permission.REVIEW), response=DocumentOut)
def identify_document(request: HttpRequest, id: str, body: IdentityIn) -> DocumentOut:
    """`issuer` is found by name, alias or former name, or else created. Empty clears it. No issuer is renamed."""
    if body.doc_type is None and body.issuer is None:
        raise InvalidInputError("Give doc_type, issuer or both.")
    return DocumentOut.of(type_and_issuer.identify_as(id, user=caller(request), **body.model_dump()))


@router.post("/documents/{id}/retry", auth=Token(Permission.UPLOAD), response=DocumentOut)
def retry_document(request: HttpRequest, id: str, body: RetryIn | None = None) -> DocumentOut:
    """Queues a failed or rejected document again."""
    return DocumentOut.of(decisions.retry(id, user=caller(request), password=body.password if body else None))


@router.get("/documents/{id}/runs", response=Paged[RunOut])
@paginate(Paging)
def list_runs(request: HttpRequest, id: str) -> QuerySet[Run]:
    """Each extraction, latest first. The keys within `brief` and `trace` may change between releases."""
    return visible_runs(get_document(id))


@router.get("/documents/{id}/events", response={200: None})
def stream_progress(request: HttpRequest, id: str) -> StreamingHttpResponse:
    """Server-sent events: `progress` while the document is read, then one `done`."""
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return StreamingHttpResponse(progress_stream(get_document(id).pk), "text/event-stream", headers=headers)


def _warning(receipts: list[uploads.Receipt]) -> str | None:
    unchanged = [receipt for receipt in receipts if receipt.not_identified]
    if not unchanged:
        return None
    more = f" The same goes for {len(unchanged) - 1:,} more: see `files`." if len(unchanged) > 1 else ""
    return f"{unchanged[0].name}: {unchanged[0].not_identified}{more}"


def _expected(text: str) -> dict[str, str]:
    try:
        values = msgspec.json.Decoder(float_hook=str).decode(text)
        return {name: str(value) for name, value in msgspec.convert(values, dict[str, str | int]).items()}
    except (msgspec.MsgspecError, UnicodeError):
        raise InvalidInputError("expected must be a JSON object of field names and values.") from None


@router.get("/documents/{id}/runs/{run_id}/calls", response=Paged[dict[str, Any]])
@paginate(Paging, each=lambda call: msgspec.json.decode(msgspec.json.encode(call)))
def list_calls(request: HttpRequest, id: str, run_id: int) -> list[Call]:
    """Each call with the messages that were `sent`, the reply's `tool` and `arguments`, its `usage` and `seconds`."""
    return Transcript.calls_of(get_object_or_404(visible_runs(get_document(id)), pk=run_id))
