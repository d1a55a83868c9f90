"""Queueing the model's work in memory. These run inside transactions, where nothing may wait for a model."""

from django.conf import settings

from memory.episodes.notes import count_suggestions_that_stood, noted_corrections
from memory.facts.judging.verdicts import wants_verdict
from memory.models import FactVersion, Filing
from reviewapp.jobs.queue import enqueue


def fact_changed(version: FactVersion, previous: FactVersion | None) -> None:
    if wants_verdict(version.fact):
        enqueue("judge-fact", key=str(version.fact_id), fact_id=version.fact_id)


def review_ended(filing: Filing, outcome: str) -> None:
    if settings.ERRATA_LLM_MODEL and settings.ERRATA_MEMORY and outcome == "approved":
        count_suggestions_that_stood(filing)
        for episode in noted_corrections(filing):
            enqueue("read-note", key=str(episode.pk), episode_id=episode.pk)
