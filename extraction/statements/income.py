"""The rows of the income statement that hold revenue and operating income."""

from itertools import pairwise, takewhile

from extraction.statements.candidate_rows import UNUSUAL_LABEL, CandidateRow, ColumnFigures
from extraction.statements.net_income import first_net_income_row
from extraction.statements.per_share import is_per_share
from extraction.statements.sums import agree
from extraction.text.labels import is_a
from extraction.text.vocabulary import has_word, mentions

_MOST_DEDUCTIONS = 8
_WITH_AND_WITHOUT = "The statement prints revenue both with and without other income."
_MORE_THAN_REVENUE = "No row is called revenue, and “{}” may hold more than that."


def revenue_rows(figures: ColumnFigures) -> list[CandidateRow]:
    rows = _top_line_rows(figures)
    return [*_net_of_interest(figures, figures.rows.index(rows[0].row)), *rows] if rows else []


def _net_of_interest(figures: ColumnFigures, gross: int) -> list[CandidateRow]:
    """A lender's revenue after the interest expense that is printed just below its total."""
    below = range(gross + 1, min(gross + _MOST_DEDUCTIONS, len(figures.rows)))
    texts = {index: f"{figures.rows[index].heading} {figures.labels[index]}" for index in below}
    keys = ("revenue.interest_expense", "revenue.deduction")
    deductions = list(takewhile(lambda index: any(has_word(key, texts[index]) for key in keys), below))
    has_interest = any(has_word("revenue.interest_expense", texts[index]) for index in deductions)
    if is_a("revenue.net", figures.labels[gross]) or not has_interest:
        return []
    for index in below[1 : len(deductions) + 1]:
        between = [abs(amount) for amount in figures.amounts[gross + 1 : index]]
        is_net = any(
            agree(figures.amounts[index], figures.amounts[gross] - cost) for cost in (sum(between), between[-1])
        )
        if is_net and any(
            is_a(f"revenue.{name}", figures.labels[index]) for name in ("total", "net", "with_other_income")
        ):
            return figures.candidates([index])
        if is_net and (figures.is_bare_total(index) or has_word("revenue.word", figures.labels[index])):
            return figures.candidates([index], UNUSUAL_LABEL)
    earned = sum(figures.amounts[index] for index in figures.with_word("revenue.interest_earned", range(gross)))
    is_lender = 2 * earned > figures.amounts[gross] > 0
    return figures.candidates([gross] if is_lender else [], "“{}” is before interest expense.")


def _top_line_rows(figures: ColumnFigures) -> list[CandidateRow]:
    top = _top_block(figures)
    named = sorted({*figures.labelled("revenue.total", top), *figures.labelled("revenue.plain", top)})
    wider = [i for i in figures.labelled("revenue.with_other_income", top) if _speaks_of_revenue(figures.labels[i])]
    with_other = [index for index in top if _only_adds_other_income(figures, index, named)]
    best = [index for index in _top_line(figures, top, named) if index not in with_other]
    # An unlabelled sum is worth a second look only where a heading calls it revenue.
    wider += [i for i in with_other if i in named or _speaks_of_revenue(figures.rows[i].heading)]
    is_statutory = bool(figures.labelled("revenue.statutory", best[:1]))
    if best and wider and not is_statutory and not has_word("row.total", figures.labels[best[0]]):
        # Where one heading covers both, the statement itself treats their sum as its top line.
        headed = _speaks_of_revenue(figures.rows[best[0]].heading)
        return figures.candidates(wider + best if headed else best + wider, _WITH_AND_WITHOUT)
    # Look below the first cost too: a bank's revenue comes after its interest expense.
    best = best or figures.labelled("revenue.total")[:1] or figures.labelled("revenue.plain")[:1]
    gross = wider or [
        index for index in figures.labelled("revenue.with_other_income") if not _is_operating_profit(figures, index)
    ]
    parts = [index for index in top if index not in best and has_word("revenue.component", figures.labels[index])]
    partial = bool(best) and best[0] == min(named, default=None) and not has_word("row.total", figures.labels[best[0]])
    partial = partial and not figures.sums_rows_above(best[0]) and any(index > best[0] for index in parts)
    partial = partial or (bool(best) and _is_in_a_division(figures, best[0]))
    return [
        *figures.candidates(best, "More revenue is printed below “{}”, and no total." if partial else None),
        *figures.candidates(gross, _MORE_THAN_REVENUE),
        *figures.candidates([*named, *figures.labelled("revenue.loose", top)], UNUSUAL_LABEL),
        *figures.candidates(
            top[:1] if not best and _may_open_with_revenue(figures) else (),
            "No row is called revenue; “{}” is the statement's first.",
        ),
    ]


def _is_in_a_division(figures: ColumnFigures, index: int) -> bool:
    """Whether the row is in one of several sections that each have revenue, such as a builder's and its lender's."""
    heading = figures.rows[index].heading
    if not heading.endswith(":") or _speaks_of_revenue(heading):
        return False
    later = figures.rows[index : _pre_tax_row(figures)]
    openings = (row for above, row in pairwise(later) if row.section and row.section != above.section)
    texts = (f"{row.heading} {row.text}" for row in openings)
    return any(has_word("revenue.earned", text) and not has_word("revenue.cost", text) for text in texts)


