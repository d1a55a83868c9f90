"""From something found on a page to a value with its evidence."""

from extraction.funds.cells import CellKind
from extraction.funds.fee_rows import FeeRow
from extraction.geometry import Spot
from extraction.values import Evidence, Value, plain

_SURE = 0.97

# Neither blank is flagged. The second is for when the place where the figure belongs was read, and has none.
NOT_FOUND = Value(confidence=0.95)
NOT_REPORTED = Value(absent=True, confidence=0.95)


def found(text: str, figure: Spot, row: Spot | None = None, column: Spot | None = None) -> Value:
    return Value(text, evidence=Evidence(figure, row, column), confidence=_SURE)


def missing(reason: str) -> Value:
    return NOT_FOUND.doubted(reason, confidence=0.4)


def value_of(row: FeeRow) -> Value:
    """The first share class's figure, with the other classes' as runners-up."""
    labels = (None, row.label) if row.transposed else (row.label, None)
    first, *others = (found(plain(cell.amount), cell.token.spot(row.page), *labels) for cell in row.cells)
    if row.first.kind is CellKind.INAPPLICABLE:
        first = first.doubted("The table says that this does not apply.")
    return first.with_runners_up(others)
