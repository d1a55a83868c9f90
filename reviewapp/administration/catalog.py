"""What admins do to document types, fields and checks."""

import re
from typing import Any

from django.db import transaction
from django.db.models import Max, Model, Q, QuerySet
from django.utils.text import Truncator

from extraction.checks.admin_rules import parse_rule
from extraction.fields import FieldType
from extraction.lessons.kinds import Kind
from memory.models import Fact, Finding
from memory.playbooks.models import Playbook
from reviewapp.accounts.models import User
from reviewapp.administration.field_removal import checks_using
from reviewapp.audit.log import record
from reviewapp.base.errors import ConflictError, InvalidInputError, NotFoundError, reraise
from reviewapp.base.text import optional_text, required_text
from reviewapp.catalog.built_in import built_in_types
from reviewapp.catalog.lookup import fields_of
from reviewapp.catalog.models import (
    LABEL_LENGTH,
    NAME_LENGTH,
    OTHER,
    CheckRule,
    DocumentType,
    Field,
    SecondReview,
    TypeField,
)
from reviewapp.documents.models import Correction, FieldState, FieldValue, Status
from reviewapp.jobs.queue import enqueue
from reviewapp.workflow.models import ShelvedValue
from reviewapp.workflow.removed_fields import put_on_waiting_documents, take_off_waiting_documents

_NAME = re.compile(rf"[a-z][a-z0-9_]{{0,{NAME_LENGTH - 1}}}")


@transaction.atomic
def add_type(*, name: str, label: str, user: User) -> DocumentType:
    doc_type, created = DocumentType.objects.get_or_create(
        name=valid_name(name), defaults={"label": valid_label(label)}
    )
    if not created:
        raise ConflictError(f"There is already a document type “{name}”.")
    record(user, "type.added", doc_type, label=doc_type.label)
    return doc_type


@transaction.atomic
def update_type(doc_type: DocumentType, *, label: str, second_review: str, percent: int, user: User) -> None:
    if second_review not in SecondReview.values:
        raise InvalidInputError(f"Second review is one of {', '.join(SecondReview.values)}.")
    if not 1 <= percent <= 100:
        raise InvalidInputError("The sampled share is from 1 to 100 percent.")
    if (label := valid_label(label)) != doc_type.label:
        require_unique_label(label, DocumentType.objects.exclude(pk=doc_type.pk), "document type")
    if changes := apply_changes(doc_type, label=label, second_review=second_review, second_review_percent=percent):
        record(user, "type.changed", doc_type, changes=changes)


def is_removable(doc_type: DocumentType) -> bool:
    """Only an admin's own type, and only while nothing refers to it."""
    name = doc_type.name
    about_it = Q(doc_type=name) | Q(kind=Kind.IDENTITY, rule__doc_type=name)
    references = (
        doc_type.documents,
        Fact.objects.filter(about_it),
        Playbook.objects.filter(doc_type=name),
        Finding.objects.filter(kind=Kind.IDENTITY, rule__doc_type=name),
    )
    return name not in built_in_types() and not any(each.exists() for each in references)


@transaction.atomic
def remove_type(doc_type: DocumentType, *, user: User) -> None:
    # The lock waits for a document that is being given this type.
    if not is_removable(DocumentType.objects.select_for_update().get(pk=doc_type.pk)):
        raise ConflictError(f"“{doc_type}” is built in, or has documents, facts or a playbook, so it stays.")
    record(user, "type.removed", doc_type, label=doc_type.label)
    doc_type.delete()


@transaction.atomic
def add_field(
    doc_type: DocumentType, *, name: str, label: str, field_type: FieldType, description: str | None = None, user: User
) -> Field:
    """A name that is in use brings that field here, under this label. Adding it twice changes nothing.

    With no description, it has the one that it had here before, or else that of a type which gives it the same label.
    """
    if doc_type.name == OTHER:
        raise InvalidInputError("The type “other” has no fields. Add a document type for these documents.")
    label, description = valid_label(label), optional_text(description, what="description")
    if doc_type.tables.filter(name=valid_name(name)).exists():
        raise ConflictError(f"The type “{doc_type}” has a table named “{name}”. Choose another name.")
    field = _field_of_type(valid_name(name), label, field_type)
    if doc_type.placements.filter(field=field).exists():
        return field
    if removed := doc_type.removed_fields.filter(field=field).first():
        require_unique_label(label, doc_type.placements.all(), "field")
    known = removed or field.placements.filter(label__iexact=label).order_by("id").first()
    definitions = (doc_type.placements, doc_type.removed_fields)
    last = max(each.aggregate(last=Max("position", default=-1))["last"] for each in definitions)
    doc_type.placements.create(
        field=field,
        label=label,
        description=description or (known.description if known else ""),
        position=removed.position if removed else last + 1,
    )
    record(user, "field.added", field, doc_type=doc_type.name, label=label, type=field.type)
    put_on_waiting_documents(doc_type.name, field.name)
    _follow_field(doc_type, field)
    return field


