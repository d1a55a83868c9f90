"""Searching facts, episodes and summaries by their words and by their meaning."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_
from typing import Any, TypeVar

from django.db.models import Q, QuerySet

from memory.models import Episode, Fact, Filing, IssuerName, IssuerSummary
from memory.similarity import nearest
from memory.store import MODELS

Item = TypeVar("Item", Fact, Episode, IssuerSummary)

# Below this cosine similarity, sentences share little but their grammar.
LEAST_SIMILARITY = 0.3
# The comparison is exact, so its cost is bounded by taking only the newest items.
MOST_COMPARED = 20_000
_MOST_WORDS = 12
_MOST_LISTED = 2_000
_TEXTS: dict[type, Sequence[str]] = {
    Fact: ("sentence", "field_label"),
    Episode: ("sentence", "note", "field"),
    IssuerSummary: ("text",),
}


def by_words(items: QuerySet[Item], query: str) -> QuerySet[Item]:
    """The items that have every word, in their text, in any name of their issuer or in their document's title."""
    for word in _words(query):
        places = [Q(**{f"{name}__icontains": word}) for name in _TEXTS[items.model]]
        places.append(Q(issuer__in=_keys(IssuerName.objects.filter(name__icontains=word), "issuer")))
        if items.model is Episode:
            places.append(Q(filing__in=_keys(Filing.objects.filter(title__icontains=word), "pk")))
        items = items.filter(reduce(or_, places))
    return items


def by_meaning(items: QuerySet[Item], query: str, *, limit: int) -> list[Item]:
    """The closest items first. Raises `EmbedderUnavailableError` if there is no embedding model to ask."""
    if not _words(query):
        return []
    subject = next(subject for subject, model in MODELS.items() if model is items.model)
    newest = items.exclude(embedding_model="").order_by("-pk").values_list("pk", flat=True)[:MOST_COMPARED]
    closest = nearest(subject, query, among=newest, limit=limit)
    keys = [key for key, similarity in closest if similarity >= LEAST_SIMILARITY]
    found = items.in_bulk(keys)
    return [found[key] for key in keys if key in found]


def _keys(rows: QuerySet[Any], column: str) -> Iterable[int]:
    """The keys as a list if they are few, because a subquery beside an OR makes PostgreSQL read every row."""
    keys = rows.order_by().values_list(column, flat=True)
    first = list(keys[: _MOST_LISTED + 1])
    return first if len(first) <= _MOST_LISTED else keys


def _words(query: str) -> list[str]:
    return [bare for word in query.split()[:_MOST_WORDS] if (bare := word.strip("\"'“”‘’.,;:?!"))]
