"""Turn what a reviewer points at on a page into a value."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from extraction.field_types import Conventions
from extraction.fields import FieldSpec, FieldType
from extraction.geometry import Box, Spot
from extraction.layout.page import lines_on, number_style_on
from extraction.layout.pointed_words import pointed_words
from extraction.layout.running_text import RunningText, printings
from extraction.pages import Document
from extraction.statements.cell_values import CellScale, cell_value, unclear_mark
from extraction.statements.reading import Reading
from extraction.statements.scale_exceptions import label_scale, range_scale
from extraction.tables.model import Cell, Column, Row, Table
from extraction.tables.reader import tables_on
from extraction.text.numbers import Unit, number_in_sentence
from extraction.values import Evidence, Value, total

_MOST_NAMED = 3
_YEAR = re.compile(r"(?:19|20)\d\d")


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
    """The number at a box, the sum of several, or the text or date inside them. Raises ValueError in plain words.

    A box with no area is a click. A number keeps its printed sign, and has a doubt if its scale is a guess.
    """
    if not boxes:
        raise ValueError("Point at something on the page.")
    if field.type.is_numeric:
        reading = Reading(document, "")
        terms = {value.evidence: value for value in (number_at(reading, page, box, field) for box in boxes)}
        return total(list(terms.values()))
    words = pointed_words(document.page(page), boxes, field.handler)
    if not words.words:
        raise ValueError("There is no text at that place on the page.")
    return value_of_words(words, field, document.text(page))


def number_at(reading: Reading, page: int, box: Box, field: FieldSpec) -> Value:
    """The one number in the box. Raises ValueError in plain words."""
    hit = [figure for figure in figures_on(reading.document, page) if figure.spot.box.hits(box)]
    # The boxes of lines that are set close overlap, so a figure's own box may touch its neighbour.
    hit = [figure for figure in hit if figure.spot.box == box] or hit
    if len({abs(figure.number) for figure in hit}) > 1:
        printed = ", ".join(f"“{figure.spot.text}”" for figure in hit[:_MOST_NAMED])
        raise ValueError(
            f"The box holds {len(hit)} numbers: {printed}{' and others' * (len(hit) > _MOST_NAMED)}. "
            "Click the one that you want, or Shift-click several to add them up."
        )
    box = hit[0].spot.box if hit else box
    for table, row, column, cell in _cells(reading.document, page):
        if cell.spot.box == box:
            _require_fitting(cell.spot, cell.unit, field)
            return cell_value(table, row, column, cell, reading.scale_at(table, row, column, cell, field.type))
    return _number_in_sentence(reading, page, box, field)


def value_of_words(words: RunningText, field: FieldSpec, page_text: str = "") -> Value:
    """The one text or date that these words print. Raises ValueError in plain words."""
    spot = words.spot(range(len(words.words)))
    return Value(field.handler.read_whole(spot.text, page_text), evidence=Evidence(spot), confidence=1.0)


def _cells(document: Document, page: int) -> Iterator[tuple[Table, Row, Column, Cell]]:
    for table in tables_on(document, page):
        for row in table.rows:
            for cell in row.cells:
                yield table, row, table.columns[cell.column], cell


def _sentences(document: Document, page: int) -> tuple[RunningText, list[str], str]:
    """The page's words, their texts, and the page's decimal mark."""
    layout = document.page(page)
    words = RunningText.of_lines(page, lines_on(layout))
    return words, words.texts_with_breaks, number_style_on(layout).decimal_mark


def _number_in_sentence(reading: Reading, page: int, box: Box, field: FieldSpec) -> Value:
    words, texts, mark = _sentences(reading.document, page)
    for index in (index for index, word in enumerate(words.words) if word.box.hits(box)):
        if (printed := field.handler.read(texts, index, Conventions(mark))) and (number := printed.number):
            figure = words.spot(range(index, index + 1))
            _require_fitting(figure, number.unit, field)
            note = words.spot(range(min(index + 1, printed.end - 1), printed.end)) if number.scale else None
            value = Value(printed.text, evidence=Evidence(figure, scale_note=note), confidence=1.0)
            if number.depends_on_mark and mark == "." and "." in number.digits and field.handler.is_large:
                value = value if number.scale else value.doubted(unclear_mark(figure), confidence=0.5)
            if number.scale:
                meant = reading.scales.as_meant(
                    CellScale(number.scale, words.spot(range(max(index - 1, 0), printed.end)))
                )
                value = replace(value, scale=number.scale).with_scale(meant.factor, note)
                return value.doubted(meant.doubt) if meant.doubt else value
            if not field.handler.is_large:
                return value
            scale = range_scale(texts, index, number.amount, mark)
            if not scale and number.amount.as_tuple().exponent in (0, -1):
                scale = label_scale(tables_on(reading.document, page), figure, number.amount, field.type)
            if not scale and field.type is FieldType.MONEY:
                scale = _scale_of_passage(reading, number.amount, figure, words, mark)
            value = value.with_scale(scale.factor, scale.note) if scale else value
            return value.doubted(scale.doubt) if scale and scale.doubt else value
    raise ValueError("There is no number for this field at that place on the page.")


def _scale_of_passage(reading: Reading, amount: Decimal, figure: Spot, words: RunningText, mark: str) -> CellScale:
    """For money that has no word such as "million" beside it."""
    on_page = [
        (words.spot(range(index, index + 1)), printed.number)
        for index, printed in printings(words, FieldType.MONEY.handler, Conventions(mark))
        if printed.number and not printed.number.unit
    ]
    bare = [
        (spot, number.amount) for spot, number in on_page if not number.scale and not _YEAR.fullmatch(number.digits)
    ]
    # "5 million shares" says nothing of how the page writes money.
    others_named = any(number.scale and number.has(Unit.CURRENCY) for _, number in on_page)
    return reading.scales.of_bare_figure(figure, amount, bare, others_named=others_named)


def _require_fitting(figure: Spot, unit: Unit | None, field: FieldSpec) -> None:
    if unit is Unit.PERCENT and field.type is not FieldType.PERCENT:
        raise ValueError(f"“{figure.text}” is a percentage, and {field.label} is not.")