@transaction.atomic
def update_field(doc_type: DocumentType, field: Field, *, label: str, description: str, user: User) -> None:
    """Changes the field on this type only. Its name stays."""
    placement = _lock_placement(doc_type, field)
    if (label := valid_label(label)) != placement.label:
        require_unique_label(label, doc_type.placements.exclude(field=field), "field")
    if changes := apply_changes(placement, label=label, description=optional_text(description, what="description")):
        record(user, "field.changed", field, doc_type=doc_type.name, changes=changes)
        _follow_field(doc_type, field)


@transaction.atomic
def remove_field(doc_type: DocumentType, field: Field, *, user: User) -> None:
    """Takes the field off this type. Its definition, values and facts are kept for when it comes back."""
    placement = _lock_placement(doc_type, field)
    if checks := checks_using(doc_type, field):
        raise ConflictError(f"The check “{checks[0]}” uses this field. Remove the check first.")
    definition = {"label": placement.label, "description": placement.description, "position": placement.position}
    doc_type.removed_fields.update_or_create(field=field, defaults=definition)
    placement.delete()
    record(user, "field.removed", field, doc_type=doc_type.name)
    take_off_waiting_documents(doc_type.name, field.name)
    _follow_field(doc_type, field)


@transaction.atomic
def add_rule(doc_type: DocumentType, expression: str, *, user: User) -> CheckRule:
    expression = " ".join(required_text(expression, what="check", limit=300).split())
    with reraise(ValueError):
        parse_rule(expression, [field.name for field in fields_of(doc_type.name) if field.type.is_numeric])
    rule, created = CheckRule.objects.get_or_create(doc_type=doc_type, expression=expression)
    if created:
        record(user, "check.added", doc_type, expression=expression)
        _update_documents(doc_type.name)
    return rule


@transaction.atomic
def remove_rule(rule: CheckRule, *, user: User) -> None:
    record(user, "check.removed", rule.doc_type, expression=rule.expression)
    _update_documents(rule.doc_type_id)
    rule.delete()


def apply_changes(subject: Model, **values: object) -> dict[str, list[object]]:
    """Returns the old and new value of what changed."""
    changes = {name: [getattr(subject, name), new] for name, new in values.items() if getattr(subject, name) != new}
    for name in changes:
        setattr(subject, name, values[name])
    subject.save(update_fields=list(changes))
    return changes


def _field_of_type(name: str, label: str, field_type: FieldType) -> Field:
    """The locked field of that name. It has one type of value, because exports and the API give it one column."""
    fields = Field.objects.select_for_update(no_key=True)
    field, _ = fields.get_or_create(name=name, defaults={"label": label, "type": field_type})
    if field.type == field_type:
        return field
    if not _was_abandoned(field):
        types = ", ".join(field.placements.order_by("doc_type__label").values_list("doc_type__label", flat=True))
        raise ConflictError(
            f"The field “{field}” already exists{f' on {types}' if types else ', and has values or facts'}, with the "
            f"type “{field.get_type_display()}”. One name has one type of value everywhere, so choose that type of "
            "value, or another name."
        )
    ShelvedValue.objects.filter(field=field).delete()
    field.type = field_type
    field.save()
    return field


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


def _lock_placement(doc_type: DocumentType, field: Field) -> TypeField:
    Field.objects.select_for_update(no_key=True).get(pk=field.pk)
    if placement := doc_type.placements.select_for_update().filter(field=field).first():
        return placement
    raise NotFoundError(f"The type “{doc_type}” has no field “{field}”.")


def _follow_field(doc_type: DocumentType, field: Field) -> None:
    if labels := dict.fromkeys(field.placements.order_by("doc_type").values_list("label", flat=True)):
        field.label = Truncator(" / ".join(labels)).chars(LABEL_LENGTH)
        field.save(update_fields=["label"])
    _update_documents(doc_type.name)
    enqueue("follow-field", doc_type=doc_type.name, name=field.name)


def require_unique_label(label: str, others: QuerySet[Any], what: str) -> None:
    """Labels must be unique, because people use them to tell things apart and to write checks."""
    if others.filter(label__iexact=label).exists():
        raise ConflictError(f"Another {what} is already called “{label}”.")


def _update_documents(doc_type: str) -> None:
    enqueue("follow-catalog", doc_type=doc_type)


def valid_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise InvalidInputError(
            f"A name starts with a letter and has up to {NAME_LENGTH} lower-case letters, digits and underscores."
        )
    return name


def valid_label(label: str) -> str:
    return required_text(label, what="label", limit=LABEL_LENGTH)
