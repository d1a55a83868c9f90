"""The figures of a statement's lines as values, each at the scale of its kind of line."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal

from extraction.fields import FieldType
from extraction.statements.debits_and_credits import side_doubt
from extraction.statements.finders import FINDERS, UNITS_OR_HUNDREDTHS, may_be_hundredths
from extraction.statements.lines.footing import Footing
from extraction.statements.lines.source import FieldCell, Source
from extraction.statements.reading import Reading
from extraction.statements.scale_evidence import is_scale_doubt, without_scale_doubts
from extraction.tables.model import Column, Row
from extraction.values import Origin, Value

_OTHER_COUNT = "Check the scale: income over earnings per share gives another number of shares."
_TWO_SCALES = "Check the scale: the fields of this statement were not all read at the same one."
_NEAR = Decimal("1.4")


def figures_of(reading: Reading, source: Source, footing: Footing, columns: Sequence[Column]) -> list[list[Value]]:
    """A list for each of the columns, with a value for each row."""
    found = [
        [_figure(reading, source, row, column, kind) for row, kind in zip(footing.rows, footing.types, strict=True)]
        for column in columns
    ]
    for field_type in (FieldType.MONEY, FieldType.PER_SHARE):
        fields = [each for each in source.fields if FINDERS[each.name].field_type == field_type]
        _follow_taught_scale(reading, fields, footing.of_type(field_type), found)
    _scale_counts(footing, found)
    return found


def _figure(reading: Reading, source: Source, row: Row, column: Column, field_type: FieldType) -> Value:
    if (cell := row.cell(column)) is None:
        return Value(absent=True, confidence=0.93)
    value = reading.value_at(source.table, row, column, field_type)
    if field_type == FieldType.PER_SHARE and may_be_hundredths(value, row):
        value = value.doubted(UNITS_OR_HUNDREDTHS)
    if doubt := side_doubt(source.table, cell):
        value = value.doubted(doubt)
    # The comparative has a cell of its own.
    return replace(value, comparatives=())


def _follow_taught_scale(
    reading: Reading, fields: Sequence[FieldCell], rows: Sequence[int], found: list[list[Value]]
) -> None:
    """Where a lesson gave a field another scale, or settled a guess, the lines that were read alike follow it."""
    for field in (each for each in fields if each.value.influences):
        read = reading.value_at(field.table, field.row, field.column, FINDERS[field.name].field_type)
        is_guess = any(map(is_scale_doubt, read.doubts)) or may_be_hundredths(read, field.row)
        if field.value.scale == read.scale and not is_guess:
            continue
        doubts = [*field.value.doubts, *(_TWO_SCALES for each in fields if each.value.scale != field.value.scale)]
        note = field.value.evidence.scale_note if field.value.evidence else None
        for column in found:
            for row in (row for row in rows if column[row].text and column[row].scale == read.scale):
                value = without_scale_doubts(column[row]).without_doubts(UNITS_OR_HUNDREDTHS)
                column[row] = following(value.with_scale(field.value.scale, note), [field], doubts)
        return


def following(value: Value, fields: Iterable[FieldCell], doubts: Iterable[str]) -> Value:
    """The value as shaped by the lessons that shaped the fields, so that a recall of those finds it."""
    if influences := [influence for field in fields for influence in field.value.influences]:
        value = replace(value, origin=Origin.MEMORY, influences=tuple(dict.fromkeys((*value.influences, *influences))))
    for doubt in doubts:
        value = value.doubted(doubt, confidence=0.75)
    return value


def _scale_counts(footing: Footing, found: list[list[Value]]) -> None:
    """All numbers of shares have the scale of the largest, which is the one that income per share can check."""
    current = found[0]
    counts = [row for row in footing.of_type(FieldType.COUNT) if current[row].amount]
    if not counts:
        return
    largest = max(counts, key=lambda row: abs(footing.amounts[row][0]))
    lead, number = current[largest], abs(footing.amounts[largest][0])
    scale, doubts = lead.scale, list(filter(is_scale_doubt, lead.doubts))
    if implied := _implied_shares(footing, current):
        scales = (scale, *FieldType.COUNT.handler.scales)
        fitting = [
            each for each in scales if any(shares / _NEAR < number * each < shares * _NEAR for shares in implied)
        ]
        scale, doubts = (fitting[0], []) if fitting else (scale, [_OTHER_COUNT])
    for column in found:
        for row in (row for row in footing.of_type(FieldType.COUNT) if column[row].text):
            column[row] = following(without_scale_doubts(column[row]).with_scale(scale), (), doubts)


def _implied_shares(footing: Footing, column: Sequence[Value]) -> list[Decimal]:
    """Each of the last results over each figure per share."""
    prices = [(row, amount) for row in footing.of_type(FieldType.PER_SHARE) if (amount := column[row].amount)]
    if not prices:
        return []
    results = [
        amount for row in footing.of_type(FieldType.MONEY) if row < prices[0][0] and (amount := column[row].amount)
    ]
    return [abs(result / price) for result in results[-3:] for _, price in prices[:2]]
