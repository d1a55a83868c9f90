"""Searching facts, episodes and summaries by their words and by their meaning."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import reduce
from itertools import product
from operator import or_
from typing import Any, TypeVar

from django.db.models import Q, QuerySet

from extraction.errors import NotUnderstoodError
from extraction.field_types import Conventions
from extraction.fields import FieldType
from memory.models import Episode, Fact, Filing, IssuerName, IssuerSummary, Layout
from memory.similarity import nearest
from memory.store import MODELS

Item = TypeVar("Item", Fact, Episode, IssuerSummary)

# Below this cosine similarity, sentences share little but their grammar.
LEAST_SIMILARITY = 0.3
# The comparison is exact, so its cost is bounded by taking only the newest items.
MOST_COMPARED = 20_000
_MOST_WORDS = 12
_MOST_LISTED = 2_000
_FACT_NUMBER = re.compile(r"(?:\bfact\s*#?|#)([0-9]{1,18})\b", re.IGNORECASE)
_SPELLED_MANY_WAYS = (FieldType.MONEY, FieldType.PER_SHARE, FieldType.PERCENT, FieldType.DATE)
_CONVENTIONS = (Conventions(".", day_first=False), Conventions(",", day_first=True))
_TEXTS: dict[type, Sequence[str]] = {
    Fact: ("sentence", "field_label"),
    # A trigram index covers each of an episode's.
    Episode: ("sentence", "note", "field", "reviewer", "corrected__text", "corrected__evidence__figure__text"),
    IssuerSummary: ("text",),
}


def by_words(items: QuerySet[Item], query: str) -> QuerySet[Item]:
    """The items that have every word, in their text, in any name of their issuer or in their document's title.

    An episode is also found by its reviewer and the value that they entered, and a fact by its layout's name, or as
    "fact 7" or "#7".
    """
    found = _with_every_word(items.model, query)
    if items.model is Fact and (numbered := _FACT_NUMBER.search(query)):
        found |= Q(pk=int(numbered[1])) & _with_every_word(Fact, query.replace(numbered[0], " "))
    elif items.model is Episode and len(_words(query)) > 1:
        found |= _with_value(query)
    return items.filter(found)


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


def _with_every_word(model: type, query: str) -> Q:
    found = Q()
    for word in _words(query):
        places = [Q(**{f"{name}__icontains": word}) for name in _TEXTS[model]]
        places.append(Q(issuer__in=_keys(IssuerName.objects.filter(name__icontains=word), "issuer")))
        if model is Fact:
            places.append(Q(layout__in=Layout.objects.filter(name__icontains=word)))
        if model is Episode:
            places += [Q(filing__in=_keys(Filing.objects.filter(title__icontains=word), "pk")), _with_value(word)]
        found &= reduce(or_, places)
    return found


def _with_value(typed: str) -> Q:
    """For the episodes whose entered value holds what this text would be stored as, such as 4260000000 for 4.26bn."""
    stored = set()
    for field_type, conventions in product(_SPELLED_MANY_WAYS, _CONVENTIONS):
        with suppress(NotUnderstoodError):
            stored.add(field_type.handler.parse(typed, conventions))
    return reduce(or_, (Q(corrected__text__icontains=text) for text in sorted(stored)), Q())


def _keys(rows: QuerySet[Any], column: str) -> Iterable[int]:
    """The keys as a list if they are few, because a subquery beside an OR makes PostgreSQL read every row."""
    keys = rows.order_by().values_list(column, flat=True)
    first = list(keys[: _MOST_LISTED + 1])
    return first if len(first) <= _MOST_LISTED else keys


def _words(query: str) -> list[str]:
    return [bare for word in query.split()[:_MOST_WORDS] if (bare := word.strip("\"'“”‘’.,;:?!"))]
