"""What is waiting, how fast it is dealt with, and what slips through."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Aggregate, Count, Min, Q
from django.utils import timezone

from reviewapp.accounts.models import User
from reviewapp.screens.dashboards.periods import Period
from reviewapp.screens.dashboards.rates import Rate
from reviewapp.screens.dashboards.report import (
    Cell,
    Chart,
    Column,
    Panel,
    Report,
    Stat,
    count,
    duration,
    label_column,
    measure,
    out_of,
    percentage,
    period_column,
    several,
    share,
    spell_duration,
    when,
    words,
)
from reviewapp.screens.dashboards.selected_rows import APPROVED, Percentile, Scope, address, by_period, total
from reviewapp.tallies.models import Standing
from reviewapp.web.document_lists import NOBODY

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


def build(scope: Scope) -> Report:
    now, periods = timezone.now(), scope.periods(scope.tallies())
    queue = scope.waiting().aggregate(
        oldest=Min("uploaded_at"), **{key: Count("pk", filter=aged(key, now)) for key, *_ in AGES}
    )
    counts = by_period(
        scope.tallies(),
        periods,
        approved=Count("pk", filter=APPROVED),
        rejected=Count("pk", filter=Q(standing=Standing.REJECTED)),
        timed=Count("desk_seconds"),
        handling=_HANDLING,
        rechecked=scope.values_in("rechecked"),
        escaped=scope.values_in("escaped"),
    )
    reviewers = list(scope.tallies().values("reviewer").annotate(**_reviewer_figures(scope)))
    stats = [_waiting(scope, queue, now), *_pace(scope, counts), *_escapes(scope, reviewers)]
    panels = [_queue_age(scope, queue), _workload(scope, now), *_over_time(scope, periods, counts)]
    return Report(stats, [*panels, _by_reviewer(scope, reviewers)])


def _reviewer_figures(scope: Scope) -> dict[str, Aggregate]:
    return {
        "documents": Count("*"),
        "handling": _HANDLING,
        "values_rechecked": scope.values_in("rechecked"),
        "values_escaped": scope.values_in("escaped"),
        "documents_reopened": Count("pk", filter=Q(reopened=True)),
        "values_amended": scope.values_in("amended"),
    }


def _waiting(scope: Scope, queue: Mapping[str, Any], now: datetime) -> Stat:
    oldest = queue["oldest"]
    return Stat(
        "Waiting now",
        count(sum(queue[key] for key, *_ in AGES), scope.link("waiting")),
        f"the oldest for {spell_duration(max((now - oldest).total_seconds(), 0))}" if oldest else "the queue is empty",
        "Documents in review at this moment, aged from their upload. The dates and the field do not apply, and the "
        "reviewer is the one that a document is assigned to.",
    )


def _pace(scope: Scope, counts: Sequence[Counter[str]]) -> list[Stat]:
    approved, rejected = total(counts, "approved"), total(counts, "rejected")
    median = scope.tallies().aggregate(median=_HANDLING)["median"]
    return [
        Stat(
            "Throughput",
            count(approved + rejected, scope.link("decided")),
            f"{approved:,} approved, {rejected:,} rejected",
            "Documents that stand approved or rejected, by the day of that decision. The field does not apply.",
        ),
        Stat(
            "Handling time",
            duration(median, scope.link("timed")),
            f"median of {several(total(counts, 'timed'), 'document')}",
            "Time that people spent with a document open, over all of its reviews, leaving out pauses of over two "
            "minutes. Documents with no recorded time, such as those approved in one API call, are left out.",
            "seconds",
        ),
    ]


def _escapes(scope: Scope, reviewers: Sequence[Mapping[str, Any]]) -> list[Stat]:
    rate = Rate(total(reviewers, "values_escaped"), total(reviewers, "values_rechecked"))
    interval = " to ".join(map(percentage, rate.interval or ()))
    return [
        Stat(
            "Escaped first review",
            share(rate, scope.link("escaped")),
            f"{out_of(rate)}; likely {interval}" if rate.whole else "unknown without second reviews",
            "Of the values that had a blind second review, the share that the first reviewer had approved wrongly. The "
            "likely range is a 95% Wilson interval. It treats values as independent; errors come in clusters, so the "
            "true range is somewhat wider. An admin turns on second review for each document type.",
            "%",
        ),
        Stat(
            "Reopened",
            count(total(reviewers, "documents_reopened"), scope.link("reopened")),
            f"{several(total(reviewers, 'values_amended'), 'value')} changed afterwards",
            "Documents that were reopened after approval, and the values that differ once they were approved again. "
            "These errors escaped too, but nobody found them by sampling, so they are not part of the rate.",
        ),
    ]


def _queue_age(scope: Scope, queue: Mapping[str, int]) -> Panel:
    rows = [[words(label), count(queue[key], scope.link("waiting", age=key))] for key, label, *_ in AGES]
    return Panel(
        "Queue age",
        "Documents in review now, by time since upload.",
        [label_column("Age"), Column("Documents")],
        rows if any(queue[key] for key, *_ in AGES) else [],
        Chart("bar", ("Documents",), ("accent",)),
        empty="No document is waiting.",
    )


def _workload(scope: Scope, now: datetime) -> Panel:
    chosen = scope.selection
    shares = (
        scope.waiting()
        .values_list("assignee", "assignee__username")
        .annotate(
            waiting=Count("*"),
            overdue=Count("pk", filter=Q(due_on__lt=timezone.localdate(now))),
            oldest=Min("uploaded_at"),
        )
    )
    rows = []
    for pk, username, waiting, overdue, oldest in shares.order_by("-waiting", "assignee__username"):
        theirs = {
            "assignee": pk or NOBODY,
            "doc_type": chosen.doc_type and chosen.doc_type.name,
            "issuer": chosen.issuer and chosen.issuer.pk,
        }
        rows.append(
            [
                words(username or "Unassigned"),
                count(waiting, address("queue:queue", **theirs)),
                count(overdue, address("queue:queue", **theirs, overdue="on")),
                duration(max((now - oldest).total_seconds(), 0)),
            ]
        )
    return Panel(
        "Workload",
        "Documents in review now. Each figure opens the queue, where they can be reassigned.",
        [label_column("Assignee"), Column("Waiting"), Column("Overdue"), Column("Oldest", "seconds")],
        rows,
        empty="No document is waiting.",
    )


def _over_time(scope: Scope, periods: Sequence[Period], counts: Sequence[Counter[str]]) -> list[Panel]:
    throughput, handling, escapes = [], [], []
    for period, each in zip(periods, counts, strict=True):
        link = scope.within(period).link
        throughput.append([when(period), *(count(each[name], link(name)) for name in ("approved", "rejected"))])
        median = duration(each["handling"] or None, link("timed"))
        handling.append([when(period), count(each["timed"], link("timed")), median])
        escapes.append([when(period), *_escape_cells(scope.within(period), Rate(each["escaped"], each["rechecked"]))])
    return [
        Panel(
            "Throughput",
            "Documents by the time of their decision.",
            [period_column(periods), Column("Approved"), Column("Rejected")],
            throughput,
            Chart("stacked", ("Approved", "Rejected"), ("accent", "plain")),
        ),
        Panel(
            "Handling time",
            "The median time at the desk for one document.",
            [period_column(periods), Column("Documents timed"), Column("Median", "seconds")],
            handling if total(counts, "timed") else [],
            Chart("line", ("Median",), ("accent",)),
            empty="No time at the desk was recorded.",
        ),
        Panel(
            "Errors that escaped first review",
            "As found by second reviews, with the top of the 95% interval.",
            [period_column(periods), *_ESCAPE_COLUMNS],
            escapes if total(counts, "rechecked") else [],
            Chart("line", ("Upper bound", "Escape rate"), ("plain", "accent")),
            wide=True,
            empty="No document has had a second review. An admin can turn it on for a sample of each type.",
        ),
    ]


def _by_reviewer(scope: Scope, reviewers: Sequence[Mapping[str, Any]]) -> Panel:
    users = User.objects.in_bulk([row["reviewer"] for row in reviewers])
    ordered = sorted(reviewers, key=lambda row: (-row["documents"], users[row["reviewer"]].username))
    return Panel(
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
        [_reviewer_row(scope, users[row["reviewer"]], row) for row in ordered],
        wide=True,
    )


def _reviewer_row(scope: Scope, user: User, row: Mapping[str, Any]) -> list[Cell]:
    theirs = scope.narrowed(reviewer=user)
    return [
        words(user.username),
        count(row["documents"], theirs.link("reviewed")),
        duration(row["handling"], theirs.link("timed")),
        *_escape_cells(theirs, Rate(row["values_escaped"], row["values_rechecked"])),
        count(row["documents_reopened"], theirs.link("reopened")),
    ]


def _escape_cells(scope: Scope, rate: Rate) -> list[Cell]:
    bounds = [Cell(percentage(bound), round(bound * 100, 4)) for bound in rate.interval or ()]
    return [
        count(rate.whole, scope.link("rechecked")),
        count(rate.part, scope.link("escaped")),
        share(rate, scope.link("escaped")),
        *(bounds or [measure(None)] * 2),
    ]
