"""What a table is, once it has been read."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum

from extraction.fields import FieldType
from extraction.geometry import Spot
from extraction.text.numbers import Unit


class StatementKind(StrEnum):
    INCOME = "income"
    COMPREHENSIVE_INCOME = "comprehensive_income"
    BALANCE = "balance"
    CASH_FLOW = "cash_flow"
    EQUITY = "equity"


STATEMENT_NAMES = {
    StatementKind.INCOME: "income statement",
    StatementKind.BALANCE: "balance sheet",
    StatementKind.CASH_FLOW: "cash flow statement",
    StatementKind.COMPREHENSIVE_INCOME: "statement of comprehensive income",
    StatementKind.EQUITY: "statement of changes in equity",
}


@dataclass(frozen=True, slots=True)
class ScaleNote:
    spot: Spot
    money: Decimal
    count: Decimal
    # False when the note says nothing about share counts, so that `count` only follows `money`.
    count_stated: bool = False
    # False when the note is only about shares or other things that are counted.
    money_stated: bool = True
    # True when it stands elsewhere on the page, and not in the table's own caption or headings.
    distant: bool = False

    def scale_of(self, field_type: FieldType) -> Decimal:
        return {FieldType.MONEY: self.money, FieldType.COUNT: self.count}.get(field_type, Decimal(1))


@dataclass(frozen=True, slots=True)
class Column:
    """A column of figures. A column of note references is not one.

    `header.text` joins every heading above the column, top first, including those that span several columns.
    """

    index: int
    header: Spot | None
    period_end: date | None = None
    months: int | None = None
    # Known more often than `period_end`: many columns are headed by a year alone.
    year: int | None = None
    quarter: int | None = None
    # A change or a percentage, not an amount of the period.
    variance: bool = False
    scale_note: ScaleNote | None = None
    # The currency sign before its figures, where the table's columns have different ones.
    sign: Spot | None = None

    @property
    def heading(self) -> str:
        return self.header.text if self.header else ""


@dataclass(frozen=True, slots=True)
class Cell:
    """`number` is signed as printed and not scaled. A dash is zero."""

    column: int
    number: Decimal
    spot: Spot
    # Per cent or cents, when printed with the number.
    unit: Unit | None = None
    # True of "18.000" when nothing on the page shows whether the point marks decimals or thousands.
    ambiguous: bool = False
    # True when OCR was unsure of the digits.
    uncertain: bool = False


@dataclass(frozen=True, slots=True)
class Row:
    """`label` is None for an unlabelled total. `section` lists the headings above the row, outermost first."""

    label: Spot | None
    section: tuple[str, ...]
    cells: tuple[Cell, ...]
    # True when only the length of a line says that the label goes on in the next, so that it may be a heading.
    may_have_heading: bool = False

    @property
    def text(self) -> str:
        return self.label.text if self.label else ""

    @property
    def heading(self) -> str:
        """The nearest heading above the row."""
        return self.section[-1] if self.section else ""

    def cell(self, column: Column) -> Cell | None:
        for cell in self.cells:
            if cell.column == column.index:
                return cell
        return None


@dataclass(frozen=True, slots=True)
class Table:
    """Any table of figures. `kind` is None unless it looks like one of the primary statements."""

    pages: tuple[int, ...]
    title: Spot | None
    kind: StatementKind | None
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    scale_note: ScaleNote | None
    # The lines above the table, top first: its title, period and units, or the sentence that introduces it.
    caption: tuple[Spot, ...] = ()
