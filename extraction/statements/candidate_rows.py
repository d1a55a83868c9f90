"""What the finders of rows share: a chosen row, and a column to choose from."""

from collections.abc import Iterable
from dataclasses import dataclass

from extraction.statements.sums import summed_from
from extraction.tables.model import Column, Row, Table
from extraction.text.numbers import Unit
from extraction.text.vocabulary import is_a

UNUSUAL_LABEL = "“{}” is not a usual name for this figure."


@dataclass(frozen=True, slots=True)
class CandidateRow:
    """A row that may hold a field. Finders list theirs best first."""

    row: Row
    doubt: str | None = None


class ColumnFigures:
    """A statement's rows that have an amount in one column."""

    def __init__(self, table: Table, column: Column) -> None:
        cells = [(row, row.cell(column)) for row in table.rows]
        self.rows = [row for row, cell in cells if cell and cell.unit != Unit.PERCENT]
        self.amounts = [cell.number for _, cell in cells if cell and cell.unit != Unit.PERCENT]

    def labelled(self, key: str, among: Iterable[int] | None = None) -> list[int]:
        indexes = range(len(self.rows)) if among is None else among
        return [index for index in indexes if self.rows[index].label and is_a(key, self.rows[index].text)]

    def is_bare_total(self, index: int) -> bool:
        row = self.rows[index]
        return row.label is None or is_a("row.bare_total", row.text)

    def picks(self, indexes: Iterable[int], doubt: str | None = None) -> list[CandidateRow]:
        """`doubt` may quote the row's label as {}."""
        rows = [self.rows[index] for index in indexes]
        return [CandidateRow(row, doubt and doubt.format(row.text or "the unlabelled total")) for row in rows]

    def index_of(self, row: Row) -> int:
        return next(index for index, own in enumerate(self.rows) if own is row)

    def sums_rows_above(self, index: int) -> bool:
        return summed_from(self.amounts, index) is not None
