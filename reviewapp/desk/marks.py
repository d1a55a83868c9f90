"""Where a value stands on its pages, in the form that the viewer draws."""

from dataclasses import dataclass

import msgspec

from extraction.geometry import Box
from extraction.values import Value

# As a share of the page's width.
_HALF_COLUMN = 0.04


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


def marks_json(value: Value) -> str:
    return msgspec.json.encode(marks_of(value)).decode()


def _above(heading: Box, figure: Box) -> Box:
    """A heading that spans several columns is cut down to the figure's own, so that only one year is lit."""
    reach = max(figure.right - figure.left, _HALF_COLUMN)
    left, right = max(heading.left, figure.centre[0] - reach), min(heading.right, figure.centre[0] + reach)
    spans = heading.right - heading.left > 2.4 * reach
    return heading._replace(left=left, right=right) if spans and left < right else heading
