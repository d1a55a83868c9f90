"""Making vectors and indexes afresh."""

from typing import Any

from django.db import connection
from django.db.models import QuerySet

from memory.embeddings import current_embedder
from memory.models import Episode, Fact, Finding, IssuerSummary
from memory.similarity import embed_missing
from memory.store import MODELS, Subject

_BATCH = 256


def outdated(subject: Subject) -> QuerySet[Any]:
    """Items whose vector was made by another model than the present one, and so cannot be searched."""
    embedder = current_embedder()
    return _embedded(subject).exclude(embedding_model=embedder.name) if embedder else _embedded(subject).none()


def reembed_batch(subject: Subject, *, after: int = 0, everything: bool = False) -> list[int]:
    """Renews the next outdated vectors past the key `after`, or the next of all. Returns their keys, in order.

    A batch at a time, so that search by meaning goes on working. Raises `EmbedderUnavailableError`.
    """
    embedder = current_embedder()
    due = _embedded(subject) if everything else outdated(subject)
    keys = list(due.filter(pk__gt=after).order_by("pk").values_list("pk", flat=True)[:_BATCH])
    if not (embedder and keys):
        return []
    # Try the model first, so that no vector is dropped if it is unavailable.
    embedder.embed(["ready"], may_download=True)
    _embedded(subject).filter(pk__in=keys).update(embedding=None, embedding_model="")
    while embed_missing():
        pass
    return keys


def rebuild_indexes() -> None:
    """Without blocking reads or writes, which PostgreSQL can do only outside a transaction."""
    with connection.cursor() as cursor:
        for model in (Episode, Finding, Fact, IssuerSummary):
            table = model._meta.db_table
            # An interrupted rebuild leaves invalid copies behind, which every write would go on maintaining.
            cursor.execute(
                "SELECT indexrelid::regclass::text FROM pg_index WHERE indrelid = %s::regclass AND NOT indisvalid",
                [table],
            )
            for (leftover,) in cursor.fetchall():
                cursor.execute(f"DROP INDEX CONCURRENTLY IF EXISTS {leftover}")
            cursor.execute(f"REINDEX TABLE CONCURRENTLY {table}")
            cursor.execute(f"ANALYZE {table}")


def _embedded(subject: Subject) -> QuerySet[Any]:
    return MODELS[subject]._default_manager.exclude(embedding_model="")
