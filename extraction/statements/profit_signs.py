"""Whether a printed result is a profit or a loss, by its label and by the statement's arithmetic."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from extraction.statements.candidate_rows import ColumnFigures
from extraction.statements.per_share import is_per_share
from extraction.statements.sums import Sum, sums_in
from extraction.tables.model import Row
from extraction.text.folding import spaced
from extraction.text.labels import is_a
from extraction.text.vocabulary import has_word, word_pattern

UNSIGNED = "“{}” is printed without a sign, and is taken as negative."
REVERSED = "“{}” seems to print a loss as positive, so its sign is reversed."
_AGAINST_LABEL = "The rows above “{}” give it another sign than its label does."
_NO_SIGNS = "No figure in this column has a sign, so “{}” may be an outflow."
_WHOLE_STATEMENT = 8  # rows
_RESULTS = ("operating_income.exact", "operating_income.loose", "net_income.plain", "net_income.including")


@dataclass(frozen=True, slots=True)
class Sign:
    """`negated` is true when the figure means the opposite of what is printed. `doubt` may quote the label as {}."""

    negated: bool = False
    doubt: str | None = None


def sign_by_label(label: str, amount: Decimal) -> Sign | None:
    """A "Net loss" is negative, and "Net loss (income)" prints a profit in brackets. None if it names neither."""
    profit, loss = (has_word(f"net_income.{name}", _subject(label)) for name in ("profit", "loss"))
    if not profit and is_a("net_income.loss_only", label):
        return Sign(True, UNSIGNED) if amount > 0 else Sign()
    inside = " ".join(re.findall(r"\(([^()]*)\)", label))
    if loss and profit and has_word("net_income.profit", _subject(inside)) and not has_word("net_income.loss", inside):
        return Sign(True, REVERSED)
    return Sign() if profit or loss else None


@lru_cache(maxsize=1024)
def _subject(label: str) -> str:
    """The label up to a word such as "before": "Loss before income tax" names no income."""
    return word_pattern("net_income.qualifier").split(spaced(label))[0]


def income_sign(figures: ColumnFigures, index: int) -> Sign:
    """For revenue, or a profit or loss, in an income statement."""
    if _is_in_credits(figures):
        return Sign(True)
    amounts = list(figures.amounts)
    settled: dict[int, Sign] = {}
    above: int | None = None
    for own in range(index + 1):
        if amounts[own] and (own == index or is_result(figures.rows[own])):
            settled[own] = _settle(figures, amounts, own, settled, above)
            amounts[own], above = -amounts[own] if settled[own].negated else amounts[own], own
    return settled.get(index, Sign())


def per_share_sign(figures: ColumnFigures, index: int, income: int | None) -> Sign:
    """Earnings per share have the sign of net income, which is the row `income`."""
    row, amount = figures.rows[index], figures.amounts[index]
    worded = next(filter(None, (sign_by_label(text, amount) for text in (row.text, *row.section[:-3:-1]))), Sign())
    if income is None or not amount or not figures.amounts[income]:
        return worded
    whole = income_sign(figures, income)
    differs = (amount < 0) != ((figures.amounts[income] < 0) != whole.negated)
    if differs and (worded.negated or whole.negated):
        return Sign(True, whole.doubt and (worded.doubt or REVERSED))
    return Sign(False, _AGAINST_LABEL) if worded.negated else Sign()


def cash_flow_sign(figures: ColumnFigures, index: int) -> Sign:
    """Cash "used in" operations may be printed without a sign, but the same words may also be left over an inflow."""
    label = figures.labels[index]
    if not has_word("operating_cash_flow.used", label) or figures.amounts[index] <= 0:
        return Sign()
    if has_word("operating_cash_flow.provided", label):
        return Sign(False, _NO_SIGNS if shows_no_outflow(figures) else None)
    amounts = list(figures.amounts)
    if _sum_at(amounts, index):
        opening = sign_by_label(figures.labels[0], amounts[0])
        return Sign(True, UNSIGNED) if opening and opening.negated else Sign()
    if _sum_at([*amounts[:index], -amounts[index]], index):
        return Sign(True)
    is_signed = any(cell.number < 0 for cell in figures.rows[index].cells)
    return Sign(False, "“{}” is printed as an inflow.") if is_signed else Sign(True, UNSIGNED)


def shows_no_outflow(figures: ColumnFigures) -> bool:
    """Every whole cash flow statement has some, so a colour or a mark that was not read must show them."""
    return len(figures.rows) >= _WHOLE_STATEMENT and min(figures.amounts) >= 0


def _settle(
    figures: ColumnFigures, amounts: list[Decimal], index: int, settled: dict[int, Sign], above: int | None
) -> Sign:
    """`amounts` has the true signs of the `settled` results, the last of which is `above`."""
    row, amount = figures.rows[index], amounts[index]
    worded = sign_by_label(row.text, amount) or (None if is_result(row) else sign_by_label(row.heading, amount))
    for negated in (False, True):
        found = _sum_at([*amounts[:index], -amount if negated else amount], index)
        if found and (min(found.terms) in settled or _is_revenue(figures, found.start)):
            doubt = settled.get(min(found.terms), Sign()).doubt and (worded.doubt if worded else REVERSED)
            is_contrary = worded.negated != negated and (negated or worded.doubt == UNSIGNED) if worded else False
            return Sign(negated, _AGAINST_LABEL if is_contrary else doubt)
        if found and worded and worded.negated and not negated:
            return Sign(True)  # a sum of costs
    if worded and worded.doubt == UNSIGNED and all(cell.number >= 0 for cell in row.cells):
        return Sign(True)
    if worded is None and above is not None and settled[above].negated and amount * figures.amounts[above] > 0:
        # The owners' share of a result is printed as that result is.
        return Sign(True, REVERSED if is_result(row) else settled[above].doubt)
    return worded or Sign()


def _sum_at(amounts: list[Decimal], index: int) -> Sum | None:
    return next((found for found in sums_in(tuple(amounts[: index + 1])) if found.total == index), None)


def is_result(row: Row) -> bool:
    is_named = any(is_a(key, row.text) for key in _RESULTS) or is_a("net_income.subtotal", row.text)
    return is_named and not is_per_share(row)


def _is_revenue(figures: ColumnFigures, index: int) -> bool:
    row = figures.rows[index]
    return not has_word("revenue.cost", row.text) and has_word("revenue.word", f"{row.heading} {row.text}")


def _is_in_credits(figures: ColumnFigures) -> bool:
    """Whether revenue is in brackets and costs are added to it, as a ledger has them."""
    if not _is_revenue(figures, 0) or figures.amounts[0] >= 0:
        return False
    terms = (term for found in figures.sums if found.start == 0 for term in found.terms.items())
    return any(
        sign == 1 and figures.amounts[i] > 0 and has_word("revenue.cost", figures.labels[i]) for i, sign in terms
    )
