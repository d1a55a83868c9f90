"""Telling a table for an earlier period from this period's, since a note often prints the same table for both."""

from datetime import timedelta

from extraction.lessons.filing_index import FilingIndex, Grid
from extraction.lessons.kinds import RowDescription
from extraction.tables.model import Table
from extraction.text.dates import Period, parse_period
from extraction.text.punctuation import last_sentence

OTHER_PERIOD = "This table seems to be for another period than the one that Errata expected."
_SAME_PERIOD = timedelta(days=45)
_CAPTION_LINES = 3
# A year that ends by June may be named after the calendar year before.
_LAST_MONTH_OF_LATE_YEAR = 6


def is_for_earlier_period(filing: FilingIndex, grid: Grid) -> bool | None:
    """By its latest column's heading or, if that has no date, its caption. None if neither tells."""
    end, column = filing.reading.period_end, filing.reading.current_column(grid.table)
    if not end or not column or filing.is_primary(grid):
        return None
    headed, caption = Period(column.year), _caption_period(grid.table)
    if day := column.period_end:
        headed = Period(day.year, day.month, day.day)
    # Headings that were carried over from an earlier page may be another table's.
    is_own_heading = column.year and column.header and column.header.page in grid.table.pages
    period = headed if is_own_heading or not caption.year else caption
    return is_earlier(filing, period)


def is_earlier(filing: FilingIndex, period: Period) -> bool | None:
    """Whether the period ends before the filing's. None if either is unknown."""
    if not (end := filing.reading.period_end):
        return None
    if last_day := period.end:
        return end - last_day > _SAME_PERIOD
    if not period.year:
        return None
    return period.year < _name_of_year(filing, end.year - (end.month <= _LAST_MONTH_OF_LATE_YEAR))


def is_other_period(description: RowDescription, *, earlier: bool | None) -> bool:
    """`earlier` is what `is_for_earlier_period` says of the table in which the row was found."""
    names_earlier_year = description.column is not None and "[year-" in description.column.header
    return earlier is not None and earlier != description.earlier_period and not (earlier and names_earlier_year)


def _caption_period(table: Table) -> Period:
    """The latest date in the sentence or title that introduces the table."""
    return latest_period(last_sentence(" ".join(spot.text for spot in table.caption[-_CAPTION_LINES:])))


def latest_period(text: str) -> Period:
    # A sentence may give dates and then name later years without them.
    period, years = parse_period(text), (parse_period(word).year or 0 for word in text.split())
    latest = max(years, default=0)
    return Period(latest) if latest > (period.year or 0) else period


def _name_of_year(filing: FilingIndex, default: int) -> int:
    """What the statements call the filing's year: a retailer's 2022 may end in January 2023."""
    columns = (filing.reading.current_column(grid.table) for grid in filing.primaries())
    return min((each.year for each in columns if each and each.year and not each.period_end), default=default)
