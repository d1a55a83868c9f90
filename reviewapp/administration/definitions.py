"""Working out and checking what a field would be on a type. Nothing here writes."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from django.db.models import Q

from extraction.checks.formulas import parse_formulas
from extraction.choices import checked_choices
from extraction.errors import NotUnderstoodError
from extraction.fields import FieldSpec, FieldType
from memory.models import Fact
from reviewapp.administration.naming import require_unique_label, valid_label, valid_name, with_names
from reviewapp.base.errors import ConflictError, InvalidInputError, reraise
from reviewapp.base.text import optional_text
from reviewapp.catalog.models import LABEL_LENGTH, OTHER, DocumentType, Field, TypeField
from reviewapp.documents.models import Correction, FieldState, FieldValue, Status
from reviewapp.workflow.models import ShelvedValue


def new_definition(
    doc_type: DocumentType,
    *,
    name: str,
    label: str,
    field_type: FieldType,
    description: str | None = None,
    group: str | None = None,
    choices: Sequence[str] | None = None,
    formula: str | None = None,
) -> TypeField:
    """Unsaved. Its formula is still to be checked, because that may name fields which are added with it.

    What is not given is as it was when the field was removed. A new field takes the description and choices of a
    type which gives it the same label.
    """
    require_takes_fields(doc_type)
    name, label = valid_name(name), valid_label(label)
    if doc_type.tables.filter(name=name).exists():
        raise ConflictError(f"The type “{doc_type}” has a table named “{name}”. Choose another name.")
    require_type_of_value(name, field_type)
    if removed := doc_type.off_fields.filter(field=name).first():
        require_unique_label(label, doc_type.placements.all(), "field")
    known = removed or TypeField.objects.filter(field=name, label__iexact=label).order_by("id").first()
    if choices is None:
        choices = known.choices if known and field_type == FieldType.CHOICE else []
    if formula is None:
        formula = removed.formula if removed and field_type.is_numeric else ""
    return TypeField(
        doc_type=doc_type,
        field=Field(name=name, label=label, type=field_type),
        label=label,
        description=optional_text(description, what="description") or (known.description if known else ""),
        group=valid_group(removed.group if removed and group is None else group),
        choices=valid_choices(field_type, choices),
        formula=formula,
    )


def require_takes_fields(doc_type: DocumentType) -> None:
    if doc_type.name == OTHER:
        raise InvalidInputError("The type “other” has no fields. Add a document type for these documents.")


def valid_group(group: str | None) -> str:
    return " ".join(optional_text(group, what="group's name", limit=LABEL_LENGTH).split())


def valid_choices(field_type: FieldType, choices: Sequence[str]) -> list[str]:
    with reraise(NotUnderstoodError):
        return checked_choices(field_type, choices)


def valid_formula(field: FieldSpec, fields: Collection[FieldSpec]) -> str:
    """This field's formula in names, as it is stored. `fields` are the type's, with or without this one."""
    if not (typed := optional_text(field.formula, what="formula")):
        return ""
    others = [each for each in fields if each.name != field.name]
    with reraise(ValueError):
        return parse_formulas([*others, replace(field, formula=with_names(typed, [*others, field]))])[field.name].text


def require_type_of_value(name: str, field_type: FieldType) -> None:
    """A name has one type of value, because exports and the API give it one column."""
    field = Field.objects.filter(name=name).exclude(type=field_type).first()
    if field and not _was_abandoned(field):
        types = ", ".join(field.placements.order_by("doc_type__label").values_list("doc_type__label", flat=True))
        raise ConflictError(
            f"The field “{field}” already exists{f' on {types}' if types else ', and has values or facts'}, with the "
            f"type “{field.get_type_display()}”. One name has one type of value everywhere, so choose that type of "
            "value, or another name."
        )


def _was_abandoned(field: Field) -> bool:
    """Removed from every type before anyone gave it a value, as when it was added with the wrong type of value."""
    references = (
        field.placements,
        FieldValue.objects.filter(~Q(text=None) | Q(document__status=Status.APPROVED), field=field),
        ShelvedValue.objects.filter(field=field).exclude(approved_as="", columns__state=FieldState.UNTOUCHED),
        Correction.objects.filter(field=field),
        Fact.objects.filter(field=field.name),
    )
    return not any(each.exists() for each in references)
