"""Tables and their columns, as an admin names them."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.forms import BoundField

from extraction.fields import COLUMN_TYPES, FieldSpec, FieldType
from reviewapp.administration.naming import name_for
from reviewapp.administration.tables import MOST_COLUMNS
from reviewapp.catalog.models import LABEL_LENGTH, DocumentType, TableColumn, TypeTable
from reviewapp.screens.catalog.forms import FieldForm

_PARTS = ("label", "type", "key")
_COLUMN_TYPES = [(kind, kind.handler.label) for kind in COLUMN_TYPES]


class TableForm(forms.Form):
    label = forms.CharField(label="Name", max_length=LABEL_LENGTH)


class NewColumnForm(FieldForm):
    field_order = ["label", "type"]
    type = forms.ChoiceField(label="Type of value", choices=_COLUMN_TYPES)


class NewTableForm(TableForm):
    """It has a line for every column that a table may have. The stylesheet shows one empty line at a time."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for number in range(1, MOST_COLUMNS + 1):
            is_first = number == 1
            name = {
                "aria-label": f"Name of column {number}",
                "placeholder": "Such as Region" if is_first else "Another column",
            }
            self.fields[f"label_{number}"] = forms.CharField(
                required=False, max_length=LABEL_LENGTH, widget=forms.TextInput(name)
            )
            self.fields[f"type_{number}"] = forms.ChoiceField(
                choices=_COLUMN_TYPES,
                required=False,
                initial=FieldType.TEXT if is_first else FieldType.MONEY,
                widget=forms.Select({"aria-label": f"Type of value of column {number}"}),
            )
            self.fields[f"key_{number}"] = forms.BooleanField(
                required=False,
                initial=is_first,
                widget=forms.CheckboxInput({"aria-label": f"Column {number} names a row"}),
            )

    def lines(self) -> Iterator[list[BoundField]]:
        return ([self[f"{part}_{number}"] for part in _PARTS] for number in range(1, MOST_COLUMNS + 1))

    def columns(self) -> list[tuple[str, FieldType, bool]]:
        """The label and type of each, and whether it is part of the key."""
        lines = (
            [self.cleaned_data.get(f"{part}_{number}") for part in _PARTS] for number in range(1, MOST_COLUMNS + 1)
        )
        return [(label, FieldType(kind or FieldType.TEXT), bool(is_key)) for label, kind, is_key in lines if label]

    def clean(self) -> None:
        if not any(is_key for *_, is_key in self.columns()):
            self.add_error(None, "Give the table its columns, and tick at least one that names a row.")


def table_name_for(label: str, doc_type: DocumentType) -> str:
    """That of another type's added table with this label, so that they export together. Failing that, a new name."""
    known = {each.name: "" if each.built_in else each.label for each in TypeTable.objects.all()}
    return name_for(label, known | dict.fromkeys([*doc_type.specs, *(each.name for each in doc_type.tables.all())], ""))


def column_named(label: str, kind: FieldType, table: str, taken: list[str], description: str = "") -> FieldSpec:
    """It has the name of the column with this label on another type, unless that name is `taken` here."""
    known = dict(TableColumn.objects.filter(table__name=table).values_list("name", "label"))
    return FieldSpec(name_for(label, known | dict.fromkeys(taken, "")), label, kind, description)
