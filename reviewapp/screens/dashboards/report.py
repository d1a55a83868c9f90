"""What a dashboard shows. The page, its charts and its downloads are all drawn from these records."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from django.utils.text import slugify

from reviewapp.exports.spreadsheets import Cell as Raw
from reviewapp.screens.dashboards.periods import Period
from reviewapp.screens.dashboards.rates import Rate
from reviewapp.web.display import NOTHING, amount, percent


@dataclass(frozen=True, slots=True)
class Cell:
    """`text` is for people, and `raw` for charts and downloads."""

    text: str
    raw: Raw
    url: str = ""
    # The counts behind a rate.
    basis: str = ""
    # It rests on too few cases to lean on.
    thin: bool = False


@dataclass(frozen=True, slots=True)
class Column:
    title: str
    # What the raw figures are in, for the download's header.
    unit: str = ""
    numeric: bool = True

    @property
    def heading(self) -> str:
        return f"{self.title} ({self.unit})" if self.unit else self.title


@dataclass(frozen=True, slots=True)
class Chart:
    """Plots columns of its panel, by title, against the first."""

    kind: Literal["line", "bar", "stacked"]
    series: tuple[str, ...]
    # A colour of the stylesheet for each series.
    tones: tuple[str, ...]
    from_zero: bool = True

    @property
    def legend(self) -> list[tuple[str, str]]:
        return list(zip(self.series, self.tones, strict=True)) if len(self.series) > 1 else []


@dataclass(frozen=True, slots=True)
class Panel:
    title: str
    definition: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    chart: Chart | None = None
    wide: bool = False
    empty: str = ""

    @property
    def slug(self) -> str:
        return slugify(self.title)

    @property
    def table(self) -> list[list[tuple[Column, Cell]]]:
        return [list(zip(self.columns, row, strict=True)) for row in self.rows]

    @property
    def has_thin_cells(self) -> bool:
        return any(cell.thin for row in self.rows for cell in row)


@dataclass(frozen=True, slots=True)
class Stat:
    label: str
    figure: Cell
    note: str
    definition: str
    unit: str = ""


@dataclass(frozen=True, slots=True)
class Report:
    stats: Sequence[Stat]
    panels: Sequence[Panel]
    caveat: str = ""
    # Definitions of words that the panels use.
    terms: Mapping[str, str] = field(default_factory=dict)

    @property
    def summary(self) -> Panel:
        """The headline figures as a table, for downloading."""
        columns = [Column(title) for title in ("Figure", "Value", "Unit", "Basis", "Definition")]
        rows = [
            [words(stat.label), stat.figure, words(stat.unit), words(stat.note), words(stat.definition)]
            for stat in self.stats
        ]
        return Panel("Summary", "", columns, rows)


def label_column(title: str) -> Column:
    return Column(title, numeric=False)


def period_column(periods: Sequence[Period]) -> Column:
    return label_column(periods[0].unit if periods else "Period")


def words(text: str, url: str = "") -> Cell:
    return Cell(text, text, url)


def when(period: Period) -> Cell:
    return Cell(period.label, f"{period.first} {period.label}" if period.after or period.before else period.first)


def count(number: int, url: str = "") -> Cell:
    return Cell(amount(number), number, url if number else "")


def share(rate: Rate, url: str = "") -> Cell:
    if rate.share is None:
        return Cell(NOTHING, None)
    return Cell(percentage(rate.share), round(rate.share * 100, 4), url, out_of(rate), rate.is_thin)


def percentage(part: float) -> str:
    """With as many places as it takes not to show "some" as none or "most" as all."""
    places = next((places for places in range(1, 7) if round(part * 100, places) not in (0, 100)), 0)
    return percent(part, places)


def several(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def out_of(rate: Rate) -> str:
    return f"{rate.part:,} of {rate.whole:,}"


def measure(number: float | Decimal | None, url: str = "", *, places: int = 1, prefix: str = "") -> Cell:
    if number is None:
        return Cell(NOTHING, None)
    return Cell(f"{prefix}{number:,.{places if number else 0}f}", round(float(number), places), url)


def duration(seconds: float | None, url: str = "") -> Cell:
    return Cell(NOTHING, None) if seconds is None else Cell(spell_duration(seconds), round(seconds, 2), url)


def spell_duration(seconds: float) -> str:
    for size, least, unit in ((86400, 2, "days"), (3600, 1.5, "h"), (60, 1.5, "min")):
        if seconds >= size * least:
            return f"{round(seconds / size, 1):,g} {unit}"
    return f"{seconds:.0f} s" if seconds >= 10 else f"{round(seconds, 2):g} s"
