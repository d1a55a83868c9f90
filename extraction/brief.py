"""What memory tells one run before it starts."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from extraction.values import Influence


class Reach(IntEnum):
    """Where a lesson was learned, seen from the filing at hand. The numbers are stored, and `rank` gives the order."""

    ISSUER = 1
    ISSUER_OTHER_TYPE = 2
    DOC_TYPE = 3
    EVERYWHERE = 4
    OTHER_TYPE = 5
    LAYOUT = 6
    OTHER_LAYOUT = 7

    @property
    def rank(self) -> float:
        """The narrower, which is the lower, wins. A layout comes between the issuer and the type."""
        return 2.5 if self is Reach.LAYOUT else self.value

    @property
    def is_own(self) -> bool:
        return self <= Reach.ISSUER_OTHER_TYPE

    @property
    def is_carried(self) -> bool:
        """Learned on annual reports and offered to a quarterly one, or the other way round."""
        return self in (Reach.ISSUER_OTHER_TYPE, Reach.OTHER_TYPE)


@dataclass(frozen=True, slots=True)
class Advice:
    """One lesson for one field. The lesson is held as JSON so that a brief can be stored and read back whole."""

    field: str
    rule: dict[str, Any]
    influence: Influence
    reach: Reach = Reach.ISSUER
    confidence: float = 0.6
    # The keys of the wordings that may fill this filing without a flag. None sets no such condition.
    proven: tuple[str, ...] | None = None
    # Another issuer's lesson, which is tried only if nothing else finds the field: see `lessons.first_guess`.
    is_guess: bool = False


@dataclass(frozen=True, slots=True)
class Shape:
    """What a field's approved values look like: see `extraction.lessons.shapes`."""

    patterns: tuple[str, ...] = ()
    # The least and the greatest size that is no surprise.
    sizes: tuple[int, int] | None = None
    # For a date: the other fields that it never came before, and never came after.
    not_before: tuple[str, ...] = ()
    not_after: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Omission:
    sentence: str
    reason: str
    fact_id: int | None = None


@dataclass(frozen=True, slots=True)
class Brief:
    """`advice` is what the extractor executes, best first. `text` says it in words, within a budget of tokens."""

    advice: tuple[Advice, ...] = ()
    text: str = ""
    tokens: int = 0
    left_out: tuple[Omission, ...] = ()
    # A playbook as JSON; None means the built-in one.
    playbook: dict[str, Any] | None = None
    shapes: dict[str, Shape] = field(default_factory=dict)
    # The `text_key` of each phrase that all documents of this layout print, and so is a label and never a value.
    labels: tuple[str, ...] = ()
    # By field, the lessons that people have stopped, as JSON. No guess may give what one of them would.
    stopped: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
