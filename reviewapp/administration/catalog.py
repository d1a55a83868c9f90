"""What admins do to document types, fields and checks."""

from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import Model, Q
from django.utils.text import Truncator

from extraction.checks.admin_rules import parse_rule
from extraction.checks.formulas import formulas_using
from extraction.fields import FieldType
from extraction.lessons.kinds import Kind
from memory.models import Fact, Finding
from memory.playbooks.models import Playbook
from reviewapp.accounts.models import User
from reviewapp.administration.definitions import (
    new_definition,
    require_type_of_value,
    valid_choices,
    valid_formula,
    valid_group,
)
from reviewapp.administration.field_order import gather_groups, lock_fields, next_position
from reviewapp.administration.field_removal import checks_using
from reviewapp.administration.naming import name_for, require_unique_label, valid_label, valid_name
from reviewapp.audit.log import record
from reviewapp.base.errors import ConflictError, InvalidInputError, NotFoundError, reraise
from reviewapp.base.text import optional_text, required_text
from reviewapp.catalog.built_in import built_in_types
from reviewapp.catalog.lookup import fields_of
from reviewapp.catalog.models import (
    LABEL_LENGTH,
    CheckRule,
    DocumentType,
    Field,
    SecondReview,
    TypeField,
)
from reviewapp.jobs.queue import enqueue
from reviewapp.workflow.models import ShelvedValue
from reviewapp.workflow.removed_fields import follow_formula, put_on_waiting_documents, take_off_waiting_documents


@transaction.atomic
def add_type(*, name: str, label: str, user: User) -> DocumentType:
    doc_type, created = DocumentType.objects.get_or_create(
        name=valid_name(name), defaults={"label": valid_label(label)}
    )
    if not created:
        raise ConflictError(f"There is already a document type “{name}”.")
    record(user, "type.added", doc_type, label=doc_type.label)
    return doc_type


def add_type_called(label: str, *, user: User) -> DocumentType:
    """Its name is made from the label."""
    label, known = valid_label(label), dict(DocumentType.objects.values_list("name", "label"))
    if (name := name_for(label, known)) in known:
        raise ConflictError("There is already a document type of that name.")
    return add_type(name=name, label=label, user=user)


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
    doc_type: DocumentType,
    *,
    name: str,
    label: str,
    field_type: FieldType,
    description: str | None = None,
    group: str | None = None,
    choices: Sequence[str] | None = None,
    formula: str | None = None,
    user: User,
) -> Field:
    """A name that is in use brings that field here, under this label. Adding it twice changes nothing."""
    lock_fields(doc_type)
    if here := doc_type.placements.filter(field=valid_name(name), field__type=field_type).first():
        return here.field
    definition = new_definition(
        doc_type,
        name=name,
        label=label,
        field_type=field_type,
        description=description,
        group=group,
        choices=choices,
        formula=formula,
    )
    definition.formula = valid_formula(definition.spec, fields_of(doc_type.name))
    place_field(definition, user=user)
    gather_groups(doc_type, moved=[name])
    return definition.field


def place_field(definition: TypeField, *, user: User) -> None:
    """Saves a checked `new_definition`. The caller locks the type's fields first, and gathers their groups after."""
    doc_type, field = definition.doc_type, _stored_field(definition.field)
    removed = doc_type.removed_fields.filter(field=field, group__iexact=definition.group).first()
    definition.field, definition.position = field, removed.position if removed else next_position(doc_type)
    definition.save()
    given = {part: each for part in ("group", "choices", "formula") if (each := getattr(definition, part))}
    record(user, "field.added", field, doc_type=doc_type.name, label=definition.label, type=field.type, **given)
    put_on_waiting_documents(doc_type.name, field.name)
    _follow_field(doc_type, field)


@transaction.atomic
def update_field(
    doc_type: DocumentType,
    field: Field,
    *,
    label: str | None = None,
    description: str | None = None,
    group: str | None = None,
    choices: Sequence[str] | None = None,
    formula: str | None = None,
    user: User,
) -> None:
    """Changes what is given, on this type only. The field's name stays. In another group, it comes last."""
    placement = _lock_placement(doc_type, field)
    new: dict[str, object] = {}
    if label is not None and (label := valid_label(label)) != placement.label:
        require_unique_label(label, doc_type.placements.exclude(field=field), "field")
        new["label"] = label
    if description is not None:
        new["description"] = optional_text(description, what="description")
    if group is not None:
        new["group"] = valid_group(group)
    if choices is not None:
        new["choices"] = valid_choices(placement.spec.type, choices)
    if formula is not None:
        new["formula"] = valid_formula(replace(placement.spec, formula=formula), fields_of(doc_type.name))
    if changes := apply_changes(placement, **new):
        record(user, "field.changed", field, doc_type=doc_type.name, changes=changes)
    if "group" in changes:
        apply_changes(placement, position=next_position(doc_type))
        gather_groups(doc_type, moved=[field.name])
    if "formula" in changes:
        follow_formula(doc_type.name, field.name)
    if changes.keys() - {"group"}:
        _follow_field(doc_type, field)


@transaction.atomic
def remove_field(doc_type: DocumentType, field: Field, *, user: User) -> None:
    """Takes the field off this type. Its definition, values and facts are kept for when it comes back."""
    placement = _lock_placement(doc_type, field)
    if checks := checks_using(doc_type, field):
        raise ConflictError(f"The check “{checks[0]}” uses this field. Remove the check first.")
    if using := formulas_using(field.name, fields_of(doc_type.name)):
        raise ConflictError(f"The formula of “{using[0].label}” uses this field. Change or remove that first.")
    parts = ("label", "description", "position", "group", "choices", "formula")
    definition = {part: getattr(placement, part) for part in parts}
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


def _stored_field(wanted: Field) -> Field:
    """The locked field of that name, with that type of value."""
    fields = Field.objects.select_for_update(no_key=True)
    field, _ = fields.get_or_create(name=wanted.name, defaults={"label": wanted.label, "type": wanted.type})
    if field.type != wanted.type:
        require_type_of_value(field.name, FieldType(wanted.type))
        ShelvedValue.objects.filter(field=field).delete()
        apply_changes(field, type=wanted.type)
    return field


def _lock_placement(doc_type: DocumentType, field: Field) -> TypeField:
    lock_fields(doc_type)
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


def _update_documents(doc_type: str) -> None:
    enqueue("follow-catalog", doc_type=doc_type)
