"""What the review screen says about each table as a whole. No cell is loaded for it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from extraction.table_values import row_name
from reviewapp.documents.models import CellName, Document, ReviewedRow, StoredTable
from reviewapp.documents.table_checks import totals_of
from reviewapp.documents.table_differences import TableDifference
from reviewapp.documents.tables import OpenCells, open_cells
from reviewapp.screens.review.cards import FieldCard
from reviewapp.screens.review.choices import DisagreeingReview

_CELLS_A_PAGE = 600
_FEWEST_ROWS_A_PAGE = 20
# More columns than this need more than the fields' share of the screen.
_NARROW = 3


@dataclass(frozen=True, slots=True)
class TableCard:
    """`card` is about its set of rows."""

    table: StoredTable
    card: FieldCard
    cells: OpenCells
    # Whether each total adds up.
    totals: Collection[bool]
    failing_cells: Sequence[str]
    difference: TableDifference | None

    @property
    def flagged(self) -> int:
        return self.cells.flagged + self.table.needs_attention

    @property
    def disputed(self) -> int:
        return self.cells.disputed + self.table.disputed

    @property
    def failing_totals(self) -> int:
        return sum(not adds_up for adds_up in self.totals)

    @property
    def is_wide(self) -> bool:
        return len(self.table.definition.columns) > _NARROW

    @property
    def flagged_pages(self) -> list[int]:
        return pages_with(self.table, self.cells.rows)

    @property
    def failing_pages(self) -> list[int]:
        return pages_with(self.table, {cell.row for cell in map(CellName.parse, self.failing_cells) if cell})

    @property
    def only_in_first(self) -> list[str]:
        return self._names(self.difference.only_in_first if self.difference else ())

    @property
    def only_in_second(self) -> list[str]:
        return self._names(self.difference.only_in_second if self.difference else ())

    def _names(self, rows: Sequence[ReviewedRow]) -> list[str]:
        return [row_name(row.values, self.table.definition.key) or "A row with no name" for row in rows]


def table_cards(
    document: Document, tables: Sequence[StoredTable], reviews: Sequence[DisagreeingReview]
) -> list[TableCard]:
    if not tables:
        return []
    counts, failed = open_cells(tables), document.failed_checks
    failing = [cell for check in failed for name in check.fields if (cell := CellName.parse(name))]
    return [
        TableCard(
            table,
            FieldCard(table, table.spec, table.current),
            counts[table.name],
            totals_of(table, failed).values(),
            [str(cell) for cell in failing if cell.table == table.name],
            reviews[0].differences.get(table.name) if reviews and table.disputed else None,
        )
        for table in tables
    ]


def rows_a_page(table: StoredTable) -> int:
    return max(_CELLS_A_PAGE // len(table.definition.columns), _FEWEST_ROWS_A_PAGE)


def pages_with(table: StoredTable, rows: Collection[int]) -> list[int]:
    """The grid's pages, from 1, that show these rows."""
    size = rows_a_page(table)
    return sorted({position // size + 1 for position, row in enumerate(table.row_ids) if row in rows})
