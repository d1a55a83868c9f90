"""The documents behind each figure, and the values of each that it counted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add, sub
from typing import Any
from uuid import UUID

from django import forms
from django.contrib.postgres.aggregates import ArrayAgg
from django.contrib.postgres.fields import ArrayField
from django.db.models import Count, F, Func, Max, Q, QuerySet, TextField, Value
from django.utils import timezone

from extraction.fields import FieldSpec
from memory.models import Cause, Miss
from reviewapp.base.queries import matching
from reviewapp.catalog.models import DocumentType, Field
from reviewapp.documents.models import Document
from reviewapp.screens.dashboards import cells
from reviewapp.screens.dashboards.boards import memory_health, team
from reviewapp.screens.dashboards.boards.most_repeated import UNDIAGNOSED, UNKNOWN
from reviewapp.screens.dashboards.counted_rules import with_rule_of
from reviewapp.screens.dashboards.selected_rows import APPROVED, SelectedRows
from reviewapp.tallies.models import Mistake, Standing, Tally

_TIMES = {"after": "From", "before": "Before"}
_UNDIAGNOSED = (UNKNOWN, UNDIAGNOSED)
_NAMES = ArrayField(TextField())
_NO_NAMES = Value([], output_field=_NAMES)
# A document's id, the `names` of the fields that were counted, and how many `times` it adds to the figure.
Hits = QuerySet[Any, tuple[Any, ...]]
Finder = Callable[[SelectedRows, dict[str, Any]], Hits]


class DetailsForm(forms.Form):
    """What some figures are narrowed by, besides the shared filters."""

    cause = forms.ChoiceField(choices=[*Cause.choices, _UNDIAGNOSED], required=False)
    miss = forms.ChoiceField(choices=[*Miss.choices, _UNDIAGNOSED], required=False)
    age = forms.ChoiceField(choices=[(key, label) for key, label, *_ in team.AGES], required=False)
    no_issuer = forms.BooleanField(required=False)
    fact = forms.IntegerField(min_value=1, max_value=2**63 - 1, required=False)
    version = forms.IntegerField(min_value=1, max_value=2**31 - 1, required=False)
    after = forms.DateTimeField(required=False)
    before = forms.DateTimeField(required=False)

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value}

    def labels(self) -> list[str]:
        choices = dict([*Cause.choices, *Miss.choices, _UNDIAGNOSED, *(age[:2] for age in team.AGES)])
        given = self.given()
        times = [
            f"{word} {timezone.localtime(given.pop(name)):%H:%M}" for name, word in _TIMES.items() if name in given
        ]
        rule = [f"The rule of version {given.pop('version')}"] if "version" in given else []
        issuer = ["No issuer"] if given.pop("no_issuer", False) else []
        return [*issuer, *(choices.get(value, f"Fact {value}") for value in given.values()), *rule, *times]


@dataclass(frozen=True, slots=True)
class Drilldown:
    title: str
    board: str
    find: Finder
    # What the figure counts, if not documents.
    unit: str = ""


@dataclass(frozen=True, slots=True)
class CountedValue:
    field: FieldSpec
    mistake: Mistake | None


@dataclass(frozen=True, slots=True)
class CountedDocument:
    document: Document
    tally: Tally | None
    values: Sequence[CountedValue]
    times: int

    @property
    def handling(self) -> str:
        return cells.duration(self.tally.desk_seconds if self.tally else None).text


def _corrections(only: Q) -> Finder:
    def find(selected: SelectedRows, details: dict[str, Any]) -> Hits:
        diagnosis = {
            key: "" if details[key] == UNKNOWN else details[key] for key in ("cause", "miss") if key in details
        }
        mistakes = selected.mistakes().filter(only, matching(issuer__isnull=details.get("no_issuer")), **diagnosis)
        return (
            mistakes.values_list("tally").annotate(names=ArrayAgg("field"), times=Count("*")).order_by("-at", "tally")
        )

    return find


def _listed(rows: QuerySet[Any], order: str, names: F | Value = _NO_NAMES) -> Hits:
    hits: Hits = rows.annotate(names=names, times=Value(1)).values_list("pk", "names", "times")
    return hits.order_by(order, "pk")


def _documents(only: Q, order: str = "-at", *, names: F | Value = _NO_NAMES) -> Finder:
    return lambda selected, _: _listed(selected.tallies().filter(only), order, names)


def _values(*arrays: str, less: Sequence[str] = (), only: Q | None = None) -> Finder:
    """The values that a tally's `arrays` name, less those that some others name."""

    def joined(columns: Sequence[str]) -> Func:
        return Func(_NO_NAMES, *columns, template="(%(expressions)s)", arg_joiner=" || ", output_field=_NAMES)

    def find(selected: SelectedRows, _: dict[str, Any]) -> Hits:
        names = Func(
            joined(arrays),
            joined(less),
            template="ARRAY(SELECT unnest(%(expressions)s))",
            arg_joiner=") EXCEPT ALL SELECT unnest(",
            output_field=_NAMES,
        )
        times = reduce(sub, map(selected.values_in, less), reduce(add, map(selected.values_in, arrays)))
        tallies = selected.tallies().filter(only or Q()).annotate(names=names, times=times).filter(times__gt=0)
        return tallies.order_by("-at", "pk").values_list("pk", "names", "times")

    return find


