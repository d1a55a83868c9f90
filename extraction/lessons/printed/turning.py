"""Turning a printed table, so that each row of values is one of its rows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from extraction.geometry import Spot, enclosing
from extraction.lessons.printed.model import LABEL, PrintedCell, PrintedColumn, PrintedRow, PrintedTable, named_row
from extraction.lessons.printed.words import is_period, topic, without_marks
from extraction.lessons.table_parts import Direction, Part
from extraction.text.dates import Period, parse_period
from extraction.text.labels import label_key

_NAMES = (PrintedColumn(Part.LABEL), PrintedColumn(Part.SECTION))
# No table of values has this many columns, so a longer table can only run down.
_MOST_LINES = 150


@lru_cache(maxsize=128)
def turned(table: PrintedTable, direction: Direction) -> PrintedTable:
    """`table` runs down. The result has no rows if the table cannot be read that way."""
    if direction == Direction.DOWN:
        return table
    turn = {Direction.ACROSS: _across, Direction.BLOCKS: _blocks, Direction.FIGURES: _figures}[direction]
    columns, rows = turn(table)
    return replace(table, direction=direction, columns=(*_NAMES, *columns), rows=tuple(rows))


def _across(table: PrintedTable) -> tuple[list[PrintedColumn], list[PrintedRow]]:
    if len(table.rows) > _MOST_LINES:
        return [], []
    columns = [
        PrintedColumn(line=row.label, section=tuple(spot.text for spot in row.section), period=_period_of(row))
        for row in table.rows
    ]
    rows = [
        named_row(
            *_name_of(table.columns[index]),
            {place: row.cells[index] for place, row in enumerate(table.rows, len(_NAMES)) if index in row.cells},
        )
        for index in table.value_columns
    ]
    return columns, rows


def _blocks(table: PrintedTable) -> tuple[list[PrintedColumn], list[PrintedRow]]:
    """A column for each line that several blocks have, in each printed column."""
    blocks: dict[tuple[Spot, ...], dict[tuple[str, int], PrintedRow]] = {}
    section: tuple[Spot, ...] = ()
    for row in table.rows:
        # A block's total may step back out to the heading's margin.
        section = (
            row.section if len(row.section) >= len(section) or row.section != section[: len(row.section)] else section
        )
        if section:
            lines, key = blocks.setdefault(section, {}), label_key(_line_in(row, section))
            lines[key, sum(other == key for other, _ in lines)] = row
    labels = {key: _line_in(row, name) for name, lines in reversed(blocks.items()) for key, row in lines.items()}
    keys = list(dict.fromkeys(key for lines in blocks.values() for key in lines))
    shared = [key for key in keys if sum(key in lines for lines in blocks.values()) > 1]
    places = [(key, index) for key in shared for index in table.value_columns]
    rows = [
        named_row(
            name[-1],
            name[:-1],
            {
                place: lines[key].cells[index]
                for place, (key, index) in enumerate(places, len(_NAMES))
                if key in lines and index in lines[key].cells
            },
        )
        for name, lines in blocks.items()
    ]
    return [replace(table.columns[index], line=labels[key]) for key, index in places], rows if places else []


def _figures(table: PrintedTable) -> tuple[list[PrintedColumn], list[PrintedRow]]:
    names = {index: _name_of(table.columns[index])[0] for index in table.value_columns}
    rows = [
        named_row(row.cells[LABEL].spot, row.section, {2: PrintedCell(name), 3: row.cells[index]})
        for row in table.rows
        for index, name in names.items()
        if name and LABEL in row.cells and index in row.cells
    ]
    return [PrintedColumn(Part.HEADING), PrintedColumn()], rows if len(names) > 1 else []


def _line_in(row: PrintedRow, section: Sequence[Spot]) -> str:
    """Without the block's name, which its total may repeat."""
    return " ".join(row.label.replace(without_marks(section[-1].text), "").split())


def _period_of(row: PrintedRow) -> Period:
    dated = (text for text in (row.label, *(spot.text for spot in row.section)) if parse_period(text).year)
    return parse_period(next(dated, ""))


def _name_of(column: PrintedColumn) -> tuple[Spot | None, tuple[Spot, ...]]:
    """A column's label and sections, as a row. Its period is its label only if it has no other."""
    own = [spot for spot in column.headings if topic(spot.text) or any(map(str.isdigit, spot.text.replace("000", "")))]
    # "2024" over "Europe" is two headings, but "2029" over "and beyond" is one.
    periods = own[:1] if own[1:] and is_period(own[0].text) and own[1].text[0].isupper() else []
    words = [spot for spot in own if spot not in periods] or list(column.headings)
    label = words and Spot(words[0].page, enclosing(spot.box for spot in words), " ".join(spot.text for spot in words))
    return label or None, (*column.spanning, *periods)
