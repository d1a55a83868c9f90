"""Keeping vectors up to date, and finding the items that are nearest to some words."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any

from django.db.models import QuerySet

from extraction.values import Influence
from memory.embeddings import Embedder, EmbedderUnavailableError, current_embedder
from memory.models import Episode, EpisodeStatus, Fact, IssuerSummary
from memory.rendering import as_text
from memory.store import MODELS, Subject, current_store

_BATCH = 16


def embed_missing(limit: int = 512) -> int:
    """Give a vector to items that have none, and return how many. Raises `EmbedderUnavailableError`."""
    embedder = current_embedder()
    episodes = Episode.objects.filter(status=EpisodeStatus.ADMITTED, archived_at=None, diagnosed_at__isnull=False)
    waiting: dict[Subject, QuerySet[Any]] = {
        Subject.FACT: Fact.objects.all(),
        Subject.SUMMARY: IssuerSummary.objects.all(),
        Subject.EPISODE: episodes.select_related("issuer"),
    }
    done = 0
    for subject, rows in waiting.items():
        while embedder and done < limit and (batch := list(rows.filter(embedding_model="").order_by("pk")[:_BATCH])):
            vectors = embedder.embed([_words(each) for each in batch], may_download=True)
            keys = [each.pk for each in batch]
            current_store().put(subject, dict(zip(keys, vectors, strict=True)), model=embedder.name)
            MODELS[subject]._default_manager.filter(pk__in=keys).update(embedding_model=embedder.name)
            done += len(batch)
    return done


def nearest(subject: Subject, words: str, *, among: Collection[int], limit: int = 20) -> list[tuple[int, float]]:
    """Keys and similarities, the nearest first. Raises `EmbedderUnavailableError`, and never downloads the model."""
    embedder = current_embedder()
    if not embedder:
        raise EmbedderUnavailableError("No embedding model is in use.")
    return current_store().nearest(subject, _vector(embedder, words), model=embedder.name, among=among, limit=limit)


def similarities(words: str, influences: Sequence[Influence]) -> dict[object, float]:
    """How like the words each fact, or each lesson's newest episode, is. Empty when there are no vectors."""
    facts = {each.fact_id for each in influences if each.fact_id}
    episodes = {pk for each in influences for pk in each.episode_ids[:1]}
    if not words:
        return {}
    try:
        by_fact = dict(nearest(Subject.FACT, words, among=facts, limit=len(facts))) if facts else {}
        by_episode = dict(nearest(Subject.EPISODE, words, among=episodes, limit=len(episodes))) if episodes else {}
    except EmbedderUnavailableError:
        return {}
    return {
        each: max([by_fact.get(each.fact_id or 0, 0.0), *(by_episode.get(pk, 0.0) for pk in each.episode_ids)])
        for each in influences
    }


@lru_cache(maxsize=256)
def _vector(embedder: Embedder, words: str) -> list[float]:
    """Cached, since most documents of one type are described by the same words."""
    return embedder.embed([words])[0]


def _words(item: Episode | Fact | IssuerSummary) -> str:
    return as_text(item) if isinstance(item, Episode) else item.sentence if isinstance(item, Fact) else item.text
