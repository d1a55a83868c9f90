"""Choices that come from the catalog."""

from reviewapp.catalog.models import DocumentType, Field


def type_choices(blank: str) -> list[tuple[str, str]]:
    return [("", blank), *DocumentType.objects.values_list("name", "label")]


def field_choices(blank: str) -> list[tuple[str, str]]:
    return [("", blank), *Field.objects.exclude(placements=None).order_by("label").values_list("name", "label")]
