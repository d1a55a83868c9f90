"""Backtesting a fact: reading approved documents again, with and without its lesson."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from functools import cache
from typing import Any, Self

import msgspec
from django.db.models import Q
from django.utils import timezone

from extraction.brief import Advice
from extraction.fields import FieldSpec
from extraction.geometry import Spot
from extraction.lessons.apply_brief import advise
from extraction.lessons.apply_lesson import ADJUSTING
from extraction.lessons.kinds import LOCATING, IdentityLesson, Kind, lesson_from_json
from extraction.lessons.learn.blame import wrong_result
from extraction.table_values import WORDED_ROWS, column_value
from extraction.text.equality import same_text
from extraction.values import Blank, Value
from memory.advice import advice_from_fact
from memory.brief.selection import select_advice, with_proof
from memory.facts.sampling import documents_of, sample
from memory.facts.teachers import taught_by_issuers_of
from memory.facts.transactions import read_each
from memory.issuers.registry import find_issuer
from memory.models import Fact, FactStatus, Filing, Finding, Policy
from memory.scopes import WIDE, Scope
from memory.shelf import OpenFiling, OpenFilings
from memory.trust.precedents import Precedents

# The number that a fact goes by while it is only being tried, so that trying one uses up no real number.
ON_TRIAL = -1


class BacktestOutcome(StrEnum):
    FIXED = "fixed"
    BROKEN = "broken"
    UNCHANGED = "unchanged"


@dataclass(frozen=True, slots=True)
class BacktestValue:
    """One approved value, as extraction reads it without the lesson and with it, or before a change and after it."""

    document: str
    title: str
    approved: str | None
    without: str | None
    with_lesson: str | None
    figure: Spot | None = None
    # Other active facts already give this value, without a flag.
    covered: bool = False
    # What is being tested gave a wrong answer of its own. Earlier releases did not count those, or store this.
    at_fault: bool = False
    issuer_id: int | None = None
    # The key of the fact's wording that shaped the value. Empty when the fact had no say in it.
    wording: str = ""
    # A correction by this document's issuer taught that wording.
    taught: bool = False
    # Why each reading is blank, if it is. Earlier releases did not store this.
    without_blank: Blank | None = None
    with_lesson_blank: Blank | None = None

    @property
    def is_right(self) -> bool:
        return same_text(self.with_lesson, self.approved)

    @property
    def outcome(self) -> BacktestOutcome:
        was_right = same_text(self.without, self.approved)
        if self.is_right:
            return BacktestOutcome.UNCHANGED if was_right else BacktestOutcome.FIXED
        return BacktestOutcome.BROKEN if was_right or self.at_fault else BacktestOutcome.UNCHANGED


@dataclass(frozen=True, slots=True)
class BacktestCounts:
    """How many values had each outcome. The backtests of facts and of playbooks both build on it."""

    fixed: int = 0
    broken: int = 0
    unchanged: int = 0

    @classmethod
    def counting(cls, values: Sequence[BacktestValue], **details: Any) -> Self:
        return cls(**Counter(value.outcome.value for value in values), **details)

    @classmethod
    def from_json(cls, stored: Any) -> Self:
        return msgspec.convert(stored, cls)

    def to_json(self) -> Any:
        return msgspec.json.decode(msgspec.json.encode(self))


@dataclass(frozen=True, slots=True)
class Backtest(BacktestCounts):
    trials: tuple[BacktestValue, ...] = ()
    ran_at: datetime | None = None
    # It compares memory before and after a change, and not with and without the fact.
    of_change: bool = False
    # The changed fact is out of use either way, so it was tested as it would be once approved.
    if_approved: bool = False

    @classmethod
    def of(cls, values: Sequence[BacktestValue], **details: bool) -> Self:
        return cls.counting(values, trials=tuple(values), ran_at=timezone.now(), **details)

    @property
    def adds_nothing(self) -> bool:
        return bool(self.trials) and all(value.covered for value in self.trials)


@dataclass(frozen=True, slots=True)
class Comparison:
    """The two readings of one value. `fact_id` tells which of the advice is being tested."""

    field: str
    approved: str | None
    before: Sequence[Advice]
    after: Sequence[Advice]
    fact_id: int


def backtest_fact(fact: Fact, files: OpenFilings | None = None) -> Backtest:
    """The fact, as if it were active, against no fact. It need not be saved."""
    if fact.kind == Kind.IDENTITY:
        return Backtest.of(list(identity_values(fact)))
    filings = sample(fact, documents_of(fact))
    others = _issuers_with_other_advice(fact, filings)
    beside = cache(lambda scope: _advice_beside(fact, scope) if others & {None, scope.issuer_id} else [])
    asked = [(each, _with_and_without(fact, each, beside(Scope.of(each)))) for each in filings]
    return Backtest.of(compare(fact, asked, files))


def advice_in_force(filing: Filing, fields: Sequence[str]) -> list[Advice]:
    """What a brief gives an approved document, without the suggestions that only the document itself bears out."""
    items, _ = select_advice(Scope.of(filing), fields, only=_taught_elsewhere(filing))
    # Proof decides whether a fact or a suggestion gives a value on which they agree, and so which one answers for it.
    return list(with_proof(items, Precedents.of(filing)))


def compare(
    fact: Fact, asked: Sequence[tuple[Filing, Comparison]], files: OpenFilings | None = None
) -> list[BacktestValue]:
    """Leaves out documents whose file is lost."""
    values, filings = read_each(_read, asked, files), [filing for filing, _ in asked]
    taught = taught_by_issuers_of(filings, fact)
    return [
        replace(value, issuer_id=filing.issuer_id, taught=value.wording in taught[filing.pk])
        for filing, value in zip(filings, values, strict=True)
        if value
    ]


def identity_values(fact: Fact) -> Iterator[BacktestValue]:
    """What each cover that the fact is about says by itself, and what the fact makes of it."""
    lesson, approved = fact.lesson, Scope().approved_filings().select_related("issuer")
    assert isinstance(lesson, IdentityLesson)
    if lesson.doc_type:
        filings = approved.filter(documents_of(fact), title_subject=fact.subject)
    else:
        filings = approved.filter(name_subject=fact.subject)
        names = [str(find_issuer(name) or name) for name in (lesson.printed, lesson.issuer)]
    for filing in filings[: Policy.current().backtest_documents]:
        right = filing.doc_type if lesson.doc_type else str(filing.issuer or "")
        printed, meant = (filing.classified_as, lesson.doc_type) if lesson.doc_type else names
        at_fault = not same_text(meant, right)
        yield BacktestValue(filing.key, filing.title, right, printed, meant, None, False, at_fault, filing.issuer_id)


def _issuers_with_other_advice(fact: Fact, filings: Sequence[Filing]) -> set[int | None]:
    """None stands for all. Most have no other advice, and this saves building a brief for each of them."""
    theirs = Q(field=fact.field) & (WIDE | Q(issuer__in={each.issuer_id for each in filings}))
    theirs &= Q(layout=None) | Q(layout__in={each.layout_id for each in filings} - {None})
    facts = Fact.objects.filter(theirs, Q(status=FactStatus.ACTIVE) | Q(kind__in=ADJUSTING)).exclude(pk=fact.pk)
    findings = Finding.objects.filter(theirs, kind__in=ADJUSTING, standing=True)
    return set(facts.values_list("issuer", flat=True).union(findings.values_list("issuer", flat=True)))


def _advice_beside(fact: Fact, document: Scope) -> list[Advice]:
    """The other active facts. Suggestions would hide the fact's answers, except those that adjust what it finds."""

    def is_beside(advice: Advice) -> bool:
        completes = fact.kind in LOCATING and advice.rule["kind"] in ADJUSTING
        is_itself = fact.pk and advice.influence.fact_id == fact.pk
        return not is_itself and (completes or not advice.influence.suggestion)

    return [item.advice for item in select_advice(document, [fact.field], only=is_beside, shared=False)[0]]


