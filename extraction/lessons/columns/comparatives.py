"""Knowing a table by its comparative, which prints the figures that were approved for an earlier period."""

from collections import Counter
from collections.abc import Collection, Sequence
from decimal import Decimal

from extraction.fields import FieldSpec
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.printed.model import PrintedTable
from extraction.table_values import amounts_in
from extraction.text.numbers import digits_in, significant_digits

# For each of the issuer's earlier filings, the latest first, the sizes of the column's figures.
Approved = Sequence[frozenset[Decimal]]
_SCALES = tuple(Decimal(10) ** power for power in (0, 3, 5, 6, 7, 9, -2))
_TELLING_DIGITS = 6
_FEWEST_ROUNDED_DIGITS = 3
_MOST_FIGURES, _MOST_ROWS = 6, 120


def approved_figures(filing: FilingIndex, spec: FieldSpec) -> Approved:
    texts = (each.values.get(spec.name) for each in filing.history if spec.type.is_numeric)
    return [sizes for text in texts if (sizes := frozenset(abs(each) for each in amounts_in(text) if each))]


def rows_printing(table: PrintedTable, column: int, rows: Sequence[int], approved: frozenset[Decimal]) -> list[int]:
    """Those of the rows that print an approved figure. None unless half of these are printed, beyond chance."""
    numbers = {index: abs(number) for index in rows[:_MOST_ROWS] if (number := table.rows[index].number(column))}
    for scale in _SCALES:
        same = [i for i, number in numbers.items() if any(_rounds_to(number, each / scale) for each in approved)]
        found = {numbers[index] for index in same}
        if 2 * len(found) >= len(approved) and sum(len(significant_digits(n)) for n in found) >= _TELLING_DIGITS:
            return same
    return []


def pages_printing(filing: FilingIndex, amounts: Collection[Decimal]) -> list[int]:
    """The pages that print most of some of the amounts, at any scale, the fullest first."""
    telling = sorted(set(filter(None, amounts)), key=lambda each: (-len(significant_digits(each)), each))
    texts = {page: filing.document.text(page) for page in filing.pages}
    counts = Counter(p for p, text in texts.items() for each in telling[:_MOST_FIGURES] if any(digits_in(text, each)))
    most = max(counts.values(), default=0)
    return [page for page, count in counts.most_common() if 3 * count >= 2 * most]


def _rounds_to(printed: Decimal, approved: Decimal) -> bool:
    """An issuer that moves from thousands to millions rounds its comparatives, and may force them to add up."""
    _, digits, exponent = printed.as_tuple()
    is_near = abs(printed - approved) <= Decimal(1).scaleb(int(exponent))
    return printed == approved or (is_near and len(digits) >= _FEWEST_ROUNDED_DIGITS)
