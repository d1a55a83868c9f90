"""Backtesting a fact: reading approved documents again, with and without its lesson."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Any, Self

import msgspec
from django.utils import timezone

from extraction.brief import Advice
from extraction.geometry import Spot
from extraction.lessons.apply_brief import advise
from extraction.lessons.kinds import IdentityLesson
from extraction.text.equality import same_text
from memory.advice import advice_from_fact
from memory.issuers.registry import find_issuer
from memory.models import Fact, FactStatus, Filing, Policy
from memory.scopes import Scope, exceptions_to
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
        if before == after:
            return BacktestOutcome.UNCHANGED
        return BacktestOutcome.FIXED if after else BacktestOutcome.BROKEN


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

    @classmethod
    def of(cls, values: Sequence[BacktestValue]) -> Self:
        return cls.counting(values, trials=tuple(values), ran_at=timezone.now())

    @property
    def adds_nothing(self) -> bool:
        return bool(self.trials) and all(value.covered for value in self.trials)


def backtest_fact(fact: Fact, files: OpenFilings | None = None) -> Backtest:
    """The fact need not be saved. Both runs have the other active facts, and neither has any suggestion."""
    size = Policy.current().backtest_documents
    lesson = fact.lesson
    if isinstance(lesson, IdentityLesson):
        return Backtest.of(list(_identity_values(fact, lesson, size)))
    # Most fields have no other active fact, and one query here then saves one for each document.
    alone = not Fact.objects.filter(field=fact.field, status=FactStatus.ACTIVE).exclude(pk=fact.pk).exists()
    with nullcontext(files) if files else OpenFilings() as files:
        values = [backtest_value(fact, filing, files, alone=alone) for filing in _sample(fact, size)]
    return Backtest.of([value for value in values if value])


def backtest_value(fact: Fact, filing: Filing, files: OpenFilings, *, alone: bool = False) -> BacktestValue | None:
    """None if the file is lost, or the document lacks the field."""
    opened, spec, scope = files.get(filing), filing.specs.get(fact.field), Scope.of(filing)
    if not opened or not spec:
        return None
    others = [] if alone else _other_active_facts(fact, scope)
    baseline = opened.baseline(fact.field)
    without = advise(opened.index, spec, baseline, others)
    with_lesson = advise(opened.index, spec, baseline, [_as_active(fact, scope), *others])
    figure = with_lesson.evidence.figure if with_lesson.evidence else None
    covered = bool(without.influences) and not without.doubts and same_text(without.text, with_lesson.text)
    approved = filing.approved.get(fact.field)
    return BacktestValue(filing.key, filing.title, approved, without.text, with_lesson.text, figure, covered)


def _other_active_facts(fact: Fact, document: Scope) -> list[Advice]:
    active = document.applying_facts().filter(field=fact.field, status=FactStatus.ACTIVE).exclude(pk=fact.pk)
    active = active.exclude(kind=fact.kind, subject=fact.subject, **Scope.of(fact).columns)
    return [_as_active(other, document) for other in active.defer("backtest").order_by("pk")]


def _as_active(fact: Fact, document: Scope) -> Advice:
    advice = advice_from_fact(fact, document)
    return replace(advice, influence=replace(advice.influence, suggestion=False))


def _sample(fact: Fact, size: int) -> list[Filing]:
    """Up to half from the documents behind the fact, and the rest from the newest, spread over issuers."""
    # These two columns are most of a row's bulk, and most rows will not be chosen.
    approved = Scope.of(fact).approved_filings().defer("unaided", "field_specs")
    behind: list[Filing] = []
    if fact.pk:
        approved = approved.exclude(issuer__in=exceptions_to(fact).values("issuer"))
        newest = fact.findings.filter(standing=True).order_by("-seen_at").values_list("filing", flat=True)
        behind = _spread(list(approved.filter(pk__in=list(newest[: size * _POOL]))), fact.field)[: size // 2]
    rest = [filing for filing in approved[: size * _POOL] if filing not in behind]
    return _spread(behind + _spread(rest, fact.field), fact.field, first=len(behind))[:size]


def _spread(filings: list[Filing], field: str, *, first: int = 0) -> list[Filing]:
    """Each issuer's newest document before any issuer's second, leaving the `first` few where they are."""
    counts: Counter[int | None] = Counter()
    rounds: dict[Filing, int] = {}
    for position, filing in enumerate(each for each in filings if field in each.approved):
        counts[filing.issuer_id] += 1
        rounds[filing] = 0 if position < first else counts[filing.issuer_id]
    return sorted(rounds, key=rounds.__getitem__)


def _identity_values(fact: Fact, lesson: IdentityLesson, size: int) -> Iterator[BacktestValue]:
    approved = Scope().approved_filings().select_related("issuer")
    if lesson.doc_type:
        for filing in approved.filter(Scope.of(fact).inside(), title_subject=fact.subject)[:size]:
            yield BacktestValue(filing.key, filing.title, filing.doc_type, filing.classified_as, lesson.doc_type)
        return
    as_printed, meant = find_issuer(lesson.printed) or lesson.printed, find_issuer(lesson.issuer) or lesson.issuer
    for filing in approved.filter(name_subject=fact.subject)[:size]:
        yield BacktestValue(filing.key, filing.title, str(filing.issuer or ""), str(as_printed), str(meant))
