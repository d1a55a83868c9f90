"""Values that are kept out of sight while their field is off the document's type."""

from typing import Self

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone

from reviewapp.catalog.models import NAME_LENGTH, Field
from reviewapp.documents.models import Correction, Document, FieldValue

_COLUMNS = [column for column in FieldValue._meta.concrete_fields if column.name not in ("id", "document", "field")]


class ShelvedValue(models.Model):
    """A `FieldValue` as it stood when its field left the document."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="shelved_values", db_index=False)
    field = models.ForeignKey(Field, models.PROTECT, related_name="+")
    columns = models.JSONField(encoder=DjangoJSONEncoder)
    correction = models.ForeignKey(Correction, models.CASCADE, null=True, related_name="+")
    # The type under which it was approved, if that approval still stands: the document was reopened while the field
    # was off, so not because of this value.
    approved_as = models.CharField(max_length=NAME_LENGTH, blank=True)
    shelved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "field"], name="one_shelved_value_a_field")]

    def __str__(self) -> str:
        return f"{self.field_id} of {self.document_id}"

    @classmethod
    def of(cls, row: FieldValue, correction: Correction | None, approved_as: str) -> Self:
        return cls(
            document_id=row.document_id,
            field_id=row.field_id,
            columns={column.attname: column.value_from_object(row) for column in _COLUMNS},
            correction=correction,
            approved_as=approved_as,
        )

    def as_row(self, document: Document) -> FieldValue:
        """Unsaved. A column that was added after the value was shelved has its default."""
        stored = [column for column in _COLUMNS if column.attname in self.columns]
        columns = {column.attname: column.to_python(self.columns[column.attname]) for column in stored}
        return FieldValue(document=document, field_id=self.field_id, **columns)
