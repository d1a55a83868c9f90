"""Replaying extraction on approved documents, with and without a lesson."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Any, Self

import msgspec
from django.db.models import Q
from django.utils import timezone

from extraction.brief import Advice
from extraction.geometry import Spot
from extraction.lessons.apply_brief import advise
from extraction.lessons.kinds import IdentityLesson
from extraction.text.equality import same_text
from memory.advice import advice_from_fact, scope_of
from memory.issuers.registry import find_issuer
from memory.models import Fact, FactStatus, Filing, Policy
from memory.scopes import Scope
from memory.shelf import OpenFilings

# How many of the newest documents a sample is drawn from, as a multiple of its size. This bounds the query too.
_POOL = 10


class BacktestOutcome(StrEnum):
    FIXED = "fixed"
    BROKEN = "broken"
    UNCHANGED = "unchanged"


@dataclass(frozen=True, slots=True)
class BacktestValue:
    """One approved value, as extraction reads it without the lesson and with it."""

    document: str
    title: str
    approved: str | None
    without: str | None
    with_lesson: str | None
    figure: Spot | None = None
    # Other active facts already give this value, without a flag.
    covered: bool = False

    @property
    def outcome(self) -> BacktestOutcome:
        before, after = same_text(self.without, self.approved), same_text(self.with_lesson, self.approved)
        return (
            BacktestOutcome.UNCHANGED if before == after else BacktestOutcome.FIXED if after else BacktestOutcome.BROKEN
        )


@dataclass(frozen=True, slots=True)
class Backtest:
    fixed: int = 0
    broken: int = 0
    unchanged: int = 0
    trials: tuple[BacktestValue, ...] = ()
    ran_at: datetime | None = None

    @classmethod
    def of(cls, trials: Sequence[BacktestValue]) -> Self:
        counts = Counter(trial.outcome for trial in trials)
        fixed, broken, unchanged = (counts[outcome] for outcome in BacktestOutcome)
        return cls(fixed, broken, unchanged, tuple(trials), timezone.now())

    @property
    def adds_nothing(self) -> bool:
        return bool(self.trials) and all(trial.covered for trial in self.trials)

    @classmethod
    def from_json(cls, stored: Any) -> Self:
        return msgspec.convert(stored, cls)

    def to_json(self) -> Any:
        return msgspec.json.decode(msgspec.json.encode(self))


def backtest_fact(fact: Fact, files: OpenFilings | None = None) -> Backtest:
    """The fact need not be saved. Both runs have the other active facts, and neither has any suggestion."""
    size = Policy.current().backtest_documents
    lesson = fact.lesson
    if isinstance(lesson, IdentityLesson):
        return Backtest.of(list(_identity_trials(fact, lesson, size)))
    sample = _sample(fact, size)
    others = other_active_facts(fact, sample)
    with nullcontext(files) if files else OpenFilings() as opened:
        trials = [backtest_value(fact, filing, others, opened) for filing in sample]
    return Backtest.of([trial for trial in trials if trial])


def other_active_facts(fact: Fact, filings: Sequence[Filing]) -> list[Fact]:
    issuers = Q(issuer=None) | Q(issuer_id__in={filing.issuer_id for filing in filings})
    same_place = Q(issuer=fact.issuer_id, doc_type=fact.doc_type, kind=fact.kind, subject=fact.subject)
    others = Fact.objects.filter(issuers, field=fact.field, status=FactStatus.ACTIVE).exclude(same_place)
    others = others.exclude(pk=fact.pk).exclude(collection__enabled=False)
    return list(others.defer("embedding", "backtest").prefetch_related("contradictions"))


def backtest_value(fact: Fact, filing: Filing, others: Sequence[Fact], files: OpenFilings) -> BacktestValue | None:
    opened, spec = files.get(filing), filing.specs.get(fact.field)
    if not opened or not spec:
        return None
    context = [_as_active(other, filing) for other in others if _applies(other, filing)]
    unaided = opened.baseline(fact.field)
    without = advise(opened.index, spec, unaided, context)
    with_lesson = advise(opened.index, spec, unaided, [_as_active(fact, filing), *context])
    figure = with_lesson.evidence.figure if with_lesson.evidence else None
    covered = bool(without.influences) and not without.doubts and same_text(without.text, with_lesson.text)
    approved = filing.approved.get(fact.field)
    return BacktestValue(filing.key, filing.title, approved, without.text, with_lesson.text, figure, covered)


def _as_active(fact: Fact, filing: Filing) -> Advice:
    advice = advice_from_fact(fact, filing.doc_type)
    return replace(advice, influence=replace(advice.influence, suggestion=False))


def _applies(fact: Fact, filing: Filing) -> bool:
    excepted = any(each.is_open and each.issuer_id == filing.issuer_id for each in fact.contradictions.all())
    return scope_of(fact).covers(Scope(filing.issuer_id, filing.doc_type)) and not excepted


def _sample(fact: Fact, size: int) -> list[Filing]:
    """Up to half from the documents behind the fact, and the rest from the newest, spread over issuers."""
    approved = Filing.objects.filter(scope_of(fact).filings(), approved_at__isnull=False).order_by("-approved_at")
    # Most of the pool is passed over, and these are most of a row's bulk.
    approved = approved.defer("unaided", "field_specs")
    behind: list[Filing] = []
    if fact.pk:
        if not fact.issuer_id:
            excepted = fact.contradictions.filter(is_open=True, issuer__isnull=False)
            approved = approved.exclude(issuer__in=excepted.values("issuer"))
        newest = fact.findings.filter(standing=True).order_by("-seen_at").values_list("filing", flat=True)
        behind = _spread(list(approved.filter(pk__in=list(newest[: size * _POOL]))), fact.field)[: size // 2]
    rest = [filing for filing in approved[: size * _POOL] if filing not in behind]
    return _spread(behind + _spread(rest, fact.field), fact.field, first=len(behind))[:size]


def _spread(filings: list[Filing], field: str, *, first: int = 0) -> list[Filing]:
    """Each issuer's newest document before any issuer's second, leaving the `first` few where they are."""
    turns: Counter[int | None] = Counter()
    ranked = []
    for position, filing in enumerate(filings):
        if field in filing.approved:
            turns[filing.issuer_id] += 1
            ranked.append((0 if position < first else turns[filing.issuer_id], position, filing))
    return [filing for *_, filing in sorted(ranked, key=lambda each: each[:2])]


def _identity_trials(fact: Fact, lesson: IdentityLesson, size: int) -> Iterator[BacktestValue]:
    approved = Filing.objects.filter(approved_at__isnull=False).select_related("issuer").order_by("-approved_at")
    if lesson.doc_type:
        for filing in approved.filter(scope_of(fact).filings(), title_subject=fact.subject)[:size]:
            yield BacktestValue(filing.key, filing.title, filing.doc_type, filing.classified_as, lesson.doc_type)
        return
    as_printed, meant = find_issuer(lesson.printed) or lesson.printed, find_issuer(lesson.issuer) or lesson.issuer
    for filing in approved.filter(name_subject=fact.subject)[:size]:
        yield BacktestValue(filing.key, filing.title, str(filing.issuer or ""), str(as_printed), str(meant))
