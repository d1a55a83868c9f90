"""The parts of a table lesson. As in `kinds`, the names of their attributes are stored, and cannot be changed."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum


class Direction(StrEnum):
    """What a row of values is in the printed table."""

    # A line.
    DOWN = "down"
    # A column.
    ACROSS = "across"
    # A heading with the lines under it.
    BLOCKS = "blocks"
    # One figure, which its line and its column name together.
    FIGURES = "figures"


class Part(StrEnum):
    """Where a row's cell is printed."""

    LABEL = "label"
    # The heading that the row stands under.
    SECTION = "section"
    # The heading of a figure's column, where each figure is a row.
    HEADING = "heading"
    COLUMN = "column"


@dataclass(frozen=True, slots=True)
class ColumnDescription:
    """Where a printed table has one cell for each row. The words leave out periods and scales."""

    part: Part = Part.COLUMN
    heading: str = ""
    # Where rows run across or are blocks: the label of the line, and the heading that this stands under.
    line: str = ""
    section: str = ""
    # How many later periods the table has. None if it has no period.
    periods_back: int | None = None
    months: int | None = None
    # Its rank, from 0, among the columns that all this describes, and their number.
    occurrence: int = 0
    of: int = 1


@dataclass(frozen=True, slots=True)
class TaughtRow:
    """A printed row, and what the reviewer made of it. Years are written as [year+1]."""

    label: str
    taken: bool = True
    total: bool = False
    # The text of each of the key's cells, if the reviewer did not keep what is printed.
    called: tuple[str, ...] = ()

    @property
    def is_exception(self) -> bool:
        """Whether the reviewer did something with it that would not be done with a new row."""
        return self.taken == self.total or bool(self.called)


@dataclass(frozen=True, slots=True)
class LineChange:
    """What the reviewer did with one line of a statement, and not with the others."""

    label: str
    # Its nearest heading, where the statement has several lines with this label.
    section: str | None = None
    left_out: bool = False
    scale: Decimal | None = None
    negated: bool = False
