"""Join the parts of a statement that is printed in several blocks or over several pages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from extraction.pages import Document, pages_from, printed_lines
from extraction.statements.candidate_pages import (
    SIGNATURES,
    caption_score,
    table_signatures,
    table_words,
)
from extraction.tables.model import Column, Row, StatementKind, Table
from extraction.tables.overleaf import MOST_PAGES, columns_in_line, is_commentary, may_continue
from extraction.tables.reader import tables_on
from extraction.text.labels import is_a
from extraction.text.vocabulary import has_word, mentions

FEWEST_ROWS = 3
_USUAL_PAGES = 3


def joined(document: Document, start: Table, kind: StatementKind) -> tuple[Table, tuple[Table, ...]]:
    """The whole statement, and the parts that it is made of."""
    table, parts = replace(start, kind=kind), [start]
    for part in () if _is_complete(table) else _following(document, parts, kind):
        if not _continues(document, part, table, parts[-1]) or not (mapping := column_map(part, table, parts[-1])):
            if part.kind or len(part.rows) > FEWEST_ROWS + 1:
                break
            continue
        table = with_part(table, part, mapping)
        parts.append(part)
        if _is_complete(table):
            break
    return table, tuple(parts)


def with_part(table: Table, part: Table, mapping: dict[int, int]) -> Table:
    pages = tuple(dict.fromkeys((*table.pages, *part.pages)))
    rows = (*table.rows, *_aligned(part, mapping))
    return replace(table, pages=pages, rows=rows, scale_note=table.scale_note or part.scale_note)


def _following(document: Document, parts: Sequence[Table], kind: StatementKind) -> Iterator[Table]:
    """The tables that may come next. `parts` grows as they are joined, and the search goes on while it does."""
    start = parts[0]
    tables = tables_on(document, start.pages[0])
    later = tables[tables.index(start) + 1 :]
    # The second half of a balance sheet may stand beside the first, and then it comes before anything under them.
    yield from sorted(later, key=lambda table: not (kind == StatementKind.BALANCE and _is_beside(table, start)))
    for number in pages_from(document, start.pages[0] + 1, MOST_PAGES - 1):
        if number - parts[-1].pages[0] >= _USUAL_PAGES:
            return
        if not (tables := tables_on(document, number)) and _is_prose(document.text(number)):
            return
        yield from tables


def _is_beside(table: Table, start: Table) -> bool:
    return table.kind in (None, start.kind) and _top(table.rows[0]) < _top(start.rows[-1])


def _top(row: Row) -> float:
    return row.cells[0].spot.box.top


def _is_prose(text: str) -> bool:
    """A page of a form may have nothing but blank rows."""
    lines = printed_lines(text)
    return len(lines) > 6 and any(line.endswith(".") and len(line.split()) > 3 for line in lines)


def _continues(document: Document, part: Table, table: Table, last: Table) -> bool:
    if part.kind:
        return _has_same_title(part, table)
    # Dates that agree are enough for the first pages, but the notes that follow a statement have the same dates.
    is_plain = len(table.pages) < _USUAL_PAGES and any(column.year for column in part.columns)
    if part.pages != last.pages and not is_plain and not may_continue(document, part, last):
        return False
    return not _is_something_else(part, table)


def _is_complete(table: Table) -> bool:
    labels = [row.text for row in table.rows]
    if table.kind == StatementKind.BALANCE:
        closed = any(is_a("total_assets.opposite", label) for label in labels[-4:])
        # Unlabelled grand totals are recognised as the two largest amounts, which are equal.
        amounts = [row.cells[-1].number for row in table.rows]
        is_bare = not labels[-1] or is_a("row.bare_total", labels[-1])
        closed = closed or (amounts[-1] == max(amounts) and amounts.count(amounts[-1]) == 2 and is_bare)
        return closed and mentions("signature.assets", table_words(table))
    if table.kind == StatementKind.CASH_FLOW:
        return table_signatures(table.kind, table) == 1
    if table.kind == StatementKind.INCOME:
        return has_word("eps_diluted.diluted", table_words(table))
    return True


def _has_same_title(part: Table, table: Table) -> bool:
    """A title that is repeated over the same first row, or for another entity, starts another statement."""
    single = table.title is not None and mentions("net_income.comprehensive", table.title.text)
    same_kind = part.kind == table.kind or (single and part.kind == StatementKind.COMPREHENSIVE_INCOME)
    same_entity = (caption_score(part) < 0) == (caption_score(table) < 0)
    return same_kind and same_entity and part.rows[0].text != table.rows[0].text


def _is_something_else(part: Table, table: Table) -> bool:
    if any(is_commentary(spot.text) for spot in part.caption):
        return True
    shares = {kind: table_signatures(kind, part) for kind in SIGNATURES}
    if table.kind in shares and shares[table.kind] < 0.3 and max(shares.values()) >= 0.75:
        return True
    # Past its bottom line, an income statement goes on overleaf only for the owners' share and figures per share.
    overleaf = part.pages != table.pages[-1:] and table.kind == StatementKind.INCOME
    wanted = mentions("signature.per_share", table_words(part)) or mentions("net_income.attribution", table_words(part))
    # In a single statement, other comprehensive income comes between them.
    is_single = table.title is not None and mentions("net_income.comprehensive", table.title.text)
    wanted = wanted or (is_single and mentions("net_income.comprehensive", table_words(part)))
    return overleaf and table_signatures(StatementKind.INCOME, table) >= 0.75 and not wanted


def column_map(part: Table, table: Table, last: Table) -> dict[int, int]:
    """Which of the statement's columns each column of the part continues."""
    if not any(column.year for column in part.columns) and len(last.columns) == len(table.columns):
        # With no dates of its own, a part shows by the places of its columns which they are, unless it is in a panel.
        in_line = columns_in_line(part, last)
        if in_line or not (part.kind or part.pages == last.pages or len(part.rows) > FEWEST_ROWS):
            return in_line
    if len(part.columns) == len(table.columns):
        agree = all(_same_period(a, b) for a, b in zip(part.columns, table.columns, strict=True))
        return {column.index: column.index for column in part.columns} if agree else {}
    mapping: dict[int, int] = {}
    for column in part.columns:
        matches = [own for own in table.columns if column.year and _same_period(column, own) and not own.variance]
        matches = [own for own in matches if not has_word("header.before_net", own.heading)] or matches
        matches = [own for own in matches if has_word("entity.whole", own.heading)] or matches
        if matches and matches[0].index not in mapping.values():
            mapping[column.index] = matches[0].index
    return mapping if len(mapping) == len(part.columns) else {}


def _same_period(first: Column, second: Column) -> bool:
    pairs = ((first.year, second.year), (first.months, second.months), (first.period_end, second.period_end))
    return all(a == b for a, b in pairs if a and b)


def _aligned(part: Table, mapping: dict[int, int]) -> Iterator[Row]:
    """The rows of a later part, with their cells in the statement's columns."""
    # The heading of a balance sheet's second half, such as "Liabilities", is often in the part's caption.
    heading = [spot.text for spot in part.caption[-3:] if has_word("total_liabilities.side", spot.text)][-1:]
    # Figures per share may come in a block of their own, whose columns are headed "cents".
    unit = [column.heading for column in part.columns[:1] if has_word("scale.hundredths", column.heading)]
    per_share = [
        spot.text for spot in part.caption[-4:] if has_word("eps_diluted.per_share", spot.text) and len(spot.text) < 120
    ]
    heading += [text for text in per_share[-1:] if not has_word("scale.excepting", text)]
    for row in part.rows:
        cells = tuple(replace(cell, column=mapping[cell.column]) for cell in row.cells)
        yield replace(row, cells=cells, section=(*unit, *(row.section or heading)))
