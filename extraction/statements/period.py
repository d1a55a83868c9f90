"""Find the last day of the period that a filing reports on."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date

from extraction.geometry import Spot
from extraction.layout.lines import joined
from extraction.layout.page import lines_on
from extraction.pages import Document, pages_from
from extraction.tables.model import Column, Table
from extraction.text.dates import find_dates
from extraction.text.folding import fold, spaced
from extraction.text.vocabulary import alternatives
from extraction.values import Evidence, Value

_COVER_PAGES = 3
_SEC_PERIOD = re.compile(r"for\s+the\s+(?:fiscal\s+year|quarterly\s+period|quarter|year)\s+ended", re.I)


def read_period_end(document: Document, statements: Sequence[tuple[Table, Column | None]]) -> Value:
    """The statements' own columns decide. The cover confirms them, or stands in where they give only a year."""
    printed = [found for table, column in statements if column and (found := _in_statement(table, column))]
    cover = _on_form_cover(document)
    if printed:
        votes = Counter(day for day, _ in printed)
        day, spot = max(printed, key=lambda found: votes[found[0]] + 1.5 * (cover is not None and found[0] == cover[0]))
        value = _value(day, cover[1] if cover and cover[0] == day else spot, 0.99)
        if rivals := [found for found in (*printed, *([cover] if cover else [])) if found[0] != day]:
            reason = f"The filing also gives {rivals[0][0].isoformat()} as the end of the period."
            doubts = () if votes[day] + (cover is not None and cover[0] == day) > 1 else (reason,)
            unsettled = Value(value.text, evidence=value.evidence, confidence=0.6 if doubts else 0.93, doubts=doubts)
            return unsettled.with_runners_up([_value(*rivals[0], 0.3)])
        return value
    if cover:
        return _value(*cover, 0.97)
    years = {column.year for _, column in statements if column and column.year}
    return _in_prose(document, years, [table.pages[0] for table, _ in statements])


def _value(day: date, spot: Spot, confidence: float) -> Value:
    return Value(day.isoformat(), evidence=Evidence(spot), period_end=day, confidence=confidence)


def _in_statement(table: Table, column: Column) -> tuple[date, Spot] | None:
    if column.period_end is None or column.header is None:
        return None
    for spot in (column.header, *table.caption):
        if any(printed.day == column.period_end for printed in find_dates(spot.text)):
            return column.period_end, spot
    return column.period_end, column.header


def _on_form_cover(document: Document) -> tuple[date, Spot] | None:
    for number in pages_from(document, 1, _COVER_PAGES):
        text = document.text(number)
        if "commission" in text.lower() and (phrase := _SEC_PERIOD.search(text)):
            for printed in find_dates(text[phrase.end() : phrase.end() + 70])[:1]:
                return next(((printed.day, spot) for spot in _spots_of(document, number, printed.day)), None)
    return None


def _in_prose(document: Document, years: set[int], statement_pages: Sequence[int]) -> Value:
    """The date that most often follows "year ended" on the opening pages and around the statements."""
    near = (number for page in statement_pages for number in range(page - 1, page + 6))
    pages = sorted({n for n in (*range(1, _COVER_PAGES + 1), *near) if 1 <= n <= document.page_count})
    lead_in = re.compile(rf"(?<!\S){alternatives('period.ending')}$")
    votes: Counter[date] = Counter()
    places: dict[date, list[int]] = {}
    for number in pages:
        text = fold(document.text(number))
        for printed in find_dates(text):
            fits = not years or printed.day.year - max(years) in (0, 1)
            if fits and lead_in.search(spaced(text[max(printed.start - 40, 0) : printed.start])):
                votes[printed.day] += 2 if printed.day.year in years else 1
                places.setdefault(printed.day, []).append(number)
    for day, count in votes.most_common():
        for spot in (spot for number in places[day] for spot in _spots_of(document, number, day)):
            if years and count > 0.7 * votes.total():
                return _value(day, spot, 0.92)
            return _value(day, spot, 0.6).doubted("The statements give no full date, so this one is from the text.")
    return Value(doubts=("No date was found for the end of the period.",), confidence=0.2)


def _spots_of(document: Document, number: int, day: date) -> Iterator[Spot]:
    """The shortest run of words that prints the day, in each line that does."""
    for line in lines_on(document.page(number)):
        if str(day.year) in line.whole.text and _prints(line.whole.text, day):
            tokens = line.tokens
            runs = (joined(tokens[at : at + size]) for size in range(1, 7) for at in range(len(tokens) - size + 1))
            yield next((run for run in runs if _prints(run.text, day)), line.whole).spot(number)


def _prints(text: str, day: date) -> bool:
    return str(day.year) in text and any(printed.day == day for printed in find_dates(text))