def _waiting(selected: SelectedRows, details: dict[str, Any]) -> Hits:
    of_age = team.aged(details["age"], timezone.now()) if "age" in details else Q()
    return _listed(selected.waiting().filter(of_age), "uploaded_at")


def _runs(selected: SelectedRows, _: dict[str, Any]) -> Hits:
    slowest_first = selected.runs().values("document").alias(longest=Max("seconds")).order_by("-longest", "document")
    return slowest_first.annotate(names=_NO_NAMES, times=Count("*")).values_list("document", "names", "times")


def _by_fact(rows: Callable[[SelectedRows], QuerySet[Any]], key: str) -> Finder:
    def find(selected: SelectedRows, details: dict[str, Any]) -> Hits:
        chosen = rows(selected).filter(matching(fact=details.get("fact")))
        if "fact" in details and "version" in details:
            chosen = chosen.filter(with_rule_of(details["fact"], details["version"]))
        hits: Hits = chosen.values_list(key).annotate(names=ArrayAgg("fact__field", distinct=True), times=Count("*"))
        return hits.order_by(key)

    return find


def _uses(**only: bool) -> Finder:
    return _by_fact(lambda selected: memory_health.uses(selected).filter(**only), "filing__key")


_COMPARED, _REJECTED = Q(compared=True), Q(standing=Standing.REJECTED)
DRILLDOWNS = {
    "checked": Drilldown("Values checked", "repeats", _values("checked"), "value"),
    "corrections": Drilldown("Corrections", "repeats", _corrections(Q()), "correction"),
    "repeats": Drilldown("Repeated errors", "repeats", _corrections(Q(repeated=True)), "correction"),
    "first-time": Drilldown("First-time corrections", "repeats", _corrections(Q(repeated=False)), "correction"),
    "compared": Drilldown("Read with and without memory", "accuracy", _values("checked", only=_COMPARED), "value"),
    "right": Drilldown("Right at first pass", "accuracy", _values("checked", less=["wrong"], only=_COMPARED), "value"),
    "right-unaided": Drilldown(
        "Right without memory",
        "accuracy",
        _values("checked", "harmed", less=["wrong", "avoided"], only=_COMPARED),
        "value",
    ),
    "wrong": Drilldown("Wrong at first pass", "accuracy", _values("wrong", only=_COMPARED), "value"),
    "wrong-unaided": Drilldown(
        "Wrong without memory", "accuracy", _values("wrong", "avoided", less=["harmed"], only=_COMPARED), "value"
    ),
    "avoided": Drilldown("Corrections avoided", "accuracy", _values("avoided"), "value"),
    "harmed": Drilldown("Made wrong by memory", "accuracy", _values("harmed"), "value"),
    "spared-model": Drilldown("Model not needed", "accuracy", _values("spared_model"), "value"),
    "waiting": Drilldown("Waiting now, oldest first", "team", _waiting),
    "reviewed": Drilldown("Reviewed", "team", _documents(Q())),
    "decided": Drilldown("Approved or rejected", "team", _documents(APPROVED | _REJECTED)),
    "approved": Drilldown("Approved", "team", _documents(APPROVED)),
    "rejected": Drilldown("Rejected", "team", _documents(_REJECTED)),
    "imported": Drilldown("Imported", "team", lambda selected, _: _listed(selected.imports(), "-at")),
    "timed": Drilldown("Handling time, longest first", "team", _documents(~Q(desk_seconds=None), "-desk_seconds")),
    "rechecked": Drilldown("Given a second review", "team", _values("rechecked"), "value"),
    "escaped": Drilldown("Errors that escaped first review", "team", _values("escaped"), "value"),
    "reopened": Drilldown("Reopened after approval", "team", _documents(Q(reopened=True), names=F("amended"))),
    "shaped": Drilldown("Shaped by a fact", "memory", _uses(), "use"),
    "stood": Drilldown("Uses that stood", "memory", _uses(kept=True), "use"),
    "overruled": Drilldown("Overruled by a reviewer", "memory", _uses(kept=False), "use"),
    "contradicted": Drilldown(
        "Contradictions", "memory", _by_fact(memory_health.contradictions, "episode__filing__key"), "contradiction"
    ),
    "runs": Drilldown("Extracted, slowest first", "runs", _runs, "run"),
}


def counted_documents(hits: Sequence[tuple[Any, ...]], selected: SelectedRows) -> list[CountedDocument]:
    named = {UUID(str(pk)): set(names) for pk, names, _ in hits}
    times = {UUID(str(pk)): number for pk, _, number in hits}
    wanted = Document.objects.select_related("issuer", "doc_type").defer("classification", "witnesses", "checks")
    reviewed = Tally.objects.exclude(standing=Standing.IMPORTED).select_related("reviewer")
    documents, tallies = wanted.in_bulk(named), reviewed.in_bulk(named)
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
            times[pk],
        )
        for pk, names in named.items()
    ]
