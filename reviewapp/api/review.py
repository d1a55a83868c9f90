"""Correcting values and deciding on a document."""

from datetime import datetime

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Router, Schema
from ninja.pagination import paginate

from extraction.geometry import Box
from reviewapp.accounts.roles import Permission
from reviewapp.api.access import Token, caller
from reviewapp.api.schemas import DocumentOut, Edges, Paged, Paging, Versioned
from reviewapp.documents.lookup import get_document
from reviewapp.documents.models import Review
from reviewapp.workflow import corrections, decisions
from reviewapp.workflow.entered_values import picked_value, typed_value
from reviewapp.workflow.second_review import visible_reviews

router = Router(tags=["Review"], auth=Token(Permission.REVIEW))


class ValueIn(Versioned):
    value: str | None = Field(description="As a person types it, in base units; null for not reported.")
    page: int | None = None
    box: Edges | None = None
    note: str | None = None


class PageBoxIn(Schema):
    page: int
    box: Edges


class CaptureIn(Versioned):
    page: int
    boxes: list[Edges] = Field(min_length=1, max_length=50)
    elsewhere: list[PageBoxIn] = Field([], max_length=50, description="Terms of the sum on other pages.")
    note: str | None = None


class ApprovalIn(Versioned):
    override_reason: str | None = Field(None, description="Needed when a check fails or a flagged field is untouched.")
    unchecked: list[str] | None = Field(None, description="Fields and tables that the reviewer could not verify.")


class DocumentReasonIn(Versioned):
    reason: str


class ReviewOut(Schema):
    user: str
    stage: str
    outcome: str
    reason: str
    finished_at: datetime
    doc_type: str
    issuer: str = Field(description="Its name at the time. Empty if the document had none.")
    values: dict[str, str | None]
    tables: dict[str, list[dict[str, str | None]]] = Field(description="Each table's rows, as values by column.")
    unchecked: list[str]
    notes: dict[str, str]
    reopened_at: datetime | None
    reopened_because: str

    @staticmethod
    def resolve_user(review: Review) -> str:
        return review.user.get_username()

    @staticmethod
    def resolve_values(review: Review) -> dict[str, str | None]:
        return {name: value.text for name, value in review.values.items()}

    @staticmethod
    def resolve_tables(review: Review) -> dict[str, list[dict[str, str | None]]]:
        return {
            name: [{column: cell.text for column, cell in row.cells.items()} for row in table.rows]
            for name, table in review.tables.items()
        }


@router.put("/documents/{id}/fields/{name}", response=DocumentOut)
def set_value(request: HttpRequest, id: str, name: str, body: ValueIn) -> DocumentOut:
    """Changes that field only. A value that the PDF lacks, or prints at another scale, is saved with a `warning`."""
    box = Box(*body.box) if body.box else None
    entry = typed_value(get_document(id), name, body.value, page=body.page, box=box, note=body.note, literal=True)
    answer = DocumentOut.of(corrections.correct(id, [entry], user=caller(request), version=body.version))
    answer.warning = entry.warning or None
    return answer


@router.post("/documents/{id}/fields/{name}/capture", response=DocumentOut)
def capture_value(request: HttpRequest, id: str, name: str, body: CaptureIn) -> DocumentOut:
    """Takes what is printed in a box, with its scale and the field's sign. Several boxes are summed.

    If the scale is a guess, the value is saved with a `warning`, and needs attention until it is accepted.
    """
    picks = [(body.page, Box(*box)) for box in body.boxes] + [(each.page, Box(*each.box)) for each in body.elsewhere]
    entry = picked_value(get_document(id), name, picks, note=body.note)
    answer = DocumentOut.of(corrections.correct(id, [entry], user=caller(request), version=body.version))
    answer.warning = entry.warning or None
    return answer


@router.post("/documents/{id}/fields/{name}/accept", response=DocumentOut)
def accept_value(request: HttpRequest, id: str, name: str, body: Versioned | None = None) -> DocumentOut:
    version = body.version if body else None
    return DocumentOut.of(corrections.accept(id, [name], user=caller(request), version=version))


@router.post("/documents/{id}/undo", response=DocumentOut)
def undo_edit(request: HttpRequest, id: str, body: Versioned | None = None) -> DocumentOut:
    """Takes back the last change to the document's values. 409 if that was someone else's."""
    document, _ = corrections.undo(id, user=caller(request), version=body.version if body else None)
    return DocumentOut.of(document)


@router.post("/documents/{id}/approve", response=DocumentOut)
def approve_document(request: HttpRequest, id: str, body: ApprovalIn | None = None) -> DocumentOut:
    """The document goes to its next `stage` when a second review or a settlement must follow.

    409 while it has an open question, or anything that is disputed.
    """
    body = body or ApprovalIn.model_validate({})
    document = decisions.approve(
        id,
        user=caller(request),
        override_reason=body.override_reason,
        unchecked=body.unchecked or (),
        version=body.version,
    )
    return DocumentOut.of(document)


@router.post("/documents/{id}/reject", response=DocumentOut)
def reject_document(request: HttpRequest, id: str, body: DocumentReasonIn) -> DocumentOut:
    return DocumentOut.of(decisions.reject(id, user=caller(request), reason=body.reason, version=body.version))


@router.post("/documents/{id}/reopen", response=DocumentOut)
def reopen_document(request: HttpRequest, id: str, body: DocumentReasonIn) -> DocumentOut:
    """The approval stays on record. What the document taught is withdrawn until it is approved again."""
    return DocumentOut.of(decisions.reopen(id, user=caller(request), reason=body.reason, version=body.version))


@router.get("/documents/{id}/reviews", auth=Token(), response=Paged[ReviewOut])
@paginate(Paging)
def list_reviews(request: HttpRequest, id: str) -> QuerySet[Review]:
    """Oldest first. The first review, and all before it, are left out until a blind second review is given."""
    return visible_reviews(get_document(id)).select_related("user")
