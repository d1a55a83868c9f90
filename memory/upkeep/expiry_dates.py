"""Moving the dates on which active facts expire. Each move is a new version."""

from datetime import datetime, timedelta
from itertools import pairwise

from django.db.models import QuerySet
from django.utils import timezone

from memory.facts.versions import Action, changing, save_version
from memory.models import Fact, FactStatus, Policy

_DAY = timedelta(days=1)


def reschedule_active_facts() -> None:
    """Every active fact lives for the present time to live, counted from its last confirmation. Idempotent."""
    days = Policy.current().days_to_live
    for fact in Fact.objects.filter(status=FactStatus.ACTIVE).defer("embedding").order_by("pk").iterator():
        with changing(fact):
            start = _start_of_life(fact) if fact.status == FactStatus.ACTIVE else None
            if start and fact.expires_at and (shift := round((start - fact.expires_at) / _DAY + days)):
                fact.expires_at += shift * _DAY
                save_version(fact, Action.RESCHEDULED, reason=f"The time to live is now {_in_words(days)}.")


def resume(facts: QuerySet[Fact], *, rested_since: datetime) -> None:
    """The whole days for which these facts rested do not count towards their time to live. Idempotent."""
    for fact in facts.filter(status=FactStatus.ACTIVE).defer("embedding").order_by("pk"):
        with changing(fact):
            resumed = fact.versions.filter(action=Action.RESUMED, created_at__gt=rested_since).last()
            confirmed = _start_of_life(fact) or rested_since
            days = (timezone.now() - max(rested_since, resumed.created_at if resumed else confirmed)).days
            if fact.status == FactStatus.ACTIVE and fact.expires_at and days > 0:
                fact.expires_at += days * _DAY
                save_version(fact, Action.RESUMED, reason=f"Its field is back, after {_in_words(days)}.")


def _start_of_life(fact: Fact) -> datetime | None:
    """When it was last confirmed, put off by the time for which it has rested since."""
    starts: dict[datetime | None, datetime] = {}
    history = [("", None, None), *fact.versions.values_list("action", "expires_at", "created_at")]
    for (_, was, _), (action, expires_at, created_at) in pairwise(history):
        if action == Action.RESUMED and was and expires_at:
            starts[expires_at] = starts[was] + (expires_at - was)
        elif action == Action.RESCHEDULED and was:
            starts[expires_at] = starts[was]
        elif expires_at and created_at:
            starts.setdefault(expires_at, created_at)
    return starts.get(history[-1][1])


def _in_words(days: int) -> str:
    return "1 day" if days == 1 else f"{days:,} days"
