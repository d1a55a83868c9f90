"""Where a value stands on its pages, in the form that the viewer draws."""

from dataclasses import dataclass

import msgspec

from extraction.geometry import Box
from extraction.values import Value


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
    return [Mark(spot.page, spot.box, kind) for kind, spot in spots if spot]


def marks_json(value: Value) -> str:
    return msgspec.json.encode(marks_of(value)).decode()
