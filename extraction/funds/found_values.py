"""From something found on a page to a value with its evidence."""

from extraction.funds.cells import CellKind, FeeCell
from extraction.funds.fee_rows import FeeRow
from extraction.geometry import Spot
from extraction.values import Evidence, Value, plain

INAPPLICABLE = "The table says that this does not apply."
_SURE = 0.97

# Neither blank is flagged. The second is for when the place where the figure belongs was read, and has none.
NOT_FOUND = Value(confidence=0.95)
NOT_REPORTED = Value(absent=True, confidence=0.95)


def found(text: str, figure: Spot, row: Spot | None = None, column: Spot | None = None) -> Value:
    return Value(text, evidence=Evidence(figure, row, column), confidence=_SURE)


def missing(reason: str) -> Value:
    return NOT_FOUND.doubted(reason, confidence=0.4)


def value_of(row: FeeRow, cell: FeeCell | None = None, heading: Spot | None = None) -> Value:
    """One share class's figure, by default the first's, with the others' as runners-up. `heading` names the class."""

    def at(cell: FeeCell, heading: Spot | None = None) -> Value:
        labels = (heading, row.label) if row.transposed else (row.label, heading)
        return found(plain(cell.amount), cell.token.spot(row.page), *labels)

    cell = cell or row.first
    value = at(cell, heading).with_runners_up(map(at, row.cells))
    return value.doubted(INAPPLICABLE) if cell.kind is CellKind.INAPPLICABLE else value
