"""One cell as a value, scaled by the nearest note: its row's, its section's, its column's or its table's."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from extraction.fields import FieldType
from extraction.geometry import Spot
from extraction.pages import HARD_TO_READ
from extraction.statements.columns import comparative_columns
from extraction.tables.model import Cell, Column, Row, ScaleNote, StatementKind, Table
from extraction.tables.scale_notes import names_currency, scale_note_in
from extraction.text.numbers import Unit
from extraction.text.scales import HUNDREDTH, ONE
from extraction.text.vocabulary import has_word
from extraction.values import Comparative, Evidence, Value, plain

GUESS = "The scale is a guess"
NOTE_ON_MONEY = f"{GUESS}: the table's note does not say whether it holds for counts as well as for money."
# "Shares of 25 cents each" does not give the unit of the figures.
_PAR_VALUE = re.compile(r"(?<![\d.,])\d{1,3}(?:\.\d+)?\s?(?:cents?|pence|p|sen)\b", re.I)


@dataclass(frozen=True, slots=True)
class CellScale:
    factor: Decimal
    note: Spot | None = None
    doubt: str | None = None
    # False when the factor is only what the table's other figures use.
    stated: bool = True
    # True when the note stands elsewhere on the page.
    distant: bool = False


def cell_value(
    table: Table,
    row: Row,
    column: Column,
    cell: Cell,
    scale: CellScale,
    end_of: Callable[[Column], date | None] = lambda column: column.period_end,
) -> Value:
    comparatives = tuple(
        Comparative(end_of(other), other.months, earlier.number * _factor_in(other, column, scale))
        for other in comparative_columns(table, column)
        if (earlier := row.cell(other))
    )
    value = Value(
        plain(cell.number * scale.factor),
        evidence=Evidence(cell.spot, row.label, column.header, scale.note),
        scale=scale.factor,
        period_end=end_of(column),
        months=None if table.kind == StatementKind.BALANCE else column.months,
        confidence=0.97,
        comparatives=comparatives,
    )
    if cell.ambiguous:
        value = value.doubted(unclear_mark(cell.spot), confidence=0.5)
    if cell.uncertain:
        value = value.doubted(HARD_TO_READ)
    return value.doubted(scale.doubt) if scale.doubt else value


def _factor_in(other: Column, column: Column, scale: CellScale) -> Decimal:
    """German accounts may print this year in euros and the year before in thousands."""
    own, theirs = column.scale_note, other.scale_note
    return theirs.money if own and theirs and scale.note == own.spot and scale.factor == own.money else scale.factor


def unclear_mark(figure: Spot) -> str:
    return f"Nothing on the page shows whether the point in “{figure.text}” marks decimals or thousands."


def noted_scale(table: Table, row: Row, column: Column, cell: Cell, field_type: FieldType) -> CellScale | None:
    """The scale that the cell's own table gives to this type of figure, if it gives one."""
    if field_type == FieldType.PER_SHARE:
        return _per_share(row, column, cell)
    if field_type not in (FieldType.MONEY, FieldType.COUNT):
        return CellScale(ONE)
    if own := _row_note(row, cell, field_type):
        return CellScale(own.scale_of(field_type), own.spot)
    # A bare "$" over a column names the currency, and leaves a caption's "in thousands" standing.
    notes = sorted(filter(None, (column.scale_note, table.scale_note)), key=lambda note: note.money == 1)
    if field_type == FieldType.COUNT:
        if column.scale_note is None and has_word("scale.number", column.heading):
            return _under_number_heading(column, table.scale_note)
        notes.sort(key=lambda note: not note.count_stated)
    if note := next((each for each in notes if each.money_stated or field_type == FieldType.COUNT), None):
        stated = field_type == FieldType.MONEY or note.count_stated
        return CellScale(note.scale_of(field_type), note.spot, stated=stated, distant=note.distant)
    return None


def _under_number_heading(column: Column, note: ScaleNote | None) -> CellScale:
    """A column headed "Number" is in units, unless the table's note may be about counts too."""
    if note and note.count_stated:
        return CellScale(note.count, note.spot)
    is_unclear = note and note.count != 1 and not names_currency(note.spot.text)
    return CellScale(ONE, column.header, NOTE_ON_MONEY if is_unclear else None, stated=False)


def _row_note(row: Row, cell: Cell, field_type: FieldType) -> ScaleNote | None:
    """A scale in the row's label or one of its headings. One that is about a count says nothing about money."""
    place = row.label or cell.spot
    for text in (row.text, *reversed(row.section)):
        note = scale_note_in(Spot(place.page, place.box, text), in_prose=len(text) > 70 or "(" not in text)
        if note and (field_type == FieldType.COUNT or (note.money_stated and not has_word("scale.shares", text))):
            return note
    return None


def _per_share(row: Row, column: Column, cell: Cell) -> CellScale:
    if cell.unit == Unit.CENTS:
        return CellScale(HUNDREDTH, cell.spot)
    if any(has_word("scale.hundredths", _PAR_VALUE.sub("", text)) for text in (row.text, *row.section[-3:])):
        return CellScale(HUNDREDTH, row.label or cell.spot)
    if has_word("scale.hundredths", column.heading):
        return CellScale(HUNDREDTH, column.header)
    return CellScale(ONE)
