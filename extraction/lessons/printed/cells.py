"""Reading one cell of a printed table as a value of some type."""

from dataclasses import replace

from extraction.errors import NotUnderstoodError
from extraction.field_types import Conventions
from extraction.fields import FieldSpec, FieldType
from extraction.lessons.printed.model import LABEL, PrintedCell, PrintedRow
from extraction.lessons.printed.words import without_marks
from extraction.statements.reading import Reading
from extraction.text.numbers import Unit, is_nil
from extraction.values import Evidence, Value

_CONFIDENCE = 0.97


def cell_value(reading: Reading, row: PrintedRow, column: int, spec: FieldSpec, day_first: bool | None = None) -> Value:
    """A cell that is not printed is blank. One that is no value of the type is blank and flagged."""
    cell = row.cells.get(column)
    if cell is None or (is_nil(cell.spot.text) and not spec.type.is_numeric):
        return Value(confidence=_CONFIDENCE, absent=True)
    if spec.type.is_numeric and (figure := cell.figure):
        value = reading.value_at(figure.table, figure.row, figure.column, spec.type)
        is_misfit = figure.cell.unit is Unit.PERCENT and spec.type is not FieldType.PERCENT
        return value.doubted(f"“{cell.spot.text}” is a percentage.") if is_misfit else value
    label = row.cells.get(LABEL) if column != LABEL else None
    value = Value(evidence=Evidence(cell.spot, label.spot if label else None), confidence=_CONFIDENCE)
    try:
        return _from_words(reading, cell, spec, value, day_first)
    except NotUnderstoodError as error:
        return Value(doubts=(str(error),))


def _from_words(reading: Reading, cell: PrintedCell, spec: FieldSpec, value: Value, day_first: bool | None) -> Value:
    text, handler = without_marks(cell.spot.text), spec.handler
    if not handler.has_own_form:
        return replace(value, text=handler.parse(text))
    words = text.split()
    printed = handler.read(words, 0, Conventions(day_first=day_first))
    if not handler.is_numeric and (printed is None or (printed.ambiguous and day_first is None)):
        return replace(value, text=handler.read_whole(text, reading.document.text(cell.spot.page)))
    if printed is None or (handler.is_numeric and printed.end < len(words)):
        raise NotUnderstoodError(f"The table prints “{text[:80]}” here, which is not a number.")
    scale = printed.number.scale if printed.number else None
    value = replace(value, text=printed.text, scale=scale or value.scale)
    return replace(value, currency=reading.currency) if handler.has_currency else value
