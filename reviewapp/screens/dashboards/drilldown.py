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

from extraction.fields import FieldSpec
from memory.models import Cause, Miss
from reviewapp.base.queries import matching
from reviewapp.catalog.models import DocumentType, Field
from reviewapp.documents.models import Document
from reviewapp.screens.dashboards import cells
from reviewapp.screens.dashboards.boards import memory_health, team
from reviewapp.screens.dashboards.counted_rules import with_rule_of
from reviewapp.screens.dashboards.selected_rows import APPROVED, SelectedRows
from reviewapp.tallies.models import Mistake, Standing, Tally

_TIMES = {"after": "From", "before": "Before"}
_NAMES = ArrayField(TextField())
_NO_NAMES = Value([], output_field=_NAMES)
# Pairs of a document's id and the names of the fields that were counted.
Hits = QuerySet[Any, tuple[Any, ...]]
Finder = Callable[[SelectedRows, dict[str, Any]], Hits]


class DetailsForm(forms.Form):
    """What some figures are narrowed by, besides the shared filters."""

    cause = forms.ChoiceField(choices=Cause.choices, required=False)
    miss = forms.ChoiceField(choices=Miss.choices, required=False)
    age = forms.ChoiceField(choices=[(key, label) for key, label, *_ in team.AGES], required=False)
    fact = forms.IntegerField(min_value=1, max_value=2**63 - 1, required=False)
    version = forms.IntegerField(min_value=1, max_value=2**31 - 1, required=False)
    after = forms.DateTimeField(required=False)
    before = forms.DateTimeField(required=False)

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value}

    def labels(self) -> list[str]:
        choices = {**dict(Cause.choices), **dict(Miss.choices), **{key: label for key, label, *_ in team.AGES}}
        given = self.given()
        times = [f"{word} {given.pop(name):%H:%M}" for name, word in _TIMES.items() if name in given]
        rule = [f"The rule of version {given.pop('version')}"] if "version" in given else []
        return [*(choices.get(value, f"Fact {value}") for value in given.values()), *rule, *times]


@dataclass(frozen=True, slots=True)
class Drilldown:
    title: str
    board: str
    find: Finder


@dataclass(frozen=True, slots=True)
class CountedValue:
    field: FieldSpec
    mistake: Mistake | None


@dataclass(frozen=True, slots=True)
class CountedDocument:
    document: Document
    tally: Tally | None
    values: Sequence[CountedValue]

    @property
    def handling(self) -> str:
        return cells.duration(self.tally.desk_seconds if self.tally else None).text


def _corrections(only: Q) -> Finder:
    def find(selected: SelectedRows, details: dict[str, Any]) -> Hits:
        mistakes = selected.mistakes().filter(only, matching(cause=details.get("cause"), miss=details.get("miss")))
        return mistakes.values_list("tally").annotate(names=ArrayAgg("field")).order_by("-day", "tally")

    return find


def _documents(only: Q, order: str = "-day", *, names: str | Value = _NO_NAMES) -> Finder:
    return lambda selected, _: selected.tallies().filter(only).order_by(order, "pk").values_list("pk", names)


def _with_fields_in(column: str, only: Q, *, listed: bool = True) -> Finder:
    find = _documents(only, names=column if listed else _NO_NAMES)
    return lambda selected, details: find(selected, details).filter(selected.has_field_in(column))


def _wrong_in_baseline(selected: SelectedRows, _: dict[str, Any]) -> Hits:
    """The values that were wrong without memory: `wrong` less `harmed`, plus `avoided`."""
    both = "ARRAY(SELECT unnest(%(expressions)s))"
    either_way = Func(F("wrong"), F("harmed"), template=both, arg_joiner=") EXCEPT SELECT unnest(", output_field=_NAMES)
    names = Func(either_way, F("avoided"), function="array_cat", output_field=_NAMES)
    tallies = selected.tallies().filter(
        selected.has_field_in("wrong") | selected.has_field_in("avoided"), compared=True
    )
    return (
        tallies.annotate(names=names)
        .filter(selected.has_field_in("names"))
        .order_by("-day", "pk")
        .values_list("pk", "names")
    )


def _waiting(selected: SelectedRows, details: dict[str, Any]) -> Hits:
    of_age = team.aged(details["age"], timezone.now()) if "age" in details else Q()
    return selected.waiting().filter(of_age).order_by("uploaded_at", "pk").values_list("pk", _NO_NAMES)


