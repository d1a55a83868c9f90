"""After a correction: the same fix for the other fields from that printed table, or the other cells of that column."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import Literal

from extraction.capture import Figure, capture, figures_on
from extraction.geometry import Spot
from extraction.pdf.document import PdfDocument
from extraction.statements.scale_evidence import is_scale_doubt
from extraction.values import Evidence, Value
from reviewapp.documents.lookup import column_cells, get_table
from reviewapp.documents.models import Document, FieldState, FieldValue, StoredCell, StoredValue
from reviewapp.documents.originals import open_original
from reviewapp.documents.table_checks import linked_cells
from reviewapp.documents.tables import rows_of, tables_in_order
from reviewapp.workflow.entered_values import EnteredValue, chosen_value

Axis = Literal["column", "row"]


@dataclass(frozen=True, slots=True)
class SameFix:
    """What changed in `model`, to be done to `rows` too."""

    model: StoredValue
    rows: tuple[StoredValue, ...]
    # The printed heading that the figure moved to. A table that is printed across has its columns as rows.
    moved: Axis | None = None
    rescaled: bool = False
    flipped: bool = False


def fellows_of(model: StoredValue, fields: Sequence[FieldValue], document: Document) -> Sequence[StoredValue]:
    """What may take the same fix: the fields or, for a cell, its column and the fields that are printed there."""
    if not isinstance(model, StoredCell):
        return fields
    linked = {name for name, cell in linked_cells([model.table], fields).items() if cell.column == model.column}
    cells = column_cells(document, f"{model.table.name}.{model.column}")
    return [*(field for field in fields if field.name in linked), *cells]


def same_fix_for(model: StoredValue, rows: Collection[StoredValue]) -> SameFix | None:
    """`rows` are some or all of `fellows_of`."""
    if not (fix := fix_made_to(model)):
        return None
    others = tuple(row for row in rows if row.spec.type.is_numeric and _takes(row, fix))
    return SameFix(model, others, fix.moved, fix.rescaled, fix.flipped) if others else None


def fix_made_to(model: StoredValue) -> SameFix | None:
    """With no rows yet. Each field has a sign of its own, so only a cell passes its sign on."""
    if model.state != FieldState.CORRECTED or not model.spec.type.is_numeric:
        return None
    before, after, is_cell = model.proposed, model.current, isinstance(model, StoredCell)
    was, now = before.evidence, after.evidence
    if was is None or now is None:
        return None
    if _same_place(was.figure, now.figure):
        rescaled, flipped = before.scale != after.scale, is_cell and before.negated != after.negated
        return SameFix(model, (), None, rescaled, flipped) if rescaled or flipped else None
    if not _in_line(was.figure, now.figure):
        return None
    if now.column and not _same_place(was.column, now.column):
        return SameFix(model, (), "column")
    return SameFix(model, (), "row") if is_cell and now.row and not _same_place(was.row, now.row) else None


def rescaled_cells(fix: SameFix, document: Document) -> tuple[list[EnteredValue], list[str]]:
    """A field's new scale is also that of the table which holds its figure.

    Returns that table's cells at the new scale, and its name if it had no doubt but of its scale.
    """
    if not (fix.rescaled and isinstance(fix.model, FieldValue)):
        return [], []
    link = linked_cells(tables_in_order(document), [fix.model]).get(fix.model.name)
    if link is None or (table := get_table(document, link.table)).unchecked:
        return [], []
    cells = (cell for row in rows_of(table) for cell in row.cells.values())
    as_read = (
        cell for cell in cells if cell.current.evidence and cell.state != FieldState.CORRECTED and not cell.unchecked
    )
    entered = [chosen_value(cell.name, value) for cell in as_read if (value := _adjusted(cell, fix)) != cell.current]
    is_settled = (
        table.flagged and not (table.second_look or table.disputed) and all(map(is_scale_doubt, table.proposed.doubts))
    )
    return entered, [table.name] if entered and is_settled else []


def fixed_values(fix: SameFix, document: Document) -> list[EnteredValue]:
    """A row that has no figure under the new heading is left out."""
    if fix.moved is None:
        return [chosen_value(row.name, _adjusted(row, fix)) for row in fix.rows]
    heading = getattr(fix.model.current.evidence, fix.moved)
    with open_original(document) as source:
        under = cache(partial(_figures_under, source, fix.moved, heading))
        return [chosen_value(row.name, moved) for row in fix.rows if (moved := _moved(source, row, under))]


def _takes(row: StoredValue, fix: SameFix) -> bool:
    was, value = fix.model.proposed.evidence, row.current
    if was is None or value.evidence is None or row.formula:
        return False
    if not isinstance(fix.model, StoredCell):
        is_open = row.state != FieldState.CORRECTED and _in_column_of(value.evidence, was)
        return is_open and (bool(fix.moved) or _adjusted(row, fix) != value)
    if row.unchecked:
        return False
    if fix.moved:
        # A figure that a person chose stays.
        read = row.proposed.evidence
        is_as_read = read is not None and _same_place(read.figure, value.evidence.figure)
        return is_as_read and _same_heading(getattr(value.evidence, fix.moved), getattr(was, fix.moved))
    return _adjusted(row, fix).text != value.text


def _adjusted(row: StoredValue, fix: SameFix) -> Value:
    before, after, value = fix.model.proposed, fix.model.current, row.current
    if fix.rescaled and row.spec.type == fix.model.spec.type and value.scale == before.scale:
        value = value.with_scale(after.scale)
    return value.with_negation(after.negated) if fix.flipped and isinstance(row, StoredCell) else value


def _figures_under(source: PdfDocument, axis: Axis, heading: Spot, page: int) -> list[Figure]:
    return [figure for figure in figures_on(source, page) if _same_heading(getattr(figure, axis), heading)]


def _moved(source: PdfDocument, row: StoredValue, under: Callable[[int], Sequence[Figure]]) -> Value | None:
    value = row.current
    assert value.evidence is not None
    terms = (value.evidence.figure, *value.evidence.addends)
    page = terms[0].page
    boxes = [figure.spot.box for term in terms for figure in under(page) if _in_line(term, figure.spot)]
    if len(boxes) == len(terms):
        with suppress(ValueError):
            # If the old figure's sign was reversed, so is the new one's.
            moved = capture(source, page=page, boxes=boxes, field=row.spec)
            return moved.with_scale(value.scale).with_negation(value.negated)
    return None


def _in_column_of(evidence: Evidence, other: Evidence) -> bool:
    if evidence.column or other.column:
        return _same_place(evidence.column, other.column)
    return evidence.figure.page == other.figure.page


def _same_heading(one: Spot | None, other: Spot | None) -> bool:
    """A table that goes on to another page prints its headings again."""
    if one is None or other is None:
        return one is other
    return one.box == other.box if one.page == other.page else one.text == other.text


def _same_place(one: Spot | None, other: Spot | None) -> bool:
    return one is not None and other is not None and one.page == other.page and one.box == other.box


def _in_line(one: Spot, other: Spot) -> bool:
    """Whether two figures of different columns share a row, which runs down the page in a sideways table."""
    x, y = other.box.centre
    return one.page == other.page and (one.box.top <= y <= one.box.bottom or one.box.left <= x <= one.box.right)