def _may_open_with_revenue(figures: ColumnFigures) -> bool:
    """False if the statement opens with costs or other income, or is a lender's, which opens with some interest."""
    if figures.labelled("revenue.other_income", figures.indexes[:1]):
        return False
    opening = " ".join(text for row in figures.rows[:1] for text in (*row.section[-1:], row.text))
    return not has_word("revenue.cost", opening) and not figures.labelled("revenue.lender")


def _only_adds_other_income(figures: ColumnFigures, index: int, named: list[int]) -> bool:
    above = [earlier for earlier in named if earlier < index]
    if not above or not (figures.is_bare_total(index) or index in named):
        return False
    between = range(above[-1] + 1, index)
    other = figures.labelled("revenue.other_income", between)
    return bool(other) and figures.sums_rows_above(index) and (index not in named or len(other) == len(between))


def _top_line(figures: ColumnFigures, top: range, named: list[int]) -> list[int]:
    """The last total of revenue comes first: excise duty or allowances may separate a gross line from a net one."""
    totals = [
        index
        for index in named
        if index == named[0]
        or figures.sums_rows_above(index)
        or (is_a("revenue.total", figures.labels[index]) and not has_word("revenue.component", figures.labels[index]))
    ]
    return sorted({*totals, *(index for index in top if _sums_revenue(figures, index, named))}, reverse=True)


def _top_block(figures: ColumnFigures) -> range:
    """The rows above the first cost."""
    for index, row in enumerate(figures.rows[1:], 1):
        if has_word("revenue.cost", row.heading) and not _speaks_of_revenue(row.heading):
            return range(index)
        is_revenue = any(is_a(f"revenue.{name}", row.text) for name in ("total", "plain", "with_other_income"))
        if has_word("revenue.cost", row.text) and not is_revenue and not _is_recharged(figures, index):
            return range(index)
    return figures.indexes


def _is_recharged(figures: ColumnFigures, index: int) -> bool:
    """Whether a row such as "Reimbursed costs" is one of those that add up to revenue."""
    section = figures.rows[index].section
    if not section or not is_a("revenue.heading", section[-1]):
        return False
    following = (i for i in range(index + 1, min(index + 4, len(figures.rows))) if figures.rows[i].section == section)
    sums = (i for i in following if figures.is_bare_total(i) or is_a("revenue.total", figures.labels[i]))
    return any(figures.amounts[i] > figures.amounts[0] for i in sums)


def _sums_revenue(figures: ColumnFigures, index: int, named: list[int]) -> bool:
    if not figures.is_bare_total(index) or not figures.sums_rows_above(index):
        return False
    texts = (text for row in figures.rows[: index + 1] for text in (*row.section, row.text))
    return any(earlier < index for earlier in named) or any(map(_speaks_of_revenue, texts))


def _speaks_of_revenue(text: str) -> bool:
    return mentions("signature.top_line", text) or has_word("revenue.word", text)


def operating_income_rows(figures: ColumnFigures) -> list[CandidateRow]:
    above_tax = [i for i in range(_pre_tax_row(figures) + 1) if not is_per_share(figures.rows[i])]
    exact = [i for i in figures.labelled("operating_income.exact", above_tax) if _is_operating_profit(figures, i)]
    exact = [index for index in exact if index > 0]
    best = (figures.labelled("operating_income.preferred", exact) or exact)[::-1]
    several = figures.differ(best)
    doubt = "The statement has several operating subtotals." if several else None
    if best and _is_in_a_division(figures, best[0]):
        doubt = "“{}” seems to be one division's only."
    return [
        *figures.candidates(best, doubt),
        *figures.candidates(figures.labelled("operating_income.loose", above_tax)[::-1], UNUSUAL_LABEL),
        *figures.candidates(exact, UNUSUAL_LABEL),
    ]


def unknown_subtotals(figures: ColumnFigures) -> list[CandidateRow]:
    """Running totals between revenue and pre-tax income that have no name we know."""
    below_revenue = range(_top_block(figures).stop, _pre_tax_row(figures) + 1)
    running = [found.total for found in figures.sums if found.start == 0 and found.total in below_revenue]
    # Also offer the row just above the interest, since a statement that prints no signs may reveal no sums.
    texts = {index: f"{figures.rows[index].heading} {figures.labels[index]}" for index in below_revenue}
    above = next((index for index in texts if has_word("operating_income.financial", texts[index])), 0) - 1
    if above in texts and figures.rows[above].label and not has_word("operating_income.item", figures.labels[above]):
        running.append(above)
    unknown = [i for i in running if not has_word("operating_income.other_subtotal", figures.labels[i])]
    return figures.candidates(unknown[::-1], "No row is called operating income, but “{}” may be it.")


def _pre_tax_row(figures: ColumnFigures) -> int:
    """The last row that could be an operating subtotal."""
    above = range(first_net_income_row(figures))
    return next(iter(figures.mentioning("net_income.pre_tax", above)), above.stop - 1)


def _is_operating_profit(figures: ColumnFigures, index: int) -> bool:
    """False for the "operating income" of a bank or broker, which comes before its running costs."""
    text = figures.labels[index]
    if not is_a("operating_income.exact", text):
        return False
    costs_follow = figures.labelled("operating_income.costs", range(index + 1, min(index + 10, len(figures.rows))))
    return not (costs_follow and is_a("revenue.with_other_income", text))
