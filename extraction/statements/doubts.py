"""Reasons to doubt a value because of its statement, its column or its scan."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import islice

from extraction.fields import ANNUAL, QUARTERLY
from extraction.pages import Document, TextSource, pages_from
from extraction.statements.candidate_pages import MAIN_KINDS, caption_score
from extraction.statements.candidate_rows import ColumnFigures
from extraction.statements.candidate_tables import CandidateTable
from extraction.statements.columns import AMBIGUOUS_COLUMN, UNDATED_COLUMN, is_parent_only, is_restated
from extraction.statements.reading import Reading
from extraction.statements.sums import sums_above_parts
from extraction.statements.translations import currency_of, translations_of
from extraction.tables.date_order import unsettled_dates
from extraction.tables.model import STATEMENT_NAMES, Column, Row, StatementKind, Table
from extraction.text.currencies import currency_named_in
from extraction.text.dates import parse_period
from extraction.text.vocabulary import has_word
from extraction.values import Value

_PAGES_TRIED = 10
# A missing statement would be within so many pages of the others.
_BESIDE = 3
_SAME_DAY = timedelta(days=7)


def statement_doubts(reading: Reading, candidate: CandidateTable) -> Iterator[str]:
    table = candidate.table
    column = reading.current_column(table)
    if table.kind is None or column is None:
        return
    name = STATEMENT_NAMES[table.kind]
    others = [other for kind in MAIN_KINDS if kind != table.kind and (other := reading.primary(kind))]
    if not candidate.titled:
        yield f"No title says that this table is the {name}."
    if (caption_score(table) < 0 or is_parent_only(column)) and any(caption_score(other) > 0 for other in others):
        yield f"This may be the parent's own {name}, or a summary, and not the group's."
    if column.period_end and reading.period_end and abs(column.period_end - reading.period_end) > _SAME_DAY:
        yield f"This {name} is for {column.period_end}, but the filing's period ends on {reading.period_end}."
    elif _is_of_another_year(reading, column, others):
        yield f"This {name} is for {column.year}, which is not the year of the rest of the filing."
    if later := _later_year_beside(table, column):
        yield f"No figures were read under {later} in this {name}, so this one is for {column.year}."
    if not column.year and not _has_rivals(table, column) and not _is_dated(reading, table):
        yield f"Nothing over this {name} says which period it is for."
    ends = {other.period_end for other in table.columns if other.year == column.year}
    if len(ends) > 1 and unsettled_dates(reading.document, table):
        yield "The columns' dates could be read day first or month first, so another column may be the latest."
    owner = reading.owners.get(table.pages[0])
    if owner and owner.rank and any(reading.owners.get(other.pages[0], owner).rank == 0 for other in others):
        yield f"This is the {name} of {owner.name}, and the other statements are another company's."
    if (own := _currency_over(table, column)) and reading.currency not in (None, own):
        yield f"This {name} seems to be in {own}, but the filing's currency is {reading.currency}."
    scales = {other.scale_note.money for other in others if other.scale_note}
    if table.scale_note and scales and table.scale_note.money not in scales:
        yield f"The {name} is not in the same units as the other statements."
    if doubt := _length_doubt(reading, table, column):
        yield doubt


def column_doubt(table: Table, column: Column, *, ambiguous: bool) -> str | None:
    if not column.year and _has_rivals(table, column):
        return UNDATED_COLUMN
    beside = (other.heading for other in table.columns if other != column and other.year == column.year)
    if has_word("entity.reported", column.heading) and any(has_word("entity.adjusted", each) for each in beside):
        return "The column “as adjusted” may correct this one."
    translated = translations_of(table, column)
    rivals = (other for other in table.columns if other.year and not other.variance and other not in translated)
    headings = [(other.heading, currency_of(other)) for other in rivals]
    return AMBIGUOUS_COLUMN if ambiguous or len(set(headings)) < len(headings) else None


def scan_doubt(document: Document, figures: ColumnFigures, row: Row) -> str | None:
    """Doubts a scanned figure that no sum or repeat confirms, since OCR can be sure of a wrong digit."""
    if document.page(row.cells[0].spot.page).source is not TextSource.OCR:
        return None
    own = figures.rows.index(row)
    sums = (*figures.sums, *sums_above_parts(figures.amounts))
    if any(found.involves(own) for found in sums) or figures.amounts.count(figures.amounts[own]) > 1:
        return None
    return "This was read from a scan, and no total on the page confirms it."


def without_statement(reading: Reading, kind: StatementKind) -> Value:
    """The flagged blank for a missing statement. It is `unreadable` if a page that may hold it could not be read."""
    document = reading.document
    found = [page for other in MAIN_KINDS if (table := reading.primary(other)) for page in table.pages]
    near = sorted({number for page in found for number in pages_from(document, page - _BESIDE, 2 * _BESIDE + 1)})
    textless = (number for number in near or range(1, document.page_count + 1) if not document.text(number).strip())
    pages = map(document.page, islice(textless, _PAGES_TRIED))
    unread = next((page.number for page in pages if page.source is TextSource.UNREADABLE and page.may_hold_table), None)
    reason = f"No {STATEMENT_NAMES[kind]} was found" + (f", and page {unread} could not be read." if unread else ".")
    return Value(unreadable=unread is not None, doubts=(reason,), confidence=0.4)


def _is_of_another_year(reading: Reading, column: Column, others: list[Table]) -> bool:
    """For a column that gives only its year. A financial year may be named for the year in which it starts or ends."""
    if column.period_end or not column.year or not (end := reading.period_end):
        return False
    columns = filter(None, map(reading.current_column, others))
    if any(other.year and other.year > column.year and not other.period_end for other in columns):
        return True
    return not end.year - (end.month < 12) <= column.year <= end.year + (reading.doc_type == QUARTERLY)


def _later_year_beside(table: Table, column: Column) -> str | None:
    """The heading of a column with no figures becomes part of the caption."""
    if not column.header or not column.year:
        return None
    own = column.header.box
    level = (spot.text for spot in table.caption if own.top < spot.box.centre[1] < own.bottom)
    return next((text for text in level if text == str(column.year + 1)), None)


def _has_rivals(table: Table, column: Column) -> bool:
    """For a column with no date. The first column and the last of a correction are for the caption's one period."""
    is_corrected = len(table.columns) == 3 and any(has_word("entity.difference", c.heading) for c in table.columns)
    return len(table.columns) > 1 and not (is_corrected and is_restated(column))


