"""How well a printed table fits a lesson."""

import math
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from functools import cached_property
from itertools import islice, product

from extraction.lessons.columns.choosing_columns import descriptions_of, find_column, period_before, word_keys, words_of
from extraction.lessons.columns.choosing_rows import Choice, choose_rows
from extraction.lessons.columns.comparatives import Approved, rows_printing
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.find.periods import is_earlier, latest_period
from extraction.lessons.kinds import TableLesson
from extraction.lessons.printed.model import PrintedTable
from extraction.lessons.printed.totals import total_of
from extraction.lessons.printed.words import is_period, title_subject, topic
from extraction.text.dates import parse_period
from extraction.text.labels import label_key
from extraction.text.likeness import likeness, terms, topic_stems

# A year of 52 or 53 weeks may end on either side of New Year.
_INTO_THE_YEAR = timedelta(days=14)
_SAME_TITLE, _LIKE_TITLE = 0.8, 0.55
_ALL_BUT_EQUAL = 0.97
_SAME_ROWS = 0.8
_TELLING_HEADINGS = 3


def year_of(filing: FilingIndex) -> int | None:
    return (end - _INTO_THE_YEAR).year if (end := filing.reading.period_end) else None


def is_for_earlier_period(filing: FilingIndex, table: PrintedTable) -> bool:
    """By the latest period in its headings or, if they have none, in its title."""
    texts = {spot.text for row in table.rows for spot in row.section} | {row.label for row in table.rows}
    periods = [column.period for column in table.columns if column.period.year and not column.line]
    periods += [parse_period(text) for column in table.columns for text in column.section if is_period(text)]
    periods += [parse_period(text) for text in texts if is_period(text)]
    titles = sorted(table.titles, key=lambda title: not is_period(title))
    titled = [period for title in titles if (period := latest_period(title)).year][:1]
    earlier = [is_earlier(filing, period) for period in periods]
    # Years to come say nothing of when a table of maturities was drawn up.
    is_ahead = any((period.year or 0) > (year_of(filing) or 0) + 1 for period in periods)
    return all(earlier) if earlier and not is_ahead else any(is_earlier(filing, period) for period in titled)


