"""Which rows of a printed table count. They are lined up with the taught rows, and a new one follows its neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import dropwhile, pairwise

from extraction.lessons.columns.lining_up import RENAMED, known_rows, rows_under
from extraction.lessons.kinds import TableLesson
from extraction.lessons.printed.model import PrintedRow, PrintedTable
from extraction.lessons.printed.totals import is_elimination, total_of, totals_in
from extraction.lessons.printed.words import (
    with_relative_years,
    without_marks,
)
from extraction.lessons.table_parts import Direction, TaughtRow
from extraction.text.vocabulary import has_word

_LONGEST_LABEL = 200


@dataclass(slots=True)
class Choice:
    """Rows are known by their index in the table."""

    taken: list[int] = field(default_factory=list)
    # The taught row that each row is, and how alike the two are, from 0 to 1.
    known: dict[int, tuple[TaughtRow, float]] = field(default_factory=dict)
    # New rows that could have been decided the other way.
    unclear: list[int] = field(default_factory=list)
    section_fit: float = 1.0


def label_of(table: PrintedTable, row: PrintedRow, year: int | None) -> str:
    """As a lesson stores it. Where each figure is a row, its column's heading is part of it."""
    label = without_marks(row.label)
    label = f"{label} · {row.text(2)}" if table.direction == Direction.FIGURES else label
    return with_relative_years(label, year)[:_LONGEST_LABEL]


def is_empty(row: PrintedRow, column: int) -> bool:
    return column not in row.cells or row.number(column) == 0


def choose_rows(table: PrintedTable, column: int, lesson: TableLesson, year: int | None) -> Choice:
    indexes, section_fit = rows_under(table, lesson.section, year)
    indexes = [index for index in indexes if not (lesson.skips_empty_rows and is_empty(table.rows[index], column))]
    totals = totals_in(table)
    printed = [TaughtRow(label_of(table, table.rows[index], year), total=index in totals) for index in indexes]
    known = {indexes[own]: pair for own, pair in known_rows(lesson.rows, printed).items()}
    choice = Choice([], known, [], section_fit)
    for run in _runs(table, indexes):
        _choose_in(run, table, column, lesson, choice)
    if lesson.foots and choice.taken and total_of(table, column, set(choice.taken)) is None:
        _drop_strays(table, column, choice)
    return choice


def _drop_strays(table: PrintedTable, column: int, choice: Choice) -> None:
    """Drops the new rows above or below the known ones, if the rest then add up to a printed total."""
    known = [index for index in choice.taken if index in choice.known] or choice.taken
    for first, last in ((known[0], choice.taken[-1]), (choice.taken[0], known[-1]), (known[0], known[-1])):
        kept = [index for index in choice.taken if first <= index <= last]
        if total_of(table, column, set(kept)) is not None:
            choice.unclear = sorted(set(choice.taken).difference(kept).union(choice.unclear))
            choice.taken = kept
            return


def _runs(table: PrintedTable, indexes: Sequence[int]) -> list[list[int]]:
    """Rows that follow each other in one section. A total is a run of its own."""
    totals, runs = totals_in(table), list[list[int]]()
    for index in indexes:
        last = runs[-1][-1] if runs else None
        if last is None or {index, last} & totals or table.rows[index].section != table.rows[last].section:
            runs.append([])
        runs[-1].append(index)
    return runs


def _choose_in(run: Sequence[int], table: PrintedTable, column: int, lesson: TableLesson, choice: Choice) -> None:
    """Adds the run's rows that count to the choice, which has those of the runs above."""
    known = {index: choice.known[index][0].taken for index in run if index in choice.known}
    # Leaving out an elimination says nothing about which other rows the reviewer wants.
    deciding = {index: is_taken for index, is_taken in known.items() if not is_elimination(table.rows[index])}
    is_total = run[0] in totals_in(table)
    kinds = {each.total for each in lesson.rows if each.taken}
    is_open = any(known.values()) or _may_be_new_run(run, table, column, lesson, choice)
    for index in run:
        if index in known:
            choice.taken += [index] * known[index]
            is_guess = not known[index] and choice.known[index][1] <= RENAMED and any(known.values())
            choice.unclear += [index] * (is_guess and index in deciding)
            continue
        row = table.rows[index]
        if not is_open or is_elimination(row) or is_total not in kinds:
            continue
        above = [is_taken for other, is_taken in deciding.items() if other < index][-1:]
        below = [is_taken for other, is_taken in deciding.items() if other > index][:1]
        is_taken = any(above + below) or not (above and any(known.values()))
        choice.taken += [index] * is_taken
        is_selective = is_taken and not all(deciding.values())
        if is_selective or _is_odd(row, column, table, choice) or _replaces_left_out(lesson, choice):
            choice.unclear.append(index)


def _may_be_new_run(run: Sequence[int], table: PrintedTable, column: int, lesson: TableLesson, choice: Choice) -> bool:
    """For a run with no row that was taken before: whether its new rows count."""
    taken = [index for index, (row, _) in choice.known.items() if row.taken]
    if not taken and not choice.taken:
        return True
    left_out = [index for index, (row, _) in choice.known.items() if not row.taken and not row.total]
    if any(index in left_out for index in run):
        return False
    if taken and min(taken) < run[0] < max(taken):
        return True
    # It is above or below all the rows that count, and so may be a new section of them, or another matter.
    closing = total_of(table, column, set(choice.taken)) if choice.taken else None
    has_subtotals = any(row.total for row in dropwhile(lambda row: not row.taken, reversed(lesson.rows)))
    if closing is not None and closing < run[0] and (lesson.foots or not has_subtotals):
        goes_on = _has_later_total(table, column, run[0], choice)
        if not (goes_on and has_subtotals):
            # The taught table ended with the total above, so nothing says whether a further section counts.
            is_new = run[0] not in totals_in(table) and not is_elimination(table.rows[run[0]])
            choice.unclear += [run[0]] * (goes_on and is_new and not left_out)
            return False
    nearest = (max(choice.taken) if choice.taken else min(taken), run[0])
    is_cut_off = any(min(nearest) < index < max(nearest) for index in left_out)
    return not is_cut_off and (bool(choice.taken) or has_subtotals or lesson.rows[0].taken)


def _has_later_total(table: PrintedTable, column: int, start: int, choice: Choice) -> bool:
    """Whether the rows that count so far, and those from `start` on, add up to a total further down."""
    totals = totals_in(table)
    amount = sum((table.rows[index].number(column) or 0 for index in choice.taken), Decimal(0))
    for index, row in enumerate(table.rows[start:], start):
        if index in totals and row.number(column) == amount:
            return True
        if index not in totals:
            if index in choice.known and not choice.known[index][0].taken:
                break
            amount += row.number(column) or 0
    return False


def _is_odd(row: PrintedRow, column: int, table: PrintedTable, choice: Choice) -> bool:
    """A new row below zero, among rows that never were, may be an elimination by another name."""
    others = [table.rows[index].number(column) or 0 for index, (taught, _) in choice.known.items() if taught.taken]
    return (row.number(column) or 0) < 0 and bool(others) and min(others) >= 0


def _replaces_left_out(lesson: TableLesson, choice: Choice) -> bool:
    """Whether a row that was left out beside those that count is gone, so that a new row may be that one renamed."""
    seen = {taught for taught, _ in choice.known.values()}
    beside = (each for pair in pairwise(lesson.rows) if pair[0].taken != pair[1].taken for each in pair)
    left_out = (each for each in beside if not (each.taken or each.total or has_word("row.elimination", each.label)))
    return any(each not in seen for each in left_out)
