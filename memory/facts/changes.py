"""A person's change to a fact, and its backtest, for which the change is made, the briefs noted, and all undone."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from extraction.lessons.kinds import Kind
from extraction.lessons.wordings import wordings_of
from memory.advice import why_unused
from memory.facts.assessment import assess
from memory.facts.backtest import (
    ON_TRIAL,
    Backtest,
    BacktestValue,
    Comparison,
    advice_in_force,
    compare,
    identity_values,
)
from memory.facts.sampling import documents_of, sample
from memory.facts.transactions import field_lock, short_transaction
from memory.facts.versions import Action, Actor, FactConflictError, changing, save, save_version, set_status
from memory.models import Fact, FactStatus, Finding, WordingUse
from memory.models.facts import IN_USE, RETIRED
from memory.scopes import Scope

_NEWEST_USES = 200


@dataclass(frozen=True, slots=True)
class Change:
    """One version's worth of change."""

    # Sets the fact's columns, or raises `FactConflictError`.
    alter: Callable[[Fact], Action]
    # Sets its findings and exceptions, once it has been saved.
    link: Callable[[Fact], None] = lambda fact: None


@short_transaction
def make_changes(fact: Fact, *changes: Change, actor: Actor, reason: str = "", seen_version: int | None = None) -> Fact:
    """Each is a version, which keeps the backtest of them all. Given an unsaved fact, it returns a saved copy."""
    fact = fact if fact.pk else copy(fact)
    with changing(fact, seen_version=seen_version) if fact.pk else field_lock(fact.field):
        backtest = _backtest(fact, changes, replacing=False)
        for change in changes:
            action = change.alter(fact)
            take_slot(fact, actor)
            _settle(fact, change)
            save_version(fact, action, actor=actor, reason=reason, backtest=backtest.to_json())
    return fact


@short_transaction
def backtest_changes(fact: Fact, *changes: Change) -> Backtest:
    """Memory as it is against memory after the changes. A fact in the same slot is taken to give way."""
    fact = copy(fact)
    with changing(fact) if fact.pk else field_lock(fact.field):
        return _backtest(fact, changes, replacing=True)


def take_slot(fact: Fact, actor: Actor) -> None:
    """Decay the fact that has the same field, kind and scope, or refuse if that one is in use."""
    if holder := _displace(fact, replacing=False):
        save_version(holder, Action.DECAYED, actor=actor, reason=f"Replaced by: {fact.sentence}")


def require_live(fact: Fact) -> None:
    if fact.status in RETIRED:
        raise FactConflictError(f"This fact is {fact.status}. Roll it back to an earlier version first.")


def _holder(fact: Fact) -> Fact | None:
    holder = Scope.of(fact).live_fact(fact.field, fact.kind, fact.subject, fact.collection_id)
    return None if holder == fact or fact.status in RETIRED else holder


def _displace(fact: Fact, *, replacing: bool) -> Fact | None:
    if not (holder := _holder(fact)):
        return None
    if holder.status in IN_USE and not replacing:
        raise FactConflictError(
            f"Fact {holder.pk} already covers that field, kind and scope: {holder.sentence} Edit or decay it first."
        )
    holder.findings.clear()
    set_status(holder, FactStatus.DECAYED)
    holder.save()
    return holder


def _settle(fact: Fact, change: Change) -> None:
    save(fact)
    change.link(fact)
    assess(fact)


def _backtest(fact: Fact, changes: Sequence[Change], *, replacing: bool) -> Backtest:
    present = fact if fact.pk else _holder(fact)
    old = documents_of(present or fact, carried=True)
    is_identity = fact.kind == Kind.IDENTITY
    identities = list(identity_values(present)) if is_identity and present and not why_unused(present) else []
    with _changed(fact, changes, replacing=replacing) as changed:
        if_approved = bool(fact.pk and why_unused(fact) and why_unused(changed) and changed.status not in RETIRED)
        if if_approved:
            set_status(changed, FactStatus.ACTIVE)
            changed.save()
        if is_identity:
            return Backtest.of(_identities(identities, changed), of_change=True, if_approved=if_approved)
        new = documents_of(changed, carried=True)
        filings = sample(changed, old & ~new, new & ~old, (old | new) & _reworded(fact, changed), old & new)
        after = [advice_in_force(each, [fact.field]) for each in filings]
    asked = [
        (each, Comparison(fact.field, each.approved[fact.field], advice_in_force(each, [fact.field]), then, changed.pk))
        for each, then in zip(filings, after, strict=True)
    ]
    return Backtest.of(compare(changed, asked), of_change=True, if_approved=if_approved)


@contextmanager
def _changed(fact: Fact, changes: Sequence[Change], *, replacing: bool) -> Iterator[Fact]:
    """For the length of the block, the database has the changed copy in place of the fact."""
    changed = copy(fact)
    changed.pk, changed.updated_at = fact.pk or ON_TRIAL, timezone.now()
    with transaction.atomic():
        for change in changes:
            change.alter(changed)
            _displace(changed, replacing=replacing)
            _settle(changed, change)
        changed.save()
        yield changed
        transaction.set_rollback(True)


def _reworded(fact: Fact, changed: Fact) -> Q:
    """A filter for the newest filings that taught or used a wording which only one of the two has."""
    keys = wordings_of(fact.lesson).keys() ^ wordings_of(changed.lesson).keys()
    taught = Finding.objects.filter(field=fact.field, key__in=keys, standing=True)
    used = WordingUse.objects.filter(field=fact.field, wording__in=keys)
    newest = (rows.order_by("-pk").values_list("filing", flat=True)[:_NEWEST_USES] for rows in (taught, used))
    return Q(pk__in=sorted({pk for filings in newest for pk in filings}))


def _identities(before: Sequence[BacktestValue], changed: Fact) -> list[BacktestValue]:
    """A cover that a version says nothing about is taken as it is printed."""
    values = {
        each.document: replace(each, without=each.with_lesson, with_lesson=each.without, at_fault=False)
        for each in before
    }
    for each in () if why_unused(changed) else identity_values(changed):
        values[each.document] = replace(each, without=values.get(each.document, each).without)
    return list(values.values())
