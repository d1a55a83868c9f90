"""Where vectors are kept and compared."""

from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from typing import Protocol

from django.db.models import Model
from pgvector.django import CosineDistance

from memory.models import Episode, Fact, IssuerSummary

Vector = Sequence[float]


class Subject(StrEnum):
    EPISODE = "episode"
    FACT = "fact"
    SUMMARY = "summary"


MODELS: dict[Subject, type[Model]] = {Subject.EPISODE: Episode, Subject.FACT: Fact, Subject.SUMMARY: IssuerSummary}


class VectorStore(Protocol):
    """Items are known by subject and primary key. `model` names the embedder that made a vector."""

    def put(self, subject: Subject, vectors: Mapping[int, Vector], *, model: str) -> None: ...

    def nearest(
        self, subject: Subject, vector: Vector, *, model: str, among: Collection[int], limit: int
    ) -> list[tuple[int, float]]:
        """Keys and cosine similarities, the nearest first. The scope comes first: only `among` is searched."""


class PgVectorStore:
    """Exact search in the item's own table. `among` may be a queryset of keys, which then runs as a subquery."""

    def put(self, subject: Subject, vectors: Mapping[int, Vector], *, model: str) -> None:
        for key, vector in vectors.items():
            MODELS[subject]._default_manager.filter(pk=key).update(embedding=list(vector), embedding_model=model)

    def nearest(
        self, subject: Subject, vector: Vector, *, model: str, among: Collection[int], limit: int
    ) -> list[tuple[int, float]]:
        rows = MODELS[subject]._default_manager.filter(pk__in=among, embedding_model=model, embedding__isnull=False)
        ranked = rows.annotate(distance=CosineDistance("embedding", list(vector))).order_by("distance")
        return [(key, 1 - distance) for key, distance in ranked.values_list("pk", "distance")[:limit]]


_stores: list[VectorStore] = [PgVectorStore()]


def use_store(store: VectorStore) -> None:
    _stores[:] = [store]


def current_store() -> VectorStore:
    return _stores[0]
