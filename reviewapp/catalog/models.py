"""Document types, their fields, tables and checks: data that admins edit."""

from collections.abc import Iterable
from functools import cached_property
from itertools import groupby

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from extraction.fields import FieldSpec, FieldType, TableSpec

OTHER = "other"
NAME_LENGTH = 60
LABEL_LENGTH = 120
_TYPES_OF_VALUE = [(kind.value, kind.value.replace("_", " ")) for kind in FieldType]


class SecondReview(models.TextChoices):
    OFF = "off", "Off"
    SAMPLE = "sample", "A sampled share"
    ALWAYS = "always", "Always"


class Field(models.Model):
    """What all the types that have a field share: its name, which never changes, and its type of value."""

    name = models.SlugField(primary_key=True, max_length=NAME_LENGTH)
    # For wherever no one type is meant: the types' labels, joined if they differ.
    label = models.CharField(max_length=LABEL_LENGTH)
    type = models.CharField(max_length=20, choices=_TYPES_OF_VALUE)

    def __str__(self) -> str:
        return self.label

    @property
    def spec(self) -> FieldSpec:
        return FieldSpec(self.name, self.label, FieldType(self.type))

    def spec_on(self, doc_type: "DocumentType | None") -> FieldSpec:
        return (doc_type and doc_type.specs.get(self.name)) or self.spec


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

    @property
    def off_fields(self) -> "models.QuerySet[RemovedField]":
        """The removed fields that have not been added again."""
        return self.removed_fields.exclude(field__in=self.placements.values("field")).select_related("field")

    @cached_property
    def specs(self) -> dict[str, FieldSpec]:
        """By name, with the removed fields too, of which documents may still have values."""
        return {each.field.name: each.spec for each in self._definitions}

    @cached_property
    def groups(self) -> dict[str, str]:
        """The heading of each of those."""
        return {each.field.name: each.group for each in self._definitions}

    @cached_property
    def _definitions(self) -> tuple["Definition", ...]:
        return (*self.removed_fields.select_related("field"), *self.placements.select_related("field"))

    @cached_property
    def table_specs(self) -> list[TableSpec]:
        """Of the tables that are switched on."""
        columns = TableColumn.objects.filter(table__doc_type=self, table__enabled=True).select_related("table")
        by_table = groupby(columns.order_by("table_id", "id"), key=lambda column: column.table)
        return [table.spec_with(own) for table, own in by_table]


class Definition(models.Model):
    """What one type calls a field, and what it means there."""

    field: "models.ForeignKey[Field, Field]"
    label = models.CharField(max_length=LABEL_LENGTH)
    description = models.TextField(blank=True)
    position = models.PositiveIntegerField()
    # The heading that it stands under, if any.
    group = models.CharField(max_length=LABEL_LENGTH, blank=True, default="", db_default="")
    choices = models.JSONField(default=list, db_default=[])
    formula = models.TextField(blank=True, default="", db_default="")

    class Meta:
        abstract = True

    @property
    def spec(self) -> FieldSpec:
        kind, choices = FieldType(self.field.type), tuple(self.choices)
        return FieldSpec(self.field.name, self.label, kind, self.description, choices=choices, formula=self.formula)


class TypeField(Definition):
    doc_type = models.ForeignKey(DocumentType, models.CASCADE, related_name="placements")
    field = models.ForeignKey(Field, models.PROTECT, related_name="placements")

    class Meta:
        ordering = ["position", "id"]
        constraints = [models.UniqueConstraint(fields=["doc_type", "field"], name="field_once_a_type")]

    def __str__(self) -> str:
        return f"{self.doc_type_id}.{self.field_id}"


class RemovedField(Definition):
    """A field that was taken off a type. Its facts rest until it is back and a job has restored its values."""

    doc_type = models.ForeignKey(DocumentType, models.CASCADE, related_name="removed_fields")
    field = models.ForeignKey(Field, models.PROTECT, related_name="removals")
    removed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["position", "id"]
        constraints = [models.UniqueConstraint(fields=["doc_type", "field"], name="field_removed_once_a_type")]

    def __str__(self) -> str:
        return f"{self.doc_type_id}.{self.field_id}, removed"


class TypeTable(models.Model):
    """A table of one type. Types that share its name share its key, and each column's type of value."""

    doc_type = models.ForeignKey(DocumentType, models.CASCADE, related_name="tables")
    name = models.SlugField(max_length=NAME_LENGTH, db_index=False)
    label = models.CharField(max_length=LABEL_LENGTH)
    # The columns that name a row.
    key = ArrayField(models.TextField())
    enabled = models.BooleanField(default=True)
    built_in = models.BooleanField(default=False)
    # When it was switched off. Its facts rest until it is on again and a job has cleared this.
    resting_since = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["doc_type", "name"], name="table_once_a_type")]

    def __str__(self) -> str:
        return self.label

    @property
    def spec(self) -> TableSpec:
        return self.spec_with(self.columns.all())

    def spec_with(self, columns: Iterable["TableColumn"]) -> TableSpec:
        return TableSpec(self.name, self.label, tuple(each.spec for each in columns), tuple(self.key), self.built_in)


class TableColumn(models.Model):
    table = models.ForeignKey(TypeTable, models.CASCADE, related_name="columns")
    name = models.SlugField(max_length=NAME_LENGTH, db_index=False)
    label = models.CharField(max_length=LABEL_LENGTH)
    type = models.CharField(max_length=20, choices=_TYPES_OF_VALUE)
    description = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["table", "name"], name="column_once_a_table")]

    def __str__(self) -> str:
        return self.label

    @property
    def spec(self) -> FieldSpec:
        return FieldSpec(self.name, self.label, FieldType(self.type), self.description)


class CheckRule(models.Model):
    """An admin's comparison between fields, such as `cash <= total_assets`."""

    doc_type = models.ForeignKey(DocumentType, models.CASCADE, related_name="rules")
    expression = models.CharField(max_length=300)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["doc_type", "expression"], name="rule_once_a_type")]

    def __str__(self) -> str:
        return self.expression
