"""How far a statement runs, and whether any of its printed lines was left out.

The fields need a statement only as far as their own rows. Its table needs the rest, which may be overleaf.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile

from extraction.geometry import Box, enclosing
from extraction.layout.page import lines_on
from extraction.pages import Document, TextSource, pages_from, printed_lines
from extraction.statements.debits_and_credits import with_usual_signs
from extraction.statements.joining import column_map, with_part
from extraction.statements.per_share import is_per_share, is_share_count
from extraction.tables.blocks import has_figures
from extraction.tables.model import Column, Row, StatementKind, Table
from extraction.tables.overleaf import is_commentary, is_sentence, may_continue
from extraction.tables.reader import tables_on
from extraction.tables.titles import kind_of_title
from extraction.text.vocabulary import has_word, mentions

_TOP_LINES = 20
_TWO_FIGURES = re.compile(r"[\d—–-]\)?[\s$£€]+\(?(?:[\d.,]*\d|[—–-]) ?\)?$")
_YEAR_LAST = re.compile(r"(?:19|20)\d\d$")
_FOOTNOTE = re.compile(r"\(?(?:\d|[a-z])\)|\*")


def to_its_end(document: Document, table: Table, last: Table) -> tuple[Table, str | None]:
    """The statement with the parts that follow `last`, and a doubt if more of it may follow those."""
    while not (table.kind == StatementKind.BALANCE and _is_balanced(table)):
        tables = tables_on(document, last.pages[0])
        later = _without_strays(tables[tables.index(last) + 1 :] if last in tables else (), last)
        overleaf = None if later else _page_that_may_go_on(document, table, last)
        part = next(iter(_without_strays(tables_on(document, overleaf), last) if overleaf else later), None)
        mapping = column_map(part, table, last) if part and _is_more_of(document, part, table, last) else {}
        if not (part and mapping):
            is_open = overleaf and _may_hold_more(document, overleaf, part, table, last)
            return table, f"The statement may go on to page {overleaf}." if is_open else None
        table, last = with_usual_signs(with_part(table, part, mapping)), part
    return table, None


def _is_balanced(table: Table) -> bool:
    """A balance sheet ends on a total that it has printed before: that of its assets, or of its net assets."""
    *above, last = (row.cells[0].number for row in table.rows)
    return last in above


def _without_strays(tables: Sequence[Table], last: Table) -> list[Table]:
    """A page number in a running head or foot may be read as a table of one row."""
    return [table for table in tables if len(table.rows) > 1 or len(table.columns) == len(last.columns)]


def _page_that_may_go_on(document: Document, table: Table, last: Table) -> int | None:
    """The next page, if its plain text has figures before anything else starts. This spares laying most pages out."""
    for number in pages_from(document, last.pages[0] + 1, 1):
        lines = printed_lines(document.text(number))[:_TOP_LINES]
        if not lines:
            page = document.page(number)
            return number if page.source is TextSource.UNREADABLE and not _is_signed_off(document, last) else None
        own = takewhile(lambda line: kind_of_title(line) in (None, table.kind) and not is_commentary(line), lines)
        if any(_TWO_FIGURES.search(line) and not _YEAR_LAST.search(line) for line in own):
            is_titled = any(kind_of_title(line) == table.kind for line in lines)
            return number if is_titled or not _is_signed_off(document, last) else None
    return None


def _may_hold_more(document: Document, page: int, part: Table | None, table: Table, last: Table) -> bool:
    if part is None:
        return document.page(page).source is TextSource.UNREADABLE
    if part.kind:
        return part.kind == table.kind and part.rows[0].text != table.rows[0].text
    return not _is_introduced(part) and may_continue(document, part, last)


def _is_signed_off(document: Document, last: Table) -> bool:
    """Whether words such as "see the notes" stand under the last row."""
    foot = last.rows[-1].cells[0].spot.box.bottom
    under = (line.whole for line in lines_on(document.page(last.pages[0])) if line.whole.box.top >= foot)
    return any(mentions("page.statement_footer", line.text) for line in under)


def _is_more_of(document: Document, part: Table, table: Table, last: Table) -> bool:
    """All that can be joined to a balance sheet has been, for its fields."""
    is_other = part.kind not in (None, table.kind) or part.rows[0].text == table.rows[0].text
    if is_other or _is_introduced(part) or table.kind == StatementKind.BALANCE:
        return False
    if table.kind == StatementKind.INCOME:
        return any(is_per_share(row) or is_share_count(row) or _is_basic_or_diluted(row) for row in part.rows[:2])
    words = " ".join((*(spot.text for spot in part.caption), *part.rows[0].section, part.rows[0].text))
    if part.kind or has_word("row.supplement", words):
        return True
    is_undated = not any(column.year for column in part.columns)
    return is_undated and not part.title if part.pages == last.pages else may_continue(document, part, last)


def _is_basic_or_diluted(row: Row) -> bool:
    return has_word("eps_diluted.basic", row.text) or has_word("eps_diluted.diluted", row.text)


def _is_introduced(part: Table) -> bool:
    """A footnote's table, or one in the notes, is no part of the statement."""
    texts = (spot.text for spot in part.caption if not has_word("row.supplement", spot.text))
    return any(is_commentary(text) or is_sentence(text) or _FOOTNOTE.match(text) for text in texts)


def unread_lines(document: Document, table: Table, columns: Sequence[Column]) -> Iterator[str]:
    """The lines between the statement's rows that have a figure in one of the columns, but no cell for it."""
    cells = [cell for row in table.rows for cell in row.cells]
    wanted = {column.index for column in columns}
    for number, on_page in groupby(cells, key=lambda cell: cell.spot.page):
        own = list(on_page)
        read = {cell.spot.box for cell in own}
        pairs = (pair for each in wanted for pair in pairwise(cell.spot.box for cell in own if cell.column == each))
        areas = [enclosing(pair) for pair in pairs if _are_in_line(*pair)]
        for line in filter(has_figures, lines_on(document.page(number))):
            if any(each.box not in read and _is_in(each.box, areas) for each in line.figures):
                yield line.whole.text


def _are_in_line(first: Box, second: Box) -> bool:
    """False where a statement goes on beside its first half. On a page that is turned, a column runs across."""
    is_under = first.left < second.right and second.left < first.right
    return is_under or (first.top < second.bottom and second.top < first.bottom)


def _is_in(box: Box, areas: Sequence[Box]) -> bool:
    return any(area.contains(*box.centre) for area in areas)
