"""Notice a file that holds two reports: those of two companies, or of two periods, bound together."""

from datetime import timedelta

from extraction.pages import Document, pages_from
from extraction.statements.candidate_pages import MAIN_KINDS, NEARBY_PAGES, CandidatePage
from extraction.statements.owners import is_as_good
from extraction.statements.reading import Reading
from extraction.tables.model import Column, Table
from extraction.text.vocabulary import has_word, mentions

_COVER_PAGES = 3
_TOP_OF_COVER = 400
_SAME_DAY = timedelta(days=10)


def second_report_doubt(reading: Reading) -> str | None:
    """A combined filing, whose cover names each of its companies, is one report."""
    chosen = {kind: table for kind in MAIN_KINDS if (table := reading.primary(kind))}
    used = {number for table in chosen.values() for number in table.pages}
    starts = {
        page.kind: page
        for page in reading.candidate_pages
        if page.kind in chosen and page.number == chosen[page.kind].pages[0]
    }
    others = [
        page
        for page in reading.candidate_pages
        if page.kind in starts and page.titled and page.number not in used and is_as_good(page, starts[page.kind])
    ]
    for page in others:
        near = [other for other in others if abs(other.number - page.number) <= NEARBY_PAGES]
        # A page of selected figures has all three titles by itself.
        is_spread = len({other.number for other in near}) >= min(len(used), 2)
        is_full_set = is_spread and len({other.kind for other in near}) >= max(len(chosen), 2)
        if is_full_set and (whose := _difference(reading, page, chosen[page.kind])):
            return f"This file seems to hold two reports: page {page.number} has statements {whose}."
    return None


def _difference(reading: Reading, page: CandidatePage, chosen: Table) -> str | None:
    own, other = reading.owners.get(chosen.pages[0]), reading.owners.get(page.number)
    is_attached = _is_part_of_form(reading.document, *sorted((chosen.pages[0], page.number)))
    if own and other and own != other:
        return None if own.rank == 0 and (other.rank or is_attached) else f"of {other.name}"
    table = next((each.table for each in reading.candidates_at(page)), None)
    ours, theirs = reading.current_column(chosen), table and reading.current_column(table)
    if not (table and ours and theirs):
        return None
    if _is_other_period(ours, theirs):
        return f"for {theirs.period_end or theirs.year}"
    figures, rival = (
        {abs(cell.number) for row in each.rows if (cell := row.cell(column))}
        for each, column in ((chosen, ours), (table, theirs))
    )
    differs = ours.months == theirs.months and 2 * len(figures & rival) < len(rival)
    is_apart = abs(page.number - chosen.pages[0]) > 2 * NEARBY_PAGES
    return "with other figures" if differs and not (is_attached and is_apart) else None


def _is_part_of_form(document: Document, first: int, second: int) -> bool:
    """Whether the file is a form with no other cover between two pages. Forms attach their investees' statements."""
    if not any(_is_form_cover(document.text(number)) for number in pages_from(document, 1, min(first, _COVER_PAGES))):
        return False
    texts = (document.text(number) for number in range(first + 1, second))
    return not any(_is_form_cover(text) or _is_report_cover(text) for text in texts)


def _is_form_cover(text: str) -> bool:
    return "20549" in text[:_TOP_OF_COVER]


def _is_report_cover(text: str) -> bool:
    is_short = len(text) < _TOP_OF_COVER and not has_word("document.reference", text)
    return is_short and any(mentions(f"document.{kind}", text) for kind in ("annual", "interim"))


def _is_other_period(first: Column, second: Column) -> bool:
    if first.period_end and second.period_end:
        return abs(first.period_end - second.period_end) > _SAME_DAY
    return bool(first.year and second.year and first.year != second.year)
