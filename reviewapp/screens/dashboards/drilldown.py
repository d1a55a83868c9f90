"""The documents behind each figure, and the values of each that it counted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django import forms
from django.contrib.postgres.aggregates import ArrayAgg
from django.contrib.postgres.fields import ArrayField
from django.db.models import F, Func, Max, Q, QuerySet, TextField, Value
from django.utils import timezone

from memory.models import Cause, Miss
from reviewapp.catalog.models import Field
from reviewapp.documents.models import Document
from reviewapp.exports.selection import matching
from reviewapp.screens.dashboards.boards import memory_health, team
from reviewapp.screens.dashboards.report import duration
from reviewapp.screens.dashboards.selected_rows import APPROVED, Scope
from reviewapp.tallies.models import Mistake, Standing, Tally

_TIMES = {"after": "From", "before": "Before"}
_NAMES = ArrayField(TextField())
_NO_NAMES = Value([], output_field=_NAMES)
# Pairs of a document's id and the names of the fields that were counted.
Hits = QuerySet[Any, tuple[Any, ...]]


class DetailsForm(forms.Form):
    """What some figures are narrowed by, besides the shared filters."""

    cause = forms.ChoiceField(choices=Cause.choices, required=False)
    miss = forms.ChoiceField(choices=Miss.choices, required=False)
    age = forms.ChoiceField(choices=[(key, label) for key, label, *_ in team.AGES], required=False)
    fact = forms.IntegerField(min_value=1, max_value=2**63 - 1, required=False)
    after = forms.DateTimeField(required=False)
    before = forms.DateTimeField(required=False)

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value}

    def labels(self) -> list[str]:
        choices = {**dict(Cause.choices), **dict(Miss.choices), **{key: label for key, label, *_ in team.AGES}}
        given = self.given()
        times = [f"{word} {given.pop(name):%H:%M}" for name, word in _TIMES.items() if name in given]
        return [*(choices.get(value, f"Fact {value}") for value in given.values()), *times]


@dataclass(frozen=True, slots=True)
class Figure:
    title: str
    board: str
    find: Callable[[Scope, dict[str, Any]], Hits]


@dataclass(frozen=True, slots=True)
class CountedValue:
    field: Field
    mistake: Mistake | None


@dataclass(frozen=True, slots=True)
class Line:
    document: Document
    tally: Tally | None
    values: Sequence[CountedValue]

    @property
    def handling(self) -> str:
        return duration(self.tally.desk_seconds if self.tally else None).text


def _corrections(only: Q) -> Callable[[Scope, dict[str, Any]], Hits]:
    def find(scope: Scope, details: dict[str, Any]) -> Hits:
        mistakes = scope.mistakes().filter(only, matching(cause=details.get("cause"), miss=details.get("miss")))
        return mistakes.values_list("tally").annotate(names=ArrayAgg("field")).order_by("-day", "tally")

    return find


def _documents(only: Q, order: str = "-day") -> Callable[[Scope, dict[str, Any]], Hits]:
    return lambda scope, _: scope.tallies().filter(only).order_by(order, "pk").values_list("pk", _NO_NAMES)


def _naming(column: str, only: Q, *, listed: bool = True) -> Callable[[Scope, dict[str, Any]], Hits]:
    def find(scope: Scope, _: dict[str, Any]) -> Hits:
        tallies = scope.tallies().filter(only, scope.naming(column)).order_by("-day", "pk")
        return tallies.values_list("pk", column if listed else _NO_NAMES)

    return find


def _wrong_unaided(scope: Scope, _: dict[str, Any]) -> Hits:
    both = "ARRAY(SELECT unnest(%(expressions)s))"
    either_way = Func(F("wrong"), F("harmed"), template=both, arg_joiner=") EXCEPT SELECT unnest(", output_field=_NAMES)
    names = Func(either_way, F("avoided"), function="array_cat", output_field=_NAMES)
    tallies = scope.tallies().filter(scope.naming("wrong") | scope.naming("avoided"), compared=True)
    return tallies.annotate(names=names).filter(scope.naming("names")).order_by("-day", "pk").values_list("pk", "names")


def _reopened(scope: Scope, _: dict[str, Any]) -> Hits:
    return scope.tallies().filter(reopened=True).order_by("-day", "pk").values_list("pk", "amended")


def _waiting(scope: Scope, details: dict[str, Any]) -> Hits:
    of_age = team.aged(details["age"], timezone.now()) if "age" in details else Q()
    return scope.waiting().filter(of_age).order_by("uploaded_at", "pk").values_list("pk", _NO_NAMES)


def _runs(scope: Scope, _: dict[str, Any]) -> Hits:
    slowest_first = scope.runs().values("document").alias(longest=Max("seconds")).order_by("-longest", "document")
    return slowest_first.values_list("document", _NO_NAMES)


def _by_fact(rows: Callable[[Scope], QuerySet[Any]], key: str) -> Callable[[Scope, dict[str, Any]], Hits]:
    def find(scope: Scope, details: dict[str, Any]) -> Hits:
        chosen = rows(scope).filter(matching(fact=details.get("fact")))
        hits: Hits = chosen.values_list(key).annotate(names=ArrayAgg("fact__field", distinct=True))
        return hits.order_by(key)

    return find


_COMPARED, _REJECTED = Q(compared=True), Q(standing=Standing.REJECTED)
FIGURES = {
    "checked": Figure("Documents with checked values", "repeats", _naming("checked", Q(), listed=False)),
    "corrections": Figure("Corrections", "repeats", _corrections(Q())),
    "repeats": Figure("Repeated errors", "repeats", _corrections(Q(repeated=True))),
    "first-time": Figure("First-time corrections", "repeats", _corrections(Q(repeated=False))),
    "compared": Figure("Read with and without memory", "accuracy", _naming("checked", _COMPARED, listed=False)),
    "wrong": Figure("Wrong at first pass", "accuracy", _naming("wrong", _COMPARED)),
    "wrong-unaided": Figure("Wrong without memory", "accuracy", _wrong_unaided),
    "avoided": Figure("Corrections avoided", "accuracy", _naming("avoided", Q())),
    "harmed": Figure("Made wrong by memory", "accuracy", _naming("harmed", Q())),
    "waiting": Figure("Waiting now, oldest first", "team", _waiting),
    "reviewed": Figure("Reviewed", "team", _documents(Q())),
    "decided": Figure("Approved or rejected", "team", _documents(APPROVED | _REJECTED)),
    "approved": Figure("Approved", "team", _documents(APPROVED)),
    "rejected": Figure("Rejected", "team", _documents(_REJECTED)),
    "timed": Figure("Handling time, longest first", "team", _documents(~Q(desk_seconds=None), "-desk_seconds")),
    "rechecked": Figure("Given a second review", "team", _naming("rechecked", Q(), listed=False)),
    "escaped": Figure("Errors that escaped first review", "team", _naming("escaped", Q())),
    "reopened": Figure("Reopened after approval", "team", _reopened),
    "shaped": Figure("Shaped by a fact", "memory", _by_fact(memory_health.uses, "filing__key")),
    "overruled": Figure(
        "Overruled by a reviewer",
        "memory",
        _by_fact(lambda scope: memory_health.uses(scope).filter(kept=False), "filing__key"),
    ),
    "contradicted": Figure("Contradictions", "memory", _by_fact(memory_health.contradictions, "episode__filing__key")),
    "runs": Figure("Extracted, slowest first", "runs", _runs),
}


def lines_of(hits: Sequence[tuple[Any, ...]], scope: Scope) -> list[Line]:
    named = {UUID(str(pk)): set(names) for pk, names in hits}
    wanted = Document.objects.select_related("issuer", "doc_type").defer("classification", "witnesses", "checks")
    documents, tallies = wanted.in_bulk(named), Tally.objects.select_related("reviewer").in_bulk(named)
    mistakes = {(each.tally_id, each.field): each for each in Mistake.objects.filter(tally__in=named)}
    fields = [scope.selection.field] if scope.selection.field else list(Field.objects.order_by("label"))
    return [
        Line(
            documents[pk],
            tallies.get(pk),
            [CountedValue(field, mistakes.get((pk, field.name))) for field in fields if field.name in names],
        )
        for pk, names in named.items()
    ]
