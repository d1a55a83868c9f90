"""What is waiting, how fast it is dealt with, and what slips through."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Min, Q
from django.utils import timezone

from reviewapp.accounts.models import User
from reviewapp.screens.dashboards import cells
from reviewapp.screens.dashboards.boards import tables
from reviewapp.screens.dashboards.boards.backlog import piles_of, workload
from reviewapp.screens.dashboards.cells import ReportCell
from reviewapp.screens.dashboards.periods import ChartPeriod
from reviewapp.screens.dashboards.report import Chart, Column, Report, ReportPanel, Stat, label_column, period_column
from reviewapp.screens.dashboards.selected_rows import APPROVED, Percentile, SelectedRows, by_period, total
from reviewapp.tallies.models import Standing
from reviewapp.tallies.rates import Rate
from reviewapp.web.display import counted

# A key for links, a label, and the least and greatest age in days.
AGES = (
    ("today", "Under 1 day", 0, 1),
    ("days", "1 to 3 days", 1, 3),
    ("week", "3 to 7 days", 3, 7),
    ("month", "7 to 30 days", 7, 30),
    ("older", "Over 30 days", 30, 36_500),
)
_HANDLING = Percentile("desk_seconds", share=0.5)
_ESCAPE_COLUMNS = (
    Column("Values rechecked"),
    Column("Escaped"),
    Column("Escape rate", "%"),
    Column("Lower bound", "%"),
    Column("Upper bound", "%"),
)


def aged(key: str, now: datetime) -> Q:
    least, greatest = next(days for name, _, *days in AGES if name == key)
    not_newer = Q(uploaded_at__lte=now - timedelta(days=least)) if least else Q()
    return not_newer & Q(uploaded_at__gt=now - timedelta(days=greatest))


def build(selected: SelectedRows) -> Report:
    now, periods = timezone.now(), selected.periods(selected.tallies())
    queue = selected.waiting().aggregate(
        oldest=Min("uploaded_at"), **{key: Count("pk", filter=aged(key, now)) for key, *_ in AGES}
    )
    counts = by_period(
        selected.tallies(),
        periods,
        approved=Count("pk", filter=APPROVED),
        rejected=Count("pk", filter=Q(standing=Standing.REJECTED)),
        timed=Count("desk_seconds"),
        handling=_HANDLING,
        rechecked=selected.count_values("rechecked"),
        escaped=selected.count_values("escaped"),
    )
    by_reviewer = selected.tallies().values("reviewer")
    reviewers = by_reviewer.annotate(
        documents=Count("*"),
        handling=_HANDLING,
        values_rechecked=selected.count_values("rechecked"),
        values_escaped=selected.count_values("escaped"),
        documents_reopened=Count("pk", filter=Q(reopened=True)),
        values_amended=selected.count_values("amended"),
    )
    stats = [_waiting_stat(selected, queue, now), *_speed_stats(selected, counts), *_escape_stats(selected, reviewers)]
    stats += _import_stats(selected)
    panels = [
        _queue_age(selected, queue),
        workload(selected, piles_of(selected)),
        *_over_time(selected, periods, counts),
    ]
    return Report(stats, [*panels, _by_reviewer(selected, reviewers)]).with_tables(tables.escapes(selected))


def _waiting_stat(selected: SelectedRows, queue: Mapping[str, Any], now: datetime) -> Stat:
    oldest = queue["oldest"]
    return Stat(
        "Waiting now",
        cells.count(sum(queue[key] for key, *_ in AGES), selected.link("waiting")),
        f"the oldest for {cells.duration_in_words(max((now - oldest).total_seconds(), 0))}"
        if oldest
        else "the queue is empty",
        "Documents that are neither approved nor rejected, aged from their upload. The dates and the field do not "
        "apply, and the reviewer filter selects by assignee.",
    )


def _speed_stats(selected: SelectedRows, counts: Sequence[Counter[str]]) -> list[Stat]:
    approved, rejected = total(counts, "approved"), total(counts, "rejected")
    median = selected.tallies().aggregate(median=_HANDLING)["median"]
    return [
        Stat(
            "Throughput",
            cells.count(approved + rejected, selected.link("decided")),
            f"{approved:,} approved, {rejected:,} rejected",
            "Documents that people approved or rejected, by the day of that decision. The field does not apply.",
        ),
        Stat(
            "Handling time",
            cells.duration(median, selected.link("timed")),
            f"median of {counted(total(counts, 'timed'), 'document')}",
            "Time that people spent with a document open, over all of its reviews, leaving out pauses of over two "
            "minutes. Documents with no recorded time, such as those approved in one API call, are left out.",
            "seconds",
        ),
    ]


def _escape_stats(selected: SelectedRows, reviewers: Iterable[Mapping[str, Any]]) -> list[Stat]:
    rate = Rate(total(reviewers, "values_escaped"), total(reviewers, "values_rechecked"))
    interval = " to ".join(map(cells.percentage, rate.interval or ()))
    return [
        Stat(
            "Escaped first review",
            cells.share(rate, selected.link("escaped")),
            f"{rate.basis}; likely {interval}" if rate.whole else "unknown without second reviews",
            "Of the values that had a blind second review, the share that the first reviewer had approved wrongly. The "
            "likely range is a 95% Wilson interval. It treats values as independent; errors come in clusters, so the "
            "true range is somewhat wider. An admin turns on second review for each document type.",
            "%",
        ),
        Stat(
            "Reopened",
            cells.count(total(reviewers, "documents_reopened"), selected.link("reopened")),
            f"{counted(total(reviewers, 'values_amended'), 'value')} changed afterwards",
            "Documents that were reopened after approval, and the values that differ once they were approved again. "
            "These errors escaped too, but nobody found them by sampling, so they are not part of the rate.",
        ),
    ]


def _import_stats(selected: SelectedRows) -> list[Stat]:
    imported = cells.count(selected.imports().count(), selected.link("imported"))
    definition = "Documents that an import of history approved. Exports have them; no figure about reviews does."
    return [Stat("Imported", imported, "checked elsewhere", definition)] if imported.raw else []


def _queue_age(selected: SelectedRows, queue: Mapping[str, int]) -> ReportPanel:
    rows = [[cells.text(label), cells.count(queue[key], selected.link("waiting", age=key))] for key, label, *_ in AGES]
    return ReportPanel(
        "Queue age",
        "Documents waiting now, by time since upload.",
        [label_column("Age"), Column("Documents")],
        rows if any(queue[key] for key, *_ in AGES) else [],
        Chart("bar", {"Documents": "accent"}),
        empty="No document is waiting.",
    )


def _over_time(
    selected: SelectedRows, periods: Sequence[ChartPeriod], counts: Sequence[Counter[str]]
) -> list[ReportPanel]:
    throughput, handling, escapes = [], [], []
    for period, each in zip(periods, counts, strict=True):
        then, name = selected.within(period), cells.period_name(period)
        throughput.append([name, *(cells.count(each[key], then.link(key)) for key in ("approved", "rejected"))])
        median = cells.duration(each["handling"] or None, then.link("timed"))
        handling.append([name, cells.count(each["timed"], then.link("timed")), median])
        escapes.append([name, *_escape_cells(then, Rate(each["escaped"], each["rechecked"]))])
    return [
        ReportPanel(
            "Throughput",
            "Documents by the time of their decision.",
            [period_column(periods), Column("Approved"), Column("Rejected")],
            throughput,
            Chart("stacked", {"Approved": "accent", "Rejected": "plain"}),
        ),
        ReportPanel(
            "Handling time",
            "The median time at the desk for one document.",
            [period_column(periods), Column("Documents timed"), Column("Median", "seconds")],
            handling if total(counts, "timed") else [],
            Chart("line", {"Median": "accent"}),
            empty="No time at the desk was recorded.",
        ),
        ReportPanel(
            "Errors that escaped first review",
            "As found by second reviews, with the top of the 95% interval.",
            [period_column(periods), *_ESCAPE_COLUMNS],
            escapes if total(counts, "rechecked") else [],
            Chart("line", {"Upper bound": "plain", "Escape rate": "accent"}),
            wide=True,
            empty="No document has had a second review. An admin can turn it on for a sample of each type.",
        ),
    ]


def _by_reviewer(selected: SelectedRows, reviewers: Iterable[Mapping[str, Any]]) -> ReportPanel:
    users = User.objects.in_bulk([row["reviewer"] for row in reviewers])
    ordered = sorted(reviewers, key=lambda row: (-row["documents"], users[row["reviewer"]].username))
    return ReportPanel(
        "By first reviewer",
        "People get different documents, so compare the 95% intervals and not the rates. Handling time includes later "
        "reviews by others.",
        [
            label_column("Reviewer"),
            Column("Documents"),
            Column("Handling time", "seconds"),
            *_ESCAPE_COLUMNS,
            Column("Reopened"),
        ],
        [_reviewer_row(selected, users[row["reviewer"]], row) for row in ordered],
        wide=True,
    )


def _reviewer_row(selected: SelectedRows, user: User, row: Mapping[str, Any]) -> list[ReportCell]:
    theirs = selected.narrowed(reviewer=user)
    return [
        cells.text(user.username),
        cells.count(row["documents"], theirs.link("reviewed")),
        cells.duration(row["handling"], theirs.link("timed")),
        *_escape_cells(theirs, Rate(row["values_escaped"], row["values_rechecked"])),
        cells.count(row["documents_reopened"], theirs.link("reopened")),
    ]


def _escape_cells(selected: SelectedRows, rate: Rate) -> list[ReportCell]:
    bounds = [ReportCell(cells.percentage(bound), round(bound * 100, 4)) for bound in rate.interval or ()]
    return [
        cells.count(rate.whole, selected.link("rechecked")),
        cells.count(rate.part, selected.link("escaped")),
        cells.share(rate, selected.link("escaped")),
        *(bounds or [cells.number(None)] * 2),
    ]
