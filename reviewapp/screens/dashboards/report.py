"""What a dashboard shows. The page, its charts and its downloads are all drawn from these records."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from django.utils.text import slugify

from reviewapp.screens.dashboards import cells
from reviewapp.screens.dashboards.cells import ReportCell
from reviewapp.screens.dashboards.periods import ChartPeriod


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
    """Plots columns of its panel against the first."""

    kind: Literal["line", "bar", "stacked"]
    # Each column's title, with a colour of the stylesheet.
    series: Mapping[str, str]
    from_zero: bool = True


@dataclass(frozen=True, slots=True)
class ReportPanel:
    title: str
    definition: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[ReportCell]]
    chart: Chart | None = None
    wide: bool = False
    empty: str = ""

    @property
    def slug(self) -> str:
        return slugify(self.title)

    @property
    def table(self) -> list[list[tuple[Column, ReportCell]]]:
        return [list(zip(self.columns, row, strict=True)) for row in self.rows]

    @property
    def has_few_cases(self) -> bool:
        return any(cell.few_cases for row in self.rows for cell in row)


@dataclass(frozen=True, slots=True)
class Stat:
    label: str
    figure: ReportCell
    note: str
    definition: str
    unit: str = ""


@dataclass(frozen=True, slots=True)
class Report:
    stats: Sequence[Stat]
    panels: Sequence[ReportPanel]
    caveat: str = ""
    # Definitions of words that the panels use.
    terms: Mapping[str, str] = field(default_factory=dict)

    def with_tables(self, other: "Report") -> "Report":
        """With the figures about tables after its own."""
        return replace(self, stats=[*self.stats, *other.stats], panels=[*self.panels, *other.panels])

    @property
    def summary(self) -> ReportPanel:
        """The headline figures as a table, for downloading."""
        columns = [Column(title) for title in ("Figure", "Value", "Unit", "Basis", "Definition")]
        rows = [
            [
                cells.text(stat.label),
                stat.figure,
                cells.text(stat.unit),
                cells.text(stat.note),
                cells.text(stat.definition),
            ]
            for stat in self.stats
        ]
        return ReportPanel("Summary", "", columns, rows)


def label_column(title: str) -> Column:
    return Column(title, numeric=False)


def period_column(periods: Sequence[ChartPeriod]) -> Column:
    return label_column(periods[0].unit if periods else "Period")
