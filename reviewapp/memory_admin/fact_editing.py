"""Writing and changing facts by hand, and backtesting the result first."""

from dataclasses import dataclass, replace

from extraction.errors import NotUnderstoodError
from extraction.fields import FieldSpec
from extraction.lessons.columns.advice import taught_columns
from extraction.lessons.kinds import IdentityLesson, Lesson, PhraseLesson
from extraction.lessons.sentences import describe
from extraction.lessons.validation import validate
from memory.episodes.type_and_issuer import identity_field
from memory.facts import authoring, decisions
from memory.facts.backtest import Backtest
from memory.facts.changes import Change, backtest_changes, make_changes
from memory.facts.rolling_back import back_to
from memory.facts.striking import striking
from memory.issuers.registry import find_issuer
from memory.models import Fact, Issuer, Layout
from memory.scopes import Scope
from reviewapp.accounts.models import User
from reviewapp.base.errors import InvalidInputError, reraise
from reviewapp.base.queries import matching
from reviewapp.base.text import storable
from reviewapp.catalog.lookup import document_type_named
from reviewapp.catalog.models import Field, TypeField, TypeTable
from reviewapp.learning.memory_errors import memory_refusals
from reviewapp.memory_admin.fact_decisions import tidy_reason


@dataclass(frozen=True, slots=True)
class FactDraft:
    lesson: Lesson
    field: FieldSpec
    scope: Scope

    @property
    def sentence(self) -> str:
        return describe(self.lesson, self.field.label)


def draft(
    lesson: Lesson, *, field: str, issuer: Issuer | None, doc_type: str = "", layout: Layout | None = None
) -> FactDraft:
    """Refuses a rule that could never run on that field, or never meet a document in that scope."""
    if layout and doc_type not in ("", layout.doc_type):
        raise InvalidInputError(f"The layout “{layout}” belongs to another type of document.")
    scope = Scope(issuer.pk if issuer else None, layout.doc_type if layout else doc_type, layout.pk if layout else None)
    with memory_refusals():
        validate(lesson)
        authoring.validate_scope(lesson, scope)
        if isinstance(lesson, IdentityLesson):
            return _identity_draft(lesson, issuer)
        spec = _field_of(field, scope.doc_type)
        authoring.validate_for(lesson, spec)
    if isinstance(lesson, PhraseLesson):
        lesson = _with_stored_answers(lesson, spec)
    return FactDraft(lesson, spec, scope)


def issuer_named(name: str) -> Issuer:
    if issuer := find_issuer(storable(name)):
        return issuer
    raise InvalidInputError(f"No issuer is called “{storable(name)[:80]}”.")


@memory_refusals()
def backtest_draft(drafted: FactDraft, *, in_place_of: Fact | None = None) -> Backtest:
    """What saving the draft, as a new fact or in place of an existing one, would do to approved values."""
    if in_place_of is None:
        return authoring.preview(drafted.lesson, field=drafted.field, scope=drafted.scope)
    return backtest_changes(in_place_of, *_changes(in_place_of, drafted))


@memory_refusals()
def write(drafted: FactDraft, *, user: User, reason: str | None) -> Fact:
    return authoring.write(
        drafted.lesson, field=drafted.field, scope=drafted.scope, actor=user, reason=tidy_reason(reason)
    )


@memory_refusals()
def change(fact: Fact, drafted: FactDraft, *, user: User, reason: str | None, version: int | None) -> Fact:
    """A new rule and a new scope are a version each; both are kept, or neither."""
    if not (changes := _changes(fact, drafted)):
        raise InvalidInputError("Neither the rule nor its scope differs from the present version.")
    return make_changes(fact, *changes, actor=user, reason=tidy_reason(reason), seen_version=version)


@memory_refusals()
def backtest_roll_back(fact: Fact, number: int) -> Backtest:
    return backtest_changes(fact, back_to(number))


