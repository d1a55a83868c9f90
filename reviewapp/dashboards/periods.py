"""Cutting a span of days into as many calendar periods as a chart can show."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby

from django.utils import dateformat


@dataclass(frozen=True, slots=True)
class Period:
    """The first and last periods of a span may be cut short."""

    unit: str
    label: str
    first: date
    last: date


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


def periods_between(first: date, last: date) -> list[Period]:
    days = [first + timedelta(days=number) for number in range((last - first).days + 1)]
    unit = next((unit for unit in _UNITS if len(days) <= unit.longest_span), _YEAR)
    runs = (list(run) for _, run in groupby(days, unit.start_of))
    return [Period(unit.name, dateformat.format(run[0], unit.label_format), run[0], run[-1]) for run in runs]
