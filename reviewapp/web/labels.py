"""What types, fields and scopes are called on screen."""

from functools import cached_property

from django.db.models import Q

from extraction.fields import FieldSpec, FieldType
from memory.episodes.type_and_issuer import DOC_TYPE, ISSUER
from memory.models import Layout
from reviewapp.catalog.models import DocumentType, Field, TypeTable


class Labels:
    """The labels of types and fields, by name. Make one for each page: it reads the catalog only once.

    Given a document type, the fields have that type's labels.
    """

    def __init__(self, doc_type: str | None = None) -> None:
        self._doc_type = doc_type

    @cached_property
    def types(self) -> dict[str, str]:
        return dict(DocumentType.objects.values_list("name", "label"))

    @cached_property
    def fields(self) -> dict[str, str]:
        doc_type = DocumentType.objects.filter(name=self._doc_type).first() if self._doc_type else None
        specs = (field.spec_on(doc_type) for field in Field.objects.order_by("label"))
        return {each.name: each.label for each in (*specs, *self.columns.values(), ISSUER, DOC_TYPE)}

    @cached_property
    def columns(self) -> dict[str, FieldSpec]:
        """As memory knows them, of the tables that are switched on or have been."""
        tables = TypeTable.objects.filter(Q(enabled=True) | Q(resting_since__isnull=False)).prefetch_related("columns")
        own_last = sorted(tables, key=lambda table: table.doc_type_id == self._doc_type)
        return {each.name: each for table in own_last for each in table.spec.column_fields}

    @cached_property
    def _field_types(self) -> dict[str, str]:
        return dict(Field.objects.values_list("name", "type"))

    def field_type(self, field: str) -> str | FieldSpec:
        """What `field_value` needs to show its values."""
        return self.columns.get(field, FieldType.TEXT) if "." in field else self._field_types.get(field, FieldType.TEXT)

    def scope(self, issuer: str, doc_type: str, layout: Layout | None = None) -> str:
        wider = f"{issuer or 'Every issuer'} · {self.types.get(doc_type, doc_type) or 'every document type'}"
        return f"{wider} · {layout}" if layout else wider
