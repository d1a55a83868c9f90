"""What types, fields and scopes are called on screen."""

from functools import cached_property

from extraction.fields import FieldType
from memory.identity import DOC_TYPE, ISSUER
from reviewapp.catalog.models import DocumentType, Field


class Names:
    """Reads the catalog once, for one page."""

    @cached_property
    def types(self) -> dict[str, str]:
        return dict(DocumentType.objects.values_list("name", "label"))

    @cached_property
    def fields(self) -> dict[str, str]:
        return dict(Field.objects.order_by("label").values_list("name", "label")) | {
            each.name: each.label for each in (ISSUER, DOC_TYPE)
        }

    @cached_property
    def _field_types(self) -> dict[str, str]:
        return dict(Field.objects.values_list("name", "type"))

    def field_type(self, field: str) -> str:
        return self._field_types.get(field, FieldType.TEXT)

    def scope(self, issuer: str, doc_type: str) -> str:
        return f"{issuer or 'Every issuer'} · {self.types.get(doc_type, doc_type) or 'every document type'}"
