"""Finding a total by the row that reconciles it with the built-in figure.

Net income with minorities, for instance, is the built-in net income plus the minorities' row. That holds however an
issuer words the total.
"""

from dataclasses import replace

from extraction.lessons.filing_index import CellPosition
from extraction.text.likeness import likeness, share_a_qualifier

_ALIKE = 0.6


def reconciling_row(built_in: CellPosition, right: CellPosition) -> str:
    """The label of the row whose figure is the difference between the two, if there is one."""
    if built_in.grid is not right.grid or built_in.column != right.column or not built_in.number or not right.number:
        return ""
    gap = abs(right.number - built_in.number)
    others = (
        replace(right, index=index)
        for index in range(len(right.grid.names))
        if index not in (built_in.index, right.index)
    )
    return next((each.name for each in others if gap and abs(each.number or 0) == gap), "")


def row_reconciled_by(label: str, built_in: CellPosition) -> CellPosition | None:
    """The nearest row that differs from the built-in one by a row with a label like this one."""
    rows = sorted(range(len(built_in.grid.names)), key=lambda index: abs(index - built_in.index))
    positions = [each for each in (replace(built_in, index=index) for index in rows[1:]) if each.number]
    for step in (each for each in positions if same_reconciling_row(label, each.name)):
        for each in positions:
            if each is not step and abs((each.number or 0) - (built_in.number or 0)) == abs(step.number or 0):
                return each
    return None


def same_reconciling_row(one: str, other: str) -> bool:
    return bool(one and other) and (share_a_qualifier(one, other) or likeness(one, other) >= _ALIKE)
