"""Assessing a fact: its evidence, its backtest and the confidence that follows."""

from django.db.models import QuerySet

from memory.facts.backtest import backtest_fact
from memory.facts.confidence import confidence
from memory.facts.judging.verdicts import capped_by_judge
from memory.models import Fact, Finding
from memory.scopes import Scope
from memory.shelf import OpenFilings


def evidence_for(fact: Fact) -> QuerySet[Finding]:
    """The findings that bear the fact out, without the rivals and earlier rules that are also linked to it."""
    standing = fact.findings.filter(standing=True)
    # A fact learned from many issuers has findings with many wordings, and so many keys.
    is_widened = Scope.of(fact).is_wide and not fact.authored
    return (
        standing.filter(refuted_by=None).exclude(key__in=fact.struck) if is_widened else standing.filter(key=fact.key)
    )


def assess(fact: Fact, files: OpenFilings | None = None) -> None:
    """Run a fresh backtest and recompute support and confidence, in place and unsaved."""
    fact.backtest = backtest_fact(fact, files).to_json()
    update_confidence(fact)


def update_confidence(fact: Fact) -> None:
    """Recompute support and confidence from the last backtest, in place and unsaved."""
    fixed, broken = fact.backtest["fixed"], fact.backtest["broken"]
    documents = evidence_for(fact).values("filing").distinct().count() if fact.pk else 0
    against = fact.contradictions.filter(is_open=True, episode__isnull=False).count() if fact.pk else 0
    fact.support = max(documents, fixed) if fact.authored else documents
    earned = confidence(support=fact.support, contradictions=against, fixed=fixed, broken=broken)
    fact.confidence = capped_by_judge(fact, earned)
