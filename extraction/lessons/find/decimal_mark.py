"""Reading "86.400" as a whole number, where nothing on the page decides and the taught figure had no decimals."""

from dataclasses import replace
from decimal import Decimal

from extraction.lessons.filing_index import CellPosition
from extraction.lessons.find.prior_period import PriorPeriodMatch
from extraction.statements.cell_values import unclear_mark
from extraction.values import Value

THOUSAND = Decimal(1000)


def may_part_thousands(position: CellPosition) -> bool:
    """Whether the cell's mark was read as a decimal one for want of evidence."""
    cell = position.cell
    return cell is not None and cell.ambiguous and cell.number.as_tuple().exponent == -3


def as_whole_number(
    position: CellPosition, value: Value, prior: PriorPeriodMatch | None
) -> tuple[Value, PriorPeriodMatch | None]:
    """The value, and what its comparative shows, with that mark taken to part thousands."""
    if not (value.evidence and may_part_thousands(position)) or (prior and prior.scale < THOUSAND):
        return value, prior
    whole = replace(value.with_scale(value.scale * THOUSAND), scale=value.scale, evidence=value.evidence)
    return whole.without_doubts(unclear_mark(value.evidence.figure)), prior and replace(
        prior, scale=prior.scale / THOUSAND
    )