def _with_and_without(fact: Fact, filing: Filing, beside: list[Advice]) -> Comparison:
    """The fact comes first among its equals, as the one that was changed last does in a brief."""
    if any(each.influence.episode_ids for each in beside):
        beside = list(filter(_taught_elsewhere(filing), beside))
    advice = advice_from_fact(fact, Scope.of(filing))
    active = replace(advice.influence, suggestion=False, fact_id=ON_TRIAL, fact_version=None)
    with_fact = [replace(advice, influence=active), *beside]
    return Comparison(fact.field, filing.approved.get(fact.field), beside, with_fact, ON_TRIAL)


def _taught_elsewhere(filing: Filing) -> Callable[[Advice], bool]:
    own = set(filing.episodes.values_list("pk", flat=True))
    return lambda advice: not advice.influence.episode_ids or not own.issuperset(advice.influence.episode_ids)


def _figure_to_show(spec: FieldSpec, value: Value, approved: str | None) -> Spot | None:
    """Of a column that is wrong, the first cell that is."""
    right = set((approved or "").split("; "))
    cells = (column_value(spec, [row]) for row in value.rows[:WORDED_ROWS])
    evidence = next((each.evidence for each in cells if each.evidence and each.text not in right), value.evidence)
    return evidence.figure if evidence else None


def _read(opened: OpenFiling, asked: Comparison) -> BacktestValue | None:
    filing, approved = opened.filing, asked.approved
    if not (spec := filing.specs.get(asked.field)):
        return None
    baseline = opened.baseline(spec.name)
    before, after = (advise(opened.index, spec, baseline, advice) for advice in (asked.before, asked.after))
    said = next((each for each in after.influences if each.fact_id == asked.fact_id), None)
    blamed = None
    if said and not same_text(after.text, approved):
        advice = next(each for each in asked.after if each.influence.fact_id == asked.fact_id)
        lesson = lesson_from_json(advice.rule)
        blamed = wrong_result(opened.index, spec, lesson, advice.reach, approved, shown=after, baseline=baseline)
    return BacktestValue(
        filing.key,
        filing.title,
        approved,
        before.text,
        after.text,
        figure=_figure_to_show(spec, after, approved),
        covered=bool(before.influences) and not before.doubts and same_text(before.text, after.text),
        at_fault=blamed is not None,
        wording=said.wording if said else "",
        without_blank=before.blank,
        with_lesson_blank=after.blank,
    )
