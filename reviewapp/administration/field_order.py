"""The order of a type's fields, and their groups.

The fields of a group stand together, and those of no group come first, so that no heading seems to be theirs.
"""

from collections.abc import Collection, Sequence

from django.db import transaction
from django.db.models import Max

from reviewapp.accounts.models import User
from reviewapp.administration.definitions import valid_group
from reviewapp.audit.log import record
from reviewapp.base.errors import ConflictError, InvalidInputError
from reviewapp.base.text import storable
from reviewapp.catalog.models import DocumentType, TypeField


def lock_fields(doc_type: DocumentType) -> None:
    """A type's fields are changed by one admin at a time, since order and formulas depend on all of them."""
    DocumentType.objects.select_for_update(no_key=True).get(pk=doc_type.pk)


@transaction.atomic
def arrange_fields(doc_type: DocumentType, order: Sequence[tuple[str, str | None]], *, user: User) -> None:
    """`order` has each field's name and its group. With None for a group, the field keeps the one that it has."""
    lock_fields(doc_type)
    placements, names = {each.field_id: each for each in doc_type.placements.all()}, [name for name, _ in order]
    if len(set(names)) < len(names):
        raise InvalidInputError("The order names a field twice.")
    if unknown := [name for name in names if name not in placements]:
        raise ConflictError(f"The type “{doc_type}” has no field “{storable(unknown[0])[:80]}”.")
    if missing := [each.label for name, each in placements.items() if name not in names]:
        raise ConflictError(f"The order must have every field of the type, and lacks “{missing[0]}”.")
    before = _arrangement(list(placements.values()))
    for name, group in order:
        placements[name].group = placements[name].group if group is None else valid_group(group)
    after = _arrangement(_store([placements[name] for name in names]))
    if changes := {part: [before[part], after[part]] for part in before if before[part] != after[part]}:
        record(user, "type.arranged", doc_type, changes=changes)


def next_position(doc_type: DocumentType) -> int:
    definitions = (doc_type.placements, doc_type.removed_fields)
    return int(max(each.aggregate(last=Max("position", default=-1))["last"] for each in definitions)) + 1


def gather_groups(doc_type: DocumentType, *, moved: Collection[str]) -> None:
    """Takes the fields that were added or `moved` to their groups, which stay where they are."""
    _store(list(doc_type.placements.all()), moved)


def _store(placements: Sequence[TypeField], moved: Collection[str] = ()) -> list[TypeField]:
    """They share out the positions that they have, so a removed field's place stays free for it."""
    # By group, whatever its case: its place, and its spelling there.
    groups = {"": (-1, "")}
    for index, each in sorted(enumerate(placements), key=lambda pair: pair[1].field_id in moved):
        groups.setdefault(each.group.casefold(), (index, each.group))
    ordered = sorted(placements, key=lambda each: groups[each.group.casefold()])
    for each, position in zip(ordered, sorted(each.position for each in placements), strict=True):
        each.position, each.group = position, groups[each.group.casefold()][1]
    TypeField.objects.bulk_update(ordered, ["position", "group"])
    return ordered


def _arrangement(placements: Sequence[TypeField]) -> dict[str, object]:
    """For the audit log."""
    groups: dict[str, list[str]] = {}
    for each in placements:
        groups.setdefault(each.group, []).append(each.label)
    return {
        "fields": [each.field_id for each in placements],
        "groups": [f"{group} ({', '.join(labels)})" for group, labels in groups.items() if group],
    }
