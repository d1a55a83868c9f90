"""Which rows of a printed table are totals, and whether some rows add up to one."""

from collections.abc import Collection, Sequence
from decimal import Decimal
from functools import lru_cache

from extraction.lessons.printed.model import PrintedRow, PrintedTable
from extraction.text.labels import is_a
from extraction.text.numbers import significant_digits
from extraction.text.vocabulary import has_word

# Small numbers add up by chance, so a sum shows a total only with so many digits, in all its columns together.
_TELLING_DIGITS = 4
_MOST_COLUMNS = 8
_LONGEST_RUN = 40


@lru_cache(maxsize=128)
def totals_in(table: PrintedTable) -> frozenset[int]:
    """The rows that say that they are totals, have figures but no name, or are the sum of those above them."""
    columns = [index for index in table.value_columns if any(row.number(index) for row in table.rows)][:_MOST_COLUMNS]
    totals: set[int] = set()
    run: list[PrintedRow] = []
    every = dict.fromkeys(columns, Decimal(0))
    for index, row in enumerate(table.rows):
        near = [other for other in run[-_LONGEST_RUN:] if other.section == row.section]
        sums = [every, *({c: _sum(rows, c) for c in columns} for rows in (run, near) if 1 < len(rows) < _LONGEST_RUN)]
        is_sum = index - len(totals) > 1 and any(_shows_total(row, each) for each in sums)
        if not row.label or is_sum or has_word("row.total", row.label) or is_a("row.sum", row.label):
            totals.add(index)
            run = []
        else:
            run.append(row)
            every = {column: every[column] + (row.number(column) or 0) for column in columns}
    return frozenset(totals)


def is_elimination(row: PrintedRow) -> bool:
    return has_word("row.elimination", row.label)


def total_of(table: PrintedTable, column: int, taken: Collection[int]) -> int | None:
    """The row that is the sum of these, with or without the rows that were left out on the way to it."""
    numbers = [number for index in taken if (number := table.rows[index].number(column)) is not None]
    if not any(numbers):
        return None
    own, totals, last = sum(numbers, Decimal(0)), totals_in(table), max(taken)
    slack = _rounding(numbers)
    with_others = own
    for index, row in enumerate(table.rows):
        if index in taken or (number := row.number(column)) is None:
            continue
        is_near = index in totals or index in (last + 1, min(taken) - 1)
        if is_near and (abs(number - own) <= slack or (index > last and abs(number - with_others) <= slack)):
            return index
        if index > min(taken) and index not in totals:
            with_others += number
    return None


def _sum(rows: Sequence[PrintedRow], column: int) -> Decimal:
    return sum((row.number(column) or Decimal(0) for row in rows), Decimal(0))


def _shows_total(row: PrintedRow, sums: dict[int, Decimal]) -> bool:
    """Columns of prices or rates do not add up, so half of the row's figures are enough."""
    figures = {column: number for column in sums if (number := row.number(column))}
    equal = [number for column, number in figures.items() if number == sums[column]]
    digits = sum(len(significant_digits(number)) for number in equal)
    return 2 * len(equal) >= len(figures) and digits >= _TELLING_DIGITS


def _rounding(numbers: Sequence[Decimal]) -> Decimal:
    """How far a total may be from the sum of its rounded terms. It is always less than the smallest of them."""
    step = Decimal(1).scaleb(min(int(number.as_tuple().exponent) for number in numbers))
    return min(step * min(len(numbers) // 2, 3), min(abs(number) for number in numbers if number) - step)
