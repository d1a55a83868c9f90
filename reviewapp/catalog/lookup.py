"""Looking up document types and their fields."""

from extraction.fields import FieldSpec
from reviewapp.base.errors import InvalidInputError
from reviewapp.base.text import storable
from reviewapp.catalog.models import DocumentType, TypeField


def fields_of(doc_type: str | None) -> list[FieldSpec]:
    """In the order that reviewers see them."""
    if doc_type is None:
        return []
    return [placement.field.spec for placement in TypeField.objects.filter(doc_type=doc_type).select_related("field")]


def document_type_named(name: str) -> DocumentType:
    if doc_type := DocumentType.objects.filter(name=storable(name)).first():
        return doc_type
    known = ", ".join(DocumentType.objects.order_by("name").values_list("name", flat=True))
    raise InvalidInputError(f"There is no document type “{storable(name)[:80]}”. The types are {known}.")
