"""Lay out the likeliest pages, join the parts of each statement, and rank what comes of it."""

from dataclasses import dataclass

from extraction.pages import Document
from extraction.statements.candidate_pages import (
    SIGNATURES,
    CandidatePage,
    caption_score,
    table_signatures,
    table_words,
    title_score,
)
from extraction.statements.columns import current_columns, is_parent_only, is_superseded, length_of
from extraction.statements.debits_and_credits import with_usual_signs
from extraction.statements.joining import FEWEST_ROWS, joined
from extraction.statements.translations import with_own_scale
from extraction.tables.model import StatementKind, Table
from extraction.tables.reader import tables_on
from extraction.text.labels import is_a
from extraction.text.vocabulary import has_word, mentions


@dataclass(frozen=True, slots=True)
class CandidateTable:
    table: Table
    score: float
    parts: tuple[Table, ...]
    titled: bool


def candidates_at(document: Document, page: CandidatePage, *, interim: bool) -> list[CandidateTable]:
    """The statements that start on the page, and are of the kind that it is a candidate for."""
    tables = tables_on(document, page.number)
    starts = [table for table in tables if _is_titled_as(table, page.kind)]
    penalty = 0.0
    if not starts and page.kind in SIGNATURES:
        untitled = [table for table in tables if table.kind is None and len(table.rows) > FEWEST_ROWS]
        best = sorted(untitled, key=lambda table: -table_signatures(page.kind, table))[:1]
        opening = f"signature.{SIGNATURES[page.kind][0]}"
        starts = [
            table
            for table in best
            if table_signatures(page.kind, table) >= 0.5 or mentions(opening, table_words(table))
        ]
        penalty = 1.0 if page.title else 0.0
    found: list[CandidateTable] = []
    for start in starts:
        if not any(start in candidate.parts for candidate in found):
            table, parts = joined(document, start, page.kind)
            if len(table.rows) >= FEWEST_ROWS:
                table = with_usual_signs(table)
                for own in current_columns(table, interim=interim)[:1]:
                    table = with_own_scale(table, own)
                score = page.score + page.shortfall - penalty + _title_correction(page, start)
                titled = page.titled or bool(start.kind)
                found.append(CandidateTable(table, score + _layout_score(table, interim), parts, titled))
    return found


def _title_correction(page: CandidatePage, table: Table) -> float:
    """The page was scored by the title in its plain text. The table's own title, if it has one, replaces that."""
    return caption_score(table) - title_score(page.title or "") + 2 * (page.title is None) if table.kind else 0


def _is_titled_as(table: Table, kind: StatementKind) -> bool:
    """A single statement of comprehensive income that starts from revenue is the income statement too."""
    if kind == StatementKind.INCOME and table.kind == StatementKind.COMPREHENSIVE_INCOME:
        return (
            any(mentions("signature.top_line", row.text) for row in table.rows[:4])
            or table_signatures(kind, table) == 1
        )
    return table.kind == kind


def _layout_score(table: Table, interim: bool) -> float:
    """What only the layout shows: whether the statement is whole, dated, the group's, and of the right length."""
    if table.kind not in SIGNATURES:
        return 0.0
    score = 4 * (table_signatures(table.kind, table) - 1) + min(len(table.rows), 16) / 8
    columns = current_columns(table, interim=interim)
    if not columns or not columns[0].year:
        return score - 1.5
    captions = (spot.text for spot in table.caption if is_a("entity.superseded_table", spot.text.strip("()")))
    if is_parent_only(columns[0]) or is_superseded(columns[0].heading) or any(captions):
        score -= 2
    elif has_word("entity.group", columns[0].heading) and caption_score(table) == 0:
        score += 1.5
    if table.kind != StatementKind.BALANCE:
        quarter_wanted = interim and table.kind == StatementKind.INCOME
        score += 1.5 * ((length_of(columns[0]) <= 4) == quarter_wanted)
    return score
