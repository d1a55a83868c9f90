"""How two reviews of one table differ. Rows are matched by their key."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from extraction.table_values import matching_rows
from extraction.text.equality import same_text
from reviewapp.documents.models import CellName, ReviewedRow, ReviewedTable


@dataclass(frozen=True)
class TableDifference:
    name: str
    first: ReviewedTable
    second: ReviewedTable

    @cached_property
    def counterparts(self) -> dict[int, ReviewedRow]:
        """The first review's rows, by the id of the second's. A row that either renamed is known by its id."""
        first, second = self.first.rows, self.second.rows
        matched = matching_rows([row.values for row in second], [row.values for row in first], self.second.key)
        taken = set(matched.values())
        left = {row.id: row for index, row in enumerate(first) if index not in taken}
        pairs = (
            (row, first[matched[index]] if index in matched else left.get(row.id)) for index, row in enumerate(second)
        )
        return {row.id: other for row, other in pairs if other}

    @property
    def only_in_first(self) -> list[ReviewedRow]:
        matched = {row.id for row in self.counterparts.values()}
        return [row for row in self.first.rows if row.id not in matched]

    @property
    def only_in_second(self) -> list[ReviewedRow]:
        return [row for row in self.second.rows if row.id not in self.counterparts]

    @property
    def names(self) -> list[str]:
        """The table, if its rows, their order or its unchecked mark differ, and each cell that differs."""
        if self.first.unchecked and self.second.unchecked:
            return []
        in_order = [row.id for row in self.counterparts.values()] == [row.id for row in self.first.rows]
        is_same = in_order and not self.only_in_second and self.first.unchecked == self.second.unchecked
        cells = (
            str(CellName(self.name, row.id, column))
            for row, other, column in self._cells()
            if _differs(row, other, column) or (column in row.unchecked) != (column in other.unchecked)
        )
        return [*([] if is_same else [self.name]), *cells]

    def rechecked(self) -> list[tuple[CellName, bool]]:
        """Each cell that both checked, and whether it differs. A lone row is wrong in its key."""
        if self.first.unchecked or self.second.unchecked:
            return []
        checked = [each for each in self._cells() if each[2] not in (*each[0].unchecked, *each[1].unchecked)]
        lone = (*self.only_in_first, *self.only_in_second)
        return [
            *((CellName(self.name, row.id, column), _differs(row, other, column)) for row, other, column in checked),
            *((CellName(self.name, row.id, self.second.key[0]), True) for row in lone),
        ]

    def score(self) -> tuple[int, list[str]]:
        """How many cells both checked, and the column of each that differs."""
        cells = self.rechecked()
        return len(cells), [f"{cell.table}.{cell.column}" for cell, differs in cells if differs]

    def _cells(self) -> Iterator[tuple[ReviewedRow, ReviewedRow, str]]:
        for row in self.second.rows:
            if other := self.counterparts.get(row.id):
                yield from ((row, other, column) for column in row.cells if column in other.cells)


def _differs(row: ReviewedRow, other: ReviewedRow, column: str) -> bool:
    return not same_text(row.cells[column].text, other.cells[column].text)