def _runs(selected: SelectedRows, _: dict[str, Any]) -> Hits:
    slowest_first = selected.runs().values("document").alias(longest=Max("seconds")).order_by("-longest", "document")
    return slowest_first.values_list("document", _NO_NAMES)


def _by_fact(rows: Callable[[SelectedRows], QuerySet[Any]], key: str) -> Finder:
    def find(selected: SelectedRows, details: dict[str, Any]) -> Hits:
        chosen = rows(selected).filter(matching(fact=details.get("fact")))
        if "fact" in details and "version" in details:
            chosen = chosen.filter(with_rule_of(details["fact"], details["version"]))
        hits: Hits = chosen.values_list(key).annotate(names=ArrayAgg("fact__field", distinct=True))
        return hits.order_by(key)

    return find


_COMPARED, _REJECTED = Q(compared=True), Q(standing=Standing.REJECTED)
DRILLDOWNS = {
    "checked": Drilldown("Documents with checked values", "repeats", _with_fields_in("checked", Q(), listed=False)),
    "corrections": Drilldown("Corrections", "repeats", _corrections(Q())),
    "repeats": Drilldown("Repeated errors", "repeats", _corrections(Q(repeated=True))),
    "first-time": Drilldown("First-time corrections", "repeats", _corrections(Q(repeated=False))),
    "compared": Drilldown(
        "Read with and without memory", "accuracy", _with_fields_in("checked", _COMPARED, listed=False)
    ),
    "wrong": Drilldown("Wrong at first pass", "accuracy", _with_fields_in("wrong", _COMPARED)),
    "wrong-unaided": Drilldown("Wrong without memory", "accuracy", _wrong_in_baseline),
    "avoided": Drilldown("Corrections avoided", "accuracy", _with_fields_in("avoided", Q())),
    "harmed": Drilldown("Made wrong by memory", "accuracy", _with_fields_in("harmed", Q())),
    "waiting": Drilldown("Waiting now, oldest first", "team", _waiting),
    "reviewed": Drilldown("Reviewed", "team", _documents(Q())),
    "decided": Drilldown("Approved or rejected", "team", _documents(APPROVED | _REJECTED)),
    "approved": Drilldown("Approved", "team", _documents(APPROVED)),
    "rejected": Drilldown("Rejected", "team", _documents(_REJECTED)),
    "timed": Drilldown("Handling time, longest first", "team", _documents(~Q(desk_seconds=None), "-desk_seconds")),
    "rechecked": Drilldown("Given a second review", "team", _with_fields_in("rechecked", Q(), listed=False)),
    "escaped": Drilldown("Errors that escaped first review", "team", _with_fields_in("escaped", Q())),
    "reopened": Drilldown("Reopened after approval", "team", _documents(Q(reopened=True), names="amended")),
    "shaped": Drilldown("Shaped by a fact", "memory", _by_fact(memory_health.uses, "filing__key")),
    "overruled": Drilldown(
        "Overruled by a reviewer",
        "memory",
        _by_fact(lambda selected: memory_health.uses(selected).filter(kept=False), "filing__key"),
    ),
    "contradicted": Drilldown(
        "Contradictions", "memory", _by_fact(memory_health.contradictions, "episode__filing__key")
    ),
    "runs": Drilldown("Extracted, slowest first", "runs", _runs),
}


def counted_documents(hits: Sequence[tuple[Any, ...]], selected: SelectedRows) -> list[CountedDocument]:
    named = {UUID(str(pk)): set(names) for pk, names in hits}
    wanted = Document.objects.select_related("issuer", "doc_type").defer("classification", "witnesses", "checks")
    documents, tallies = wanted.in_bulk(named), Tally.objects.select_related("reviewer").in_bulk(named)
    mistakes = {(each.tally_id, each.field): each for each in Mistake.objects.filter(tally__in=named)}
    fields = [selected.selection.field] if selected.selection.field else list(Field.objects.order_by("label"))
    types = DocumentType.objects.in_bulk()
    return [
        CountedDocument(
            documents[pk],
            tallies.get(pk),
            [
                CountedValue(field.spec_on(types.get(documents[pk].doc_type_id)), mistakes.get((pk, field.name)))
                for field in fields
                if field.name in names
            ],
        )
        for pk, names in named.items()
    ]
