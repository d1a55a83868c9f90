"""The end of the period, from the tables that lessons led to. It needs no word of the filing's language."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta

from extraction.fields import ANNUAL
from extraction.geometry import Spot
from extraction.layout.page import lines_on
from extraction.lessons.filing_index import FilingIndex, Grid
from extraction.lessons.kinds import AnchorLesson, Lesson
from extraction.lessons.month_words import WordedDate, worded_dates
from extraction.text.dates import find_dates, years_earlier
from extraction.values import Evidence, Value

_DAYS_A_QUARTER = 365.25 / 4
# A year of 52 or 53 weeks ends within this many days of the last one's date.
_DRIFT = 8
_QUARTERS_A_YEAR = 4


def month_words_of(lessons: Iterable[Lesson]) -> dict[str, int]:
    anchors = (anchor for lesson in lessons if isinstance(lesson, AnchorLesson) for anchor in lesson.anchors)
    return {anchor.month_word: anchor.month for anchor in anchors if anchor.month}


def period_end_over(filing: FilingIndex, grids: Sequence[Grid], months: Mapping[str, int]) -> Value | None:
    """The latest date that fits the issuer's quarters: over the tables, else on their pages, else on the cover."""
    tables = [grid.table for grid in grids]
    headings = [spot for table in tables for spot in (*(each.header for each in table.columns), *table.caption) if spot]
    year = max((column.year or 0 for table in tables for column in table.columns), default=0)
    pages = sorted({page for table in tables for page in table.pages})
    for spots in (headings, _phrases(filing, pages), _phrases(filing, [1])):
        dated = [(day, spot) for spot in spots for day in _period_ends_in(filing, spot.text, months)]
        # A year that ends early in the calendar may be named after the one before.
        if dated := [(day, spot) for day, spot in dated if not year or day.year - year in (0, 1)]:
            return _value(*max(dated, key=lambda pair: (pair[0], -len(pair[1].text))))
    last = _last_year_end(filing)
    heading = next((spot for spot in headings if str(year) in spot.text), None)
    return _value(years_earlier(last, last.year - year), heading) if last and year and heading else None


def quarters_between(one: date, other: date) -> int | None:
    """None unless it is a whole number."""
    days = (other - one).days
    quarters = round(days / _DAYS_A_QUARTER)
    return quarters if abs(days - quarters * _DAYS_A_QUARTER) <= _DRIFT else None


def is_anniversary(one: date, other: date) -> bool:
    quarters = quarters_between(one, other)
    return quarters is not None and quarters % _QUARTERS_A_YEAR == 0


def _period_ends_in(filing: FilingIndex, text: str, months: Mapping[str, int]) -> Iterator[date]:
    known = [each.day for each in find_dates(text)]
    yield from (day for day in known if _fits(filing, day))
    for worded in worded_dates(text):
        if not any(map(worded.may_be, known)) and (day := _likeliest(filing, worded, months)):
            yield day


def _likeliest(filing: FilingIndex, worded: WordedDate, months: Mapping[str, int]) -> date | None:
    """A word that was not taught is taken for the month that makes this the issuer's next period."""
    taught = {month for word, month in months.items() if worded.names(word)}
    if not taught and not filing.history:
        return None
    possible = taught or set(range(1, 13)) - set(months.values())
    days = [day for month in possible if (day := worded.in_month(month)) and _fits(filing, day)]
    last = _last_end(filing) or date.min
    year_end = _last_year_end(filing)

    def unlikeliness(day: date) -> tuple[bool, bool, bool, int]:
        is_midyear = year_end is not None and not is_anniversary(year_end, day)
        return is_midyear, _ends_month(last) and not _ends_month(day), day <= last, abs((day - last).days)

    return min(days, key=unlikeliness, default=None)


def _fits(filing: FilingIndex, day: date) -> bool:
    """Whether a period could end on it. The day of printing or of signing seldom does."""
    last = _last_end(filing)
    return _ends_month(day) if last is None else quarters_between(last, day) is not None


def _last_end(filing: FilingIndex) -> date | None:
    return filing.history[0].period_end if filing.history else None


def _last_year_end(filing: FilingIndex) -> date | None:
    """None unless this is an annual report too."""
    annual = (each for each in filing.history if each.doc_type == filing.reading.doc_type == ANNUAL)
    return next((each.period_end for each in annual), None)


def _ends_month(day: date) -> bool:
    return (day + timedelta(days=1)).day == 1


def _phrases(filing: FilingIndex, pages: Iterable[int]) -> Iterator[Spot]:
    for page in pages:
        yield from (phrase.spot(page) for line in lines_on(filing.document.page(page)) for phrase in line.phrases)


def _value(day: date, spot: Spot) -> Value:
    return Value(day.isoformat(), evidence=Evidence(spot), period_end=day, confidence=0.8)
