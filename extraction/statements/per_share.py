"""The rows of the income statement that hold earnings per share."""

from extraction.statements.picks import Figures, Pick
from extraction.tables.model import Column, Row, Table
from extraction.vocabulary.lookup import has_word, is_a, mentions, word_pattern
from extraction.vocabulary.text import label_key, spaced


def per_share_rows(table: Table, column: Column) -> list[Row]:
    """Every figure of earnings per share, basic or diluted."""
    figures = Figures(table, column)
    return [
        row
        for row, amount in zip(figures.rows, figures.amounts, strict=True)
        if _is_earnings_per_share(row) and abs(amount) < 10**6
    ]


def eps_diluted_rows(table: Table, column: Column) -> list[Pick]:
    rows = per_share_rows(table, column)
    diluted = [row for row in rows if _dilution(row) == "diluted"]
    whole = [row for row in diluted if _scope(row) == "total"]
    if whole:
        # Rows such as "Class A" and "Class B", or a total after its parts.
        explicit = [row for row in whole if _says_total(row)]
        best = explicit[-1:] if explicit and len(whole) < len(diluted) else explicit[:1] or whole[:1]
        differ = len({cell.number for row in (explicit or whole) if (cell := row.cell(column))}) > 1
        doubt = "The statement prints several diluted figures per share." if differ else None
        return [Pick(row, doubt) for row in best] + [Pick(row, "Another diluted figure.") for row in diluted]
    if diluted:
        discontinued = any(
            _scope(row) == "discontinued" and (cell := row.cell(column)) and cell.number for row in diluted
        )
        doubt = "This is for continuing operations only; no total is printed." if discontinued else None
        return [Pick(row, doubt) for row in diluted if _scope(row) == "continuing"]
    unspecified = [row for row in rows if _dilution(row) is None and _scope(row) == "total"]
    return [Pick(row, "The statement does not say whether this figure is diluted.") for row in unspecified]


def is_per_share(row: Row) -> bool:
    return any(has_word("eps_diluted.per_share", text) for text in (row.text, *row.section[-2:]))


def _is_earnings_per_share(row: Row) -> bool:
    if has_word("eps_diluted.not_earnings", row.text) or _is_quantity(row.text):
        return False
    if has_word("eps_diluted.per_share", row.text):
        return True
    for heading in reversed(row.section):
        if _is_quantity(heading) or is_a("eps_diluted.not_earnings_heading", heading):
            return False
        if has_word("eps_diluted.per_share", heading):
            return True
    return has_word("eps_diluted.diluted", row.text) and any(
        "." in c.spot.text or "," in c.spot.text[-3:] for c in row.cells
    )


def _is_quantity(text: str) -> bool:
    """A number of shares, even when its label goes on "used to compute earnings per share"."""
    key = label_key(text)
    return has_word("eps_diluted.quantity", text.partition("(")[0]) and not is_a("eps_diluted.earnings_first", key)


def _dilution(row: Row) -> str | None:
    for text in (row.text, *reversed(row.section)):
        basic = word_pattern("eps_diluted.basic")
        if has_word("eps_diluted.diluted", basic.sub(" ", spaced(text))):
            return "diluted"
        if basic.search(spaced(text)):
            return "basic"
    return None


def _scope(row: Row) -> str:
    for text in (row.text, *reversed(row.section[-2:])):
        continuing, discontinued = mentions("net_income.continuing", text), mentions("net_income.discontinued", text)
        if continuing != discontinued:
            if (
                text is row.text
                or has_word("eps_diluted.per_share", text)
                or (text is row.section[-1] and not has_word("eps_diluted.per_share", row.text))
            ):
                return "continuing" if continuing else "discontinued"
        elif continuing or has_word("row.total", text):
            break
    return "total"


def _says_total(row: Row) -> bool:
    return row.label is None or has_word("row.total", row.text) or mentions("signature.bottom_line", row.text)


def is_share_count(row: Row) -> bool:
    """Any number of shares, which the checks hold earnings per share against."""
    texts = (row.text, *row.section[-2:])
    counted = any(_is_quantity(text) and has_word("scale.shares", text) for text in texts)
    return counted and not _is_earnings_per_share(row) and not has_word("eps_diluted.not_earnings", row.text)
