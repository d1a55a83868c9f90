"""Give a year to columns that are headed "N" and "N-1", or "Current year" and "Prior year"."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from extraction.pages import Document, pages_from
from extraction.tables.model import Column
from extraction.text.dates import Period, find_dates, months_in, years_earlier
from extraction.text.folding import fold, spaced
from extraction.text.vocabulary import alternatives, has_word

_YEARS_BACK = re.compile(r"(?<![^\W\d])[NT] ?[-–−] ?([1-4])\b")
_OPENING_PAGES = 3
_LEAD_IN = 70


def years_back(heading: str) -> int:
    """1 for "N-1" and "Prior year", 2 for "N-2", and 0 for a heading that names no earlier year."""
    if match := _YEARS_BACK.search(heading):
        return int(match[1])
    return 2 if has_word("header.year_before_prior", heading) else int(has_word("header.prior", heading))


def with_relative_years(columns: Sequence[Column], reported: Callable[[], Period]) -> tuple[Column, ...]:
    """Beside a column for an earlier year, the others are for the `reported` one, which is found only if need be."""
    back = [0 if column.year else years_back(column.heading) for column in columns]
    if not any(back) or all(back) or len({column.year for column in columns} - {None}) > 1:
        return tuple(columns)
    dated = max((column for column in columns if column.year), key=lambda column: column.year or 0, default=None)
    period = _period_of(dated) if dated else reported()
    if not (year := period.year):
        return tuple(columns)

    def with_year(column: Column, years: int) -> Column:
        end = period.end and years_earlier(period.end, years)
        return replace(column, year=year - years, period_end=end, months=period.months or column.months)

    return tuple(
        with_year(column, years) if years or (column.header and not dated) else column
        for column, years in zip(columns, back, strict=True)
    )


def _period_of(column: Column) -> Period:
    end = column.period_end
    return Period(end.year, end.month, end.day, column.months) if end else Period(column.year, months=column.months)


def reported_year(document: Document, page: int) -> int | None:
    """The latest year that a period is said to end in: on this page, else on the first opening page that says."""
    ending = re.compile(rf"(?<!\S){alternatives('period.ending')}$")
    for number in (page, *pages_from(document, 1, _OPENING_PAGES)):
        text = fold(document.text(number))
        leads = ((each.day, spaced(text[max(each.start - _LEAD_IN, 0) : each.start])) for each in find_dates(text))
        if years := [day.year for day, lead in leads if ending.search(lead) and _names_period(lead)]:
            return max(years)
    return None


def _names_period(text: str) -> bool:
    return bool(months_in(text)) or has_word("period.to_date", text) or has_word("document.annual", text)
