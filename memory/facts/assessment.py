"""Assessing a fact: its evidence, its backtest and the confidence that follows."""

from collections import defaultdict
from typing import Any

from django.db.models import QuerySet

from extraction.lessons.kinds import Kind
from extraction.lessons.wordings import wordings_of
from memory.facts.backtest import Backtest, BacktestOutcome, backtest_fact
from memory.facts.confidence import Tally
from memory.facts.judging.verdicts import capped_by_judge
from memory.models import Contradiction, Fact, Finding, Intent, WordingUse
from memory.scopes import Scope, exceptions_to
from memory.shelf import OpenFilings
from memory.trust.support import SUPPORT_COLUMNS, supporting

# The issuers that taught a wide fact could hardly go against it, so together they earn it only a place in the inbox.
_TEACHERS = 2
_LATEST_USES = 400


def evidence_for(fact: Fact) -> QuerySet[Finding]:
    """The findings that bear the fact out, without the rivals and earlier rules that are also linked to it."""
    standing = fact.findings.filter(standing=True) if fact.pk else Finding.objects.none()
    # A fact learned from many issuers has findings with many wordings, and so many keys.
    is_widened = Scope.of(fact).is_wide and not fact.authored
    if not (is_widened and fact.pk):
        if fact.kind == Kind.PHRASE:
            return standing.filter(key__in=wordings_of(fact.lesson))
        return standing.filter(key=fact.key)
    standing = standing.filter(key=fact.key) if fact.layout_id else standing
    taken_out = exceptions_to(fact).filter(episode=None).values_list("issuer", flat=True)
    return standing.filter(refuted_by=None).exclude(key__in=fact.struck).exclude(issuer__in=taken_out)


def count_support(fact: Fact) -> int:
    """The documents that bear the fact out and could have gone against it."""
    # A layout's fact may have thousands, which would take long to build as models.
    rows: Any = evidence_for(fact).values_list(*SUPPORT_COLUMNS, named=True)
    return len(supporting(rows))


def assess(fact: Fact, files: OpenFilings | None = None) -> None:
    """Run a fresh backtest and recompute support and confidence, in place and unsaved."""
    fact.backtest = backtest_fact(fact, files).to_json()
    update_confidence(fact)


def update_confidence(fact: Fact) -> None:
    """Recompute support and confidence from the last backtest, in place and unsaved."""
    documents = count_support(fact)
    fact.support = max(documents, fact.backtest["fixed"]) if fact.authored else documents
    fact.confidence = capped_by_judge(fact, tally(fact).confidence)


def tally(fact: Fact) -> Tally:
    """From its stored support and backtest. docs/trust.md says what counts."""
    backtest = Backtest.from_json(fact.backtest)
    overruled = (
        fact.contradictions.filter(is_open=True, episode__isnull=False) if fact.pk else Contradiction.objects.none()
    )
    if Scope.of(fact).is_tested_by_issuers:
        return _tally_of_issuers(fact, backtest, overruled)
    broken = {each.document for each in backtest.trials if each.outcome == BacktestOutcome.BROKEN}
    wrong = broken | set(overruled.values_list("episode__filing__key", flat=True))
    # A person's rule was not fitted to the documents, so each one that it reads rightly is a test.
    tested = sum(bool(each.wording) and each.is_right for each in backtest.trials) if fact.authored else 0
    return Tally(max(fact.support, tested), len(wrong))


def _tally_of_issuers(fact: Fact, backtest: Backtest, overruled: QuerySet[Contradiction]) -> Tally:
    """An issuer on whose documents the fact was both right and wrong counts on both sides."""
    excepted = list(exceptions_to(fact).values_list("issuer", flat=True)) if fact.pk else []
    uses = WordingUse.objects.filter(Scope.of(fact).inside(), field=fact.field, wording__in=wordings_of(fact.lesson))
    uses = WordingUse.objects.filter(pk__in=uses.exclude(issuer__in=excepted).order_by("-pk")[:_LATEST_USES])
    evidence = evidence_for(fact).filter(tests_lesson=True)
    teachers = _teachers(evidence)
    right = (issuers_of(evidence) | issuers_of(uses.filter(kept=True))) - teachers
    wrong = issuers_of(uses.filter(kept=False)) | issuers_of(overruled, "episode__filing__key")
    for each in backtest.trials:
        if each.outcome == BacktestOutcome.BROKEN:
            wrong.add(each.issuer_id or each.document)
        elif each.wording and each.is_right and not each.taught:
            right.add(each.issuer_id or each.document)
    return Tally(len(right) + min(len(teachers - right), _TEACHERS), len(wrong))


def _teachers(evidence: QuerySet[Finding]) -> set[int | str]:
    """The first issuers whose corrections taught each wording. A later one tests what these had already taught."""
    first: dict[str, set[int | str]] = defaultdict(set)
    corrections = evidence.filter(episode__intent=Intent.CORRECTION).order_by("seen_at")
    for key, issuer_id, document in corrections.values_list("key", "issuer", "filing__key"):
        if len(first[key]) < _TEACHERS:
            first[key].add(issuer_id or document)
    return set().union(*first.values())


def issuers_of(rows: QuerySet[Any], document: str = "filing__key", *, issuer: str = "issuer") -> set[int | str]:
    """A document whose issuer is unknown counts as an issuer of its own."""
    return {issuer_id or key for issuer_id, key in rows.values_list(issuer, document).distinct()}
