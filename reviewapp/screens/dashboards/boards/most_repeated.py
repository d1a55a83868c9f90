"""The errors that repeat most, and what would fix each."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Count, Max, Q, QuerySet
from django.utils import timezone

from extraction.fields import WITH_READERS
from extraction.lessons.kinds import competing_kinds
from memory.models import Cause, Fact, FactStatus, Filing, Issuer, Miss
from memory.scopes import Scope
from reviewapp.catalog.models import Field
from reviewapp.screens.dashboards import cells
from reviewapp.screens.dashboards.cells import ReportCell
from reviewapp.screens.dashboards.report import Column, ReportPanel, label_column
from reviewapp.screens.dashboards.selected_rows import SelectedRows
from reviewapp.tallies.models import Mistake
from reviewapp.web.display import day
from reviewapp.web.links import url_for

MOST_SHOWN = 15
# For a cause or a reason that is still empty: what it is called in a link, and on the page.
UNKNOWN, UNDIAGNOSED = "unknown", "Being diagnosed"
# In the order in which they call for attention.
_REMEDIES: dict[str, str] = {
    FactStatus.SUSPENDED: "Decide the suspended fact",
    FactStatus.PENDING: "Decide the pending fact",
    FactStatus.EXPIRED: "Reconfirm the expired fact",
    FactStatus.ACTIVE: "Check the active fact",
    FactStatus.CANDIDATE: "Look at the candidate",
}


@dataclass(frozen=True, slots=True)
class _RepeatedError:
    issuer: Issuer | None
    # A field's name, or a column's.
    field: str
    cause: str
    times: int
    latest: date
    doc_types: list[str]
    misses: dict[Miss, int]


def most_repeated_panel(selected: SelectedRows, *, of_columns: bool = False) -> ReportPanel:
    fields = Field.objects.in_bulk()

    def link(error: _RepeatedError) -> str:
        theirs = selected.narrowed(issuer=error.issuer, field=fields.get(error.field))
        figure, column = ("column-repeats", error.field) if of_columns else ("repeats", None)
        return theirs.link(figure, column=column, cause=error.cause or UNKNOWN, no_issuer=not error.issuer)

    rows = [
        [
            cells.text(error.issuer.name, url_for("issuers:issuer", error.issuer.pk))
            if error.issuer
            else cells.text("Unknown"),
            cells.text(selected.column_label(error.field) if of_columns else selected.label_of(fields[error.field])),
            cells.text(cause_label(error.cause)),
            cells.count(error.times, link(error)),
            ReportCell(day(error.latest), error.latest),
            cells.text(", ".join(f"{miss.label} ({times})" for miss, times in error.misses.items() if times)),
            _fix(error, selected),
        ]
        for error in _most_repeated(selected.mistakes(of_columns=of_columns))
    ]
    return ReportPanel(
        "Most repeated errors in tables" if of_columns else "Most repeated errors",
        f"The top {MOST_SHOWN}. The reason is memory's state when the correction was made; the fix is as of now.",
        [
            *map(label_column, ("Issuer", "Column" if of_columns else "Field", "Cause")),
            Column("Repeats"),
            *map(label_column, ("Latest", "Why memory missed it", "Fix")),
        ],
        rows,
        wide=True,
        empty="No error was repeated.",
    )


def _most_repeated(mistakes: QuerySet[Mistake]) -> list[_RepeatedError]:
    groups = list(
        mistakes.filter(repeated=True)
        .values_list("issuer", "field", "cause")
        .annotate(
            times=Count("*"),
            latest=Max("at"),
            types=ArrayAgg("doc_type", distinct=True, order_by="doc_type"),
            **{miss.value: Count("pk", filter=Q(miss=miss)) for miss in Miss},
        )
        .order_by("-times", "-latest", "issuer", "field", "cause")[:MOST_SHOWN]
    )
    issuers = Issuer.objects.in_bulk({group[0] for group in groups} - {None})
    return [
        _RepeatedError(
            issuers.get(issuer_id),
            name,
            cause,
            times,
            timezone.localdate(latest),
            types,
            dict(zip(Miss, misses, strict=True)),
        )
        for issuer_id, name, cause, times, latest, types, *misses in groups
    ]


def _fix(error: _RepeatedError, selected: SelectedRows) -> ReportCell:
    """The error may repeat in several types of document and layouts, and is covered only if a fact applies in each."""
    issuer_id = error.issuer.pk if error.issuer else None
    facts = {scope: _narrowest_fact(error, scope) for scope in _scopes_of(error, selected)}
    uncovered = [scope for scope, fact in facts.items() if not fact]
    if not uncovered:
        fact = min(filter(None, facts.values()), key=lambda fact: (fact.status == FactStatus.ACTIVE, _urgency(fact)))
        is_covered = fact.status == FactStatus.ACTIVE and not error.misses[Miss.FACT_WRONG]
        remedy = "An active fact now covers it" if is_covered else _REMEDIES[fact.status]
        return cells.text(remedy, url_for("memory:fact", fact.pk))
    subject = {"issuer": issuer_id, "field": error.field}
    # A lesson about a column is taught in the grid.
    if selected.may_decide_facts and "." not in error.field:
        where = {"doc_type": uncovered[0].doc_type, "layout": uncovered[0].layout_id}
        return cells.text("Write a fact", url_for("memory:write", **subject, **where))
    return cells.text("No fact: see the episodes", url_for("memory:episodes", **subject))


def _scopes_of(error: _RepeatedError, selected: SelectedRows) -> list[Scope]:
    """Of the documents in which it was repeated."""
    issuer_id = error.issuer.pk if error.issuer else None
    layouts: dict[str, list[int | None]] = defaultdict(list)
    if not set(error.doc_types) <= set(WITH_READERS):
        same = {"issuer": issuer_id, "field": error.field, "cause": error.cause, "repeated": True}
        keys = selected.mistakes(of_columns="." in error.field).filter(**same).values_list("tally", flat=True)
        filings = Filing.objects.filter(key__in=list(map(str, keys))).order_by("layout")
        for doc_type, layout_id in filings.values_list("doc_type", "layout").distinct():
            layouts[doc_type].append(layout_id)
    return [Scope(issuer_id, name, pk) for name in error.doc_types for pk in layouts[name] or [None]]


def _narrowest_fact(error: _RepeatedError, scope: Scope) -> Fact | None:
    facts = scope.applying_facts().filter(field=error.field, kind__in=competing_kinds(error.cause))
    live = facts.filter(status__in=_REMEDIES).defer("backtest").order_by("pk")
    return min(live, key=lambda fact: (Scope.of(fact).reach_to(scope).rank, _urgency(fact)), default=None)


def _urgency(fact: Fact) -> int:
    return list(_REMEDIES).index(fact.status)


def cause_label(cause: str) -> str:
    return Cause(cause).label if cause else UNDIAGNOSED
