"""Places on a page."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


class Box(NamedTuple):
    """Fractions of the page as displayed, after crop and rotation, measured from the top left."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def contains(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def hits(self, other: "Box") -> bool:
        """Whether the boxes mark the same thing: one holds the other's centre."""
        return self.contains(*other.centre) or other.contains(*self.centre)

    def turned(self, degrees: int) -> "Box":
        """Where the box is once the page has been turned clockwise by a multiple of 90 degrees."""
        box = self
        for _ in range(degrees // 90 % 4):
            box = Box(1 - box.bottom, box.left, 1 - box.top, box.right)
        return box


WHOLE_PAGE = Box(0, 0, 1, 1)


def enclosing(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


@dataclass(frozen=True, slots=True)
class Spot:
    """Some printed text and where it stands. Pages count from 1."""

    page: int
    box: Box
    text: str
