"""Choose the column that holds the group's figures for the current period."""

from collections.abc import Callable, Sequence
from datetime import date, timedelta

from extraction.statements.translations import currency_of, in_own_currency
from extraction.tables.model import Column, StatementKind, Table
from extraction.text.vocabulary import has_word

_SAME_PERIOD = timedelta(days=10)
UNDATED_COLUMN = "The columns' headings could not be read, so the first column was taken."
AMBIGUOUS_COLUMN = "Several columns fit the current period, and their headings do not tell them apart."


def current_columns(table: Table, *, interim: bool, period_end: date | None = None) -> list[Column]:
    """The columns that fit equally well, the likeliest first; none if no column is of this period."""
    columns = [column for column in table.columns if not column.variance]
    if dated := [column for column in columns if column.year]:
        columns = _latest([column for column in dated if not _is_after(column, period_end)])
    columns = _preferring(columns, lambda column: not is_parent_only(column))
    columns = _of_wanted_length(columns, table.kind, interim)
    columns = _preferring(columns, lambda column: has_word("entity.group", column.heading))
    columns = _as_corrected(columns)
    columns = _preferring(columns, lambda column: has_word("entity.whole", column.heading))
    columns = _preferring(columns, lambda column: not has_word("entity.part", column.heading))
    if table.kind == StatementKind.BALANCE:
        columns = _preferring(columns, lambda column: not has_word("header.before_net", column.heading))
    columns = in_own_currency(columns, table)
    fullest = max((_filled(table, column) for column in columns), default=0)
    return _preferring(columns, lambda column: _filled(table, column) > fullest / 2)


def comparative_columns(table: Table, current: Column) -> list[Column]:
    """Earlier periods of the same entity, length and currency: one column for each period."""
    earlier: dict[tuple[int, date | None, int | None], list[Column]] = {}
    for column in table.columns:
        if column.year and current.year and not column.variance and _order(column) < _order(current):
            same_length = table.kind == StatementKind.BALANCE or column.months in (current.months, None)
            if same_length and currency_of(column) == currency_of(current):
                earlier.setdefault((column.year, column.period_end, column.quarter), []).append(column)
    words = set(current.heading.split())

    def likeness(column: Column) -> tuple[bool, bool, int]:
        is_alike = is_parent_only(column) == is_parent_only(current)
        is_stale = is_superseded(column.heading) or has_word("entity.difference", column.heading)
        return is_alike, not is_stale, len(words & set(column.heading.split()))

    return [max(rivals, key=likeness) for rivals in earlier.values()]


def is_parent_only(column: Column) -> bool:
    return has_word("entity.parent", column.heading) and not has_word("entity.group", column.heading)


def _is_after(column: Column, period_end: date | None) -> bool:
    if period_end is None or column.year is None:
        return False
    if column.period_end and column.year > period_end.year:
        return column.period_end > period_end + timedelta(days=366) or column.months is None
    return column.year > period_end.year + 1 if column.months else column.year > period_end.year


def _order(column: Column) -> date:
    """A column that gives only its year counts as that year's end."""
    return column.period_end or date(column.year or 1, month=3 * (column.quarter or 4), day=30)


def _latest(columns: Sequence[Column]) -> list[Column]:
    year = max((column.year or 0 for column in columns), default=0)
    columns = [column for column in columns if column.year == year]
    last = max((_order(column) for column in columns if column.period_end or column.quarter), default=None)
    vague = [column for column in columns if not column.period_end and not column.quarter]
    return [column for column in columns if column in vague or (last and last - _order(column) < _SAME_PERIOD)]


def _of_wanted_length(columns: list[Column], kind: StatementKind | None, interim: bool) -> list[Column]:
    """An interim report's income is for the quarter. Its cash flows, and an annual report's figures, are cumulative."""
    if kind == StatementKind.BALANCE or not any(column.months for column in columns):
        return columns
    if interim:
        columns = _preferring(columns, lambda column: not has_word("period.rolling", column.heading))
        if any(column.months in (6, 9) for column in columns):
            columns = [column for column in columns if column.months != 12]
    choose = min if interim and kind != StatementKind.CASH_FLOW else max
    wanted = choose(length_of(column) for column in columns)
    return [column for column in columns if length_of(column) == wanted]


def length_of(column: Column) -> float:
    """A column that gives no length, beside those that do, is the year to date."""
    return column.months or 11.5


def _as_corrected(columns: list[Column]) -> list[Column]:
    """Of one period's figures as first reported, their corrections and the result, the result."""
    keys = ("entity.restated", "entity.superseded", "entity.correction")
    if not any(has_word(key, column.heading) for key in keys for column in columns):
        return columns
    columns = _preferring(columns, lambda column: not is_superseded(column.heading))
    columns = _preferring(columns, lambda column: not has_word("entity.difference", column.heading))
    return _preferring(
        _preferring(columns, is_restated), lambda column: not has_word("entity.reported", column.heading)
    )


def is_restated(column: Column) -> bool:
    return has_word("entity.restated", column.heading)


def is_superseded(heading: str) -> bool:
    return has_word("entity.superseded", heading)


def _filled(table: Table, column: Column) -> int:
    return sum(row.cell(column) is not None for row in table.rows)


def _preferring(columns: list[Column], test: Callable[[Column], bool]) -> list[Column]:
    return [column for column in columns if test(column)] or columns
