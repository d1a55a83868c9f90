"""Document types, fields and checks, as an admin names them."""

import re
from collections.abc import Mapping, Sequence

from django import forms
from django.utils.text import slugify

from extraction.fields import FieldSpec, FieldType
from reviewapp.base.errors import ConflictError
from reviewapp.base.text import MAX_NOTE_LENGTH
from reviewapp.catalog.models import (
    LABEL_LENGTH,
    NAME_LENGTH,
    DocumentType,
    Field,
    RemovedField,
    SecondReview,
    TypeField,
)
from reviewapp.web.labels import replace_words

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


class NewFieldForm(FieldForm):
    field_order = ["label", "type"]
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


def name_for(label: str, known: Mapping[str, str]) -> str:
    """The name that exports and the API use for a label. `known` maps names to labels; a known label keeps its name."""
    for name, in_use in known.items():
        if label.casefold() == in_use.casefold():
            return name
    stem = re.sub(r"[-_]+", "_", slugify(label.replace("&", " and ").replace("/", " ")))
    stem = (stem if stem[:1].isalpha() else f"item_{stem}")[: NAME_LENGTH - 5].strip("_")
    numbered = (stem if number == 1 else f"{stem}_{number}" for number in range(1, len(known) + 2))
    return next(name for name in numbered if name not in known)


def field_name_for(label: str, doc_type: DocumentType, field_type: FieldType) -> str:
    """That of the field which had this label here, or has it on another type. Failing that, a new name."""
    if here := doc_type.placements.filter(label__iexact=label).first():
        raise ConflictError(f"This type already has the field “{here.label}”.")
    namesakes = [
        each
        for definitions in (doc_type.removed_fields.all(), TypeField.objects.all(), RemovedField.objects.all())
        for each in definitions.filter(label__iexact=label).exclude(field__placements__doc_type=doc_type)
    ]
    if namesakes:
        return next((each for each in namesakes if each.field.type == field_type), namesakes[0]).field.name
    return name_for(label, dict.fromkeys(Field.objects.values_list("name", flat=True), ""))


def with_names(expression: str, fields: Sequence[FieldSpec]) -> str:
    """A check may be written with the fields' labels."""
    return replace_words(expression, {field.label.lower(): field.name for field in fields})


def with_labels(expression: str, fields: Sequence[FieldSpec]) -> str:
    return replace_words(expression, {field.name: field.label for field in fields})
