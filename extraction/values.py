"""An extracted value, with everything a person needs to check it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from enum import StrEnum

from extraction.geometry import Spot

_MOST_RUNNERS_UP = 4
_RUNNER_UP = 0.3


class Origin(StrEnum):
    BUILT_IN = "built_in"
    MEMORY = "memory"
    MODEL = "model"
    REVIEWER = "reviewer"


@dataclass(frozen=True, slots=True)
class Evidence:
    """`figure` is the number, date or text itself. A sum keeps its other terms in `addends`."""

    figure: Spot
    row: Spot | None = None
    column: Spot | None = None
    scale_note: Spot | None = None
    addends: tuple[Spot, ...] = ()


@dataclass(frozen=True, slots=True)
class Influence:
    """A piece of memory that shaped a value. Extraction only passes the identifiers through."""

    sentence: str
    suggestion: bool
    fact_id: int | None = None
    fact_version: int | None = None
    episode_ids: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Comparative:
    """The same row's figure for an earlier period, in base units."""

    period_end: date | None
    months: int | None
    amount: Decimal


@dataclass(frozen=True, slots=True)
class Value:
    """`text` is a plain decimal in base units, an ISO date, a currency code or words.

    None means not reported or, with `unreadable`, that the page that would print it could not be read.
    """

    text: str | None = None
    unreadable: bool = False
    evidence: Evidence | None = None
    scale: Decimal = Decimal(1)
    # True when the value's sign is the opposite of the printed one.
    negated: bool = False
    currency: str | None = None
    period_end: date | None = None
    months: int | None = None
    confidence: float = 0.0
    # Reasons to look twice, in the reviewer's words. Any doubt flags the value.
    doubts: tuple[str, ...] = ()
    origin: Origin = Origin.BUILT_IN
    influences: tuple[Influence, ...] = ()
    comparatives: tuple[Comparative, ...] = ()
    runners_up: tuple["Value", ...] = ()

    @property
    def amount(self) -> Decimal | None:
        """For numeric fields only."""
        return None if self.text is None else Decimal(self.text)

    @property
    def needs_attention(self) -> bool:
        return bool(self.doubts)

    def doubted(self, reason: str, *, confidence: float = 0.6) -> "Value":
        doubts = self.doubts if reason in self.doubts else (*self.doubts, reason)
        return replace(self, doubts=doubts, confidence=min(self.confidence, confidence))

    def with_runners_up(self, others: Iterable["Value"]) -> "Value":
        """Adds those that say something new, in order."""
        distinct: dict[str | None, Value] = {}
        for other in (*self.runners_up, *others):
            if other.text != self.text:
                distinct.setdefault(other.text, replace(other, confidence=_RUNNER_UP, doubts=(), runners_up=()))
        return replace(self, runners_up=tuple(distinct.values())[:_MOST_RUNNERS_UP])


def plain(amount: Decimal) -> str:
    """The one spelling of an amount: no exponent and no trailing zeros, so equal amounts are equal text."""
    text = f"{amount:f}"
    if "." in text:
        text = text.rstrip("0").rstrip(".")
    return "0" if text == "-0" else text


def as_amount(text: str | None) -> Decimal | None:
    """The amount, if a value's text is one, whatever the field's type."""
    return Decimal(text) if text and re.fullmatch(r"-?\d+(?:\.\d+)?", text) else None


@dataclass(frozen=True, slots=True)
class ApprovedFiling:
    """The checked values of one of the issuer's other filings, as `Value.text` by field name."""

    doc_type: str
    period_end: date | None
    values: dict[str, str | None]