@memory_refusals()
def roll_back(fact: Fact, number: int, *, user: User, reason: str | None, version: int | None) -> Fact:
    return authoring.roll_back(fact, number, actor=user, reason=tidy_reason(reason), seen_version=version)


@memory_refusals()
def backtest_striking(fact: Fact, key: str, *, struck: bool) -> Backtest:
    return backtest_changes(fact, striking(storable(key), struck=struck))


@memory_refusals()
def strike_wording(fact: Fact, key: str, *, struck: bool, user: User, reason: str | None, version: int | None) -> Fact:
    """Strikes the wording out or, with `struck` false, restores it."""
    wanted = striking(storable(key), struck=struck)
    return make_changes(fact, wanted, actor=user, reason=tidy_reason(reason), seen_version=version)


@memory_refusals()
def backtest_exception(fact: Fact, issuer: Issuer, *, excepted: bool) -> Backtest:
    return backtest_changes(fact, decisions.excepting(issuer, excepted=excepted))


@memory_refusals()
def set_exception(fact: Fact, issuer: Issuer, *, excepted: bool, user: User, reason: str | None) -> Fact:
    return decisions.set_exception(fact, issuer, excepted=excepted, actor=user, reason=tidy_reason(reason))


def _changes(fact: Fact, drafted: FactDraft) -> list[Change]:
    if drafted.field.name != fact.field:
        raise InvalidInputError("A fact stays with its field. Write a new fact instead.")
    rule = [authoring.new_rule(drafted.lesson)] if drafted.lesson != fact.lesson else []
    return rule + ([authoring.new_scope(drafted.scope)] if drafted.scope != Scope.of(fact) else [])


def _identity_draft(lesson: IdentityLesson, issuer: Issuer | None) -> FactDraft:
    """An identity fact is applied before a document's type is known, so it is never scoped by type."""
    if lesson.issuer:
        issuer = issuer_named(lesson.issuer)
    else:
        document_type_named(lesson.doc_type)
    return FactDraft(lesson, identity_field(lesson), Scope(issuer.pk if issuer else None))


def _column_of(name: str, doc_type: str) -> FieldSpec:
    """Also of a table that is switched off, so that a resting fact can be changed."""
    tables = document_type_named(doc_type).tables.all() if doc_type else TypeTable.objects.all()
    columns = (each for table in tables.filter(name=name.partition(".")[0]) for each in taught_columns(table.spec))
    if column := next((each for each in columns if each.name == name), None):
        return column
    where = f"The type “{document_type_named(doc_type)}” has" if doc_type else "There is"
    raise InvalidInputError(f"{where} no column “{name[:80]}” that a fact can be about.")


def _with_stored_answers(lesson: PhraseLesson, spec: FieldSpec) -> PhraseLesson:
    """Refuses an answer that the field cannot have. A fact for every type may give any type's choice."""
    placements = TypeField.objects.filter(field=spec.name)
    spec = replace(spec, choices=spec.choices or tuple(choice for each in placements for choice in each.choices))
    with reraise(NotUnderstoodError):
        wordings = (replace(each, answer=each.answer and spec.handler.parse(each.answer)) for each in lesson.wordings)
        return PhraseLesson(tuple(wordings), lesson.otherwise and spec.handler.parse(lesson.otherwise))


def _field_of(name: str, doc_type: str) -> FieldSpec:
    if "." in name:
        return _column_of(storable(name), doc_type)
    field = Field.objects.filter(name=storable(name)).first()
    if field is None:
        raise InvalidInputError(f"There is no field “{storable(name)[:80]}”." if name else "Choose a field.")
    if doc_type and not (wanted := document_type_named(doc_type)).placements.filter(field=field).exists():
        raise InvalidInputError(f"The type “{wanted}” has no field “{field}”.")
    placements = field.placements.filter(matching(doc_type=doc_type or None))
    if placements.exists() and not placements.filter(formula="").exists():
        raise InvalidInputError(f"“{field}” is worked out by a formula, so no fact can be about it.")
    return field.spec_on(wanted if doc_type else None)
