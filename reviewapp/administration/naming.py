"""The names and labels of types, fields and tables."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from django.db.models import QuerySet
from django.utils.text import slugify

from extraction.fields import FieldSpec, FieldType
from reviewapp.base.errors import ConflictError, InvalidInputError
from reviewapp.base.text import replace_words, required_text
from reviewapp.catalog.models import LABEL_LENGTH, NAME_LENGTH, DocumentType, Field, RemovedField, TypeField

_NAME = re.compile(rf"[a-z][a-z0-9_]{{0,{NAME_LENGTH - 1}}}")


def valid_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise InvalidInputError(
            f"A name starts with a letter and has up to {NAME_LENGTH} lower-case letters, digits and underscores."
        )
    return name


def valid_label(label: str) -> str:
    return required_text(label, what="label", limit=LABEL_LENGTH)


def require_unique_label(label: str, others: QuerySet[Any], what: str) -> None:
    """Labels must be unique, because people use them to tell things apart and to write checks."""
    if others.filter(label__iexact=label).exists():
        raise ConflictError(f"Another {what} is already called “{label}”.")


def name_for(label: str, known: Mapping[str, str]) -> str:
    """The name that exports and the API use for a label. `known` maps names to labels; a known label keeps its name."""
    for name, in_use in known.items():
        if label.casefold() == in_use.casefold():
            return name
    stem = re.sub(r"[-_]+", "_", slugify(label.replace("&", " and ").replace("/", " ")))
    stem = (stem if stem[:1].isalpha() else f"item_{stem}")[: NAME_LENGTH - 5].strip("_")
    numbered = (stem if number == 1 else f"{stem}_{number}" for number in range(1, len(known) + 2))
    return next(name for name in numbered if name not in known)


def namesake_of(label: str, doc_type: DocumentType, field_type: FieldType | None = None) -> Field | None:
    """The field that had this label here, or has it on another type. One with this type of value comes first."""
    namesakes = [
        each.field
        for definitions in (doc_type.removed_fields.all(), TypeField.objects.all(), RemovedField.objects.all())
        for each in definitions.filter(label__iexact=label).exclude(field__placements__doc_type=doc_type)
    ]
    return next((each for each in namesakes if each.type == field_type), next(iter(namesakes), None))


def field_name_for(label: str, doc_type: DocumentType, field_type: FieldType, taken: Collection[str] = ()) -> str:
    """That of its namesake. Failing that, a new name, which is none of those `taken`."""
    if here := doc_type.placements.filter(label__iexact=label).first():
        raise ConflictError(f"This type already has the field “{here.label}”.")
    if (namesake := namesake_of(label, doc_type, field_type)) and namesake.name not in taken:
        return namesake.name
    in_use = (*Field.objects.values_list("name", flat=True), *doc_type.tables.values_list("name", flat=True), *taken)
    return name_for(label, dict.fromkeys(in_use, ""))


def with_names(expression: str, fields: Collection[FieldSpec]) -> str:
    """A check or a formula may be written with the fields' labels. One that is all names stays as it is."""
    if set(re.findall(r"\b[^\W\d]\w*", expression)) <= {"abs", *(field.name for field in fields)}:
        return expression
    named = replace_words(expression, {field.label.lower(): field.name for field in fields})
    # The words of an unknown label are joined, so that the refusal is about that label and not about syntax.
    return re.sub(r"(?<=[^\W\d]) (?=[^\W\d])", "_", named)


def with_labels(expression: str, fields: Collection[FieldSpec]) -> str:
    return replace_words(expression, {field.name: field.label for field in fields})
