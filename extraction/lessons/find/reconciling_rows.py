"""Finding a total by the row that reconciles it with the baseline.

Net income with minorities, for instance, is the baseline's net income plus the minorities' row. That holds however an
issuer words the total.
"""

from extraction.lessons.filing_index import CellPosition
from extraction.text.likeness import likeness, share_a_qualifier

_ALIKE = 0.6


def reconciling_row(baseline: CellPosition, right: CellPosition) -> str:
    """The label of the row whose figure is the difference between the two, if there is one."""
    if baseline.grid is not right.grid or baseline.column != right.column or not baseline.number or not right.number:
        return ""
    gap = abs(right.number - baseline.number)
    others = (each for each in right.grid.figures_in(right.column) if each.index not in (baseline.index, right.index))
    return next((each.name for each in others if gap and abs(each.number or 0) == gap), "")


def row_reconciled_by(label: str, baseline: CellPosition) -> CellPosition | None:
    """The nearest row that differs from the baseline's by a row with a label like this one."""
    positions = [each for each in baseline.grid.figures_in(baseline.column) if each.number and each != baseline]
    positions.sort(key=lambda each: abs(each.index - baseline.index))
    for step in (each for each in positions if same_reconciling_row(label, each.name)):
        for each in positions:
            if each is not step and abs((each.number or 0) - (baseline.number or 0)) == abs(step.number or 0):
                return each
    return None


def same_reconciling_row(one: str, other: str) -> bool:
    return bool(one and other) and (share_a_qualifier(one, other) or likeness(one, other) >= _ALIKE)
