"""Looking up one document, its values and its pages."""

from uuid import UUID

from extraction.fields import FieldSpec
from extraction.values import Value
from reviewapp.base.errors import ConflictError, NotFoundError
from reviewapp.base.text import storable
from reviewapp.catalog.lookup import fields_of
from reviewapp.documents.locking import one_of
from reviewapp.documents.models import Document, FieldValue

NOT_YET_READ = Value(doubts=("This field was added after the document was read.",))


def get_document(document_id: UUID | str) -> Document:
    documents = Document.objects.select_related("issuer", "doc_type").defer("witnesses", "classification")
    return one_of(documents, document_id)


def values_in_order(document: Document, fields: list[FieldSpec] | None = None) -> list[tuple[FieldSpec, FieldValue]]:
    """Every field of the document's type. One that it has no value for yet gets an unsaved, flagged blank."""
    rows = {row.field_id: row for row in document.field_values.all()}
    fields = fields_of(document.doc_type_id) if fields is None else fields
    return [(field, rows.get(field.name) or blank_value(document, field.name)) for field in fields]


def get_field_value(document: Document, name: str) -> FieldValue:
    if row := document.field_values.filter(field=storable(name)).select_related("field").first():
        return row
    raise no_such_field(name)


def no_such_field(name: str) -> NotFoundError:
    return NotFoundError(f"This document has no field “{storable(name)[:80]}”.")


def require_page(document: Document, number: int) -> None:
    if document.page_count is None:
        raise ConflictError(document.error or "The document has not been read yet.")
    if not 1 <= number <= document.page_count:
        raise NotFoundError(f"There is no page {number}: the document has {document.page_count}.")


def blank_value(document: Document, name: str) -> FieldValue:
    """An unsaved row for a field that was added after the document was read."""
    row = FieldValue(document=document, field_id=name)
    row.propose(NOT_YET_READ)
    row.unchecked = document.decided_at is not None
    return row
