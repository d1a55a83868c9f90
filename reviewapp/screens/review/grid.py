"""One page of a table's rows, and all that is said about its selected cell."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil

from extraction.fields import FieldSpec
from reviewapp.documents.models import Document, StoredCell, StoredTable, StoredValue
from reviewapp.documents.tables import Row, rows_numbered, rows_of
from reviewapp.screens.review.cards import FieldCard, Link
from reviewapp.screens.review.choices import DisagreeingReview, choices_for, reviewed_values
from reviewapp.screens.review.evidence_boxes import marks_near, marks_of
from reviewapp.screens.review.remembered import Remembered
from reviewapp.screens.review.table_cards import rows_a_page
from reviewapp.workflow.same_fix import SameFix, fix_made_to, same_fix_for

# A fix is offered for the column if a cell within this many rows can take it.
_NEARBY_ROWS = 3


@dataclass(frozen=True, slots=True)
class GridRow:
    row: Row
    # Each with whether it is in the key.
    cells: Sequence[tuple[bool, FieldCard]]
    # The headings that begin above it, each with its depth.
    headings: Sequence[tuple[int, str]] = ()


@dataclass(frozen=True, slots=True)
class GridPage:
    table: StoredTable
    number: int
    last_number: int
    size: int
    rows: Sequence[GridRow]

    @property
    def first_row(self) -> int:
        return (self.number - 1) * self.size + 1

    @property
    def last_row(self) -> int:
        return self.first_row + len(self.rows) - 1

    @property
    def columns(self) -> list[FieldSpec]:
        return _in_order(self.table)


def grid_page(table: StoredTable, number: int, reviews: Sequence[DisagreeingReview]) -> GridPage:
    """A number past either end gives that end."""
    size = rows_a_page(table)
    last_number = max(ceil(len(table.row_ids) / size), 1)
    number = min(max(number, 1), last_number)
    start, rows = (number - 1) * size, []
    above: tuple[str, ...] = ()
    for row in rows_of(table, table.row_ids[start : start + size]):
        # A row that a person added stays in the section above it.
        section = row.read.section if row.read.cells else above
        headings = [(depth, text) for depth, text in enumerate(section) if section[: depth + 1] != above[: depth + 1]]
        rows.append(replace(grid_row(table, row, reviews), headings=headings))
        above = section
    return GridPage(table, number, last_number, size, rows)


def grid_row(table: StoredTable, row: Row, reviews: Sequence[DisagreeingReview]) -> GridRow:
    key, cards = table.definition.key, _cards(row, reviews)
    return GridRow(row, [(column.name in key, cards[column.name]) for column in _in_order(table)])


def cell_card(
    document: Document,
    row: Row,
    column: str,
    fields: Sequence[StoredValue],
    links: Mapping[str, str],
    reviews: Sequence[DisagreeingReview],
    *,
    editable: bool,
) -> FieldCard:
    """`links` has the name of each field's cell."""
    cell, card = row.cells[column], _cards(row, reviews)[column]
    failed = [check for check in document.failed_checks if cell.name in check.fields]
    field = next((each for each in fields if links.get(each.name) == cell.name), None)
    disagrees = any(check.name == "field_and_cell" for check in failed)
    return replace(
        card,
        remembered=Remembered([card.value]).about(card.value, card.field),
        failed_checks=[check.message for check in failed],
        choices=card.choices if editable or cell.disputed else (),
        reviewed=reviewed_values(cell.name, reviews),
        same_fix=_same_fix_nearby(cell) if editable else None,
        link=Link(field.name, field.spec.label, disagrees) if field else None,
    )


def _in_order(table: StoredTable) -> list[FieldSpec]:
    """The key's columns come first, and stay in view."""
    return sorted(table.definition.columns, key=lambda column: column.name not in table.definition.key)


def _cards(row: Row, reviews: Sequence[DisagreeingReview]) -> dict[str, FieldCard]:
    """With only what the grid shows. A cell with no evidence leads to the rest of its row."""
    values = {name: cell.current for name, cell in row.cells.items()}
    return {
        name: FieldCard(
            cell,
            cell.spec,
            values[name],
            marks_of(values[name]) or marks_near((cell.proposed, *reversed(values.values()))),
            choices=choices_for(cell, reviews),
        )
        for name, cell in row.cells.items()
    }


def _same_fix_nearby(cell: StoredCell) -> SameFix | None:
    if not fix_made_to(cell):
        return None
    ids = cell.table.row_ids
    at = ids.index(cell.row)
    nearby = rows_numbered(cell.table, ids[max(at - _NEARBY_ROWS, 0) : at + _NEARBY_ROWS + 1])
    return same_fix_for(cell, [row.cells[cell.column] for row in nearby])
