"""Turn what a reviewer points at on a page into a value."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import reduce

from extraction.fields import FieldType
from extraction.geometry import Box, Spot
from extraction.layout.lines import Line, joined
from extraction.pages import Document
from extraction.statements.reading import Reading
from extraction.statements.units import cell_value, scale_of
from extraction.tables.model import Cell, Column, Row, ScaleNote, Table
from extraction.tables.reader import decimal_mark_on, lines_on, tables_on
from extraction.tables.scale_notes import scale_note_in
from extraction.text.dates import find_dates
from extraction.text.numbers import parse_number
from extraction.text.vocabulary import has_word
from extraction.values import Evidence, Value, plain

_ENCLOSED = re.compile(r"[(“\"]+([^()“”\"]+)[)”\"]+\.?")


@dataclass(frozen=True, slots=True)
class Figure:
    """A number on a page, signed as printed and not scaled. One in a sentence has no row or column."""

    spot: Spot
    number: Decimal
    row: Spot | None = None
    column: Spot | None = None
    scale_note: ScaleNote | None = None


def figures_on(document: Document, page: int) -> tuple[Figure, ...]:
    in_tables = [
        Figure(cell.spot, cell.number, row.label, column.header, column.scale_note or table.scale_note)
        for table, row, column, cell in _cells(document, page)
    ]
    taken = {figure.spot.box for figure in in_tables}
    layout = document.page(page)
    mark = decimal_mark_on(layout)
    others = (figure for line in lines_on(layout) for figure in _in_words(line, mark, page))
    return (*in_tables, *(figure for figure in others if figure.spot.box not in taken))


def capture(document: Document, *, page: int, boxes: Sequence[Box], field_type: FieldType) -> Value:
    """The number at a box, the sum of several, or the text or date inside them. Raises ValueError in plain words."""
    if not boxes:
        raise ValueError("Point at something on the page.")
    if not field_type.is_numeric:
        return _words(document, page, boxes, field_type)
    terms = {
        value.evidence.figure: value for box in boxes if (value := _number(document, page, box, field_type)).evidence
    }
    return reduce(added, terms.values())


def added(value: Value, other: Value) -> Value:
    if not (value.evidence and other.evidence):
        raise ValueError("Only figures that are printed can be added.")
    addends = (*value.evidence.addends, other.evidence.figure, *other.evidence.addends)
    total = (value.amount or Decimal(0)) + (other.amount or Decimal(0))
    return replace(value, text=plain(total), evidence=replace(value.evidence, addends=addends), comparatives=())


def _cells(document: Document, page: int) -> Iterator[tuple[Table, Row, Column, Cell]]:
    for table in tables_on(document, page):
        for row in table.rows:
            for cell in row.cells:
                yield table, row, table.columns[cell.column], cell


def _in_words(line: Line, decimal_mark: str, page: int) -> Iterator[Figure]:
    """The numbers of a sentence, each with the "million" or "cents" that follows it."""
    for token, following in zip(line.tokens, (*line.tokens[1:], None), strict=True):
        text = token.text.rstrip(".,;:")
        text = text.strip("()") if text.count("(") != text.count(")") else text
        digits = re.sub(r"(?<=\d)[bkmn]+$", "", text)
        number = parse_number(digits, decimal_mark)
        if number is None or not any(character.isdigit() for character in text):
            continue
        unit = (
            Spot(page, token.box, f"${text[len(digits) :]}") if digits != text else following and following.spot(page)
        )
        note = scale_note_in(unit) if unit and not any(character.isdigit() for character in unit.text) else None
        if number.unit in ("p", "c") or (unit and has_word("scale.hundredths", unit.text)):
            note = ScaleNote(token.spot(page), Decimal("0.01"), Decimal(1), Decimal("0.01"))
        yield Figure(token.spot(page), number.amount, scale_note=note)


def _number(document: Document, page: int, box: Box, field_type: FieldType) -> Value:
    for table, row, column, cell in _cells(document, page):
        if cell.spot.box.hits(box):
            scale = scale_of(table, row, column, cell, field_type, None)
            if scale.stated:
                return cell_value(table, row, column, cell, scale)
            # Only the rest of the filing can tell, which takes longer.
            return Reading(document, "").value_at(table, row, column, field_type)
    for figure in figures_on(document, page):
        if figure.spot.box.hits(box):
            note = figure.scale_note
            factor = note.scale_of(field_type) if note else Decimal(1)
            evidence = Evidence(figure.spot, scale_note=note.spot if note else None)
            return Value(plain(figure.number * factor), evidence=evidence, scale=factor, confidence=1.0)
    raise ValueError("There is no number at that place on the page.")


def _without_punctuation(text: str) -> str:
    """A box takes whole words, and with them the brackets and commas of the sentence. A point may be the name's own."""
    bare = text.rstrip(",;:")
    enclosed = _ENCLOSED.fullmatch(bare)
    return (enclosed[1].rstrip(",") if enclosed else bare) or text


def _words(document: Document, page: int, boxes: Sequence[Box], field_type: FieldType) -> Value:
    lines = lines_on(document.page(page))
    tokens = [token for line in lines for token in line.tokens if any(token.box.hits(box) for box in boxes)]
    if not tokens:
        raise ValueError("There is no text at that place on the page.")
    spot = joined(tokens).spot(page)
    if field_type == FieldType.TEXT:
        return Value(_without_punctuation(spot.text), evidence=Evidence(spot), confidence=1.0)
    dates = find_dates(spot.text)
    if len({printed.day for printed in dates}) != 1:
        raise ValueError(f"“{spot.text[:80]}” is not one complete date. Drag a box round the day, month and year.")
    if dates[0].ambiguous:
        raise ValueError(f"“{spot.text[:80]}” could be day first or month first. Type the date with its month's name.")
    return Value(dates[0].day.isoformat(), evidence=Evidence(spot), confidence=1.0)
