"""What adding a list of fields to a type would do, and doing it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import StrEnum

from django.db import transaction

from extraction.fields import FieldType
from reviewapp.accounts.models import User
from reviewapp.administration import catalog
from reviewapp.administration.definitions import new_definition, require_takes_fields, valid_formula, valid_group
from reviewapp.administration.field_order import gather_groups, lock_fields
from reviewapp.administration.naming import field_name_for, namesake_of, valid_label, with_labels, with_names
from reviewapp.base.errors import InvalidInputError, RefusedError
from reviewapp.catalog.models import DocumentType, Field, TypeField
from reviewapp.field_lists.reading import FieldList, Line
from reviewapp.field_lists.types_of_value import HEADING, guessed_type, is_type, type_named

# The first of these that a cell holds parts its choices.
CHOICE_SEPARATORS = ("\n", "|", ";", ",", "/")


class Outcome(StrEnum):
    NEW = "new"
    # A removed field comes back.
    BACK = "back"
    EXISTS = "exists"
    # It exists, and goes to the list's group.
    MOVED = "moved"
    REFUSED = "refused"


@dataclass(slots=True)
class PlannedField:
    line: Line
    group: str
    outcome: Outcome = Outcome.NEW
    definition: TypeField | None = None
    # The type of value that the line gets if it gives none, and whether somebody has chosen another.
    guess: FieldType | None = None
    correction: FieldType | None = None
    formula_in_labels: str = ""
    # Why it is refused, or else what of the line does not apply.
    remark: str = ""

    @property
    def is_added(self) -> bool:
        return self.outcome in (Outcome.NEW, Outcome.BACK)


@dataclass(frozen=True, slots=True)
class ListPlan:
    fields: list[PlannedField]
    notes: list[str]

    @property
    def problems(self) -> list[str]:
        return [f"Line {each.line.number}: {each.remark}" for each in self.fields if each.outcome == Outcome.REFUSED]

    @property
    def added(self) -> int:
        return sum(each.is_added for each in self.fields)

    @property
    def moved(self) -> int:
        return sum(each.outcome == Outcome.MOVED for each in self.fields)

    @property
    def existing(self) -> int:
        return sum(each.outcome in (Outcome.EXISTS, Outcome.MOVED) for each in self.fields)


@transaction.atomic
def add_list(doc_type: DocumentType, listed: FieldList, types: Mapping[str, str], *, user: User) -> ListPlan:
    """All of it or, if a line has a problem, none. The jobs that follow see all the fields, so they read once."""
    lock_fields(doc_type)
    plan = plan_list(doc_type, listed, types)
    if plan.problems:
        raise InvalidInputError(" ".join([*plan.problems, "Nothing was changed."]))
    changed = [(each, each.definition) for each in plan.fields if each.definition and each.outcome != Outcome.EXISTS]
    names = [definition.field_id for _, definition in changed]
    # In one order, so that two types' lists cannot wait for each other.
    list(Field.objects.select_for_update(no_key=True).filter(name__in=names).order_by("name"))
    for each, definition in changed:
        if each.is_added:
            catalog.place_field(definition, user=user)
        else:
            catalog.update_field(doc_type, definition.field, group=each.group, user=user)
    gather_groups(doc_type, moved=names)
    return plan


def plan_list(doc_type: DocumentType, listed: FieldList, types: Mapping[str, str]) -> ListPlan:
    """`types` corrects guesses, by label."""
    require_takes_fields(doc_type)
    placements = list(doc_type.placements.select_related("field"))
    plan = ListPlan([], list(listed.notes))
    _take_lines(plan, listed.lines)
    by_name = {each.field_id: each for each in placements}
    by_label = {each.label.casefold(): each for each in placements}
    taken, firsts = {line.name for line in listed.lines}, dict[tuple[str, str], int]()
    for each in plan.fields:
        line = each.line
        with _refusal_on(each):
            _require_sound(line, firsts)
            if here := by_name.get(line.name) or by_label.get(line.label.casefold()):
                _keep(each, here, placements)
                continue
            if not type_named(line.type):
                each.guess, each.correction = _guess(each, plan, doc_type), type_named(types.get(line.label, ""))
            _define(each, doc_type, taken)
    _check_formulas(plan, placements)
    return plan


def _take_lines(plan: ListPlan, lines: Sequence[Line]) -> None:
    heading = ""
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        if line.type != HEADING:
            plan.fields.append(PlannedField(line, line.group or heading))
            continue
        heading = line.label
        if following is None or following.type == HEADING:
            plan.notes.append(f"Line {line.number}: the heading “{heading[:80]}” has no fields, and is left out.")


@contextmanager
def _refusal_on(planned: PlannedField) -> Iterator[None]:
    try:
        yield
    except RefusedError as refusal:
        planned.outcome, planned.remark = Outcome.REFUSED, str(refusal)


def _require_sound(line: Line, firsts: dict[tuple[str, str], int]) -> None:
    """`firsts` has the line that first gave each label and name."""
    if line.problem:
        raise InvalidInputError(line.problem)
    for part, text in (("label", valid_label(line.label)), ("name", line.name)):
        if text and (first := firsts.setdefault((part, text.casefold()), line.number)) != line.number:
            raise InvalidInputError(f"“{text[:120]}” is on line {first} too. Give each field a {part} of its own.")


def _keep(planned: PlannedField, here: TypeField, placements: Sequence[TypeField]) -> None:
    line, specs, group = planned.line, [each.spec for each in placements], valid_group(planned.group)
    is_moved = group and group.casefold() != here.group.casefold()
    planned.definition, planned.outcome = here, Outcome.MOVED if is_moved else Outcome.EXISTS
    planned.group, planned.formula_in_labels = group or here.group, with_labels(here.formula, specs)
    compared = {
        "label": (line.label.casefold(), here.label.casefold()),
        "type of value": (type_named(line.type), here.spec.type),
        "description": (line.description.split(), here.description.split()),
        "choices": (_choices(line.choices), here.choices),
        "formula": (with_names(line.formula, specs).lstrip("= ").split(), here.formula.split()),
    }
    if kept := [part for part, (listed, own) in compared.items() if listed and listed != own]:
        planned.remark = f"It keeps its own {' and '.join(kept)}."


def _guess(planned: PlannedField, plan: ListPlan, doc_type: DocumentType) -> FieldType:
    line = planned.line
    if line.choices:
        is_yes_or_no = {each.casefold() for each in _choices(line.choices) or ()} == {"yes", "no"}
        return FieldType.BOOLEAN if is_yes_or_no else FieldType.CHOICE
    if known := Field.objects.filter(name=line.name).first() or namesake_of(line.label, doc_type):
        return FieldType(known.type)
    guess = guessed_type(line.label)
    if line.formula and not (guess and guess.is_numeric):
        return FieldType.MONEY
    if guess:
        return guess
    # A label that says nothing is an amount if it stands among amounts, as the lines of a statement do.
    fellows = [each.line for each in plan.fields if each.group == planned.group]
    kinds = [kind for each in fellows if (kind := type_named(each.type) or guessed_type(each.label))]
    amounts = kinds.count(FieldType.MONEY)
    return FieldType.MONEY if amounts > 1 and 3 * amounts >= 2 * len(kinds) else FieldType.TEXT


def _define(planned: PlannedField, doc_type: DocumentType, taken: set[str]) -> None:
    line = planned.line
    if line.type and not is_type(line.type) and not planned.correction:
        known = ", ".join(kind.handler.label.lower() for kind in FieldType)
        raise InvalidInputError(f"“{line.type[:80]}” is not a type of value. The types are {known}.")
    kind = type_named(line.type) or planned.correction or planned.guess or FieldType.TEXT
    name, choices = line.name or field_name_for(line.label, doc_type, kind, taken), _choices(line.choices)
    taken.add(name)
    if kind == FieldType.BOOLEAN and {each.casefold() for each in choices or ()} == {"yes", "no"}:
        choices = None
    planned.definition = new_definition(
        doc_type,
        name=name,
        label=line.label,
        field_type=kind,
        description=line.description,
        group=planned.group or None,
        choices=choices,
        formula=line.formula or None,
    )
    planned.group = planned.definition.group
    if doc_type.off_fields.filter(field=name).exists():
        planned.outcome = Outcome.BACK


def _choices(cell: str) -> list[str] | None:
    separator = next((each for each in CHOICE_SEPARATORS if each in cell), "\n")
    return [each.strip() for each in cell.split(separator) if each.strip()] or None


def _check_formulas(plan: ListPlan, placements: Sequence[TypeField]) -> None:
    """One at a time, among all the fields, so that a circle is the problem of the line that closes it."""
    added = [(each, each.definition) for each in plan.fields if each.definition and each.is_added]
    specs = {each.field_id: each.spec for each in placements}
    specs |= {definition.field_id: replace(definition.spec, formula="") for _, definition in added}
    for each, definition in added:
        with _refusal_on(each):
            definition.formula = valid_formula(definition.spec, specs.values())
            specs[definition.field_id] = definition.spec
            each.formula_in_labels = with_labels(definition.formula, specs.values())
