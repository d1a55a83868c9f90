"""Where a value stands on its pages, in the form that the viewer draws."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from extraction.geometry import Box
from extraction.statements.finders import FINDERS
from extraction.values import Value
from reviewapp.documents.models import FieldValue

# As a share of the page's width.
_HALF_COLUMN = 0.04
_MOSTLY = 0.8


@dataclass(frozen=True, slots=True)
class Mark:
    page: int
    box: Box
    kind: str


def marks_of(value: Value) -> list[Mark]:
    """The figure first, then what explains it, most telling first."""
    if (evidence := value.evidence) is None:
        return []
    spots = [
        *(("figure", spot) for spot in (evidence.figure, *evidence.addends)),
        ("row", evidence.row),
        ("column", evidence.column),
        ("scale", evidence.scale_note),
    ]
    return [
        Mark(spot.page, _above(spot.box, evidence.figure.box) if kind == "column" else spot.box, kind)
        for kind, spot in spots
        if spot
    ]


def marks_for_field(row: FieldValue, values: Mapping[str, Value]) -> list[Mark]:
    """A value's own marks. One with no evidence gets an invisible mark, where a reviewer would look for it."""
    if marks := marks_of(values[row.field_id]):
        return marks
    finder = FINDERS.get(row.field_id)
    alike = [values[name] for name, other in FINDERS.items() if finder and other.kind == finder.kind and name in values]
    return marks_near((row.proposed, *row.proposed.runners_up, *alike))


def marks_near(values: Iterable[Value]) -> list[Mark]:
    """An invisible mark at the first of these that has evidence."""
    near = next((each.evidence for each in values if each.evidence), None)
    return [Mark(near.figure.page, near.figure.box, "nearby")] if near else []


def _above(heading: Box, figure: Box) -> Box:
    """A heading that spans several columns is cut down to the figure's own, so that only one year is marked."""
    reach, line = max(figure.right - figure.left, _HALF_COLUMN), figure.bottom - figure.top
    left, right = max(heading.left, figure.centre[0] - reach), min(heading.right, figure.centre[0] + reach)
    if left >= right or right - left > _MOSTLY * (heading.right - heading.left):
        return heading
    # Leave out the heading's top line, which is the part that spans the columns.
    return Box(left, max(heading.top, min(heading.top + 1.5 * line, heading.bottom - line)), right, heading.bottom)
