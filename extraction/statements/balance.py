"""The rows of the balance sheet that hold total assets, total liabilities, the parent's equity and cash."""

from decimal import Decimal

from extraction.statements.candidate_rows import UNUSUAL_LABEL, CandidateRow, ColumnFigures
from extraction.statements.net_income import is_minority
from extraction.statements.per_share import is_per_share
from extraction.statements.sums import agree
from extraction.text.labels import is_a
from extraction.text.vocabulary import has_word, mentions

_EQUITY_LABELS = ("parent", "owners", "total", "named", "net_assets")
_SEVERAL_TOTALS = "The balance sheet prints several totals of equity."


def total_assets_rows(figures: ColumnFigures) -> list[CandidateRow]:
    largest = _grand_total(figures)
    sums = [found.total for found in figures.sums if found.start == 0 and figures.amounts[found.total] == largest]
    unknown = [i for i in sums if figures.rows[i].label and not has_word("total_assets.part", figures.labels[i])]
    return figures.candidates(_total_assets(figures)) or figures.candidates(unknown, UNUSUAL_LABEL)


def _total_assets(figures: ColumnFigures) -> list[int]:
    if exact := figures.labelled("total_assets.exact"):
        return exact
    largest = _grand_total(figures)
    grand = [index for index, amount in enumerate(figures.amounts) if amount == largest]
    grand = [index for index in grand if index or figures.parts_below(index)]
    unnamed = [i for i in grand if figures.is_bare_total(i) or is_a("total_assets.heading", figures.labels[i])]
    unnamed = [index for index in unnamed if not (index and _is_on_liabilities_side(figures, index - 1))]
    if len(grand) > 1:
        return unnamed[:1]
    # With no equal total on the other side, accept only a sum of all the rows, not of the current assets alone.
    return [i for i in unnamed if figures.sums_rows_above(i - 1) and figures.summed_from(i) == 0]


def _grand_total(figures: ColumnFigures) -> Decimal:
    """The largest amount, or that of two equal unlabelled totals: gross plant or retained earnings may be larger."""
    last = len(figures.rows) - 1
    for index in range(1, last - 1) if last > 0 and figures.is_bare_total(last) else ():
        is_equal = figures.is_bare_total(index) and figures.amounts[index] == figures.amounts[last]
        if is_equal and mentions("signature.liabilities", " ".join(figures.rows[index + 1].section)):
            return figures.amounts[last]
    return max(figures.amounts, default=Decimal(0))


def _is_on_liabilities_side(figures: ColumnFigures, index: int) -> bool:
    row = figures.rows[index]
    texts = [text for text in (row.text, *row.section[-1:]) if not has_word("total_assets.side", text)]
    return any(has_word("total_liabilities.side", text) for text in texts)


def total_liabilities_rows(figures: ColumnFigures) -> list[CandidateRow]:
    assets = [figures.amounts[index] for index in _total_assets(figures)[:1]]
    # Some languages call the whole right-hand side, equity included, "total liabilities".
    exact = [index for index in figures.labelled("total_liabilities.exact") if [figures.amounts[index]] != assets]
    if not assets:
        return figures.candidates(index for index in exact if not is_a("total_assets.opposite", figures.labels[index]))
    if exact:
        return figures.candidates(exact)
    fitting = _assets_less_equity(figures, assets[0])
    bare = [i for i in fitting if figures.is_bare_total(i) or is_a("total_liabilities.heading", figures.labels[i])]
    if bare and has_word("total_liabilities.one_term", figures.rows[bare[-1]].heading):
        # Under a heading such as "Current liabilities", accept only a sum of subtotals, not that heading's own sum.
        bare = [index for index in bare if figures.sums_rows_above(index - 1)]
    unknown = [
        index
        for index in fitting
        if figures.rows[index].label
        and figures.sums_rows_above(index)
        and not has_word("total_liabilities.one_term", figures.labels[index])
    ]
    return figures.candidates(bare[-1:]) or figures.candidates(unknown[-1:], UNUSUAL_LABEL)


def _assets_less_equity(figures: ColumnFigures, assets: Decimal) -> list[int]:
    equity = _equity_totals(figures)
    temporary = figures.mentioning("minority.temporary")
    redeemable = sum(figures.amounts[index] for index in temporary if figures.amounts[index] != assets)
    rests = {assets - figures.amounts[index] - between for index in equity for between in (0, redeemable)}
    others = (index for index in figures.indexes if index not in equity)
    return [index for index in others if any(agree(abs(figures.amounts[index]), rest) for rest in rests)]


def total_equity_rows(figures: ColumnFigures) -> list[CandidateRow]:
    if not (totals := _equity_totals(figures)):
        return figures.candidates(_sums_under_equity(figures), UNUSUAL_LABEL)
    minority = _minority_rows(figures, totals)
    parent = [i for i in figures.labelled("total_equity.parent", totals) if not is_minority(figures.labels[i])]
    best = figures.candidates(parent[-1:]) or (
        _without_minority(figures, totals, minority) if minority else _whole_equity(figures, totals)
    )
    return [*best, *figures.candidates(totals[::-1], _SEVERAL_TOTALS)] if best else []


