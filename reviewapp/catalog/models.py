"""Document types, their fields and their checks: data that admins edit."""

from django.db import models

from extraction.fields import FieldSpec, FieldType

OTHER = "other"
NAME_LENGTH = 60
LABEL_LENGTH = 120


class SecondReview(models.TextChoices):
    OFF = "off", "Off"
    SAMPLE = "sample", "A sampled share"
    ALWAYS = "always", "Always"


class Field(models.Model):
    """A field can be on several document types: the same name is always the same field."""

    name = models.SlugField(primary_key=True, max_length=NAME_LENGTH)
    label = models.CharField(max_length=LABEL_LENGTH)
    type = models.CharField(max_length=20, choices=[(kind.value, kind.value.replace("_", " ")) for kind in FieldType])
    description = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.label

    @property
    def spec(self) -> FieldSpec:
        return FieldSpec(self.name, self.label, FieldType(self.type), self.description)


class DocumentType(models.Model):
    name = models.SlugField(primary_key=True, max_length=NAME_LENGTH)
    label = models.CharField(max_length=LABEL_LENGTH)
    second_review = models.CharField(max_length=10, choices=SecondReview, default=SecondReview.OFF)
    second_review_percent = models.PositiveSmallIntegerField(default=10)

    class Meta:
        ordering = ["label"]
        constraints = [
            models.CheckConstraint(condition=models.Q(second_review_percent__lte=100), name="share_is_a_percentage")
        ]

    def __str__(self) -> str:
        return self.label


class TypeField(models.Model):
    doc_type = models.ForeignKey(DocumentType, models.CASCADE, related_name="placements")
    field = models.ForeignKey(Field, models.PROTECT, related_name="placements")
    position = models.PositiveIntegerField()

    class Meta:
        ordering = ["position", "id"]
        constraints = [models.UniqueConstraint(fields=["doc_type", "field"], name="field_once_a_type")]

    def __str__(self) -> str:
        return f"{self.doc_type_id}.{self.field_id}"


class CheckRule(models.Model):
    """An admin's comparison between fields, such as `cash <= total_assets`."""

    doc_type = models.ForeignKey(DocumentType, models.CASCADE, related_name="rules")
    expression = models.CharField(max_length=300)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["doc_type", "expression"], name="rule_once_a_type")]

    def __str__(self) -> str:
        return self.expression
