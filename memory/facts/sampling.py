"""Choosing the approved documents that a backtest reads."""

from collections import Counter
from dataclasses import replace
from itertools import chain, zip_longest
from math import ceil

from django.db.models import Q, QuerySet

from memory.facts.transactions import once
from memory.models import Fact, Filing, Intent, Policy
from memory.scopes import Scope, exceptions_to

# How many of the newest documents a sample is drawn from, as a multiple of its size. This bounds the queries too.
_POOL = 10


def documents_of(fact: Fact, *, carried: bool = False) -> Q:
    """A filter for the filings that the fact applies to, and with `carried` for those that it is carried to as well."""
    scope = Scope.of(fact)
    # An empty filter cannot be negated.
    found = Q(pk__isnull=False) & replace(scope, doc_type="").inside()
    if scope.doc_type:
        found &= Q(doc_type__in=scope.related_types if carried and not fact.authored else [scope.doc_type])
    excepted = sorted(exceptions_to(fact).values_list("issuer", flat=True)) if fact.pk else []
    return found & ~Q(issuer__in=excepted) if excepted else found


def sample(fact: Fact, *groups: Q) -> list[Filing]:
    """Documents with an approved value for the fact's field, taken from each group in turn."""
    size = Policy.current().backtest_documents

    def choose() -> list[int]:
        in_turn = chain.from_iterable(zip_longest(*(_best_first(fact, group, size) for group in groups)))
        return list(dict.fromkeys(filter(None, in_turn)))[:size]

    chosen = once(("sample", fact.pk, repr(groups)), choose)
    # These columns are most of a row's bulk, and are needed only once the file is read.
    approved = Scope().approved_filings().filter(approved__has_key=fact.field).defer("unaided", "field_specs")
    found = approved.in_bulk(chosen)
    return [found[pk] for pk in chosen if pk in found]


def _best_first(fact: Fact, group: Q, size: int) -> list[int]:
    """Some on which the fact was overruled and some behind it, then the newest, strangers to a wide fact first."""
    approved, pool = Scope().approved_filings().filter(group), size * _POOL
    newest = _spread(approved, fact.field, pool)
    if not (fact.pk and newest):
        return newest
    standing = fact.findings.filter(standing=True)
    against = fact.contradictions.filter(episode__isnull=False).values_list("episode__filing", flat=True)
    overruled = _spread(approved.filter(pk__in=list(against)), fact.field, pool)[: ceil(size / 4)]
    bearing_out = standing.order_by("-seen_at").values_list("filing", flat=True)[:pool]
    behind = _spread(approved.filter(pk__in=list(bearing_out)), fact.field, pool)
    if not Scope.of(fact).is_wide:
        return list(dict.fromkeys(overruled + behind[: size // 2] + newest))
    teachers = standing.filter(episode__intent=Intent.CORRECTION, issuer__isnull=False).values("issuer")
    strangers = _spread(approved.exclude(issuer__in=teachers), fact.field, pool)
    return list(dict.fromkeys(overruled + behind[: size // 4] + strangers + behind + newest))


def _spread(filings: QuerySet[Filing], field: str, pool: int) -> list[int]:
    """Of the first `pool`, those that have the field: each issuer's newest before any issuer's second."""
    having = Scope().approved_filings().filter(pk__in=filings.values("pk")[:pool], approved__has_key=field)
    counts: Counter[int | None] = Counter()
    rounds: dict[int, int] = {}
    for pk, issuer_id in having.values_list("pk", "issuer"):
        counts[issuer_id] += 1
        rounds[pk] = counts[issuer_id]
    return sorted(rounds, key=rounds.__getitem__)
