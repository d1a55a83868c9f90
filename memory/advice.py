"""Turning facts into advice, as far as their status allows."""

from dataclasses import replace

from extraction.brief import Advice
from extraction.values import Influence
from memory.models import Fact, FactStatus
from memory.models.facts import BLOCKED, IN_USE
from memory.scopes import Scope


def advice_from_fact(fact: Fact, document: Scope) -> Advice:
    reach = Scope.of(fact).reach_to(document)
    trusted = fact.status == FactStatus.ACTIVE and not fact.is_overdue and not reach.is_carried
    influence = Influence(fact.sentence, suggestion=not trusted, fact_id=fact.pk, fact_version=fact.version)
    return Advice(fact.field, fact.rule, influence, reach, fact.confidence)


def prefixed(advice: Advice, prefix: str) -> Advice:
    """For recall hooks: the same advice, with words put before its sentence."""
    return replace(advice, influence=replace(advice.influence, sentence=f"{prefix}{advice.influence.sentence}"))


def why_unused(fact: Fact) -> str | None:
    """Why the fact's status keeps it out of a brief; None if it does not."""
    if fact.status in IN_USE:
        return None
    if fact.status in BLOCKED:
        return f"The fact is {fact.status}."
    if fact.backtest["broken"]:
        return "The candidate breaks approved values."
    return "The candidate is not yet trusted beyond the issuers that taught it." if Scope.of(fact).is_wide else None
