"""Cutting a span of days into as many calendar periods as a chart can show."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from itertools import groupby

from django.utils import dateformat, timezone


@dataclass(frozen=True, slots=True)
class ChartPeriod:
    """The first and last periods of a span may be cut short."""

    unit: str
    label: str
    first: date
    last: date
    # Only for part of a day. The first has no start and the last no end, so that together they hold all of it.
    after: datetime | None = None
    before: datetime | None = None

    @property
    def is_part_of_day(self) -> bool:
        return bool(self.after or self.before)


@dataclass(frozen=True, slots=True)
class _Unit:
    name: str
    longest_span: int
    start_of: Callable[[date], date]
    label_format: str


_YEAR = _Unit("Year", 10**6, lambda day: day.replace(month=1, day=1), "Y")
_UNITS = (
    _Unit("Day", 21, lambda day: day, "j M"),
    _Unit("Week", 120, lambda day: day - timedelta(days=day.weekday()), "j M"),
    _Unit("Month", 1100, lambda day: day.replace(day=1), "M Y"),
)
_PARTS_OF_A_DAY = {1: "Minute", 5: "5 minutes", 15: "Quarter-hour", 60: "Hour"}
_MOST_PARTS = 16


def periods_between(first: date, last: date) -> list[ChartPeriod]:
    days = [first + timedelta(days=number) for number in range((last - first).days + 1)]
    unit = next((unit for unit in _UNITS if len(days) <= unit.longest_span), _YEAR)
    runs = (list(run) for _, run in groupby(days, unit.start_of))
    return [ChartPeriod(unit.name, dateformat.format(run[0], unit.label_format), run[0], run[-1]) for run in runs]


def periods_within_day(day: date, moments: Collection[datetime]) -> list[ChartPeriod]:
    """The parts of a day in which something happened, so that one day's work already shows a trend."""
    local = [timezone.localtime(moment).replace(second=0, microsecond=0) for moment in moments]
    # In UTC, because local times compare as equal in the hour that is repeated when the clocks go back.
    starts = {
        size: {each.replace(minute=each.minute // size * size).astimezone(UTC) for each in local}
        for size in _PARTS_OF_A_DAY
    }
    size = next((size for size in starts if len(starts[size]) <= _MOST_PARTS), max(starts))
    ordered = sorted(starts[size])
    edges = [None, *ordered[1:], None]
    return [
        ChartPeriod(_PARTS_OF_A_DAY[size], f"{timezone.localtime(start):%H:%M}", day, day, after, before)
        for start, after, before in zip(ordered, edges, edges[1:], strict=False)
    ]
