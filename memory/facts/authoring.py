"""Writing a fact by hand, and changing what one says or where it holds."""

from extraction.fields import FieldSpec
from extraction.lessons.keys import fact_key
from extraction.lessons.kinds import Lesson, competing_kinds
from extraction.lessons.validation import validate
from memory.facts.assessment import assess
from memory.facts.backtest import Backtest, backtest_fact
from memory.facts.versions import (
    Action,
    Actor,
    FactConflictError,
    changing,
    field_lock,
    save_version,
    set_lesson,
    set_status,
)
from memory.models import Collection, Fact, FactStatus, Finding, Issuer
from memory.models.facts import IN_USE, RETIRED
from memory.scopes import Scope


def preview(lesson: Lesson, *, field: FieldSpec, scope: Scope) -> Backtest:
    """The backtest of a lesson that has not been saved. For an identity lesson, the field is `identity_field`."""
    return backtest_fact(_draft(lesson, field, scope))


def write(lesson: Lesson, *, field: FieldSpec, scope: Scope, actor: Actor, reason: str = "") -> Fact:
    """A person's own fact, which is active at once."""
    return _add(_draft(lesson, field, scope), FactStatus.ACTIVE, Action.WRITTEN, actor, reason)


def adopt(
    lesson: Lesson, *, field: FieldSpec, scope: Scope, collection: Collection, actor: Actor, reason: str = ""
) -> Fact:
    """An imported fact, which waits for a decision."""
    fact = _draft(lesson, field, scope)
    fact.collection = collection
    return _add(fact, FactStatus.PENDING, Action.IMPORTED, actor, reason)


def edit(fact: Fact, lesson: Lesson, *, actor: Actor, reason: str = "", seen_version: int | None = None) -> Fact:
    """Only the rule changes: an active fact stays active, and one that waits for a decision still does."""
    validate(lesson)
    with changing(fact, seen_version=seen_version):
        _require_live(fact)
        set_lesson(fact, lesson)
        return _save_change(fact, Action.EDITED, actor, reason)


def rescope(fact: Fact, scope: Scope, *, actor: Actor, reason: str = "", seen_version: int | None = None) -> Fact:
    """Narrow or widen it."""
    with changing(fact, seen_version=seen_version):
        _require_live(fact)
        present = Scope.of(fact)
        if scope == present:
            raise FactConflictError("The fact already has that scope.")
        action = Action.WIDENED if scope.covers(present) else Action.NARROWED if present.covers(scope) else Action.MOVED
        _move(fact, scope)
        return _save_change(fact, action, actor, reason)


def roll_back(fact: Fact, number: int, *, actor: Actor, reason: str = "", seen_version: int | None = None) -> Fact:
    """A new version with an earlier one's rule, scope and status. This also undoes a rejection or a decay."""
    with changing(fact, seen_version=seen_version):
        earlier = fact.versions.filter(number=number, number__lt=fact.version).first()
        if not earlier:
            raise FactConflictError(f"The fact has no earlier version {number}.")
        issuer_id = earlier.issuer_pk
        if issuer_id and not Issuer.objects.filter(pk=issuer_id).exists():
            if not fact.issuer_id:
                raise FactConflictError(f"Version {number} was for {earlier.issuer_name}, which has since been merged.")
            issuer_id = fact.issuer_id
        # The key is worked out again, since an earlier release may have made the version's.
        own = Finding.objects.filter(issuer__in=[issuer_id], doc_type=earlier.doc_type, field=fact.field)
        taught = [(each.key, each.lesson) for each in own.only("key", "rule").order_by("-standing", "rank")]
        set_lesson(fact, earlier.lesson, key=fact_key(earlier.lesson, taught))
        _move(fact, Scope(issuer_id, earlier.doc_type))
        set_status(fact, FactStatus(earlier.status), renew=True)
        return _save_change(fact, Action.ROLLED_BACK, actor, f"Back to version {number}. {reason}".strip())


def _draft(lesson: Lesson, field: FieldSpec, scope: Scope) -> Fact:
    validate(lesson, field.type)
    fact = Fact(field=field.name, field_label=field.label, authored=True, **scope.columns)
    set_lesson(fact, lesson)
    return fact


def _add(fact: Fact, status: FactStatus, action: Action, actor: Actor, reason: str) -> Fact:
    with field_lock(fact.field):
        _take_slot(fact, actor)
        set_status(fact, status)
        fact.vouched_for = status == FactStatus.ACTIVE
        assess(fact)
        save_version(fact, action, actor=actor, reason=reason)
        if fact.vouched_for:
            _govern_findings(fact)
    return fact


def _move(fact: Fact, scope: Scope) -> None:
    """Findings outside the new scope are released, so that their issuers get them as suggestions again."""
    fact.issuer_id, fact.doc_type = scope.issuer_id, scope.doc_type
    if scope.inside():
        fact.findings.remove(*fact.findings.exclude(scope.inside()))


def _save_change(fact: Fact, action: Action, actor: Actor, reason: str) -> Fact:
    if fact.status not in RETIRED:
        _take_slot(fact, actor)
    if not Scope.of(fact).is_wide:
        fact.contradictions.update(is_open=False)
    if fact.status == FactStatus.ACTIVE:
        set_status(fact, FactStatus.ACTIVE, renew=True)
    fact.authored, fact.vouched_for = True, fact.status == FactStatus.ACTIVE
    _govern_findings(fact)
    assess(fact)
    save_version(fact, action, actor=actor, reason=reason)
    return fact


def _take_slot(fact: Fact, actor: Actor) -> None:
    """Decay the fact that has the same field, kind and scope, or refuse if that one is in use."""
    holder = Scope.of(fact).live_fact(fact.field, fact.kind, fact.subject, fact.collection_id)
    if not holder or holder == fact:
        return
    if holder.status in IN_USE:
        raise FactConflictError(
            f"Fact {holder.pk} already covers that field, kind and scope: {holder.sentence} Edit or decay it first."
        )
    holder.findings.clear()
    set_status(holder, FactStatus.DECAYED)
    save_version(holder, Action.DECAYED, actor=actor, reason=f"Replaced by: {fact.sentence}")


def _govern_findings(fact: Fact) -> None:
    """Link the issuer's rival findings to the fact, so that they are not suggested against what a person wrote."""
    if not (scope := Scope.of(fact)).is_wide:
        rivals = Finding.objects.filter(field=fact.field, kind__in=competing_kinds(fact.kind), subject=fact.subject)
        fact.findings.add(*rivals.filter(scope.inside()))


def _require_live(fact: Fact) -> None:
    if fact.status in RETIRED:
        raise FactConflictError(f"This fact is {fact.status}. Roll it back to an earlier version first.")