def _is_dated(reading: Reading, table: Table) -> bool:
    """Whether its title or caption names the filing's year."""
    years = {parse_period(spot.text).year for spot in (table.title, *table.caption) if spot} - {None}
    return bool(years) and (reading.period_end is None or reading.period_end.year in years)


def _currency_over(table: Table, column: Column) -> str | None:
    """The currency that its heading or its scale note names, unless that may be a translation's."""
    note = table.scale_note.spot.text if table.scale_note and not translations_of(table, column) else ""
    return currency_named_in(column.heading) or currency_named_in(note)


def _length_doubt(reading: Reading, table: Table, column: Column) -> str | None:
    months = column.months
    if months is None or table.kind == StatementKind.BALANCE:
        return None
    if reading.doc_type == ANNUAL and months < 11:
        return f"This column covers {months} months, not a year."
    if reading.doc_type != QUARTERLY:
        return None
    if table.kind == StatementKind.INCOME:
        # Half-yearly reporters print no quarter at all, which is no reason to look twice.
        return f"This column covers {months} months: no column for the quarter was found." if months > 6 else None
    income = reading.primary(StatementKind.INCOME)
    same_end = [other for other in income.columns if other.period_end == column.period_end] if income else []
    if column.period_end and any(months < (other.months or 0) < 12 for other in same_end):
        return f"This column covers {months} months, not the year to date."
    return None
