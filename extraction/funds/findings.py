"""From something found on a page to a value with its evidence."""

from collections.abc import Iterable
from dataclasses import replace

from extraction.funds.cells import Cell
from extraction.funds.entries import Entry
from extraction.geometry import Spot
from extraction.values import Evidence, Value, plain

_SURE = 0.97
_RUNNERS_UP = 4

NOT_REPORTED = Value(confidence=0.95)


def found(text: str, figure: Spot, row: Spot | None = None, column: Spot | None = None) -> Value:
    return Value(text, evidence=Evidence(figure, row, column), confidence=_SURE)


def missing(reason: str) -> Value:
    return NOT_REPORTED.doubted(reason, confidence=0.4)


def with_runners_up(value: Value, others: Iterable[Value]) -> Value:
    distinct: dict[str | None, Value] = {}
    for other in (*value.runners_up, *others):
        if other.text != value.text:
            distinct.setdefault(other.text, replace(other, confidence=0.3, doubts=(), runners_up=()))
    return replace(value, runners_up=tuple(distinct.values())[:_RUNNERS_UP])


def value_of(entry: Entry) -> Value:
    """The first share class's figure, with the other classes' as runners-up."""
    first, *others = (_cell_value(entry, cell) for cell in entry.cells)
    return with_runners_up(first, others)


def _cell_value(entry: Entry, cell: Cell) -> Value:
    figure = cell.token.spot(entry.page)
    row, column = (None, entry.label) if entry.transposed else (entry.label, None)
    return found(plain(cell.amount), figure, row, column)
