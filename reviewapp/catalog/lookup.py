"""Looking up document types, and their fields and tables."""

from django.db.models import Exists, OuterRef, Q

from extraction.fields import FieldSpec, TableSpec
from reviewapp.base.errors import InvalidInputError
from reviewapp.base.text import storable
from reviewapp.catalog.models import DocumentType, RemovedField, TypeField


def fields_of(doc_type: str | None) -> list[FieldSpec]:
    """As that type defines them, in the order that reviewers see them."""
    if doc_type is None:
        return []
    return [placement.spec for placement in TypeField.objects.filter(doc_type=doc_type).select_related("field")]


def tables_of(doc_type: str | None) -> list[TableSpec]:
    """Those that are switched on."""
    return DocumentType(name=doc_type).table_specs if doc_type else []


def document_type_named(name: str) -> DocumentType:
    if doc_type := DocumentType.objects.filter(name=storable(name)).first():
        return doc_type
    known = ", ".join(DocumentType.objects.order_by("name").values_list("name", flat=True))
    raise InvalidInputError(f"There is no document type “{storable(name)[:80]}”. The types are {known}.")


def of_removed_field() -> Q:
    """A filter for rows whose `field` was taken off their `doc_type` or, if that is empty, off every type."""
    removed = RemovedField.objects.filter(field=OuterRef("field"))
    off_its_type = Exists(removed.filter(doc_type=OuterRef("doc_type")))
    on_any_type = Exists(TypeField.objects.filter(~off_its_type, field=OuterRef("field")))
    return Q(off_its_type) | Q(Exists(removed), ~on_any_type, doc_type="")
