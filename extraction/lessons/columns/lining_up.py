"""Lining a printed table's headings and rows up with those that were taught."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from extraction.lessons.printed.model import PrintedTable
from extraction.lessons.printed.words import (
    name_key,
    name_key_of_any_year,
    topic,
    with_relative_years,
)
from extraction.lessons.table_parts import TaughtRow
from extraction.text.dates import parse_period
from extraction.text.labels import YEAR_MARK, label_key, letters
from extraction.text.likeness import likeness

# Rows that are no more alike than this have other words.
RENAMED = 0.75
_ALIKE = 0.55
_OTHER_YEAR, _BOTH_TOTALS = 0.8, 0.45
# With more pairs of rows than this, only equal labels are lined up.
_MOST_PAIRS = 4000


def rows_under(table: PrintedTable, section: Sequence[str], year: int | None) -> tuple[list[int], float]:
    """The rows whose headings are most like these, and how well they fit: 1 if the nearest and any period are equal."""
    if not section:
        return list(range(len(table.rows))), 1.0
    fits = {}
    for headings in {row.section for row in table.rows}:
        texts = [with_relative_years(spot.text, year) for spot in headings]
        each = [max((_heading_fit(wanted, text) for text in texts), default=0.0) for wanted in section]
        needed = [fit for wanted, fit in zip(section, each, strict=True) if wanted == section[-1] or _is_dated(wanted)]
        is_other_year = any(map(_is_dated, texts)) and any(
            _is_dated(w) and not f for w, f in zip(section, each, strict=True)
        )
        fits[headings] = (not is_other_year, sum(needed) / len(needed), sum(each))
    best = max(fits.values())
    return [index for index, row in enumerate(table.rows) if fits[row.section] == best], best[0] * best[1]


def _is_dated(heading: str) -> bool:
    return bool(YEAR_MARK.search(heading)) and not topic(heading)


def known_rows(taught: Sequence[TaughtRow], printed: Sequence[TaughtRow]) -> dict[int, tuple[TaughtRow, float]]:
    """For each printed row that has one, its taught row and how alike the two are."""
    pairs = _lined_up(taught, printed)
    known = {own: (taught[other], _alike(taught[other], printed[own])) for own, other in pairs.items()}
    # A row may have moved.
    paired = set(pairs.values())
    moved = {name_key(row.label): row for rank, row in enumerate(taught) if rank not in paired and row.label}
    for own, row in enumerate(printed):
        if own not in known and (same := moved.pop(name_key(row.label), None)):
            known[own] = same, 1.0
    return known


def _heading_fit(wanted: str, text: str) -> float:
    if _is_dated(wanted) or _is_dated(text):
        months = {parse_period(each).months for each in (wanted, text)} - {None}
        is_same_length = len({each == 3 for each in months}) < 2
        return float(YEAR_MARK.findall(wanted) == YEAR_MARK.findall(text) and is_same_length)
    if label_key(topic(wanted)) == label_key(topic(text)):
        return 1.0 if YEAR_MARK.findall(wanted) == YEAR_MARK.findall(text) else 0.9
    alike = likeness(topic(wanted), topic(text))
    return min(alike, 0.9) if alike >= 0.4 else 0.0


def _alike(taught: TaughtRow, printed: TaughtRow) -> float:
    if name_key(taught.label) == name_key(printed.label):
        # The key leaves out numbers, but a name that was given to "Lot 17" is not that of "Lot 18".
        return RENAMED if taught.called and _numbers(taught.label) != _numbers(printed.label) else 1.0
    if name_key_of_any_year(taught.label) == name_key_of_any_year(printed.label):
        # The year in "Notes due 2030" stays, but a year that is all of a label moves with the filing.
        return _OTHER_YEAR + 0.15 * bool(topic(taught.label))
    alike = likeness(taught.label, printed.label) if letters(taught.label) and taught.total == printed.total else 0.0
    return RENAMED * alike if alike >= _ALIKE else _BOTH_TOTALS * (taught.total and printed.total and not taught.taken)


def _lined_up(taught: Sequence[TaughtRow], printed: Sequence[TaughtRow]) -> dict[int, int]:
    """The index of each printed row's taught row, if it has one. The pairs are in order, and as alike as can be."""
    if len(taught) * len(printed) > _MOST_PAIRS:
        old, new = ([name_key_of_any_year(row.label) for row in rows] for rows in (taught, printed))
        blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
        return {own + step: other + step for other, own, size in blocks for step in range(size)}
    best: list[tuple[float, tuple[tuple[int, int], ...]]] = [(0.0, ())] * (len(printed) + 1)
    for other, row in enumerate(taught):
        above, best = best, best[:1]
        for own, candidate in enumerate(printed):
            alike = _alike(row, candidate)
            paired = [(above[own][0] + alike, (*above[own][1], (own, other)))] if alike else []
            best.append(max([best[own], above[own + 1], *paired], key=lambda option: option[0]))
    return dict(best[-1][1])


def _numbers(label: str) -> list[str]:
    return [] if YEAR_MARK.search(label) else re.findall(r"\d+", label)
