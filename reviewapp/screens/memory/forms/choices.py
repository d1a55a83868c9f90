"""Choices that come from the catalog."""

from extraction.lessons.columns.advice import taught_columns
from reviewapp.catalog.models import DocumentType, Field, TypeTable


def type_choices(blank: str) -> list[tuple[str, str]]:
    return [("", blank), *DocumentType.objects.values_list("name", "label")]


def field_choices(blank: str) -> list[tuple[str, str]]:
    tables = TypeTable.objects.filter(enabled=True).prefetch_related("columns")
    columns = {each.name: each.label for table in tables for each in taught_columns(table.spec)}
    fields = Field.objects.filter(placements__formula="").distinct().order_by("label").values_list("name", "label")
    return [("", blank), *fields, *columns.items()]
