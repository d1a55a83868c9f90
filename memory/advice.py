"""Turning facts into advice, as far as their state allows."""

from dataclasses import replace

from extraction.brief import Advice
from extraction.values import Influence
from memory.models import Fact, FactStatus, Finding
from memory.models.facts import BLOCKED, IN_USE
from memory.scopes import Scope


def scope_of(item: Fact | Finding) -> Scope:
    return Scope(item.issuer_id, item.doc_type)


def advice_from_fact(fact: Fact, doc_type: str) -> Advice:
    reach = scope_of(fact).reach_to(doc_type)
    trusted = fact.status == FactStatus.ACTIVE and not fact.is_overdue and not reach.is_carried
    influence = Influence(fact.sentence, suggestion=not trusted, fact_id=fact.pk, fact_version=fact.version)
    return Advice(fact.field, fact.rule, influence, reach, fact.confidence)


def prefixed(advice: Advice, prefix: str) -> Advice:
    """For recall hooks: the same advice, with words put before its sentence."""
    return replace(advice, influence=replace(advice.influence, sentence=f"{prefix}{advice.influence.sentence}"))


def why_unused(fact: Fact) -> str | None:
    """Why the fact's state keeps it out of a brief; None if it does not."""
    if fact.status in IN_USE:
        return None
    if fact.status in BLOCKED:
        return f"The fact is {fact.status}."
    if fact.backtest["broken"]:
        return "The candidate breaks approved values."
    return None if fact.issuer_id else "The candidate is not yet trusted beyond the issuers that taught it."
