"""Looking up document types, and their fields and tables."""

from django.db.models import Exists, Func, OuterRef, Q, TextField, Value

from extraction.fields import FieldSpec, TableSpec
from reviewapp.base.errors import InvalidInputError
from reviewapp.base.text import storable
from reviewapp.catalog.models import DocumentType, RemovedField, TypeField, TypeTable


def fields_of(doc_type: str | None) -> list[FieldSpec]:
    """As that type defines them, in the order that reviewers see them."""
    if doc_type is None:
        return []
    return [placement.spec for placement in TypeField.objects.filter(doc_type=doc_type).select_related("field")]


def read_fields_of(doc_type: str | None) -> list[FieldSpec]:
    """Without those that a formula works out. Only these can be taught, and be right or wrong."""
    return [field for field in fields_of(doc_type) if not field.formula]


def tables_of(doc_type: str | None) -> list[TableSpec]:
    """Those that are switched on."""
    return DocumentType(name=doc_type).table_specs if doc_type else []


def document_type_named(name: str) -> DocumentType:
    if doc_type := DocumentType.objects.filter(name=storable(name)).first():
        return doc_type
    known = ", ".join(DocumentType.objects.order_by("name").values_list("name", flat=True))
    raise InvalidInputError(f"There is no document type “{storable(name)[:80]}”. The types are {known}.")


def of_removed_field() -> Q:
    """A filter for rows whose `field` was taken off their `doc_type` or, if that is empty, off every type.

    A column is off while its table is.
    """
    removed = RemovedField.objects.filter(field=OuterRef("field"))
    off_its_type = Exists(removed.filter(doc_type=OuterRef("doc_type")))
    on_any_type = Exists(TypeField.objects.filter(~off_its_type, field=OuterRef("field")))
    return Q(off_its_type) | Q(Exists(removed), ~on_any_type, doc_type="") | _of_resting_table()


def _of_resting_table() -> Q:
    name = Func(OuterRef("field"), Value("."), Value(1), function="split_part", output_field=TextField())
    tables = TypeTable.objects.filter(name=name)
    awake = tables.filter(enabled=True, resting_since=None)
    asleep = Q(~Exists(awake.filter(doc_type=OuterRef("doc_type"))), ~Q(doc_type="")) | Q(~Exists(awake), doc_type="")
    return Q(asleep, Exists(tables), field__contains=".")
