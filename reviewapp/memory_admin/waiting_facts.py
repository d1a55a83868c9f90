"""The facts that wait for a person. Every page asks for their number, so this imports little."""

from datetime import timedelta
from functools import cache

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from memory.models import Fact, FactStatus
from memory.models.facts import AWAITING_DECISION
from memory.playbooks.lookup import playbooks_awaiting_decision
from memory.scopes import resting

SOON = timedelta(days=14)


def awaiting_decision() -> QuerySet[Fact]:
    return _switched_on().filter(status__in=AWAITING_DECISION)


def expiring_soon() -> QuerySet[Fact]:
    return _switched_on().filter(status=FactStatus.ACTIVE, expires_at__lte=timezone.now() + SOON)


def context(request: HttpRequest) -> dict[str, object]:
    """Gives templates `facts_waiting`, which is counted only if one of them shows it."""
    return {"facts_waiting": cache(lambda: awaiting_decision().count() + playbooks_awaiting_decision().count())}


def _switched_on() -> QuerySet[Fact]:
    return Fact.objects.filter(~resting()).exclude(collection__enabled=False)
