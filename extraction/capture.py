"""Turn what a reviewer points at on a page into a value."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from extraction.field_types import Conventions
from extraction.fields import FieldSpec
from extraction.geometry import Box, Spot
from extraction.layout.page import decimal_mark_on, lines_on
from extraction.layout.running_text import RunningText
from extraction.pages import Document
from extraction.statements.cell_values import cell_value, scale_of
from extraction.statements.reading import Reading
from extraction.tables.model import Cell, Column, Row, Table
from extraction.tables.reader import tables_on
from extraction.text.numbers import number_in_sentence
from extraction.text.scales import ONE
from extraction.values import Evidence, Value, total


@dataclass(frozen=True, slots=True)
class Figure:
    """A number on a page, signed as printed and not scaled. One in a sentence has no row or column."""

    spot: Spot
    number: Decimal
    row: Spot | None = None
    column: Spot | None = None


def figures_on(document: Document, page: int) -> tuple[Figure, ...]:
    """Every number that can be clicked."""
    in_tables = [
        Figure(cell.spot, cell.number, row.label, column.header) for _, row, column, cell in _cells(document, page)
    ]
    taken = {figure.spot.box for figure in in_tables}
    words, texts, mark = _sentences(document, page)
    others = (
        Figure(words.spot(range(index, index + 1)), found[0].amount)
        for index, word in enumerate(words.words)
        if word.box not in taken and (found := number_in_sentence(texts, index, mark))
    )
    return (*in_tables, *others)


def capture(document: Document, *, page: int, boxes: Sequence[Box], field: FieldSpec) -> Value:
    """The number at a box, the sum of several, or the text or date inside them. Raises ValueError in plain words."""
    if not boxes:
        raise ValueError("Point at something on the page.")
    if field.type.is_numeric:
        terms = {value.evidence: value for value in (_number(document, page, box, field) for box in boxes)}
        return total(list(terms.values()))
    words = RunningText.of_lines(page, lines_on(document.page(page))).words
    inside = RunningText([word for word in words if any(word.box.hits(box) for box in boxes)])
    if not inside.words:
        raise ValueError("There is no text at that place on the page.")
    return value_of_words(inside, field)


def value_of_words(words: RunningText, field: FieldSpec) -> Value:
    """The one text or date that these words print. Raises ValueError in plain words."""
    spot = words.spot(range(len(words.words)))
    return Value(field.handler.read_whole(spot.text), evidence=Evidence(spot), confidence=1.0)


def _cells(document: Document, page: int) -> Iterator[tuple[Table, Row, Column, Cell]]:
    for table in tables_on(document, page):
        for row in table.rows:
            for cell in row.cells:
                yield table, row, table.columns[cell.column], cell


def _sentences(document: Document, page: int) -> tuple[RunningText, list[str], str]:
    """The page's words, their texts, and the page's decimal mark."""
    layout = document.page(page)
    words = RunningText.of_lines(page, lines_on(layout))
    return words, words.texts_with_breaks, decimal_mark_on(layout)


def _number(document: Document, page: int, box: Box, field: FieldSpec) -> Value:
    for table, row, column, cell in _cells(document, page):
        if cell.spot.box.hits(box):
            scale = scale_of(table, row, column, cell, field.type, None)
            if scale.stated:
                return cell_value(table, row, column, cell, scale)
            # The table does not state the scale, so the whole filing is read to find it. That takes longer.
            return Reading(document, "").value_at(table, row, column, field.type)
    words, texts, mark = _sentences(document, page)
    for index in (index for index, word in enumerate(words.words) if word.box.hits(box)):
        if (printed := field.handler.read(texts, index, Conventions(mark))) and printed.number:
            named, figure = printed.number.scale, words.spot(range(index, index + 1))
            note = words.spot(range(min(index + 1, printed.end - 1), printed.end)) if named else None
            return Value(printed.text, evidence=Evidence(figure, scale_note=note), scale=named or ONE, confidence=1.0)
    raise ValueError("There is no number for this field at that place on the page.")
