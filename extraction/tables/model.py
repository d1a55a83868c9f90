"""What a table is, once it has been read."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum

from extraction.fields import FieldType
from extraction.geometry import Spot


class StatementKind(StrEnum):
    INCOME = "income"
    COMPREHENSIVE_INCOME = "comprehensive_income"
    BALANCE = "balance"
    CASH_FLOW = "cash_flow"
    EQUITY = "equity"


@dataclass(frozen=True, slots=True)
class Column:
    index: int
    header: Spot | None
    period_end: date | None = None
    months: int | None = None


@dataclass(frozen=True, slots=True)
class Cell:
    """`number` is signed as printed and not scaled. A dash is zero."""

    column: int
    number: Decimal
    spot: Spot


@dataclass(frozen=True, slots=True)
class Row:
    """`label` is None for an unlabelled total. `section` lists the headings above the row, outermost first."""

    label: Spot | None
    section: tuple[str, ...]
    cells: tuple[Cell, ...]

    def cell(self, column: Column) -> Cell | None:
        return next((cell for cell in self.cells if cell.column == column.index), None)


@dataclass(frozen=True, slots=True)
class ScaleNote:
    spot: Spot
    money: Decimal
    count: Decimal
    per_share: Decimal = Decimal(1)

    def scale_of(self, field_type: FieldType) -> Decimal:
        scales = {FieldType.MONEY: self.money, FieldType.COUNT: self.count, FieldType.PER_SHARE: self.per_share}
        return scales.get(field_type, Decimal(1))


@dataclass(frozen=True, slots=True)
class Table:
    """Any table of figures. `kind` is None unless it looks like one of the primary statements."""

    pages: tuple[int, ...]
    title: Spot | None
    kind: StatementKind | None
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    scale_note: ScaleNote | None
