"""Anchors on a fee table's row. It is known by its whole label, since each prospectus wraps that in other places."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from extraction.funds.fee_rows import FeeRow, is_whole_label, opens_row, possible_rows, rows_on
from extraction.funds.found_values import value_of
from extraction.funds.phrases import FundPage
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.kinds import Anchor
from extraction.lessons.result import LessonResult
from extraction.lessons.wordings import wording_key
from extraction.text.labels import letters
from extraction.text.likeness import likeness, stems

_PAGES_TO_LAY_OUT = 3
_MUCH_ALIKE = 0.75


def fee_row_anchors(filing: FilingIndex, page: int, amount: Decimal) -> Iterator[tuple[Anchor, FeeRow]]:
    """For each row of the page whose first share class has this rate."""
    every = _rows_on(filing, page)
    rows = [row for row in every if row.first.amount == amount and is_whole_label(row.label.text)]
    for cell in dict.fromkeys(row.first for row in rows):
        row = min((each for each in rows if each.first == cell), key=lambda each: _untidiness(each, every))
        yield Anchor(row.label.text, page=page, fee_row=True), row


def is_another_fee(row: FeeRow) -> bool:
    """Whether the vocabulary knows it as a row that no field reads, such as a deferred charge."""
    return any(each.first == row.first for each in rows_on(row.layout, ("deferred", "distribution", "other")))


def find_fee_row(filing: FilingIndex, anchors: Sequence[Anchor]) -> Iterator[LessonResult]:
    """The best row for each anchor, on the first page that has one."""
    for anchor in anchors:
        wanted, words = letters(anchor.before), stems(anchor.before)
        pages = (
            n for n, text in filing.page_letters.items() if sum(w in text for w in words) >= _MUCH_ALIKE * len(words)
        )
        rows = [row for page in list(pages)[:_PAGES_TO_LAY_OUT] for row in _rows_on(filing, page)]
        if same := [row for row in rows if wanted in letters(row.label.text)]:
            row = min(same, key=lambda each: (len(letters(each.label.text)), each.page))
            sure = letters(row.label.text) == wanted and not anchor.tentative
        else:
            alike = [row for row in rows if likeness(anchor.before, row.label.text) >= _MUCH_ALIKE]
            if not alike:
                continue
            row, sure = max(alike, key=lambda each: likeness(anchor.before, each.label.text)), False
        yield LessonResult(replace(value_of(row), confidence=0.9), sure, score=2, wording=wording_key(anchor))


def _rows_on(filing: FilingIndex, page: int) -> list[FeeRow]:
    rows = possible_rows(FundPage(filing.document.page(page)))
    return [row for row in rows if row.first.is_rate and row.first.bare]


def _untidiness(row: FeeRow, rows: Sequence[FeeRow]) -> tuple[bool, bool, bool, int]:
    """The likeliest label is no part of another row's, opens as rows do and stops at its aside. Then it is short."""
    text = row.label.text
    is_shared = any(letters(text) in letters(other.label.text) for other in rows if other.first != row.first)
    return is_shared, not opens_row(text), not text.endswith(")"), len(text)
