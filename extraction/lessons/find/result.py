"""What one lesson makes of one filing, and the small changes that lessons make to a value."""

from dataclasses import dataclass, replace
from decimal import Decimal

from extraction.fields import FieldType
from extraction.geometry import Spot
from extraction.statements.units import BORROWED_SCALE, NO_SCALE
from extraction.values import Value, plain

_AMOUNT_SCALES = tuple(Decimal(10**power) for power in (0, 3, 5, 6, 7, 9))
_SCALES = {
    FieldType.MONEY: _AMOUNT_SCALES,
    FieldType.COUNT: _AMOUNT_SCALES,
    FieldType.PER_SHARE: (Decimal(1), Decimal("0.01")),
}


@dataclass(frozen=True, slots=True)
class LessonResult:
    value: Value
    # The page says just what the lesson expects. Anything less is a guess, and the value says why in its doubts.
    sure: bool = True
    # Its comparative figure is what was approved for that period.
    tied: bool = False
    # Its comparative figure is not.
    at_odds: bool = False
    score: float = 0.0


def scales_of(field_type: FieldType) -> tuple[Decimal, ...]:
    """The scales in which such a figure is ever printed."""
    return _SCALES.get(field_type, (Decimal(1),))


def negated(value: Value) -> Value:
    return replace(_multiplied(value, Decimal(-1)), negated=not value.negated)


def rescaled(value: Value, scale: Decimal, note: Spot | None) -> Value:
    evidence = replace(value.evidence, scale_note=note) if value.evidence else None
    return scale_settled(replace(_multiplied(value, scale / value.scale), scale=scale, evidence=evidence))


def scale_settled(value: Value) -> Value:
    return without_doubts(value, NO_SCALE, BORROWED_SCALE)


def without_doubts(value: Value, *settled: str) -> Value:
    return replace(value, doubts=tuple(doubt for doubt in value.doubts if doubt not in settled))


def _multiplied(value: Value, factor: Decimal) -> Value:
    if value.amount is None:
        return value
    comparatives = tuple(replace(each, amount=each.amount * factor) for each in value.comparatives)
    return replace(value, text=plain(value.amount * factor), comparatives=comparatives)
