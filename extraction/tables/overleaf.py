"""What a table takes from the page before it: a stranded title, or the headings of the table that it continues."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from extraction.layout.lines import Line
from extraction.layout.page import lines_on
from extraction.pages import Document, pages_from, printed_lines
from extraction.tables.blocks import has_figures
from extraction.tables.model import Column, Table
from extraction.tables.titles import kind_of_title, titles_in
from extraction.text.labels import is_a, letters
from extraction.text.vocabulary import has_word, mentions

# A statement runs over this many pages at most.
MOST_PAGES = 15
_MOST_STRANDED_LINES = 9
_AMOUNT = re.compile(r"\d[,.]\d{3}|\d\d\.\d\d?\)?\s+\(?\d+\.\d")
_PAGE_NUMBER = re.compile(r"\D{0,6}\d{1,3}\W*")
_NOTE_HEADING = re.compile(r"(?:\w+ )?\d{1,2}(?:\.\d)?[.:]? +[–—-]? ?[^\W\d]")
# In fractions of the page.
_SAME_EDGE, _MIRRORED_MARGIN, _TOP_MARGIN, _FULL_PAGE = 0.02, 0.07, 0.06, 0.7


def stranded_text(page_text: str) -> str:
    """The last lines of a page's plain text, if they hold one statement's title and no amounts. It is a cheap sign."""
    lines = printed_lines(page_text[-500:])[-_MOST_STRANDED_LINES:]
    start = max((index + 1 for index, line in enumerate(lines) if _AMOUNT.search(line)), default=0)
    ending = "\n".join(lines[start:])
    return ending if len({kind for kind, _ in titles_in(ending)}) == 1 else ""


def stranded_lines(document: Document, page: int) -> tuple[Line, ...]:
    """A title and the lines under it that end the page before this one, moved to above this one's top."""
    if page == 1 or not stranded_text(document.text(page - 1)):
        return ()
    lines = lines_on(document.page(page - 1))[-_MOST_STRANDED_LINES:]
    lines = tuple(line for line in lines if not _is_footer(line.whole.text))
    titles = [index for index, line in enumerate(lines) if any(kind_of_title(each.text) for each in line.phrases)]
    if not titles or any(map(has_figures, lines[titles[-1] :])):
        return ()
    shift = max(line.whole.bottom for line in lines) + 1
    return tuple(
        Line(tuple(replace(token, top=token.top - shift, bottom=token.bottom - shift) for token in line.tokens))
        for line in lines[titles[-1] :]
    )


def _is_footer(text: str) -> bool:
    is_number = _PAGE_NUMBER.fullmatch(text) is not None and "000" not in text
    return is_number or mentions("page.statement_footer", text)


def may_continue(document: Document, part: Table, table: Table) -> bool:
    """Whether a part with no statement's title can be more of an earlier page's table, and not a table of its own."""
    known = {letters(column.heading) for column in table.columns}
    # What the two pages before have too is a running head. Left-hand and right-hand pages may have different ones.
    earlier = letters(" ".join(map(document.text, pages_from(document, table.pages[-1] - 1, 2))))
    own = [spot.text for spot in part.caption if letters(spot.text) not in earlier]
    own = [text for text in own if not has_word("page.continued", text) and not _names_side(text)]
    headings = [letters(column.heading) for column in part.columns]
    if all(heading not in earlier and heading not in known for heading in headings):
        return False
    if any(is_commentary(text) or is_sentence(text) for text in own):
        return False
    if part.title and part.title.text in own and part.title.box.bottom > _TOP_MARGIN:
        return False
    return not own or table.rows[-1].cells[0].spot.box.bottom > _FULL_PAGE


def is_commentary(text: str) -> bool:
    """In German, the heading over the column of note references is also the title of the notes."""
    return is_a("page.commentary", text) and not is_a("header.note", text)


def is_sentence(text: str) -> bool:
    return text.endswith((".", ":")) and len(text.split()) > 6


def _names_side(text: str) -> bool:
    return len(text) < 50 and has_word("total_liabilities.side", text) and not _NOTE_HEADING.match(text)


def columns_in_line(part: Table, table: Table) -> dict[int, int]:
    """Which of the table's columns each of the part's stands under. Empty unless they all stand under one."""
    mine, theirs = _edges(part, part.columns), _edges(table, table.columns)
    if not mine or not theirs:
        return {}
    # Left-hand and right-hand pages have different margins.
    shift = max(theirs.values()) - max(mine.values())
    if len(mine) != len(theirs) or abs(shift) > _MIRRORED_MARGIN:
        shift = 0
    found = {
        own: other for own, x in mine.items() for other, edge in theirs.items() if abs(x + shift - edge) < _SAME_EDGE
    }
    return found if len(set(found.values())) == len(mine) else {}


def _edges(table: Table, columns: Sequence[Column]) -> dict[int, float]:
    rights = {each.index: [cell.spot.box.right for row in table.rows if (cell := row.cell(each))] for each in columns}
    return {index: median(own) for index, own in rights.items() if own}
