"""The cells of a dashboard's tables, and how each kind of figure is written."""

from dataclasses import dataclass
from decimal import Decimal

from reviewapp.exports.spreadsheets import Cell
from reviewapp.screens.dashboards.periods import ChartPeriod
from reviewapp.tallies.rates import Rate
from reviewapp.web.display import NOTHING, amount, percent


@dataclass(frozen=True, slots=True)
class ReportCell:
    """`text` is for people, and `raw` for charts and downloads."""

    text: str
    raw: Cell
    url: str = ""
    # The counts behind a rate.
    basis: str = ""
    # The rate rests on too few cases to rely on.
    few_cases: bool = False


def text(words: str, url: str = "") -> ReportCell:
    return ReportCell(words, words, url)


def period_name(period: ChartPeriod) -> ReportCell:
    return ReportCell(period.label, f"{period.first} {period.label}" if period.is_part_of_day else period.first)


def count(total: int, url: str = "") -> ReportCell:
    return ReportCell(amount(total), total, url if total else "")


def share(rate: Rate, url: str = "") -> ReportCell:
    """`url` opens the cases that the rate is the share of."""
    if rate.share is None:
        return ReportCell(NOTHING, None)
    return ReportCell(
        percentage(rate.share), round(rate.share * 100, 4), url if rate.part else "", rate.basis, rate.has_few_cases
    )


def percentage(part: float) -> str:
    """With as many places as it takes not to show "some" as none or "most" as all."""
    places = next((places for places in range(1, 7) if round(part * 100, places) not in (0, 100)), 0)
    return percent(part, places)


def number(value: float | Decimal | None, url: str = "", *, places: int = 1, prefix: str = "") -> ReportCell:
    if value is None:
        return ReportCell(NOTHING, None)
    return ReportCell(f"{prefix}{value:,.{places if value else 0}f}", round(float(value), places), url)


def duration(seconds: float | None, url: str = "") -> ReportCell:
    return (
        ReportCell(NOTHING, None) if seconds is None else ReportCell(duration_in_words(seconds), round(seconds, 2), url)
    )


def duration_in_words(seconds: float) -> str:
    for size, least, unit in ((86400, 2, "days"), (3600, 1.5, "h"), (60, 1.5, "min")):
        if seconds >= size * least:
            return f"{round(seconds / size, 1):,g} {unit}"
    return f"{seconds:.0f} s" if seconds >= 10 else f"{round(seconds, 2):g} s"
