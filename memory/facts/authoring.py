"""Writing a fact by hand, and changing what one says or where it holds."""

from dataclasses import replace

from extraction.fields import FieldSpec
from extraction.lessons.keys import fact_key
from extraction.lessons.kinds import FOR_COLUMNS, FOR_FORMS, Kind, Lesson, LessonError
from extraction.lessons.validation import validate
from extraction.lessons.wordings import wordings_of
from memory.facts.assessment import assess
from memory.facts.backtest import Backtest
from memory.facts.changes import Change, backtest_changes, make_changes, require_live, take_slot
from memory.facts.governing import findings_teaching, govern_findings
from memory.facts.rolling_back import back_to, reason_for_going_back
from memory.facts.transactions import field_lock, short_transaction
from memory.facts.versions import Action, Actor, FactConflictError, save_version, set_lesson, set_status
from memory.models import Collection, Fact, FactStatus
from memory.scopes import Scope


def preview(lesson: Lesson, *, field: FieldSpec, scope: Scope) -> Backtest:
    """What writing the fact would do. For an identity lesson, the field is `identity_field`."""
    return backtest_changes(_draft(lesson, field, scope), Change(_written, govern_findings))


def write(lesson: Lesson, *, field: FieldSpec, scope: Scope, actor: Actor, reason: str = "") -> Fact:
    """A person's own fact, which is active at once."""
    return make_changes(_draft(lesson, field, scope), Change(_written, govern_findings), actor=actor, reason=reason)


@short_transaction
def adopt(
    lesson: Lesson, *, field: FieldSpec, scope: Scope, collection: Collection, actor: Actor, reason: str = ""
) -> Fact:
    """An imported fact, which waits for a decision."""
    fact = _draft(lesson, field, scope)
    fact.collection, fact.status = collection, FactStatus.PENDING
    with field_lock(fact.field):
        take_slot(fact, actor)
        assess(fact)
        save_version(fact, Action.IMPORTED, actor=actor, reason=reason)
    return fact


def edit(fact: Fact, lesson: Lesson, *, actor: Actor, reason: str = "", seen_version: int | None = None) -> Fact:
    return make_changes(fact, new_rule(lesson), actor=actor, reason=reason, seen_version=seen_version)


def rescope(fact: Fact, scope: Scope, *, actor: Actor, reason: str = "", seen_version: int | None = None) -> Fact:
    return make_changes(fact, new_scope(scope), actor=actor, reason=reason, seen_version=seen_version)


def roll_back(fact: Fact, number: int, *, actor: Actor, reason: str = "", seen_version: int | None = None) -> Fact:
    """A new version that does what an earlier one did. This also undoes a rejection or a decay."""
    reason = reason_for_going_back(number, reason)
    return make_changes(fact, back_to(number), actor=actor, reason=reason, seen_version=seen_version)


def new_rule(lesson: Lesson) -> Change:
    """Only the rule changes: an active fact stays active, and one that waits for a decision still does."""
    validate(lesson)

    def alter(fact: Fact) -> Action:
        require_live(fact)
        set_lesson(fact, lesson)
        fact.authored, fact.struck = True, [key for key in fact.struck if key not in wordings_of(lesson)]
        _vouch(fact)
        return Action.EDITED

    return Change(alter, _link)


def new_scope(scope: Scope) -> Change:
    """Narrow or widen it. A learned fact stays learned if only its issuer changes, and it still has evidence."""

    def alter(fact: Fact) -> Action:
        require_live(fact)
        present = Scope.of(fact)
        if scope == present:
            raise FactConflictError("The fact already has that scope.")
        fact.issuer_id, fact.doc_type, fact.layout_id = scope.issuer_id, scope.doc_type, scope.layout_id
        evidence = findings_teaching(fact)
        fact.authored = fact.authored or replace(scope, issuer_id=present.issuer_id) != present or not evidence
        if evidence and not scope.is_wide:
            fact.key = fact_key(fact.lesson, [(each.key, each.lesson) for each in evidence])
        _vouch(fact)
        return Action.WIDENED if scope.covers(present) else Action.NARROWED if present.covers(scope) else Action.MOVED

    def link(fact: Fact) -> None:
        if scope.is_wide and not fact.authored:
            # Every finding of a learned wide fact counts as evidence, so the rivals go.
            fact.findings.set(findings_teaching(fact))
        _link(fact)

    return Change(alter, link)


def validate_for(lesson: Lesson, field: FieldSpec) -> None:
    """Raises `LessonError` if the lesson could never run on this field or column."""
    if lesson.kind != Kind.GUIDANCE and (lesson.kind in FOR_COLUMNS) != bool(field.table):
        what = "a column of a table" if field.table else "a single field"
        raise LessonError(f"A {lesson.kind} lesson does not suit “{field.label}”, which is {what}.")
    validate(lesson, field.type)


def validate_scope(lesson: Lesson, scope: Scope) -> None:
    """Raises `LessonError` if the lesson cannot hold there."""
    if scope.layout_id and lesson.kind not in FOR_FORMS:
        raise LessonError("Only a label or a region lesson can belong to a layout.")
    if lesson.kind == Kind.REGION and not scope.layout_id:
        raise LessonError("A region is a place on one layout, so it needs that layout.")


def _draft(lesson: Lesson, field: FieldSpec, scope: Scope) -> Fact:
    validate_for(lesson, field)
    validate_scope(lesson, scope)
    fact = Fact(field=field.name, field_label=field.label, authored=True, **scope.columns)
    set_lesson(fact, lesson)
    return fact


def _written(fact: Fact) -> Action:
    fact.status = FactStatus.ACTIVE
    _vouch(fact)
    return Action.WRITTEN


def _vouch(fact: Fact) -> None:
    """Changing an active fact confirms it."""
    fact.vouched_for = fact.status == FactStatus.ACTIVE
    if fact.vouched_for:
        set_status(fact, FactStatus.ACTIVE, renew=True)


def _link(fact: Fact) -> None:
    if not Scope.of(fact).is_wide:
        fact.contradictions.update(is_open=False)
    govern_findings(fact)
