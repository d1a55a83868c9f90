"""What the judge's verdict does to a fact. These run under the fact's lock, so they never call the model."""

from django.conf import settings

from memory.facts.judging.models import Verdict
from memory.models import Fact, FactStatus


def verdict_on(fact: Fact) -> Verdict | None:
    return Verdict.objects.filter(fact=fact, key=fact.key).first() if fact.pk else None


def capped_by_judge(fact: Fact, confidence: float) -> float:
    """The confidence, or the judge's score if that is lower."""
    score = _score(fact)
    return confidence if score is None else min(confidence, score)


def held_for_judge(fact: Fact, earned: FactStatus) -> FactStatus:
    """With a judge configured, a fact that it has not scored stays pending instead of becoming active."""
    is_rising = earned == FactStatus.ACTIVE and fact.status != FactStatus.ACTIVE
    return FactStatus.PENDING if is_rising and settings.ERRATA_LLM_MODEL and _score(fact) is None else earned


def wants_verdict(fact: Fact) -> bool:
    """A waiting fact is judged once, and again if it has gained evidence and its score limits its confidence."""
    if not settings.ERRATA_LLM_MODEL or fact.status not in (FactStatus.CANDIDATE, FactStatus.PENDING):
        return False
    verdict = verdict_on(fact)
    if verdict is None:
        return True
    return fact.support > verdict.support and (verdict.score is None or verdict.score <= fact.confidence)


def _score(fact: Fact) -> float | None:
    verdict = verdict_on(fact) if settings.ERRATA_LLM_MODEL else None
    return verdict.score if verdict else None
