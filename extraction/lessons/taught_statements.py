"""Statements that Errata knows only by their taught rows: the period that they give, and the type of their report."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date

from extraction.fields import ANNUAL, CURRENCY_FIELD, QUARTERLY, FieldSpec
from extraction.lessons.apply_lesson import position_of
from extraction.lessons.filing_index import FilingIndex, Grid
from extraction.lessons.find.period_end import is_anniversary, month_words_of, period_end_over
from extraction.lessons.find.rows import RowSearch
from extraction.lessons.kinds import Lesson, RowLesson
from extraction.statements.finders import FINDERS
from extraction.values import Influence, Origin, Value

PERIOD_END = "period_end"
LATEST_DATE = "This is the latest date that the statements give. Errata knows them only from earlier corrections."
LAST_CURRENCY = "No currency was found, so this is that of the issuer's last approved report."
_INFLUENCE = Influence("Period end is the latest date of the tables whose rows were taught.", suggestion=True)
_FEWEST_ROWS = 3
_MONTHS_OF_A_YEAR = 11


def with_period_and_currency(
    filing: FilingIndex, fields: Sequence[FieldSpec], values: Mapping[str, Value], date_lessons: Iterable[Lesson]
) -> dict[str, Value]:
    """Dates the report by its taught statements, and gives their figures that date and the report's currency."""
    values = dict(values)
    taught = (name for name in FINDERS if name in values and values[name].origin == Origin.MEMORY)
    positions = {name: at for name in taught if (at := position_of(filing, values[name])) and not at.table.kind}
    if not positions:
        return values
    grids = list(dict.fromkeys(position.grid for position in positions.values()))
    shown = values.get(PERIOD_END)
    if shown and not filing.primaries():
        dated = period_end_over(filing, grids, month_words_of(date_lessons))
        if dated and dated.text != shown.text:
            dated = replace(dated, origin=Origin.MEMORY, influences=(_INFLUENCE,))
            values[PERIOD_END] = dated.doubted(LATEST_DATE).with_runners_up([shown] if shown.text else [])
    if CURRENCY_FIELD in values and values[CURRENCY_FIELD].text is None and not values[CURRENCY_FIELD].influences:
        values[CURRENCY_FIELD] = _last_currency(filing) or values[CURRENCY_FIELD]
    day, currency = (values[name].text if name in values else None for name in (PERIOD_END, CURRENCY_FIELD))
    for spec in (each for each in fields if each.name in positions):
        value = values[spec.name]
        period_end = value.period_end or (date.fromisoformat(day) if day else None)
        values[spec.name] = replace(value, period_end=period_end, currency=currency or value.currency)
    return values


def _last_currency(filing: FilingIndex) -> Value | None:
    code = next(filter(None, (each.values.get(CURRENCY_FIELD) for each in filing.history)), None)
    influence = Influence("Currency is that of the issuer's last approved report.", suggestion=True)
    return (
        Value(code, doubts=(LAST_CURRENCY,), confidence=0.6, origin=Origin.MEMORY, influences=(influence,))
        if code
        else None
    )


def type_by_taught_rows(filing: FilingIndex, lessons: Sequence[tuple[str, Lesson]]) -> str | None:
    """Annual or quarterly, if the document prints most of the taught rows. Each lesson comes with its field."""
    rows = {name: each for name, each in reversed(lessons) if name in FINDERS and isinstance(each, RowLesson)}
    if len(rows) < _FEWEST_ROWS or filing.primaries():
        return None
    grids: list[Grid] = []
    for name, lesson in rows.items():
        search = RowSearch(filing, FieldSpec(name, name, FINDERS[name].field_type), own=True, use_history=False)
        grids += [match.position.grid for match in search.ranked(lesson.sightings)[:1] if match.likeness.exact]
    if len(grids) < max(_FEWEST_ROWS, len(rows) / 2):
        return None
    grids = list(dict.fromkeys(grids))
    dated = period_end_over(filing, grids, month_words_of(each for name, each in lessons if name == PERIOD_END))
    return _type_of_period(filing, grids, dated.period_end) if dated and dated.period_end else None


def _type_of_period(filing: FilingIndex, grids: Sequence[Grid], end: date) -> str:
    """By the length of its columns; else by what the issuer filed at this time of year, or at another."""
    columns = [column for grid in grids for column in grid.table.columns]
    if lengths := [column.months for column in columns if column.months and column.period_end == end]:
        return ANNUAL if min(lengths) >= _MONTHS_OF_A_YEAR else QUARTERLY
    reports = [each for each in filing.history if each.doc_type in (ANNUAL, QUARTERLY)]
    if same := [each for each in reports if each.period_end and is_anniversary(each.period_end, end)]:
        return same[0].doc_type
    # An interim balance sheet is compared with the year's end, and an annual one with its own date a year before.
    is_yearly = all(is_anniversary(each.period_end, end) for each in columns if each.period_end)
    return ANNUAL if is_yearly and end.month == 12 and all(each.doc_type != ANNUAL for each in reports) else QUARTERLY
