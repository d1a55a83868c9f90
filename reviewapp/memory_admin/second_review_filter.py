"""Keeping a second review blind: while one is under way, memory shows nothing that people entered on that document."""

from django.db.models import QuerySet

from memory.facts.backtest import Backtest, BacktestValue
from memory.models import Episode, Filing
from reviewapp.documents.models import Document, Stage


def blind_documents() -> set[str]:
    """The documents in blind second review, by memory's keys for them."""
    return set(map(str, Document.objects.filter(stage=Stage.SECOND).values_list("pk", flat=True)))


def visible_episodes() -> QuerySet[Episode]:
    return Episode.objects.exclude(filing__in=Filing.objects.filter(key__in=blind_documents())).defer("embedding")


def visible_backtest_values(backtest: Backtest, blind: set[str]) -> list[BacktestValue]:
    """Leaves out blind documents: a stored backtest quotes approved values, and they may have been reopened since."""
    return [trial for trial in backtest.trials if trial.document not in blind]
