"""Column lessons. A column is known by its header and its period; its position only breaks a tie."""

from extraction.lessons.filing_index import FilingIndex, Position
from extraction.lessons.kinds import ColumnLesson
from extraction.tables.model import Column, Table
from extraction.text.labels import identifiers, label_key, relative_years, without_period_number
from extraction.text.likeness import likeness

UNSURE_COLUMN = "No column is headed quite as the one that memory expects, so the nearest was taken."
_QUARTER = 3


def learn_column(view: FilingIndex, position: Position) -> ColumnLesson:
    table, column = position.table, position.column
    return ColumnLesson(
        header=relative_years(column.heading, view.year)[:200],
        position=table.columns.index(column) + 1,
        of=len(table.columns),
        months=column.months,
        years_back=_years_back(view, table, column),
    )


def choose_column(view: FilingIndex, table: Table, lesson: ColumnLesson) -> tuple[Column, bool] | None:
    """The column, and whether it is surely the one meant."""
    columns = list(table.columns)
    if lesson.years_back is not None:
        columns = [each for each in columns if _years_back(view, table, each) in (lesson.years_back, None)]
    if lesson.months:
        # The year to date is six months long in one quarter and nine in the next.
        same_length = [each for each in columns if each.months == lesson.months]
        columns = same_length or [each for each in columns if lesson.months > _QUARTER < (each.months or 0)] or columns
    fit = 1.0
    if label_key(lesson.header):
        fits = [_fit(lesson.header, relative_years(each.heading, view.year)) for each in columns]
        fit = max(fits, default=0.0)
        columns = [each for each, own in zip(columns, fits, strict=True) if own == fit and fit > 0.3]
    placed = [each for each in columns if table.columns.index(each) + 1 == lesson.position]
    if len(columns) == 1 and (lesson.header or placed):
        return columns[0], fit == 1
    if placed:
        return placed[0], fit == 1 and lesson.of in (0, len(table.columns))
    return (columns[0], False) if columns and lesson.header else None


def _fit(wanted: str, heading: str) -> float:
    """A person may give only part of a heading, such as "Company"."""
    wanted, heading = without_period_number(wanted), without_period_number(heading)
    whole = likeness(wanted, heading)
    return (
        max(whole, 0.99)
        if label_key(wanted) in label_key(heading) and whole < 1 and identifiers(wanted) <= identifiers(heading)
        else whole
    )


def _years_back(view: FilingIndex, table: Table, column: Column) -> int | None:
    current = view.reading.current_column(table)
    return current.year - column.year if current and current.year and column.year else None
