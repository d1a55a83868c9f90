"""Finding a lesson's table in a filing: as it was, else laid out anew, else by last year's figures."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from extraction.fields import FieldSpec
from extraction.lessons.columns.choosing_columns import descriptions_of, period_before
from extraction.lessons.columns.comparatives import Approved, approved_figures, pages_printing, rows_printing
from extraction.lessons.columns.describing import describe_table
from extraction.lessons.columns.matching import Match, match, subject_weights, year_of
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.find.tables import likely_pages
from extraction.lessons.kinds import TableLesson
from extraction.lessons.printed.model import LABEL, PrintedTable
from extraction.lessons.printed.totals import is_elimination, totals_in
from extraction.lessons.printed.turning import turned
from extraction.lessons.printed.words import topic, with_relative_years, with_years
from extraction.lessons.table_parts import ColumnDescription, Direction, Part
from extraction.text.folding import squashed
from extraction.text.numbers import significant_digits

_MOST_PAGES, _PAGES_AT_FIRST = 5, 2
_MOST_CLUES = 14


def find_matches(filing: FilingIndex, spec: FieldSpec, lesson: TableLesson, *, own: bool) -> list[Match]:
    """The tables that may be the lesson's, the best first. A match's own `lesson` differs if it is laid out anew."""
    approved = approved_figures(filing, spec) if own else []
    pages = _pages_for(filing, lesson)

    def on(numbers: Iterable[int], lessons: Sequence[TableLesson]) -> list[Match]:
        tables = _tables_on(filing, numbers)
        found = (match(filing, each, turned(table, each.direction), approved) for table in tables for each in lessons)
        return sorted((each for each in found if each and each.is_likely), key=lambda each: -each.score)

    for numbers in (pages[:_PAGES_AT_FIRST], pages):
        if (matches := on(numbers, [lesson])) and matches[0].is_sure:
            return matches
    if not own:
        return matches
    showing = pages_printing(filing, approved[0])[:_MOST_PAGES] if approved else []
    pages += _pages_listing(filing, lesson)
    matches = on([*pages, *showing], [lesson])
    if matches and (matches[0].is_sure or matches[0].ties):
        return matches
    matches += [each for each in on([*pages, *showing], list(_relaid(lesson))) if each.ties or each.rows_fit >= 0.5]
    for table in _tables_on(filing, showing) if not any(each.ties for each in matches) else ():
        matches += _by_comparative(filing, lesson, table, approved)
    return sorted(matches, key=lambda each: -each.score + 0.1 * (each.lesson is not lesson))


def with_look_alikes(filing: FilingIndex, lesson: TableLesson, figures: Collection[Decimal]) -> TableLesson:
    """With the titles of the filing's tables that fit it, but do not print the figures that were taught."""
    digits, titles = set(map(significant_digits, figures)), []
    for table in _tables_on(filing, [*_pages_for(filing, lesson), *_pages_listing(filing, lesson)[:_PAGES_AT_FIRST]]):
        found = match(filing, lesson, turned(table, lesson.direction), ())
        printed = {significant_digits(n) for row in table.rows for i in row.cells if (n := row.number(i))}
        if found and found.rows_fit >= 0.5 and found.title_fit < 1 and 2 * len(digits & printed) < len(digits):
            titles += [with_relative_years(title, year_of(filing)) for title in table.titles[:1] if topic(title)]
    return replace(lesson, look_alikes=tuple(dict.fromkeys(titles))[:_MOST_PAGES])


def _tables_on(filing: FilingIndex, pages: Iterable[int]) -> list[PrintedTable]:
    return list(dict.fromkeys(table for page in pages for table in filing.printed.tables_on(page)))


def _pages_for(filing: FilingIndex, lesson: TableLesson) -> list[int]:
    labels = list(dict.fromkeys(filter(topic, (row.label for row in lesson.rows))))[:_MOST_CLUES]
    place = replace(lesson.place, landmarks=(*labels, *lesson.place.landmarks, *lesson.section))
    subject = lesson.column.line or lesson.column.heading
    return (likely_pages(filing, place, subject, any_page=True) or list(filing.pages))[:_MOST_PAGES]


def _pages_listing(filing: FilingIndex, lesson: TableLesson) -> list[int]:
    """The pages that print most of its rows' names, and then most of its words, however they are now put."""
    names = [squashed(with_years(row.label, year_of(filing) or 0)) for row in lesson.rows if row.taken][:_MOST_CLUES]
    weights = subject_weights(filing, lesson)
    pages = [page for page in filing.tabular_letters if any(page in filing.pages_having(stem) for stem in weights)]
    texts = {page: squashed(filing.document.text(page)) for page in pages}
    listing = [page for page in pages if 3 * sum(name in texts[page] for name in names) >= 2 * len(names)]
    listing.sort(key=lambda page: -sum(w for stem, w in weights.items() if stem in filing.page_letters[page]))
    return listing[:_MOST_PAGES]


def _relaid(lesson: TableLesson) -> Iterator[TableLesson]:
    """The lesson as it would be if the table ran another way."""
    column = lesson.column
    if column.part != Part.COLUMN or [each.part for each in lesson.names] != [Part.LABEL]:
        return
    subject = column.line or column.heading or next(filter(None, map(topic, reversed(lesson.section))), "")
    bare = ColumnDescription(periods_back=column.periods_back, months=column.months)
    blank = replace(lesson, section=(), place=replace(lesson.place, landmarks=()))
    ways = [replace(blank, direction=Direction.DOWN, column=bare, section=(subject,) if subject else ())]
    if subject:
        ways.append(replace(blank, direction=Direction.DOWN, column=replace(bare, heading=subject)))
        lined = replace(bare, line=subject)
        ways += [replace(blank, direction=each, column=lined) for each in (Direction.ACROSS, Direction.BLOCKS)]
    yield from (each for each in ways if (each.direction, each.column) != (lesson.direction, column))


def _by_comparative(
    filing: FilingIndex, lesson: TableLesson, printed: PrintedTable, approved: Approved
) -> Iterator[Match]:
    """Takes the rows whose comparatives were approved, and any new ones among them."""
    if [each.part for each in lesson.names] != [Part.LABEL]:
        return
    for table in (turned(printed, each) for each in (Direction.DOWN, Direction.BLOCKS, Direction.ACROSS)):
        latest = [index for index, each in enumerate(descriptions_of(table)) if each.periods_back == 0]
        for column, before in ((index, before) for index in latest for before in period_before(table, index)[:2]):
            if not (known := rows_printing(table, before, range(len(table.rows)), approved[0])):
                continue
            sections, left_out = {table.rows[i].section for i in known}, {r.label for r in lesson.rows if not r.taken}
            closing = min((index for index in totals_in(table) if index > max(known)), default=len(table.rows))
            taken = {
                index
                for index, row in enumerate(table.rows[:closing])
                if row.section in sections
                and not (index in totals_in(table) or is_elimination(row) or row.label in left_out)
            }
            new = describe_table(filing, table, column, [LABEL], taken | set(known))
            new = replace(new, place=replace(lesson.place, landmarks=()), scale=lesson.scale, sign=lesson.sign)
            if found := match(filing, new, table, approved):
                yield found
