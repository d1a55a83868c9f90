"""The rows of the income statement that hold earnings per share."""

import re
from typing import Literal

from extraction.statements.candidate_rows import CandidateRow, ColumnFigures
from extraction.tables.model import Row
from extraction.text.folding import spaced
from extraction.text.labels import is_a
from extraction.text.vocabulary import has_word, mentions, word_pattern

_LARGEST = 10**6
_HAS_DECIMALS = re.compile(r"[.,](?:\d\d?|\d{4})(?!\d)")


def per_share_rows(figures: ColumnFigures) -> list[Row]:
    """Every figure of earnings per share, basic or diluted."""
    pairs = zip(figures.rows, figures.amounts, strict=True)
    return [row for row, amount in pairs if abs(amount) < _LARGEST and _is_earnings_per_share(row)]


def eps_diluted_rows(figures: ColumnFigures) -> list[CandidateRow]:
    rows = per_share_rows(figures)
    diluted = [row for row in rows if _dilution(row) == "diluted"]
    others = [CandidateRow(row, "The statement prints several diluted figures per share.") for row in diluted]
    if whole := [row for row in diluted if _operations(row) == "total"]:
        whole = [row for row in whole if _says_total(row)] or whole
        if figures.differ(map(figures.rows.index, whole)):
            # One for each class of share, or one before and one after some special item.
            return [CandidateRow(row, others[0].doubt) for row in whole] + others
        return [CandidateRow(whole[-1]), *others]
    if diluted:
        has_discontinued = any(figures.amounts[index] for index in figures.mentioning("net_income.discontinued"))
        doubt = "This is for continuing operations only; no total is printed." if has_discontinued else None
        return [CandidateRow(row, doubt) for row in diluted if _operations(row) == "continuing"]
    unstated = [row for row in rows if _dilution(row) == "unstated" and _operations(row) == "total"]
    return [CandidateRow(row, "The statement does not say whether this figure is diluted.") for row in unstated]


def is_per_share(row: Row) -> bool:
    return any(has_word("eps_diluted.per_share", text) for text in (row.text, *row.section[-2:]))


def is_share_count(row: Row) -> bool:
    """Any number of shares, against which earnings per share are checked."""
    counted = any(_is_quantity(text) and has_word("scale.shares", text) for text in (row.text, *row.section[-2:]))
    return counted and not _is_earnings_per_share(row) and not has_word("eps_diluted.not_earnings", row.text)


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
    return has_word("eps_diluted.diluted", row.text) and all(_HAS_DECIMALS.search(cell.spot.text) for cell in row.cells)


def _is_quantity(text: str) -> bool:
    """A number of shares, even when its label goes on "used to compute earnings per share"."""
    return has_word("eps_diluted.quantity", text.partition("(")[0]) and not is_a("eps_diluted.earnings_first", text)


def _dilution(row: Row) -> Literal["diluted", "basic", "unstated"]:
    basic = word_pattern("eps_diluted.basic")
    for text in (row.text, *reversed(row.section)):
        # "Before dilution" is basic.
        if has_word("eps_diluted.diluted", basic.sub(" ", spaced(text))):
            return "diluted"
        if basic.search(spaced(text)):
            return "basic"
    return "unstated"


def _operations(row: Row) -> Literal["total", "continuing", "discontinued"]:
    """The row's own label decides, else the nearest heading that is about figures per share."""
    nearest = () if has_word("eps_diluted.per_share", row.text) else row.section[-1:]
    headings = [
        heading for heading in row.section[-2:] if heading in nearest or has_word("eps_diluted.per_share", heading)
    ]
    for text in (row.text, *reversed(headings)):
        continuing, discontinued = mentions("net_income.continuing", text), mentions("net_income.discontinued", text)
        if continuing != discontinued:
            return "continuing" if continuing else "discontinued"
        if continuing or has_word("row.total", text) or (text is row.text and is_a("net_income.attributed", text)):
            break
    return "total"


def _says_total(row: Row) -> bool:
    return row.label is None or has_word("row.total", row.text) or mentions("signature.bottom_line", row.text)
