"""The rows of the income statement that hold revenue and operating income."""

from extraction.statements.per_share import is_per_share
from extraction.statements.picks import UNUSUAL, Figures, Pick
from extraction.tables.model import Column, Table
from extraction.vocabulary.lookup import has_word, is_a, mentions


def revenue_rows(table: Table, column: Column) -> list[Pick]:
    figures = Figures(table, column)
    top = _top_block(figures)
    totals, plain = figures.labelled("revenue.total", top), figures.labelled("revenue.plain", top)
    with_other = figures.labelled("revenue.with_other_income", top)
    sums = [index for index in top if _sums_revenue(figures, index, totals + plain)]
    named = [index for index in totals + plain if index == min(totals + plain) or figures.sums_rows_above(index)]
    # A deduction such as excise duty may stand between the gross and the net line.
    named += [index for index in totals if index not in named and has_word("row.total", figures.rows[index].text)]
    best = sorted({*named, *sums}, reverse=True)
    if not best and not with_other:
        best = figures.labelled("revenue.total")[:1] or figures.labelled("revenue.plain")[:1]
    wider = [index for index in with_other if mentions("signature.top_line", figures.rows[index].text)]
    if best and wider and not has_word("row.total", figures.rows[best[0]].text):
        doubt = "The statement prints revenue both with and without other income."
        return figures.picks(wider + best, doubt)
    return [
        *figures.picks(best),
        *figures.picks(wider, None if not best else UNUSUAL),
        *figures.picks(with_other or figures.labelled("revenue.with_other_income"), "“{}” may hold more than revenue."),
        *figures.picks(figures.labelled("revenue.loose", top), UNUSUAL),
        *figures.picks(totals + plain, UNUSUAL),
    ]


def _top_block(figures: Figures) -> range:
    """The rows above the first cost."""
    for index, row in enumerate(figures.rows):
        is_revenue = any(is_a(f"revenue.{name}", row.text) for name in ("total", "plain", "with_other_income"))
        heading = row.section[-1] if row.section else ""
        costs = has_word("revenue.cost", heading) and not mentions("signature.top_line", heading)
        under_revenue = is_a("revenue.heading", heading) and heading == (figures.rows[0].section or ("",))[-1]
        closed = any(
            figures.is_bare_total(later) or is_a("revenue.total", figures.rows[later].text)
            for later in range(index, min(index + 4, len(figures.rows)))
            if figures.rows[later].section == row.section
        )
        named_cost = has_word("revenue.cost", row.text) and not is_revenue
        if index and (costs or (named_cost and not (under_revenue and closed))):
            return range(index)
    return range(len(figures.rows))


def _sums_revenue(figures: Figures, index: int, named: list[int]) -> bool:
    """An unlabelled total is revenue, unless it only adds other income to a line that is already called revenue."""
    if not figures.is_bare_total(index) or not figures.sums_rows_above(index):
        return False
    above = [earlier for earlier in named if earlier < index]
    if above:
        return not figures.labelled("revenue.other_income", range(max(above) + 1, index))
    words = " ".join(text for row in figures.rows[: index + 1] for text in (*row.section, row.text))
    return mentions("signature.top_line", words) or has_word("revenue.heading", words)


def operating_income_rows(table: Table, column: Column) -> list[Pick]:
    figures = Figures(table, column)
    exact = [i for i in figures.labelled("operating_income.exact") if not is_per_share(figures.rows[i])]
    exact = [index for index in exact if not _is_gross_income(figures, index)]
    pre_tax = next((i for i, row in enumerate(figures.rows) if mentions("net_income.pre_tax", row.text)), None)
    exact = [index for index in exact if pre_tax is None or index <= pre_tax]
    best = (figures.labelled("operating_income.preferred", exact) or exact)[::-1]
    rivalry = "The statement has several operating subtotals." if len({figures.amounts[i] for i in best}) > 1 else None
    return [
        *figures.picks(best, rivalry),
        *figures.picks(figures.labelled("operating_income.loose")[::-1], UNUSUAL),
        *figures.picks(exact, UNUSUAL),
    ]


def _is_gross_income(figures: Figures, index: int) -> bool:
    """Banks and brokers call their income before any cost "operating income"."""
    later = [row.text for row in figures.rows[index + 1 : index + 10]]
    return is_a("revenue.with_other_income", figures.rows[index].text) and any(
        is_a("operating_income.costs", text) for text in later
    )
