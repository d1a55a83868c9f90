"""The documents behind each figure, and the values of each that it counted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add, sub
from typing import Any

from django import forms
from django.contrib.postgres.aggregates import ArrayAgg
from django.contrib.postgres.fields import ArrayField
from django.db.models import Count, F, Func, Max, Q, QuerySet, TextField, Value
from django.utils import timezone

from memory.models import Cause, Miss
from reviewapp.base.queries import matching
from reviewapp.screens.dashboards.boards import memory_health, tables, team
from reviewapp.screens.dashboards.boards.most_repeated import UNDIAGNOSED, UNKNOWN
from reviewapp.screens.dashboards.counted_rules import with_rule_of
from reviewapp.screens.dashboards.selected_rows import APPROVED, SelectedRows
from reviewapp.tallies.models import Standing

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
    table = forms.RegexField(r"^\w+\Z", required=False)
    column = forms.RegexField(r"^\w+\.\w+\Z", required=False)
    age = forms.ChoiceField(choices=[(key, label) for key, label, *_ in team.AGES], required=False)
    no_issuer = forms.BooleanField(required=False)
    fact = forms.IntegerField(min_value=1, max_value=2**63 - 1, required=False)
    version = forms.IntegerField(min_value=1, max_value=2**31 - 1, required=False)
    after = forms.DateTimeField(required=False)
    before = forms.DateTimeField(required=False)

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value}

    def labels(self, selected: SelectedRows) -> list[str]:
        choices = dict([*Cause.choices, *Miss.choices, _UNDIAGNOSED, *(age[:2] for age in team.AGES)])
        given = self.given()
        times = [
            f"{word} {timezone.localtime(given.pop(name)):%H:%M}" for name, word in _TIMES.items() if name in given
        ]
        rule = [f"The rule of version {given.pop('version')}"] if "version" in given else []
        issuer = ["No issuer"] if given.pop("no_issuer", False) else []
        table = [selected.table_label(given.pop("table"))] if "table" in given else []
        column = [selected.column_label(given.pop("column"))] if "column" in given else []
        return [
            *issuer,
            *table,
            *column,
            *(choices.get(value, f"Fact {value}") for value in given.values()),
            *rule,
            *times,
        ]


@dataclass(frozen=True, slots=True)
class Drilldown:
    title: str
    board: str
    find: Finder
    # What the figure counts, if not documents.
    unit: str = ""
    # The array of a `ColumnTally` that has the cells which it counts.
    listing: str = ""


def _corrections(only: Q, *, of_columns: bool = False) -> Finder:
    def find(selected: SelectedRows, details: dict[str, Any]) -> Hits:
        diagnosis = {
            key: "" if details[key] == UNKNOWN else details[key] for key in ("cause", "miss") if key in details
        }
        chosen = matching(issuer__isnull=details.get("no_issuer"), field=details.get("column"))
        mistakes = selected.mistakes(of_columns=of_columns).filter(only, chosen, **diagnosis)
        return (
            mistakes.values_list("tally").annotate(names=ArrayAgg("field"), times=Count("*")).order_by("-at", "tally")
        )

    return find


def _in_tables(figure: str, title: str, board: str, only: Q, listing: str = "") -> dict[str, Drilldown]:
    """`only` are the columns that add to the figure."""

    def find(selected: SelectedRows, details: dict[str, Any]) -> Hits:
        columns = selected.columns().filter(only, matching(table=details.get("table"), field=details.get("column")))
        hits: Hits = columns.values_list("tally").annotate(names=ArrayAgg("field"), times=tables.SUMS[figure])
        return hits.order_by("-at", "tally")

    return {figure: Drilldown(title, board, find, "row" if figure.startswith("rows") else "cell", listing)}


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
    "column-corrections": Drilldown("Columns corrected", "repeats", _corrections(Q(), of_columns=True), "column"),
    "column-repeats": Drilldown(
        "Repeated errors in tables", "repeats", _corrections(Q(repeated=True), of_columns=True), "column"
    ),
    **_in_tables("cells", "Cells checked", "accuracy", Q(checked__gt=0)),
    **_in_tables("cells-right", "Cells right at first pass", "accuracy", Q(checked__gt=F("wrong__len"))),
    **_in_tables("cells-wrong", "Cells wrong at first pass", "accuracy", ~Q(wrong=[]), "wrong"),
    **_in_tables("rows-added", "Rows that reviewers added", "accuracy", ~Q(added=[]), "added"),
    **_in_tables("rows-removed", "Rows that reviewers removed", "accuracy", Q(removed__gt=0)),
    **_in_tables("cells-rechecked", "Cells given a second review", "team", Q(rechecked__gt=0)),
    **_in_tables("cells-escaped", "Cells that escaped first review", "team", ~Q(escaped=[]), "escaped"),
    **_in_tables("cells-amended", "Cells changed on reopening", "team", ~Q(amended=[]), "amended"),
    "runs": Drilldown("Extracted, slowest first", "runs", _runs, "run"),
}
