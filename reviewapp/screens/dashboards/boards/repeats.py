"""Whether errors stop repeating, which ones do not, and what would fix them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Count, Max, Q, QuerySet
from django.utils import timezone

from extraction.lessons.kinds import competing_kinds
from memory.models import Cause, Fact, FactStatus, Issuer, Miss
from memory.scopes import Scope
from reviewapp.catalog.models import Field
from reviewapp.screens.dashboards import cells
from reviewapp.screens.dashboards.cells import ReportCell
from reviewapp.screens.dashboards.periods import ChartPeriod
from reviewapp.screens.dashboards.rates import Rate
from reviewapp.screens.dashboards.report import Chart, Column, Report, ReportPanel, Stat, label_column, period_column
from reviewapp.screens.dashboards.selected_rows import APPROVED, SelectedRows, by_period, total
from reviewapp.tallies.models import Mistake
from reviewapp.web.display import day
from reviewapp.web.links import url_for

MOST_SHOWN = 15
# For a cause or a reason that is still empty: what it is called in a link, and on the page.
UNKNOWN, UNDIAGNOSED = "unknown", "Being diagnosed"
_REPEATED = Q(repeated=True)
_COUNTS = {"corrections": Count("*"), "repeats": Count("pk", filter=_REPEATED)}
_BREAKDOWN_COLUMNS = (Column("Corrections"), Column("Repeats"))
_REASONS = {
    Miss.NO_LESSON.label: "Memory had nothing to say about it, or was switched off.",
    Miss.FACT_PENDING.label: "A fact about it was a candidate, pending or suspended, and so awaited a decision.",
    Miss.FACT_EXPIRED.label: "A fact about it had expired or decayed.",
    Miss.FACT_WRONG.label: "An active fact or a suggestion was at hand, and the value was still wrong.",
}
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
    field: Field
    cause: str
    times: int
    latest: date
    doc_types: list[str]
    misses: dict[Miss, int]


def build(selected: SelectedRows) -> Report:
    periods = selected.periods(selected.tallies().filter(APPROVED))
    counts = by_period(selected.tallies(), periods, checked=selected.count_values("checked"))
    corrections = by_period(selected.mistakes(), periods, **_COUNTS)
    for each, more in zip(counts, corrections, strict=True):
        each.update(more)
    panels = [_over_time(selected, periods, counts), _most_repeated_panel(selected), *_breakdowns(selected)]
    return Report(_stats(selected, periods, counts), panels, terms=_REASONS)


def _stats(selected: SelectedRows, periods: Sequence[ChartPeriod], counts: Sequence[Counter[str]]) -> list[Stat]:
    repeats, corrections = total(counts, "repeats"), total(counts, "corrections")
    overall, among = Rate(repeats, total(counts, "checked")), Rate(repeats, corrections)
    latest = Rate(total(counts[-1:], "repeats"), total(counts[-1:], "checked"))
    return [
        Stat(
            "Repeated-error rate",
            cells.share(overall, selected.link("repeats")),
            f"{overall.basis} values checked",
            "Repeated errors as a share of the values checked on approved documents. A correction is a repeated error "
            "if the same field had already been corrected for the same cause on another of that issuer's approved "
            "documents, or if an active fact should have prevented it. Unchecked and imported values do not count.",
            "%",
        ),
        Stat(
            _latest(periods[-1]) if periods else "The latest period",
            cells.share(latest, selected.within(periods[-1]).link("repeats") if periods else ""),
            f"{latest.basis} values checked",
            "The same rate for the chart's last point, whose period may not be over.",
            "%",
        ),
        Stat(
            "Corrections",
            cells.count(corrections, selected.link("corrections")),
            f"{corrections - repeats:,} for the first time",
            "Values that a reviewer changed, on documents that stand approved. One that was undone does not count.",
        ),
        Stat(
            "Corrections that were repeats",
            cells.share(among, selected.link("repeats")),
            f"{among.basis} corrections",
            "Repeated errors as a share of all corrections.",
            "%",
        ),
    ]


def _latest(period: ChartPeriod) -> str:
    return f"Since {period.label}" if period.is_part_of_day else f"The latest {period.unit.lower()}"


def _over_time(selected: SelectedRows, periods: Sequence[ChartPeriod], counts: Sequence[Counter[str]]) -> ReportPanel:
    rows = []
    for period, each in zip(periods, counts, strict=True):
        link, new = selected.within(period).link, each["corrections"] - each["repeats"]
        rows.append(
            [
                cells.period_name(period),
                cells.count(each["checked"], link("checked")),
                cells.count(each["repeats"], link("repeats")),
                cells.share(Rate(each["repeats"], each["checked"]), link("repeats")),
                cells.count(new, link("first-time")),
                cells.share(Rate(new, each["checked"]), link("first-time")),
            ]
        )
    return ReportPanel(
        "Repeated-error rate over time",
        "Corrections that someone had made before, or that an active fact should have prevented, as a share of the "
        "values checked. By time of approval.",
        [
            period_column(periods),
            Column("Values checked"),
            Column("Repeats"),
            Column("Repeated errors", "%"),
            Column("First-time corrections"),
            Column("First-time errors", "%"),
        ],
        rows,
        Chart("line", {"First-time errors": "plain", "Repeated errors": "accent"}),
        wide=True,
    )


def _most_repeated_panel(selected: SelectedRows) -> ReportPanel:
    rows = [
        [
            cells.text(error.issuer.name, url_for("issuers:issuer", error.issuer.pk))
            if error.issuer
            else cells.text("Unknown"),
            cells.text(selected.label_of(error.field)),
            cells.text(_cause_label(error.cause)),
            cells.count(
                error.times,
                selected.narrowed(issuer=error.issuer, field=error.field).link(
                    "repeats", cause=error.cause or UNKNOWN, no_issuer=not error.issuer
                ),
            ),
            ReportCell(day(error.latest), error.latest),
            cells.text(", ".join(f"{miss.label} ({times})" for miss, times in error.misses.items() if times)),
            _fix(error, selected),
        ]
        for error in _most_repeated(selected)
    ]
    return ReportPanel(
        "Most repeated errors",
        f"The top {MOST_SHOWN}. The reason is memory's state when the correction was made; the fix is as of now.",
        [
            *map(label_column, ("Issuer", "Field", "Cause")),
            Column("Repeats"),
            *map(label_column, ("Latest", "Why memory missed it", "Fix")),
        ],
        rows,
        wide=True,
        empty="No error was repeated.",
    )


def _most_repeated(selected: SelectedRows) -> list[_RepeatedError]:
    groups = list(
        selected.mistakes()
        .filter(_REPEATED)
        .values_list("issuer", "field", "cause")
        .annotate(
            times=Count("*"),
            latest=Max("at"),
            types=ArrayAgg("doc_type", distinct=True, order_by="doc_type"),
            **{miss.value: Count("pk", filter=Q(miss=miss)) for miss in Miss},
        )
        .order_by("-times", "-latest", "issuer", "field", "cause")[:MOST_SHOWN]
    )
    issuers, fields = Issuer.objects.in_bulk({group[0] for group in groups} - {None}), Field.objects.in_bulk()
    return [
        _RepeatedError(
            issuers.get(issuer_id),
            fields[name],
            cause,
            times,
            timezone.localdate(latest),
            types,
            dict(zip(Miss, misses, strict=True)),
        )
        for issuer_id, name, cause, times, latest, types, *misses in groups
    ]


def _fix(error: _RepeatedError, selected: SelectedRows) -> ReportCell:
    """The error may repeat in several types of document, and is covered only if a fact applies in each."""
    issuer_id = error.issuer.pk if error.issuer else None
    facts = {doc_type: _narrowest_fact(error, Scope(issuer_id, doc_type)) for doc_type in error.doc_types}
    uncovered = [doc_type for doc_type, fact in facts.items() if not fact]
    if not uncovered:
        fact = min(filter(None, facts.values()), key=lambda fact: (fact.status == FactStatus.ACTIVE, _urgency(fact)))
        is_covered = fact.status == FactStatus.ACTIVE and not error.misses[Miss.FACT_WRONG]
        remedy = "An active fact now covers it" if is_covered else _REMEDIES[fact.status]
        return cells.text(remedy, url_for("memory:fact", fact.pk))
    subject = {"issuer": issuer_id, "field": error.field.name}
    if selected.may_decide_facts:
        return cells.text("Write a fact", url_for("memory:write", **subject, doc_type=uncovered[0]))
    return cells.text("No fact: see the episodes", url_for("memory:episodes", **subject))


def _narrowest_fact(error: _RepeatedError, scope: Scope) -> Fact | None:
    facts = scope.applying_facts().filter(field=error.field.name, kind__in=competing_kinds(error.cause))
    live = facts.filter(status__in=_REMEDIES).defer("backtest").order_by("pk")
    return min(live, key=lambda fact: (Scope.of(fact).is_wide, _urgency(fact)), default=None)


def _urgency(fact: Fact) -> int:
    return list(_REMEDIES).index(fact.status)


def _breakdowns(selected: SelectedRows) -> list[ReportPanel]:
    mistakes, fields = selected.mistakes(), Field.objects.in_bulk()
    top = _counts_by("issuer", mistakes.exclude(issuer=None), most=MOST_SHOWN)
    issuers = Issuer.objects.in_bulk(top)
    causes = [
        _breakdown_row(_cause_label(key), counts, selected, cause=key or UNKNOWN)
        for key, counts in _counts_by("cause", mistakes).items()
    ]
    misses = [
        _breakdown_row(Miss(key).label if key else UNDIAGNOSED, counts, selected, miss=key or UNKNOWN)
        for key, counts in _counts_by("miss", mistakes).items()
    ]
    by_field = [
        _breakdown_row(selected.label_of(fields[key]), counts, selected.narrowed(field=fields[key]))
        for key, counts in _counts_by("field", mistakes).items()
    ]
    by_issuer = [
        _breakdown_row(issuers[key].name, counts, selected.narrowed(issuer=issuers[key])) for key, counts in top.items()
    ]
    breakdowns = (
        ("By cause", "What Errata had got wrong.", "Cause", causes),
        ("By field", "Which value was corrected.", "Field", by_field),
        ("By issuer", f"The top {MOST_SHOWN}.", "Issuer", by_issuer),
        ("Why memory missed it", "The reasons are defined below.", "Reason", misses),
    )
    return [
        ReportPanel(
            title, definition, [label_column(column), *_BREAKDOWN_COLUMNS], rows, empty="No value was corrected."
        )
        for title, definition, column, rows in breakdowns
    ]


def _counts_by(column: str, mistakes: QuerySet[Mistake], most: int | None = None) -> dict[Any, Mapping[str, int]]:
    """The corrections and repeats for each value of the column, the most repeated first."""
    groups = mistakes.values(column).annotate(**_COUNTS).order_by("-repeats", "-corrections", column)
    return {group[column]: group for group in groups[:most]}


def _breakdown_row(label: str, counts: Mapping[str, int], selected: SelectedRows, **details: str) -> list[ReportCell]:
    return [cells.text(label), *(cells.count(counts[name], selected.link(name, **details)) for name in _COUNTS)]


def _cause_label(cause: str) -> str:
    return Cause(cause).label if cause else UNDIAGNOSED
