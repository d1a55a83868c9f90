"""Find the last day of the period that a filing reports on."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta

from extraction.field_types import Date
from extraction.geometry import Spot
from extraction.layout.page import lines_on
from extraction.layout.running_text import RunningText, spans_of
from extraction.pages import Document, pages_from
from extraction.tables.date_order import unsettled_dates
from extraction.tables.model import Column, Table
from extraction.text.dates import find_dates
from extraction.text.folding import fold, spaced
from extraction.text.vocabulary import alternatives, has_word
from extraction.values import Evidence, Value

_COVER_PAGES = 3
_SAME_DAY = timedelta(days=7)
_SEC_PERIOD = re.compile(r"for\s+the\s+(?:fiscal\s+year|quarterly\s+period|quarter|year)\s+ended", re.I)


def read_period_end(document: Document, statements: Sequence[tuple[Table, Column | None]]) -> Value:
    """The statements' own columns decide. The cover confirms them, or stands in where they give only a year."""
    printed = [found for table, column in statements if column and (found := _in_statement(table, column))]
    cover = _on_form_cover(document)
    if not printed:
        return _value(*cover, 0.97) if cover else _in_prose(document, statements)
    given = [*printed, cover] if cover else printed
    votes = Counter(day for day, _ in given)
    # The cover breaks a tie, and is the better evidence.
    day, spot = max(printed, key=lambda found: (votes[found[0]], bool(cover and cover[0] == found[0])))
    rival = next((found for found in given if found[0] != day), None)
    value = _value(day, cover[1] if cover and cover[0] == day else spot, 0.93 if rival else 0.99)
    if cover and abs(cover[0] - day) > _SAME_DAY:
        rival = cover
    if other := next(filter(None, (unsettled_dates(document, table).get(day) for table, _ in statements)), None):
        value = value.doubted(f"Nothing shows whether the day or the month comes first: this may be {other}.")
        return value.with_runners_up([_value(other, spot, 0.3)])
    if rival and (votes[day] == 1 or (rival is cover and abs(rival[0] - day) > _SAME_DAY)):
        value = value.doubted(f"The filing also gives {rival[0].isoformat()} as the end of the period.")
    return value.with_runners_up([_value(*rival, 0.3)]) if rival else value


def _value(day: date, spot: Spot, confidence: float) -> Value:
    return Value(day.isoformat(), evidence=Evidence(spot), period_end=day, confidence=confidence)


def _in_statement(table: Table, column: Column) -> tuple[date, Spot] | None:
    if column.period_end is None or column.header is None:
        return None
    for spot in (column.header, *table.caption):
        dates = (printed for order in (True, False) for printed in find_dates(spot.text, day_first=order))
        if any(printed.day == column.period_end for printed in dates):
            return column.period_end, spot
    return column.period_end, column.header


def _on_form_cover(document: Document) -> tuple[date, Spot] | None:
    for number in pages_from(document, 1, _COVER_PAGES):
        text = document.text(number)
        if "commission" in text.lower() and (phrase := _SEC_PERIOD.search(text)):
            is_american = has_word("period.month_first_form", text)
            for printed in find_dates(text[phrase.end() : phrase.end() + 70], day_first=not is_american)[:1]:
                return (printed.day, spot) if (spot := _spot_of(document, number, printed.day)) else None
    return None


def _in_prose(document: Document, statements: Sequence[tuple[Table, Column | None]]) -> Value:
    """The date that most often follows "year ended" on the opening pages and around the statements."""
    years = {column.year for _, column in statements if column and column.year}
    near = (number for table, _ in statements for number in pages_from(document, table.pages[0] - 1, 7))
    lead_in = re.compile(rf"(?<!\S){alternatives('period.ending')}$")
    votes: Counter[date] = Counter()
    places: dict[date, list[int]] = {}
    for number in sorted({*pages_from(document, 1, _COVER_PAGES), *near}):
        text = fold(document.text(number))
        for printed in find_dates(text):
            fits = not years or printed.day.year - max(years) in (0, 1)
            if fits and lead_in.search(spaced(text[max(printed.start - 40, 0) : printed.start])):
                votes[printed.day] += 2 if printed.day.year in years else 1
                places.setdefault(printed.day, []).append(number)
    for day, count in votes.most_common():
        for spot in filter(None, (_spot_of(document, number, day) for number in places[day])):
            if years and count > 0.7 * votes.total():
                return _value(day, spot, 0.92)
            return _value(day, spot, 0.6).doubted("The statements give no full date, so this one is from the text.")
    return Value(doubts=("No date was found for the end of the period.",), confidence=0.2)


def _spot_of(document: Document, number: int, day: date) -> Spot | None:
    """Where the page first prints the day."""
    lines = (line for line in lines_on(document.page(number)) if str(day.year) in line.whole.text)
    words = RunningText.of_lines(number, lines)
    return next(map(words.spot, spans_of(words, Date(), day.isoformat())), None)