@dataclass(frozen=True)
class Match:
    filing: FilingIndex
    lesson: TableLesson
    table: PrintedTable
    column: int
    names: tuple[int, ...]
    column_fit: float
    choice: Choice
    approved: Approved

    @cached_property
    def rows_fit(self) -> float:
        return self._share_known(taken=True)

    @cached_property
    def title_fit(self) -> float:
        wanted = title_subject(self.lesson.place.title)
        return max((likeness(wanted, title_subject(title)) for title in self.table.titles if wanted), default=0.0)

    @cached_property
    def is_look_alike(self) -> bool:
        """Whether it is titled more like a table that was passed over before."""
        fits = (
            likeness(title_subject(other), title_subject(title))
            for other in self.lesson.look_alikes
            for title in self.table.titles
        )
        # The lesson's own headings outweigh a title that only resembles the other.
        is_headed = self._has_subject and self.column_fit == self.choice.section_fit == 1
        return max(fits, default=0.0) > max(self.title_fit, _ALL_BUT_EQUAL if is_headed else _LIKE_TITLE)

    @cached_property
    def size_fit(self) -> float:
        """How near its figures' size is to that of the last approved ones, from 0 to 1."""
        numbers = (self.table.rows[index].number(self.column) or Decimal(0) for index in self.choice.taken)
        size = sum(map(abs, numbers)) * (self.lesson.scale.scale if self.lesson.scale else 1)
        last = sum(self.approved[0]) if self.approved else 0
        return float(min(size, last) / max(size, last)) if last else 0.0

    @cached_property
    def resemblance(self) -> float:
        """How much of what the lesson's table said about itself this one says, anywhere. Rare words count most."""
        table, column = self.table, descriptions_of(self.table)[self.column]
        others = (row.label for index, row in enumerate(table.rows) if index not in self.choice.taken)
        sections = (spot.text for index in self.choice.taken[:1] for spot in table.rows[index].section)
        here = frozenset().union(*map(topic_stems, (*table.titles, words_of(column), *sections, *islice(others, 12))))
        weights = subject_weights(self.filing, self.lesson)
        return sum(weight for stem, weight in weights.items() if stem in here) / (sum(weights.values()) or 1)

    @cached_property
    def headings_fit(self) -> float:
        """The share of the other columns that are still there."""
        here, marks = {label_key(words_of(each)) for each in descriptions_of(self.table)}, self.lesson.place.landmarks
        return sum(label_key(mark) in here for mark in marks) / len(marks) if marks else 0.0

    @cached_property
    def ties(self) -> bool:
        """Whether a comparative prints figures that were approved."""
        pairs = product(period_before(self.table, self.column), self.approved)
        return any(rows_printing(self.table, column, self.choice.taken, each) for column, each in pairs)

    @cached_property
    def foots(self) -> bool:
        return total_of(self.table, self.column, set(self.choice.taken)) is not None

    @cached_property
    def is_other_period(self) -> bool:
        return is_for_earlier_period(self.filing, self.table) != self.lesson.earlier_period

    @cached_property
    def score(self) -> float:
        place = self.lesson.place
        distance = abs(self.table.pages[0] / self.filing.document.page_count - place.depth)
        rows = 0.35 * self.rows_fit + 0.1 * self._share_known(taken=False) + 0.05 * (self.foots and self.lesson.foots)
        words = (
            0.3 * self.title_fit + 0.15 * self.headings_fit + 0.35 * self.column_fit * (1 + self.choice.section_fit) / 2
        )
        return (
            rows
            + words
            + 0.25 * self.resemblance
            + 0.15 * self.size_fit
            + 0.4 * (self.ties - 2 * self.is_other_period - self.is_look_alike)
            - 0.1 * distance
        )

    @property
    def is_likely(self) -> bool:
        """Whether it is worth offering. Many tables list the same rows, and many have a column for this year."""
        if self.is_look_alike:
            return self.ties
        has_rows, has_title = self.rows_fit >= 0.5, self.title_fit >= _LIKE_TITLE
        has_subject = self._has_subject and self.column_fit * self.choice.section_fit >= 0.4
        is_like = has_subject and (has_rows or self.title_fit > 0.3 or self.headings_fit >= 0.5)
        is_headed = self.column_fit > 0.8 and any(word_keys(descriptions_of(self.table)[self.column]))
        is_akin = is_headed or self.title_fit > 0.3 or self.resemblance > 0.25
        is_titled = has_title and (has_rows or has_subject or self.title_fit >= _SAME_TITLE)
        return self.ties or is_like or is_titled or (has_rows and (is_akin or not self.lesson.place.title))

    @property
    def is_sure(self) -> bool:
        if self.column_fit < 1 or self.choice.section_fit < 1 or self.is_other_period or self.is_look_alike:
            return False
        has_rows = self.rows_fit > _SAME_ROWS
        has_headings = self.headings_fit >= 0.75 and len(self.lesson.place.landmarks) + 1 >= _TELLING_HEADINGS
        is_placed = self.title_fit >= _SAME_TITLE and (self._has_subject or self.title_fit == 1 or has_rows)
        has_comparative = bool(self.approved and period_before(self.table, self.column))
        if has_comparative and not self.ties:
            # The figures may have been restated, or this may be another table that lists the same rows.
            return self.title_fit == 1 and has_rows
        return self.ties or is_placed or (self._has_subject and (has_rows or has_headings))

    @property
    def has_same_rows_or_title(self) -> bool:
        """Another issuer's lesson needs this too, since headings such as "Sales" stand over many tables."""
        return self.rows_fit > _SAME_ROWS or self.title_fit >= _SAME_TITLE

    @property
    def _has_subject(self) -> bool:
        """Whether the lesson's own words say what its figures are."""
        return any(word_keys(self.lesson.column)) or any(map(topic, self.lesson.section))

    def _share_known(self, *, taken: bool) -> float:
        taught = sum(row.taken == taken for row in self.lesson.rows)
        return sum(fit for row, fit in self.choice.known.values() if row.taken == taken) / taught if taught else 0.0


def match(filing: FilingIndex, lesson: TableLesson, table: PrintedTable, approved: Approved) -> Match | None:
    """`table` is turned the lesson's way."""
    subject = terms(" ".join(_subject_texts(lesson)))
    found = [each for wanted in (lesson.column, *lesson.names) if (each := find_column(table, wanted, subject))]
    if not table.rows or len(found) <= len(lesson.names):
        return None
    (column, *names), fits = zip(*found, strict=True)
    choice = choose_rows(table, column, lesson, year_of(filing))
    has_cells = any(column in table.rows[index].cells for index in choice.taken)
    return Match(filing, lesson, table, column, tuple(names), min(fits), choice, approved) if has_cells else None


def subject_weights(filing: FilingIndex, lesson: TableLesson) -> dict[str, float]:
    """The stems of the words that say what the lesson's table is about. One that few pages print weighs more."""
    totals = (row.label for row in lesson.rows if row.total)
    stems = frozenset().union(*map(topic_stems, (*_subject_texts(lesson), *islice(totals, 2))))
    having = {stem: len(filing.pages_having(stem)) for stem in stems}
    return {stem: math.log(1 + len(filing.pages) / count) for stem, count in having.items() if count}


def _subject_texts(lesson: TableLesson) -> tuple[str, ...]:
    return title_subject(lesson.place.title), words_of(lesson.column), *lesson.section
