"""The lesson that would take given rows and a given column from a printed table."""

from collections.abc import Collection, Sequence

from extraction.lessons.columns.choosing_columns import descriptions_of, words_of
from extraction.lessons.columns.choosing_rows import is_empty, label_of
from extraction.lessons.columns.lining_up import rows_under
from extraction.lessons.columns.matching import is_for_earlier_period, year_of
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.kinds import Place, TableLesson
from extraction.lessons.printed.model import PrintedTable
from extraction.lessons.printed.totals import total_of, totals_in
from extraction.lessons.printed.words import is_period, topic, with_relative_years, without_marks
from extraction.lessons.table_parts import TaughtRow

_MOST_LANDMARKS = 12
# Of a long list, only so many ordinary rows are kept at either end.
_ROWS_AT_EACH_END = 30


def describe_table(
    filing: FilingIndex,
    table: PrintedTable,
    column: int,
    names: Sequence[int],
    taken: Collection[int],
    called: dict[int, tuple[str, ...]] | None = None,
) -> TableLesson:
    """`called` has the key's texts for the rows that the reviewer renamed."""
    year, columns, totals = year_of(filing), descriptions_of(table), totals_in(table)
    section = _shared_section(table, taken, year)
    indexes = rows_under(table, section, year)[0]
    empty = {index for index in indexes if is_empty(table.rows[index], column)}
    skips_empty = bool(empty - totals) and empty.isdisjoint(taken)
    rows = [
        TaughtRow(
            label_of(table, table.rows[index], year),
            index in taken,
            index in totals,
            tuple(with_relative_years(text, year) for text in (called or {}).get(index, ())),
        )
        for index in indexes
        if not (skips_empty and index in empty)
    ]
    ends = range(_ROWS_AT_EACH_END, len(rows) - _ROWS_AT_EACH_END)
    subtotal = next((row for row in rows if row.total), None)
    others = dict.fromkeys(words_of(columns[index]) for index in table.value_columns)
    landmarks = [words for words in others if words and words != words_of(columns[column])][:_MOST_LANDMARKS]
    title = next(filter(topic, table.titles), "")
    return TableLesson(
        Place(None, with_relative_years(title, year), tuple(landmarks), round(table.pages[0] / len(filing.pages), 3)),
        table.direction,
        columns[column],
        tuple(columns[index] for index in names),
        section,
        tuple(row for rank, row in enumerate(rows) if rank not in ends or row.is_exception or row is subtotal),
        foots=total_of(table, column, taken) is not None,
        skips_empty_rows=skips_empty,
        has_blanks=any(column not in table.rows[index].cells for index in taken),
        earlier_period=is_for_earlier_period(filing, table),
    )


def _shared_section(table: PrintedTable, taken: Collection[int], year: int | None) -> tuple[str, ...]:
    sections = [[without_marks(spot.text) for spot in table.rows[index].section] for index in taken]
    shared = [
        text for text in sections[0] if all(text in each for each in sections) and (topic(text) or is_period(text))
    ]
    return tuple(with_relative_years(text, year) for text in shared)
