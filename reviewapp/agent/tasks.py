from datetime import timedelta
from uuid import UUID

from django.conf import settings

from extraction.llm.messages import ModelError
from memory.episodes import notes
from memory.facts import judge
from memory.models import Episode, EpisodeStatus, Fact
from reviewapp.agent.model_calls import CachedModel, gateway
from reviewapp.jobs.queue import enqueue
from reviewapp.jobs.registry import job


@job("judge-fact", queue="model")
def judge_fact(*, fact_id: int) -> None:
    judge.judge_fact(Fact.objects.get(pk=fact_id), gateway())


@job("read-note", queue="model")
def read_note(*, episode_id: int) -> None:
    episode = Episode.objects.select_related("filing").filter(pk=episode_id, status=EpisodeStatus.ADMITTED).first()
    if not (episode and settings.ERRATA_LLM_MODEL):
        return
    if not episode.diagnosed_at:
        enqueue("read-note", delay=timedelta(seconds=1), episode_id=episode_id)
        return
    document_id = episode.filing.key
    try:
        if notes.read_note(episode, CachedModel(UUID(document_id), gateway(), in_a_run=False)):
            enqueue("learn", document_id=document_id)
    except ModelError:
        # The gateway has logged why. The note stays what it is without a model: guidance for the next reviewer.
        return
