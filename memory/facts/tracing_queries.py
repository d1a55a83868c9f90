"""The findings and versions among which a lesson is traced, as plain rows. A wide fact's field has thousands."""

from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import msgspec
from django.db.models import Q, TextField
from django.db.models.fields.json import KeyTransform
from django.db.models.functions import Cast

from extraction.lessons.kinds import Lesson, RowLesson, lesson_from_json
from extraction.lessons.wordings import wording_key, wordings_of
from extraction.tables.model import StatementKind
from extraction.values import Influence
from memory.models import Fact, FactVersion, Finding
from memory.models.facts import RETIRED
from memory.scopes import WIDE, Scope


class FindingRow(NamedTuple):
    pk: int
    episode_id: int
    rank: int
    kind: str
    sentence: str
    scope: Scope
    keys: frozenset[str]
    # The facts that it is linked to.
    held_by: list[int]
    # What made the suggestion that it comes from. Empty if it comes from a correction.
    suggested_by: list[Influence]


class VersionRow(NamedTuple):
    fact_id: int
    number: int
    is_wide: bool
    layout_id: int | None
    is_learned: bool
    # It is the present version of a fact that is not retired.
    is_in_force: bool
    keys: frozenset[str]


def keys_matching(lesson: Lesson) -> frozenset[str]:
    """The keys of its wordings. A row that a person wrote may name no statement, and is then the same in each."""
    rows = lesson.sightings if isinstance(lesson, RowLesson) else ()
    placed = (
        replace(row, place=replace(row.place, statement=statement))
        for row in rows
        if row.place.is_primary and not row.place.statement
        for statement in StatementKind
    )
    return frozenset({*wordings_of(lesson), *map(wording_key, placed)})


def findings_near(fact: Fact, issuers: frozenset[int | None] | None) -> list[FindingRow]:
    """These issuers' findings about the fact's field. Withdrawn ones too, as their suggestions may have stood."""
    found = Finding.objects.filter(_of(issuers), field=fact.field, subject=fact.subject)
    held_by = defaultdict(list)
    for pk, fact_id in Fact.findings.through.objects.filter(finding__in=found).values_list("finding", "fact"):
        held_by[pk].append(fact_id)
    # Only a run's episode has values by field.
    suggested = KeyTransform("influences", KeyTransform(fact.field, "episode__produced"))
    columns = ("pk", "episode", "rank", "kind", "sentence", "key", "issuer", "doc_type", "layout")
    return [
        FindingRow(
            *(pk, episode_id, rank, kind, sentence),
            Scope(*scope),
            _keys_of(rule) | {key},
            held_by[pk],
            msgspec.convert(influences or [], list[Influence]),
        )
        for pk, episode_id, rank, kind, sentence, key, *scope, rule, influences in found.values_list(
            *columns, Cast("rule", TextField()), suggested
        )
    ]


def versions_near(fact: Fact, issuers: frozenset[int | None] | None) -> list[VersionRow]:
    """Of the field's other facts that may apply to these issuers, or that did at that version."""
    facts = Fact.objects.filter(field=fact.field, subject=fact.subject).exclude(pk=fact.pk)
    near = Q()
    if issuers is not None:
        near = Q(fact__in=facts.filter(WIDE | _of(issuers))) | Q(issuer_pk=None) | Q(issuer_pk__in=issuers)
    in_force = set(facts.exclude(status__in=RETIRED).values_list("pk", "version"))
    rows = FactVersion.objects.filter(near, fact__in=facts).values_list(
        "fact", "number", "issuer_pk", "layout", "authored", "key", Cast("rule", TextField())
    )
    return [
        VersionRow(pk, number, issuer is None, layout, not authored, (pk, number) in in_force, _keys_of(rule) | {key})
        for pk, number, issuer, layout, authored, key, rule in rows
    ]


def _of(issuers: frozenset[int | None] | None) -> Q:
    if issuers is None:
        return Q()
    return Q(issuer__in=issuers) | Q(issuer=None) if None in issuers else Q(issuer__in=issuers)


@lru_cache(maxsize=10_000)
def _keys_of(rule_json: str) -> frozenset[str]:
    """Cached, because every page about a fact traces it, and most of a fact's versions have the same rule."""
    return keys_matching(lesson_from_json(msgspec.json.decode(rule_json)))
