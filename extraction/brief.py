"""What memory tells one run before it starts."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from extraction.values import Influence


class Reach(IntEnum):
    """Where a lesson was learned, seen from the filing at hand. The narrower, which is the lower, wins."""

    ISSUER = 1
    ISSUER_OTHER_TYPE = 2
    DOC_TYPE = 3
    EVERYWHERE = 4
    OTHER_TYPE = 5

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
