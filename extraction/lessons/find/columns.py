"""Column lessons. A column is known by its header and its period; its position only breaks a tie."""

from extraction.lessons.filing_index import CellPosition, FilingIndex
from extraction.lessons.kinds import ColumnLesson
from extraction.tables.model import Column, Table
from extraction.text.labels import identifiers, label_key, relative_years, without_period
from extraction.text.likeness import likeness

UNSURE_COLUMN = "No column is headed quite as the one that Errata expected, so the nearest was taken."
_QUARTER = 3


def learn_column(filing: FilingIndex, position: CellPosition) -> ColumnLesson:
    table, column = position.table, position.column
    return ColumnLesson(
        header=relative_years(column.heading, filing.year)[:200],
        position=table.columns.index(column) + 1,
        of=len(table.columns),
        months=column.months,
        years_back=_years_back(filing, table, column),
    )


def choose_column(filing: FilingIndex, table: Table, lesson: ColumnLesson) -> tuple[Column, bool] | None:
    """The column, and whether it is surely the one meant."""
    columns = list(table.columns)
    if lesson.years_back is not None:
        columns = [each for each in columns if _years_back(filing, table, each) in (lesson.years_back, None)]
    if lesson.months:
        # Any length over a quarter will do if none is the same: the year to date grows from six months to nine.
        same_length = [each for each in columns if each.months == lesson.months]
        columns = same_length or [each for each in columns if lesson.months > _QUARTER < (each.months or 0)] or columns
    fit = 1.0
    if label_key(lesson.header):
        fits = [_fit(lesson.header, relative_years(each.heading, filing.year)) for each in columns]
        fit = max(fits, default=0.0)
        columns = [each for each, own in zip(columns, fits, strict=True) if own == fit and fit > 0.3]
    placed = [each for each in columns if table.columns.index(each) + 1 == lesson.position]
    if len(columns) == 1 and (lesson.header or placed):
        return columns[0], fit == 1
    if placed:
        return placed[0], fit == 1 and lesson.of in (0, len(table.columns))
    return (columns[0], False) if columns and lesson.header else None


def _fit(wanted: str, heading: str) -> float:
    """From 0 to 1. Part of a heading, such as "Company", fits almost fully, since a person may write only that."""
    wanted, heading = without_period(wanted), without_period(heading)
    whole = likeness(wanted, heading)
    is_part = label_key(wanted) in label_key(heading) and identifiers(wanted) <= identifiers(heading)
    return max(whole, 0.99) if is_part else whole


def _years_back(filing: FilingIndex, table: Table, column: Column) -> int | None:
    current = filing.reading.current_column(table)
    return current.year - column.year if current and current.year and column.year else None
