"""Column lessons. A column is known by its header and its period; its position only breaks a tie."""

from dataclasses import replace
from decimal import Decimal

from extraction.fields import QUARTERLY, FieldSpec
from extraction.lessons.filing_index import CellPosition, FilingIndex
from extraction.lessons.kinds import ColumnLesson
from extraction.statements.finders import FINDERS
from extraction.tables.model import Column, StatementKind, Table
from extraction.text.labels import identifiers, label_key, relative_years, without_period
from extraction.text.likeness import likeness
from extraction.text.numbers import TELLING_DIGITS, significant_digits
from extraction.values import as_amount

UNSURE_COLUMN = "No column is headed quite as the one that Errata expected, so the nearest was taken."
_QUARTER = 3
_LEAST_FIT = 0.3


def learn_column(filing: FilingIndex, position: CellPosition) -> ColumnLesson:
    table, column = position.table, position.column
    return ColumnLesson(
        header=relative_years(column.heading, filing.year)[:200],
        position=table.columns.index(column) + 1,
        of=len(table.columns),
        months=column.months,
        years_back=_years_back(filing, table, column),
    )


def current_columns_for(filing: FilingIndex, spec: FieldSpec, table: Table) -> list[Column]:
    """As `Reading.current_columns`, but a table that holds a built-in field is taken for that field's statement.

    Where its headings do not tell its columns apart, their figures say which is the likeliest.
    """
    if table.kind or spec.name not in FINDERS:
        return filing.reading.current_columns(table)
    kind = FINDERS[spec.name].kind
    columns = filing.reading.current_columns(replace(table, kind=kind))
    is_interim = filing.reading.doc_type == QUARTERLY
    if is_interim and len(columns) == 4 and not any(column.header for column in table.columns):
        # Two lengths of period, each with its comparative.
        columns = columns[::2]
    if is_interim and kind != StatementKind.BALANCE and len(columns) == 2 < len(table.columns):
        # The quarter's figures are smaller than those of the year to date.
        columns.sort(key=lambda column: sum(_figures(table, column)), reverse=kind == StatementKind.CASH_FLOW)
    return sorted(columns, key=lambda column: _was_approved(filing, table, column))


def _figures(table: Table, column: Column) -> list[Decimal]:
    return [abs(cell.number) for row in table.rows if (cell := row.cell(column))]


def _was_approved(filing: FilingIndex, table: Table, column: Column) -> bool:
    """Whether it holds figures of an earlier filing, which makes it a comparative."""
    amounts = (as_amount(earlier.values.get(name)) for earlier in filing.history for name in FINDERS)
    approved = {significant_digits(amount) for amount in amounts if amount}
    shared = approved & set(map(significant_digits, _figures(table, column)))
    return sum(len(digits) >= TELLING_DIGITS for digits in shared) > 1


def choose_column(filing: FilingIndex, table: Table, lesson: ColumnLesson) -> tuple[Column, bool] | None:
    """The column, and whether it is surely the one meant."""
    columns = list(table.columns)
    if lesson.years_back is not None:
        of_year = [each for each in columns if _years_back(filing, table, each) == lesson.years_back]
        columns = of_year or [each for each in columns if _years_back(filing, table, each) is None]
    if lesson.months:
        # Any length over a quarter will do if none is the same: the year to date grows from six months to nine.
        same_length = [each for each in columns if each.months == lesson.months]
        columns = same_length or [each for each in columns if lesson.months > _QUARTER < (each.months or 0)] or columns
    fit = 1.0
    if label_key(lesson.header):
        fits = [_fit(lesson.header, relative_years(each.heading, filing.year)) for each in columns]
        fit = max(fits, default=0.0)
        # A heading of months that the vocabulary lacks changes wholly with each quarter, which leaves its position.
        is_same_layout = lesson.of == len(table.columns) and lesson.years_back is not None and not table.kind
        if fit <= _LEAST_FIT and is_same_layout and (placed := _in_position(table, columns, lesson)):
            return placed[0], False
        columns = [each for each, own in zip(columns, fits, strict=True) if own == fit and fit > _LEAST_FIT]
    placed = _in_position(table, columns, lesson)
    if len(columns) == 1 and (lesson.header or placed):
        return columns[0], fit == 1
    if placed:
        return placed[0], fit == 1 and lesson.of in (0, len(table.columns))
    return (columns[0], False) if columns and lesson.header else None


def _in_position(table: Table, columns: list[Column], lesson: ColumnLesson) -> list[Column]:
    return [each for each in columns if table.columns.index(each) + 1 == lesson.position]


def _fit(wanted: str, heading: str) -> float:
    """From 0 to 1. Part of a heading, such as "Company", fits almost fully, since a person may write only that."""
    wanted, heading = without_period(wanted), without_period(heading)
    whole = likeness(wanted, heading)
    is_part = label_key(wanted) in label_key(heading) and identifiers(wanted) <= identifiers(heading)
    return max(whole, 0.99) if is_part else whole


def _years_back(filing: FilingIndex, table: Table, column: Column) -> int | None:
    current = filing.reading.current_column(table)
    return current.year - column.year if current and current.year and column.year else None
