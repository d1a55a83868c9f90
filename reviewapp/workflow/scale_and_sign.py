"""The same printed figures, read with another scale or sign."""

from dataclasses import replace
from decimal import Decimal

from extraction.fields import FieldType
from extraction.values import Value, plain

_LARGE_SCALES = tuple(Decimal(10**power) for power in (0, 3, 6, 9, 5, 7))
_SCALES = {
    FieldType.MONEY: _LARGE_SCALES,
    FieldType.COUNT: _LARGE_SCALES,
    FieldType.PER_SHARE: (Decimal(1), Decimal("0.01")),
}


def scales_for(field_type: FieldType, value: Value) -> tuple[Decimal, ...]:
    """The scales that this value could have, commonest first."""
    if value.text is None or field_type not in _SCALES:
        return ()
    return tuple(dict.fromkeys((*_SCALES[field_type], value.scale)))


def rescaled(value: Value, scale: Decimal) -> Value:
    if value.amount is None or scale == value.scale:
        return value
    ratio = scale / value.scale
    # The note that gave the old scale is no evidence for the new one.
    evidence = replace(value.evidence, scale_note=None) if value.evidence else None
    return replace(_multiplied(value, ratio), scale=scale, evidence=evidence)


def signed(value: Value, *, negative: bool) -> Value:
    return flipped(value) if value.amount and (value.amount < 0) != negative else value


def flipped(value: Value) -> Value:
    return replace(_multiplied(value, Decimal(-1)), negated=not value.negated)


def _multiplied(value: Value, factor: Decimal) -> Value:
    earlier = tuple(replace(each, amount=each.amount * factor) for each in value.comparatives)
    return replace(value, text=plain(Decimal(str(value.text)) * factor), comparatives=earlier)
