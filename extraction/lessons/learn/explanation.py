"""What diagnosis is given besides the value, and what it finds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from extraction.geometry import Box, Spot
from extraction.lessons.kinds import Kind, Lesson, lesson_from_json, lesson_to_json
from extraction.values import Evidence


@dataclass(frozen=True, slots=True)
class Pointer:
    """Where the reviewer pointed, if anywhere. Several boxes are the terms of a sum."""

    page: int | None = None
    boxes: tuple[Box, ...] = ()
    # The terms of a sum that stand on other pages.
    elsewhere: tuple[Spot, ...] = ()

    @classmethod
    def at(cls, evidence: Evidence | None) -> Self:
        """As if each of the evidence's figures had been clicked."""
        if not evidence:
            return cls()
        figures, page = (evidence.figure, *evidence.addends), evidence.figure.page
        boxes = tuple(each.box for each in figures if each.page == page)
        return cls(page, boxes, tuple(each for each in figures if each.page != page))

    @property
    def spots(self) -> tuple[Spot, ...]:
        return (*(Spot(self.page, box, "") for box in self.boxes), *self.elsewhere) if self.page else ()

    def hits(self, spot: Spot) -> bool:
        return any(each.page == spot.page and each.box.hits(spot.box) for each in self.spots)


NOWHERE = Pointer()


@dataclass(frozen=True, slots=True)
class Explanation:
    """Lessons that together give the corrected value, as JSON, and where they find it."""

    rules: tuple[dict[str, Any], ...]
    evidence: Evidence | None = None

    @classmethod
    def of(cls, lessons: Sequence[Lesson], evidence: Evidence | None = None) -> Self:
        return cls(tuple(map(lesson_to_json, lessons)), evidence)

    @property
    def lessons(self) -> list[Lesson]:
        return [lesson_from_json(rule) for rule in self.rules]


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """Rival explanations, the simplest first. With none there is no cause: the value may be a typo."""

    cause: Kind | None = None
    explanations: tuple[Explanation, ...] = ()
