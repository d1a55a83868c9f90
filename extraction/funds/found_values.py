"""From something found on a page to a value with its evidence."""

from extraction.funds.cells import FeeCell
from extraction.funds.entries import FeeRow
from extraction.geometry import Spot
from extraction.values import Evidence, Value, plain

_SURE = 0.97

NOT_REPORTED = Value(confidence=0.95)
DOES_NOT_APPLY = "The table says that this does not apply."


def found(text: str, figure: Spot, row: Spot | None = None, column: Spot | None = None) -> Value:
    return Value(text, evidence=Evidence(figure, row, column), confidence=_SURE)


def missing(reason: str) -> Value:
    return NOT_REPORTED.doubted(reason, confidence=0.4)


def value_of(entry: FeeRow) -> Value:
    """The first share class's figure, with the other classes' as runners-up."""
    first, *others = (_cell_value(entry, cell) for cell in entry.cells)
    return first.with_runners_up(others)


def _cell_value(entry: FeeRow, cell: FeeCell) -> Value:
    figure = cell.token.spot(entry.page)
    row, column = (None, entry.label) if entry.transposed else (entry.label, None)
    return found(plain(cell.amount), figure, row, column)
