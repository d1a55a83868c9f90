"""What a printed table is, once it has been turned so that each row of values is one of its rows."""

from dataclasses import dataclass, field
from decimal import Decimal

from extraction.geometry import Spot
from extraction.lessons.table_parts import Direction, Part
from extraction.tables.model import Cell, Column, Row, Table
from extraction.text.dates import Period

# Every table has these two columns first.
LABEL, SECTION = 0, 1


@dataclass(frozen=True, slots=True, eq=False)
class Figure:
    """A number with all that decides its scale."""

    table: Table
    row: Row
    column: Column
    cell: Cell


@dataclass(frozen=True, slots=True)
class PrintedCell:
    spot: Spot
    figure: Figure | None = None


@dataclass(frozen=True, slots=True)
class PrintedColumn:
    """`headings` are its own, top first, and `spanning` those that it shares. A turned table's columns are lines."""

    part: Part = Part.COLUMN
    headings: tuple[Spot, ...] = ()
    spanning: tuple[Spot, ...] = ()
    line: str = ""
    section: tuple[str, ...] = ()
    period: Period = field(default_factory=Period)

    @property
    def heading_texts(self) -> list[str]:
        return [spot.text for spot in (*self.spanning, *self.headings)]

    @property
    def name(self) -> str:
        """For people."""
        return " · ".join(filter(None, (*self.section, self.line, " ".join(self.heading_texts))))


@dataclass(frozen=True, slots=True)
class PrintedRow:
    """`cells` are by the index of their column. `section` lists the headings above the row, outermost first."""

    cells: dict[int, PrintedCell]
    section: tuple[Spot, ...] = ()

    @property
    def label(self) -> str:
        """A total's label may stand in another column than the names of the rows above."""
        texts = (cell.spot.text for index, cell in self.cells.items() if index != SECTION and not cell.figure)
        return self.text(LABEL) or next(texts, "")

    def text(self, column: int) -> str:
        return cell.spot.text if (cell := self.cells.get(column)) else ""

    def number(self, column: int) -> Decimal | None:
        cell = self.cells.get(column)
        return cell.figure.cell.number if cell and cell.figure else None


@dataclass(frozen=True, slots=True, eq=False)
class PrintedTable:
    pages: tuple[int, ...]
    # The sentence that introduces it and the headings above it, the nearest first.
    titles: tuple[str, ...]
    columns: tuple[PrintedColumn, ...]
    rows: tuple[PrintedRow, ...]
    direction: Direction = Direction.DOWN
    # Whether nothing but a page's head stands above it, and nothing but its foot below it.
    opens_page: bool = False
    ends_page: bool = False
    # A heading under its last row, whose section may start on the next page.
    stranded: Spot | None = None

    @property
    def value_columns(self) -> list[int]:
        return [index for index, column in enumerate(self.columns) if column.part == Part.COLUMN]


def named_row(label: Spot | None, section: tuple[Spot, ...], cells: dict[int, PrintedCell]) -> PrintedRow:
    """With its label and its nearest heading as cells."""
    names = {LABEL: label, SECTION: section[-1] if section else None}
    return PrintedRow({index: PrintedCell(spot) for index, spot in names.items() if spot} | cells, section)
