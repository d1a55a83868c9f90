"""Which rows of a printed table count. They are lined up with the taught rows, and a new one follows its neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from extraction.lessons.kinds import TableLesson
from extraction.lessons.printed.model import PrintedRow, PrintedTable
from extraction.lessons.printed.totals import is_elimination, total_of, totals_in
from extraction.lessons.printed.words import (
    name_key,
    name_key_of_any_year,
    topic,
    with_relative_years,
    without_marks,
)
from extraction.lessons.table_parts import Direction, TaughtRow
from extraction.text.dates import parse_period
from extraction.text.labels import YEAR_MARK, label_key, letters
from extraction.text.likeness import likeness
from extraction.text.vocabulary import has_word

_ALIKE = 0.55
_OTHER_YEAR, _BOTH_TOTALS = 0.8, 0.45
# With more pairs of rows than this, only equal labels are lined up.
_MOST_PAIRS = 4000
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


def rows_under(table: PrintedTable, section: Sequence[str], year: int | None) -> tuple[list[int], float]:
    """The rows whose headings are most like these, and how well they fit: 1 if the nearest and any period are equal."""
    if not section:
        return list(range(len(table.rows))), 1.0
    fits = {}
    for headings in {row.section for row in table.rows}:
        texts = [with_relative_years(spot.text, year) for spot in headings]
        each = [max((_heading_fit(wanted, text) for text in texts), default=0.0) for wanted in section]
        needed = [fit for wanted, fit in zip(section, each, strict=True) if wanted == section[-1] or is_dated(wanted)]
        is_other_year = any(map(is_dated, texts)) and any(
            is_dated(w) and not f for w, f in zip(section, each, strict=True)
        )
        fits[headings] = (not is_other_year, sum(needed) / len(needed), sum(each))
    best = max(fits.values())
    return [index for index, row in enumerate(table.rows) if fits[row.section] == best], best[0] * best[1]


def is_dated(heading: str) -> bool:
    return bool(YEAR_MARK.search(heading)) and not topic(heading)


def choose_rows(table: PrintedTable, column: int, lesson: TableLesson, year: int | None) -> Choice:
    indexes, section_fit = rows_under(table, lesson.section, year)
    indexes = [index for index in indexes if not (lesson.skips_empty_rows and is_empty(table.rows[index], column))]
    totals = totals_in(table)
    printed = [TaughtRow(label_of(table, table.rows[index], year), total=index in totals) for index in indexes]
    pairs = _lined_up(lesson.rows, printed)
    known = {
        indexes[own]: (lesson.rows[taught], _alike(lesson.rows[taught], printed[own])) for own, taught in pairs.items()
    }
    # A row may have moved.
    paired = set(pairs.values())
    moved = {name_key(row.label): row for rank, row in enumerate(lesson.rows) if rank not in paired and row.label}
    for index, row in zip(indexes, printed, strict=True):
        if index not in known and (taught := moved.pop(name_key(row.label), None)):
            known[index] = taught, 1.0
    choice = Choice([], known, [], section_fit)
    for run in _runs(table, indexes):
        _choose_in(run, table, column, lesson, choice)
    return choice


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
    is_open = any(known.values()) or _may_be_new_run(run, table, column, lesson, choice)
    for index in run:
        if index in known:
            choice.taken += [index] * known[index]
            continue
        row = table.rows[index]
        if not is_open or is_elimination(row) or is_total not in {each.total for each in lesson.rows if each.taken}:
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
    closing = total_of(table, column, choice.taken) if choice.taken else None
    inside = [row for rank, row in enumerate(lesson.rows) if any(later.taken for later in lesson.rows[rank:])]
    has_subtotals = any(row.total for row in inside)
    if (
        closing is not None
        and closing < run[0]
        and not (has_subtotals and _has_later_total(table, column, run, choice))
    ):
        return False
    nearest = (max(choice.taken) if choice.taken else min(taken), run[0])
    is_cut_off = any(min(nearest) < index < max(nearest) for index in left_out)
    return not is_cut_off and (bool(choice.taken) or has_subtotals or lesson.rows[0].taken)


def _has_later_total(table: PrintedTable, column: int, run: Sequence[int], choice: Choice) -> bool:
    return (total_of(table, column, {*choice.taken, *run}) or 0) > run[-1]


def _is_odd(row: PrintedRow, column: int, table: PrintedTable, choice: Choice) -> bool:
    """A new row below zero, among rows that never were, may be an elimination by another name."""
    others = [table.rows[index].number(column) or 0 for index, (taught, _) in choice.known.items() if taught.taken]
    return (row.number(column) or 0) < 0 and bool(others) and min(others) >= 0


def _replaces_left_out(lesson: TableLesson, choice: Choice) -> bool:
    """Whether a row that was left out beside those that count is gone, so that a new row may be that one renamed."""
    seen = {taught for taught, _ in choice.known.values()}
    beside = (
        each
        for pair in zip(lesson.rows, lesson.rows[1:], strict=False)
        if pair[0].taken != pair[1].taken
        for each in pair
    )
    left_out = (each for each in beside if not (each.taken or each.total or has_word("row.elimination", each.label)))
    return any(each not in seen for each in left_out)


def _heading_fit(wanted: str, text: str) -> float:
    if is_dated(wanted) or is_dated(text):
        months = {parse_period(each).months for each in (wanted, text)} - {None}
        is_same_length = len({each == 3 for each in months}) < 2
        return float(YEAR_MARK.findall(wanted) == YEAR_MARK.findall(text) and is_same_length)
    if label_key(topic(wanted)) == label_key(topic(text)):
        return 1.0 if YEAR_MARK.findall(wanted) == YEAR_MARK.findall(text) else 0.9
    alike = likeness(topic(wanted), topic(text))
    return min(alike, 0.9) if alike >= 0.4 else 0.0


def _alike(taught: TaughtRow, printed: TaughtRow) -> float:
    if name_key(taught.label) == name_key(printed.label):
        return 1.0
    if name_key_of_any_year(taught.label) == name_key_of_any_year(printed.label):
        # The year in "Notes due 2030" stays, but a year that is all of a label moves with the filing.
        return _OTHER_YEAR + 0.15 * bool(topic(taught.label))
    alike = likeness(taught.label, printed.label) if letters(taught.label) and taught.total == printed.total else 0.0
    return 0.75 * alike if alike >= _ALIKE else _BOTH_TOTALS * (taught.total and printed.total and not taught.taken)


def _lined_up(taught: Sequence[TaughtRow], printed: Sequence[TaughtRow]) -> dict[int, int]:
    """The index of each printed row's taught row, if it has one. The pairs are in order, and as alike as can be."""
    if len(taught) * len(printed) > _MOST_PAIRS:
        keys = ([name_key_of_any_year(row.label) for row in rows] for rows in (taught, printed))
        blocks = SequenceMatcher(None, *keys, autojunk=False).get_matching_blocks()
        return {own + step: other + step for other, own, size in blocks for step in range(size)}
    best: list[tuple[float, tuple[tuple[int, int], ...]]] = [(0.0, ())] * (len(printed) + 1)
    for other, row in enumerate(taught):
        above, best = best, best[:1]
        for own, candidate in enumerate(printed):
            alike = _alike(row, candidate)
            paired = [(above[own][0] + alike, (*above[own][1], (own, other)))] if alike else []
            best.append(max([best[own], above[own + 1], *paired], key=lambda option: option[0]))
    return dict(best[-1][1])
