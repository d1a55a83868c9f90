"""Reading one document."""

from uuid import UUID

from extraction.fields import FieldSpec
from reviewapp.catalog.lookup import fields_of
from reviewapp.documents.locking import one_of
from reviewapp.documents.models import Document, FieldValue
from reviewapp.documents.proposals import NOT_YET_READ
from reviewapp.errors import ConflictError, NotFoundError


def get_document(document_id: UUID | str) -> Document:
    return one_of(Document.objects.select_related("issuer", "doc_type", "claimed_by", "assignee"), document_id)


def values_in_order(document: Document, fields: list[FieldSpec] | None = None) -> list[tuple[FieldSpec, FieldValue]]:
    """Every field of the document's type. One that it has no value for yet gets an unsaved, flagged blank."""
    rows = {row.field_id: row for row in document.field_values.all()}
    fields = fields_of(document.doc_type_id) if fields is None else fields
    return [(field, rows.get(field.name) or _blank(document, field)) for field in fields]


def require_page(document: Document, number: int) -> None:
    if document.page_count is None:
        raise ConflictError(document.error or "The document has not been read yet.")
    if not 1 <= number <= document.page_count:
        raise NotFoundError(f"There is no page {number}: the document has {document.page_count}.")


def _blank(document: Document, field: FieldSpec) -> FieldValue:
    row = FieldValue(document=document, field_id=field.name)
    row.propose(NOT_YET_READ)
    row.unchecked = document.decided_at is not None
    return row
