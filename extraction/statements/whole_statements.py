"""Whether enough of a statement was read to say that it does not print a figure."""

from extraction.pages import Document, TextSource, pages_from, printed_lines
from extraction.statements.balance import equity_totals, total_assets_rows
from extraction.statements.candidate_rows import ColumnFigures
from extraction.statements.net_income import net_income_rows
from extraction.tables.model import StatementKind, Table
from extraction.text.labels import is_a
from extraction.text.vocabulary import has_word, mentions

_LINES_OVERLEAF = 25


def is_read_whole(table: Table, figures: ColumnFigures) -> bool:
    """Whether the column has figures from the statement's opening rows to its closing ones, with labels we know."""
    words = " ".join(text for row in figures.rows for text in (*row.section, row.text))
    if table.kind == StatementKind.INCOME:
        opens = any(has_word(key, words) for key in ("revenue.word", "revenue.cost")) or mentions(
            "signature.top_line", words
        )
        return opens and any(_is_bottom_line(found.row.text) for found in net_income_rows(figures))
    if table.kind == StatementKind.BALANCE:
        has_assets = mentions("signature.assets", words) or bool(total_assets_rows(figures))
        has_claims = mentions("signature.liabilities", words) or has_word("total_liabilities.side", words)
        return has_assets and has_claims and bool(equity_totals(figures))
    return mentions("signature.operating", words) and mentions("signature.financing", words)


def _is_bottom_line(label: str) -> bool:
    return any(is_a(f"net_income.{name}", label) for name in ("plain", "including", "attributed", "owner"))


def unread_line(document: Document, table: Table, figures: ColumnFigures, key: str) -> str | None:
    """A line of the statement's pages that has one of the entry's labels and a figure, but is no row of the column."""
    if figures.labelled(key):
        return None
    lines = (line for number in table.pages for line in printed_lines(document.text(number)))
    labels = (line[:at] for line in lines if (at := next((i for i, c in enumerate(line) if c.isdigit()), 0)))
    return next((label.strip(" ($£€") for label in labels if is_a(key, label)), None)


def may_go_on_overleaf(document: Document, table: Table) -> bool:
    """Whether the next page could not be read, or opens with diluted figures per share."""
    for number in pages_from(document, table.pages[-1] + 1, 1):
        lines = printed_lines(document.text(number))[:_LINES_OVERLEAF]
        if not lines:
            return document.page(number).source is TextSource.UNREADABLE
        return any(has_word("eps_diluted.diluted", line) and line[-1] in "0123456789)pc" for line in lines)
    return False
