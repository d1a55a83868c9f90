"""Join the parts of a statement that is printed in several blocks or over several pages."""

from collections.abc import Iterator
from dataclasses import replace

from extraction.pages import Document, pages_from
from extraction.statements.candidate_pages import (
    SIGNATURES,
    caption_score,
    table_signatures,
    table_words,
)
from extraction.tables.model import Column, Row, StatementKind, Table
from extraction.tables.reader import tables_on
from extraction.text.labels import is_a
from extraction.text.vocabulary import has_word, mentions

MOST_PAGES = 3
FEWEST_ROWS = 3


def joined(document: Document, start: Table, kind: StatementKind) -> tuple[Table, tuple[Table, ...]]:
    table, parts = replace(start, kind=kind), [start]
    for part in () if _is_complete(table) else _following(document, start):
        continues = _has_same_title(part, table) if part.kind else not _is_something_else(part, table)
        if not continues or not (mapping := _column_map(part, table)):
            if part.kind or len(part.rows) > FEWEST_ROWS + 1:
                break
            continue
        pages = tuple(dict.fromkeys((*table.pages, *part.pages)))
        rows = (*table.rows, *_aligned(part, mapping))
        table = replace(table, pages=pages, rows=rows, scale_note=table.scale_note or part.scale_note)
        parts.append(part)
        if _is_complete(table):
            break
    return table, tuple(parts)


def _following(document: Document, start: Table) -> Iterator[Table]:
    first = start.pages[0]
    tables = tables_on(document, first)
    yield from tables[tables.index(start) + 1 :]
    for number in pages_from(document, first + 1, MOST_PAGES - 1):
        if not (tables := tables_on(document, number)) and document.text(number).count("\n") > 6:
            return
        yield from tables


def _is_complete(table: Table) -> bool:
    labels = [row.text for row in table.rows]
    if table.kind == StatementKind.BALANCE:
        closed = any(is_a("total_assets.opposite", label) for label in labels[-4:])
        # Unlabelled grand totals are recognised as the two largest amounts, which are equal.
        amounts = [row.cells[-1].number for row in table.rows]
        closed = closed or (amounts[-1] == max(amounts) and amounts.count(amounts[-1]) == 2 and not labels[-1])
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
    if any(is_a("page.commentary", spot.text) for spot in part.caption):
        return True
    shares = {kind: table_signatures(kind, part) for kind in SIGNATURES}
    if table.kind in shares and shares[table.kind] < 0.3 and max(shares.values()) >= 0.75:
        return True
    # Past its bottom line, an income statement goes on overleaf only for the owners' share and figures per share.
    overleaf = part.pages != table.pages[-1:] and table.kind == StatementKind.INCOME
    wanted = mentions("signature.per_share", table_words(part)) or mentions("net_income.attribution", table_words(part))
    return overleaf and table_signatures(StatementKind.INCOME, table) >= 0.75 and not wanted


def _column_map(part: Table, table: Table) -> dict[int, int]:
    """Which of the statement's columns each column of the part continues."""
    if len(part.columns) == len(table.columns):
        agree = all(_same_period(a, b) for a, b in zip(part.columns, table.columns, strict=True))
        return {column.index: column.index for column in part.columns} if agree else {}
    mapping: dict[int, int] = {}
    for column in part.columns:
        matches = [own for own in table.columns if column.year and _same_period(column, own) and not own.variance]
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