def _sums_under_equity(figures: ColumnFigures) -> list[int]:
    """Whatever it is called, the sum of the rows under the heading."""
    under = [i for i, row in enumerate(figures.rows) if is_a("total_equity.heading", row.heading)]
    if any(is_minority(figures.labels[index]) for index in under):
        return []
    sums = [index for index in under if figures.summed_from(index) == under[0]]
    return [index for index in reversed(sums) if figures.amounts[index] != max(figures.amounts)]


def equity_totals(figures: ColumnFigures) -> list[CandidateRow]:
    return figures.candidates(
        _equity_totals(figures)[::-1], "No row gives the parent's equity alone: “{}” seems to hold more or less."
    )


def _whole_equity(figures: ColumnFigures, totals: list[int]) -> list[CandidateRow]:
    """With no minority, the last total. A row called equity is preferred to "Net assets", the same figure."""
    named = [index for index in totals if not figures.is_bare_total(index)]
    equity = [index for index in totals if not is_a("total_equity.net_assets", figures.labels[index])]
    best = [index for index in equity if index in named] or equity or totals
    several = figures.differ((*named, *totals[-1:]))
    return figures.candidates(best[-1:], _SEVERAL_TOTALS if several else None)


def _without_minority(figures: ColumnFigures, totals: list[int], minority: list[int]) -> list[CandidateRow]:
    amounts = figures.amounts
    shares = {*(amounts[index] for index in minority), sum(amounts[index] for index in minority)} - {0}
    if not shares:
        return figures.candidates([index for index in totals if index < minority[0]][-1:] or totals[-1:])
    for index in [*(total for total in reversed(totals) if total < minority[0]), minority[0] - 1]:
        wholes = [amounts[total] for total in totals if amounts[total] != amounts[index]]
        if any(agree(whole, amounts[index] + share) for whole in wholes for share in shares):
            return figures.candidates([index])
    above = [index for index in totals if index == minority[0] - 1]
    # Older statements put the minority between liabilities and the shareholders' equity.
    below = [i for i in totals if i > minority[-1] and (figures.summed_from(i) or 0) > minority[-1]]
    return figures.candidates(above or figures.labelled("total_equity.owners", below)[-1:])


def _equity_totals(figures: ColumnFigures) -> list[int]:
    """Every row that totals equity, with or without the minority's share."""
    grand = _grand_total(figures)
    totals: list[int] = []
    for index, row in enumerate(figures.rows):
        is_grand = figures.amounts[index] == grand
        closing = is_grand and (figures.is_bare_total(index) or is_a("total_assets.opposite", row.text))
        if closing and totals:
            break  # key ratios may follow
        if not closing and not is_per_share(row) and _is_equity_total(figures, index):
            totals.append(index)
    return totals


def _is_equity_total(figures: ColumnFigures, index: int) -> bool:
    row = figures.rows[index]
    if figures.is_bare_total(index):
        return has_word("total_equity.heading", row.heading) and not is_a("total_assets.opposite", row.heading)
    if is_a("total_assets.opposite", row.text) or is_a("total_equity.part", row.text):
        return False
    if mentions("minority.temporary", row.text) or (is_minority(row.text) and not is_a("total_equity.total", row.text)):
        return False
    return any(is_a(f"total_equity.{name}", row.text) for name in _EQUITY_LABELS)


def _minority_rows(figures: ColumnFigures, totals: list[int]) -> list[int]:
    """The rows of the minority's share of equity. Redeemable interests stand outside equity, and do not count."""
    return [
        index
        for index, row in enumerate(figures.rows)
        if (is_minority(row.text) or (is_minority(row.heading) and index + 1 not in totals[:1]))
        and index not in totals
        and not mentions("minority.temporary", row.text)
        and not is_a("total_assets.opposite", row.text)
        and (is_a("minority.alone", row.text) or any(abs(index - total) <= 4 for total in totals))
    ]


def cash_rows(figures: ColumnFigures) -> list[CandidateRow]:
    exact, usual = figures.labelled("cash.exact"), figures.labelled("cash.usual")
    headed = [index for index, row in enumerate(figures.rows) if is_a("cash.exact", row.heading)]
    sums = [index for index in headed if figures.is_bare_total(index) and figures.sums_rows_above(index)]
    best = figures.with_word("row.total", exact) or exact or sums[:1] or usual
    # A total that stands above its parts may share its name with one of them.
    best = [index for index in best if not any(index in figures.parts_below(other) for other in best if other < index)]
    several = figures.differ(best)
    return [
        *figures.candidates(best, "The balance sheet prints cash in several rows." if several else None),
        *figures.candidates(usual + figures.labelled("cash.loose"), "“{}” may not be just cash and cash equivalents."),
    ]
