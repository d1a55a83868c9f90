"""Document types, fields and checks, as an admin names them."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import QueryDict

from extraction.fields import FieldSpec, FieldType
from reviewapp.administration.naming import with_labels
from reviewapp.base.text import MAX_NOTE_LENGTH
from reviewapp.catalog.models import LABEL_LENGTH, SecondReview, TypeField

VALUE_TYPES = {field_type: field_type.handler.label for field_type in FieldType}


class NewTypeForm(forms.Form):
    label = forms.CharField(label="Name", max_length=LABEL_LENGTH, help_text="Such as Earnings release.")


class TypeForm(forms.Form):
    label = forms.CharField(label="Name", max_length=LABEL_LENGTH)
    second_review = forms.ChoiceField(
        choices=SecondReview.choices,
        help_text="Someone else reviews the document blind, and an admin settles differences.",
    )
    percent = forms.IntegerField(label="Sampled share (%)", min_value=1, max_value=100)


class FieldForm(forms.Form):
    label = forms.CharField(label="Name", max_length=LABEL_LENGTH)
    description = forms.CharField(
        required=False,
        max_length=MAX_NOTE_LENGTH,
        widget=forms.Textarea({"rows": 3}),
        help_text="Optional. Your team's definition, for reviewers and for a model if one is set up.",
    )


class DefinitionForm(FieldForm):
    """The stylesheet shows the choices and the formula only for the types of value that have them."""

    field_order = ["label", "type", "choices", "group", "formula"]
    group = forms.CharField(
        required=False,
        max_length=LABEL_LENGTH,
        widget=forms.TextInput({"list": "groups"}),
        help_text="Optional. The heading that it stands under.",
    )
    choices = forms.CharField(
        required=False, widget=forms.Textarea({"rows": 3, "placeholder": "One on each line", "class": "of-a-choice"})
    )
    formula = forms.CharField(
        required=False,
        widget=forms.TextInput({"placeholder": "Such as Gross amount − Discount", "class": "of-a-number"}),
        help_text="Optional. It is then worked out from other fields, with + − * / and abs(), and never read.",
    )

    def clean_choices(self) -> list[str]:
        return str(self.cleaned_data["choices"]).splitlines()


class ChangeFieldForm(DefinitionForm):
    def __init__(self, placement: TypeField, fields: Sequence[FieldSpec], data: QueryDict | None = None) -> None:
        shown = {
            "label": placement.label,
            "description": placement.description,
            "group": placement.group,
            "choices": "\n".join(placement.choices),
            "formula": with_labels(placement.formula, fields),
        }
        super().__init__(data, initial=shown, prefix=f"field-{placement.field_id}")
        if placement.spec.type != FieldType.CHOICE:
            del self.fields["choices"]
        if not placement.spec.type.is_numeric:
            del self.fields["formula"]

    @property
    def changes(self) -> dict[str, Any]:
        """A formula that nobody touched is not read back from its labels."""
        return {name: self.cleaned_data[name] for name in self.changed_data}


class NewFieldForm(DefinitionForm):
    label = forms.CharField(
        label="Name",
        max_length=LABEL_LENGTH,
        help_text="The name of a removed field brings it back. That of another type's field brings it here too.",
    )
    type = forms.ChoiceField(label="Type of value", choices=list(VALUE_TYPES.items()))


class CheckForm(forms.Form):
    expression = forms.CharField(
        label="Check",
        max_length=1000,
        help_text="Compare fields and numbers with <, <=, =, >= or >, using + − * / and abs(), as in "
        "Cash <= Total assets.",
    )
