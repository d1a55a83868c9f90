"""Choices that come from the catalog."""

from itertools import groupby
from typing import Any

from extraction.lessons.columns.advice import taught_columns
from reviewapp.catalog.models import DocumentType, Field, TypeTable
from reviewapp.memory_admin.layouts import listed_layouts


def type_choices(blank: str) -> list[tuple[str, str]]:
    return [("", blank), *DocumentType.objects.values_list("name", "label")]


def layout_choices(blank: str) -> list[tuple[str, Any]]:
    """Grouped by type."""
    types, layouts = dict(type_choices("")), listed_layouts().values_list("doc_type", "pk", "name")
    groups = groupby(layouts, key=lambda each: each[0])
    return [("", blank), *((types.get(name, name), [each[1:] for each in own]) for name, own in groups)]


def field_choices(blank: str) -> list[tuple[str, str]]:
    tables = TypeTable.objects.filter(enabled=True).prefetch_related("columns")
    columns = {each.name: each.label for table in tables for each in taught_columns(table.spec)}
    fields = Field.objects.filter(placements__formula="").distinct().order_by("label").values_list("name", "label")
    return [("", blank), *fields, *columns.items()]
