"""Figures that do not follow the nearest rule on scale: a price in a table, a figure in a label, a range's start."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from extraction.fields import FieldType
from extraction.geometry import Spot, enclosing
from extraction.statements.cell_values import GUESS, CellScale
from extraction.statements.per_share import is_per_share
from extraction.tables.model import Cell, Column, Row, Table
from extraction.text.numbers import number_in_sentence
from extraction.text.scales import ONE
from extraction.text.vocabulary import has_word

_PRICE = f"{GUESS}: unlike most figures of its table this has two decimals, so it is taken as a price, in units."
_IN_LABEL = f"{GUESS}: the figure is in a row's label, for which the table's note may not hold."
_IN_RANGE = f"{GUESS}: it is that of the next figure, with which this one seems to form a range."
# A table whose amounts have two decimals has them in at least this share of its figures.
_USUAL_SHARE = 0.75
_MOST_SCALED_COUNT = 10**7
# A range starts below this many times its end's digits. "$25,000 to $1 million" does not.
_WIDEST_RANGE = 10


def price_scale(table: Table, row: Row, column: Column, cell: Cell, noted: CellScale | None) -> CellScale | None:
    """For money with two decimals in a table whose scaled amounts have fewer."""
    if not _has_two_decimals(cell) or (noted and noted.factor == 1):
        return None
    cells = [each for other in table.rows for each in other.cells if each.number and not each.unit]
    if sum(map(_has_two_decimals, cells)) >= _USUAL_SHARE * len(cells):
        return None
    if is_per_share(row) or (column.scale_note is None and has_word("scale.per_share", column.heading)):
        return CellScale(ONE, stated=False)
    # A statement has no prices but those per share.
    return CellScale(ONE, None, _PRICE, stated=False) if noted and table.kind is None else None


def label_scale(tables: Iterable[Table], figure: Spot, number: Decimal, field_type: FieldType) -> CellScale | None:
    """For a number among the labels of a scaled table, as in "Common stock; 3,224 shares issued"."""
    for table in tables:
        note = table.scale_note
        rows = enclosing(spot.box for row in table.rows for spot in (row.label, *(c.spot for c in row.cells)) if spot)
        if not note or (factor := note.scale_of(field_type)) == 1 or not rows.hits(figure.box):
            continue
        if field_type == FieldType.COUNT and note.count_stated:
            return CellScale(factor, note.spot)
        # A figure that dwarfs the table's own is written out in full.
        largest = max((abs(cell.number) for row in table.rows for cell in row.cells), default=ONE)
        if abs(number) < (_MOST_SCALED_COUNT if field_type == FieldType.COUNT else largest):
            return CellScale(factor, note.spot, _IN_LABEL, stated=False)
    return None


def range_scale(words: Sequence[str], index: int, number: Decimal, decimal_mark: str) -> CellScale | None:
    """For the first figure of "$2.5 to $3.0 billion", which is the word at `index`."""
    if index + 2 >= len(words):
        return None
    is_joined = words[index + 1].strip() in "-–—" or has_word("scale.ranging", words[index + 1])
    end = number_in_sentence(words, index + 2, decimal_mark) if is_joined else None
    if end and end[0].scale and abs(number) < _WIDEST_RANGE * abs(end[0].amount):
        return CellScale(end[0].scale, None, _IN_RANGE, stated=False)
    return None


def _has_two_decimals(cell: Cell) -> bool:
    return cell.number.as_tuple().exponent == -2
