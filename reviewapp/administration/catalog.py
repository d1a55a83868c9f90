"""What admins do to document types, fields and checks."""

import re

from django.db import transaction
from django.db.models import Max, Q, QuerySet

from extraction.checks.admin_rules import parse_rule
from extraction.fields import FieldType
from extraction.lessons.kinds import Kind
from memory.models import Fact, Finding
from memory.playbooks.models import Playbook
from reviewapp.accounts.models import User
from reviewapp.audit.log import record
from reviewapp.base.errors import ConflictError, InvalidInputError, reraise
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
from reviewapp.documents.models import Correction, FieldValue, Status
from reviewapp.jobs.queue import enqueue
from reviewapp.workflow.removed_fields import add_blank_values

_NAME = re.compile(rf"[a-z][a-z0-9_]{{0,{NAME_LENGTH - 1}}}")


@transaction.atomic
def add_type(*, name: str, label: str, user: User) -> DocumentType:
    doc_type, created = DocumentType.objects.get_or_create(name=_valid_name(name), defaults={"label": _label(label)})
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
    if (label := _label(label)) != doc_type.label:
        _require_unique_label(label, DocumentType.objects.exclude(pk=doc_type.pk), "document type")
    _change(doc_type, "type.changed", user, label=label, second_review=second_review, second_review_percent=percent)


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
    """A name that is already in use brings that field to this type, as it is. Adding it twice changes nothing."""
    if doc_type.name == OTHER:
        raise InvalidInputError("The type “other” has no fields. Add a document type for these documents.")
    details = {
        "label": _label(label),
        "type": field_type,
        "description": optional_text(description, what="description"),
    }
    field, is_new = Field.objects.get_or_create(name=_valid_name(name), defaults=details)
    if not is_new and (field.type != field_type or description) and _was_abandoned(field):
        field, _ = Field.objects.update_or_create(name=name, defaults=details)
    if field.type != field_type:
        raise ConflictError(
            f"The field “{field}” already exists, with the type “{field.get_type_display()}”. "
            "Choose that type of value, or another name."
        )
    last = doc_type.placements.aggregate(last=Max("position", default=-1))["last"]
    _, created = TypeField.objects.get_or_create(doc_type=doc_type, field=field, defaults={"position": last + 1})
    if created:
        record(user, "field.added", field, doc_type=doc_type.name, label=field.label, type=field.type)
        add_blank_values(doc_type.name, field.name)
        _update_documents(doc_type.name)
    return field


@transaction.atomic
def update_field(field: Field, *, label: str, description: str, user: User) -> None:
    if (label := _label(label)) != field.label:
        _require_unique_label(label, Field.objects.exclude(pk=field.pk).exclude(placements=None), "field")
    _change(field, "field.changed", user, label=label, description=optional_text(description, what="description"))


@transaction.atomic
def remove_field(doc_type: DocumentType, field: Field, *, user: User) -> None:
    """Takes the field off this type. Approved documents keep their values for it."""
    remaining = [each.name for each in fields_of(doc_type.name) if each.name != field.name]
    for rule in doc_type.rules.all():
        try:
            parse_rule(rule.expression, remaining)
        except ValueError:
            raise ConflictError(f"The check “{rule}” uses this field. Remove the check first.") from None
    doc_type.placements.filter(field=field).delete()
    record(user, "field.removed", field, doc_type=doc_type.name)
    _update_documents(doc_type.name)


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


def _change(subject: Field | DocumentType, action: str, user: User, **values: object) -> None:
    changes = {name: [getattr(subject, name), new] for name, new in values.items() if getattr(subject, name) != new}
    if changes:
        for name in changes:
            setattr(subject, name, values[name])
        subject.save(update_fields=list(changes))
        record(user, action, subject, changes=changes)


def _was_abandoned(field: Field) -> bool:
    """Removed from every type before anyone gave it a value, as when it was added with the wrong type of value."""
    kept = FieldValue.objects.filter(~Q(text=None) | Q(document__status=Status.APPROVED), field=field)
    references = (field.placements, kept, Correction.objects.filter(field=field), Fact.objects.filter(field=field.name))
    return not any(each.exists() for each in references)


def _require_unique_label(label: str, others: QuerySet[Field] | QuerySet[DocumentType], what: str) -> None:
    """Labels must be unique, because people use them to tell things apart and to write checks."""
    if others.filter(label__iexact=label).exists():
        raise ConflictError(f"Another {what} is already called “{label}”.")


def _update_documents(doc_type: str) -> None:
    enqueue("follow-catalog", doc_type=doc_type)


def _valid_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise InvalidInputError(
            f"A name starts with a letter and has up to {NAME_LENGTH} lower-case letters, digits and underscores."
        )
    return name


def _label(label: str) -> str:
    return required_text(label, what="label", limit=LABEL_LENGTH)
