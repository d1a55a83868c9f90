"""Describing a column of a printed table, and finding it again by its words and its period."""

from dataclasses import replace
from functools import lru_cache

from extraction.lessons.printed.model import PrintedColumn, PrintedTable
from extraction.lessons.printed.words import topic
from extraction.lessons.table_parts import ColumnDescription, Part
from extraction.text.dates import Period
from extraction.text.labels import label_key
from extraction.text.likeness import likeness, terms

_QUARTER = 3
_LEAST_FIT = 0.3
_LONGEST = 200


@lru_cache(maxsize=128)
def descriptions_of(table: PrintedTable) -> list[ColumnDescription]:
    """One for each of its columns."""
    periods = sorted({_order(column.period) for column in table.columns if column.period.year}, reverse=True)
    plain = [
        _words_of(column, periods.index(_order(column.period)) if column.period.year else None)
        for column in table.columns
    ]
    keys = [(each.part, *word_keys(each), each.periods_back, each.months) for each in plain]
    return [replace(each, occurrence=keys[:i].count(keys[i]), of=keys.count(keys[i])) for i, each in enumerate(plain)]


def word_keys(column: ColumnDescription) -> tuple[str, ...]:
    return tuple(map(label_key, (column.heading, column.line, column.section)))


def words_of(column: ColumnDescription) -> str:
    return " ".join(filter(None, (column.section, column.line, column.heading)))


def find_column(
    table: PrintedTable, wanted: ColumnDescription, subject: frozenset[str] = frozenset()
) -> tuple[int, float] | None:
    """The column's index and its fit, which is 1 only if it is surely the one meant.

    `subject` has the terms of what the lesson's table was about, which may have moved from its title to a heading.
    """
    fits = {index: _fit(wanted, each) for index, each in enumerate(descriptions_of(table)) if each.part == wanted.part}
    for index in fits if max(fits.values(), default=0.0) < 1 else ():
        column = descriptions_of(table)[index]
        if (own := terms(words_of(column))) and not column.periods_back:
            share = len(own & subject) / len(own)
            fits[index] = min(
                max(
                    fits[index] + (0.2 if wanted.heading or wanted.line else 0.45) * share,
                    0.4 * share * (not wanted.periods_back),
                ),
                0.95,
            )
    best = max(fits.values(), default=0.0)
    if best < _LEAST_FIT:
        return None
    equals = [index for index, fit in fits.items() if fit == best]
    index = equals[min(wanted.occurrence, len(equals) - 1)]
    return index, best if len(equals) == wanted.of else 0.9 * best


def period_before(table: PrintedTable, index: int) -> list[int]:
    """The columns that print the same thing for earlier periods."""
    own, every = descriptions_of(table)[index], enumerate(descriptions_of(table))
    alike = ((i, each) for i, each in every if (word_keys(each), each.occurrence) == (word_keys(own), own.occurrence))
    return [i for i, each in alike if own.periods_back is not None and (each.periods_back or 0) > own.periods_back]


def _order(period: Period) -> tuple[int, int]:
    return period.year or 0, period.month or 3 * (period.quarter or 4)


def _words_of(column: PrintedColumn, periods_back: int | None) -> ColumnDescription:
    if column.part != Part.COLUMN:
        return ColumnDescription(column.part)
    heading = " ".join(filter(None, map(topic, column.heading_texts)))
    section = next(filter(None, map(topic, reversed(column.section))), "")
    heading, line, section = (text[:_LONGEST] for text in (heading, topic(column.line), section))
    return ColumnDescription(
        Part.COLUMN, heading, line, section, periods_back, column.period.months if column.period.year else None
    )


def _fit(wanted: ColumnDescription, column: ColumnDescription) -> float:
    fit = _words_fit(wanted.heading, column.heading, 0.5) * _words_fit(wanted.line, column.line, 0.2)
    fit *= 0.6 + 0.4 * _words_fit(wanted.section, column.section, 0.6)
    if wanted.periods_back != column.periods_back:
        # A table may gain or lose its comparative, and so the year over its only other column.
        fit *= 0.9 if {wanted.periods_back, column.periods_back} == {None, 0} else 0.0
    if wanted.months and column.months and wanted.months != column.months:
        # The year to date grows from six months to nine.
        fit *= 1.0 if wanted.months > _QUARTER < column.months < 12 else 0.5
    return fit


def _words_fit(wanted: str, words: str, if_one_has_none: float) -> float:
    if label_key(wanted) == label_key(words):
        return 1.0
    if not (wanted and words):
        return if_one_has_none
    is_part = label_key(wanted) in label_key(words) or label_key(words) in label_key(wanted)
    return min(max(likeness(wanted, words), 0.55 * is_part), 0.95)
