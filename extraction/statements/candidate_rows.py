"""What every field's finder uses: the figures of one column, and the rows of it that may hold the field."""

from collections.abc import Iterable
from dataclasses import dataclass

from extraction.statements.sums import sums_above_parts, sums_in
from extraction.tables.model import Column, Row, Table
from extraction.text.labels import is_a
from extraction.text.numbers import Unit
from extraction.text.vocabulary import has_word, mentions

UNUSUAL_LABEL = "“{}” is not a usual name for this figure."


@dataclass(frozen=True, slots=True)
class CandidateRow:
    """A row that may hold a field. Finders list theirs best first."""

    row: Row
    doubt: str | None = None


class ColumnFigures:
    """A statement's rows that have an amount in one column. Its methods name rows by their index here."""

    def __init__(self, table: Table, column: Column) -> None:
        cells = [(row, row.cell(column)) for row in table.rows]
        self.rows = [row for row, cell in cells if cell and cell.unit != Unit.PERCENT]
        self.amounts = tuple(cell.number for _, cell in cells if cell and cell.unit != Unit.PERCENT)
        self.labels = [row.text for row in self.rows]
        self.indexes = range(len(self.rows))
        self.sums = sums_in(self.amounts)

    def labelled(self, key: str, among: Iterable[int] | None = None) -> list[int]:
        """The rows whose whole label is a phrase of the vocabulary's entry."""
        indexes = self.indexes if among is None else among
        return [index for index in indexes if self.rows[index].label and is_a(key, self.labels[index])]

    def with_word(self, key: str, among: Iterable[int]) -> list[int]:
        return [index for index in among if has_word(key, self.labels[index])]

    def mentioning(self, key: str, among: Iterable[int] | None = None) -> list[int]:
        return [index for index in (self.indexes if among is None else among) if mentions(key, self.labels[index])]

    def differ(self, indexes: Iterable[int]) -> bool:
        return len({self.amounts[index] for index in indexes}) > 1

    def is_bare_total(self, index: int) -> bool:
        row = self.rows[index]
        return row.label is None or is_a("row.bare_total", row.text)

    def candidates(self, indexes: Iterable[int], doubt: str | None = None) -> list[CandidateRow]:
        """`doubt` may quote the row's label as {}."""
        rows = [self.rows[index] for index in indexes]
        return [CandidateRow(row, doubt and doubt.format(row.text or "the unlabelled total")) for row in rows]

    def summed_from(self, index: int) -> int | None:
        """Where the rows that add up to this one start, if some do."""
        return next((found.start for found in self.sums if found.total == index), None)

    def sums_rows_above(self, index: int) -> bool:
        return self.summed_from(index) is not None

    def parts_below(self, index: int) -> range:
        """The rows under this one that add up to it."""
        ends = (found.start for found in sums_above_parts(self.amounts) if found.total == index)
        return range(index + 1, next(ends, index) + 1)
