"""Whether errors stop repeating, which ones do not, and what would fix them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Count, Q, QuerySet

from memory.models import Issuer, Miss
from reviewapp.catalog.models import Field
from reviewapp.screens.dashboards import cells
from reviewapp.screens.dashboards.boards import tables
from reviewapp.screens.dashboards.boards.most_repeated import (
    MOST_SHOWN,
    UNDIAGNOSED,
    UNKNOWN,
    cause_label,
    most_repeated_panel,
)
from reviewapp.screens.dashboards.cells import ReportCell
from reviewapp.screens.dashboards.periods import ChartPeriod
from reviewapp.screens.dashboards.report import Chart, Column, Report, ReportPanel, Stat, label_column, period_column
from reviewapp.screens.dashboards.selected_rows import APPROVED, SelectedRows, by_period, total
from reviewapp.tallies.models import Mistake
from reviewapp.tallies.rates import Rate

_COUNTS = {"corrections": Count("*"), "repeats": Count("pk", filter=Q(repeated=True))}
_BREAKDOWN_COLUMNS = (Column("Corrections"), Column("Repeats"))
_REASONS = {
    Miss.NO_LESSON.label: "Memory had nothing to say about it, or was switched off.",
    Miss.FACT_PENDING.label: "A fact about it was a candidate, pending or suspended, and so awaited a decision.",
    Miss.FACT_EXPIRED.label: "A fact about it had expired or decayed.",
    Miss.FACT_WRONG.label: "An active fact or a suggestion was at hand, and the value was still wrong.",
}


def build(selected: SelectedRows) -> Report:
    periods = selected.periods(selected.tallies().filter(APPROVED))
    counts = by_period(selected.tallies(), periods, checked=selected.count_values("checked"))
    corrections = by_period(selected.mistakes(), periods, **_COUNTS)
    for each, more in zip(counts, corrections, strict=True):
        each.update(more)
    panels = [_over_time(selected, periods, counts), most_repeated_panel(selected), *_breakdowns(selected)]
    return Report(_stats(selected, periods, counts), panels, terms=_REASONS).with_tables(tables.repeats(selected))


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


def _breakdowns(selected: SelectedRows) -> list[ReportPanel]:
    mistakes, fields = selected.mistakes(), Field.objects.in_bulk()
    top = _counts_by("issuer", mistakes.exclude(issuer=None), most=MOST_SHOWN)
    issuers = Issuer.objects.in_bulk(top)
    causes = [
        _breakdown_row(cause_label(key), counts, selected, cause=key or UNKNOWN)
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
