"""The rows of the balance sheet that hold total assets, total liabilities, the parent's equity and cash."""

from extraction.statements.net_income import is_minority
from extraction.statements.per_share import is_per_share
from extraction.statements.picks import Figures, Pick
from extraction.statements.sums import agree, summed_from
from extraction.tables.model import Column, Table
from extraction.vocabulary.lookup import has_word, is_a, mentions


def total_assets_rows(table: Table, column: Column) -> list[Pick]:
    figures = Figures(table, column)
    return figures.picks(_total_assets(figures))


def _total_assets(figures: Figures) -> list[int]:
    if exact := figures.labelled("total_assets.exact"):
        return exact
    bare = [
        i
        for i in range(len(figures.rows))
        if figures.is_bare_total(i) or is_a("total_assets.heading", figures.rows[i].text)
    ]
    largest = max(figures.amounts, default=0)
    grand = [index for index in bare if figures.amounts[index] == largest]
    if len(grand) > 1 or (
        grand and any(figures.amounts[i] == largest for i in figures.labelled("total_assets.opposite"))
    ):
        on_asset_side = [index for index in grand if not _is_claim(figures, index - 1)]
        return on_asset_side[:1]
    # With no grand total on the other side, it must add fixed and current assets, not just the current ones.
    return [
        i
        for i in grand
        if i
        and not _is_claim(figures, i - 1)
        and figures.sums_rows_above(i - 1)
        and summed_from(figures.amounts, i) == 0
    ]


def _is_claim(figures: Figures, index: int) -> bool:
    row = figures.rows[index]
    return any(has_word("total_liabilities.side", text) for text in (row.text, *row.section[-1:]))


def total_liabilities_rows(table: Table, column: Column) -> list[Pick]:
    figures = Figures(table, column)
    assets = [figures.amounts[index] for index in _total_assets(figures)[:1]]
    # Some languages call the whole right-hand side, equity included, "total liabilities".
    exact = [index for index in figures.labelled("total_liabilities.exact") if [figures.amounts[index]] != assets]
    if exact or not assets:
        return figures.picks(exact)
    equity = [figures.amounts[index] for index in _equity_totals(figures)]
    unnamed = [
        index
        for index, row in enumerate(figures.rows)
        if (figures.is_bare_total(index) or is_a("total_liabilities.heading", row.text))
        and any(agree(abs(figures.amounts[index]), assets[0] - amount) for amount in equity)
    ]
    return figures.picks(unnamed[-1:])


def total_equity_rows(table: Table, column: Column) -> list[Pick]:
    figures = Figures(table, column)
    totals = _equity_totals(figures)
    minority = _minority_rows(figures)
    parent = [
        index for index in figures.labelled("total_equity.parent", totals) if not is_minority(figures.rows[index].text)
    ]
    others = figures.picks(totals[::-1], "The balance sheet prints several totals of equity.")
    if parent:
        return figures.picks(parent[-1:]) + others
    if not minority:
        named = [index for index in totals if not figures.is_bare_total(index)]
        named = [index for index in named if not is_a("total_equity.net_assets", figures.rows[index].text)] or named
        return figures.picks((named or totals)[-1:]) + others
    share = sum(figures.amounts[index] for index in minority)
    before = [i for i in (*totals, minority[0] - 1) if i < minority[0] or i > minority[-1]]
    footed = [
        i
        for i in before
        if share
        and any(
            t != i
            and agree(figures.amounts[t], figures.amounts[i] + share)
            and figures.amounts[t] != figures.amounts[i]
            for t in totals
        )
    ]
    above = [index for index in totals if index == minority[0] - 1]
    if best := footed[:1] or above:
        return figures.picks(best) + others
    if not share:
        return figures.picks(totals[-1:]) + others
    outside = [
        i
        for i in figures.labelled("total_equity.owners", totals)
        if (summed_from(figures.amounts, i) or 0) > minority[-1]
    ]
    return figures.picks(outside[-1:]) + others if outside else []


def equity_with_minority_rows(table: Table, column: Column) -> list[Pick]:
    figures = Figures(table, column)
    return figures.picks(_equity_totals(figures)[::-1], "“{}” includes the minority's share.")


def _equity_totals(figures: Figures) -> list[int]:
    """Every row that totals equity, with or without the minority's share."""
    grand = max(figures.amounts, default=0)
    totals: list[int] = []
    for index, row in enumerate(figures.rows):
        if totals and figures.amounts[index] == grand and is_a("total_assets.opposite", row.text):
            break  # key ratios may follow
        if (
            is_per_share(row)
            or is_a("total_assets.opposite", row.text)
            or (figures.amounts[index] == grand and figures.is_bare_total(index))
        ):
            continue
        if figures.is_bare_total(index):
            heading = row.section[-1] if row.section else ""
            if has_word("total_equity.heading", heading) and not is_a("total_assets.opposite", heading):
                totals.append(index)
        elif any(
            is_a(f"total_equity.{name}", row.text) for name in ("parent", "owners", "total", "named", "net_assets")
        ):
            partial = mentions("minority.temporary", row.text) or is_a("total_equity.part", row.text)
            if not partial and not (is_minority(row.text) and is_a("total_equity.parent", row.text)):
                totals.append(index)
    return totals


def _minority_rows(figures: Figures) -> list[int]:
    """The minority's share of equity. What it may redeem stands outside equity."""
    totals = _equity_totals(figures)
    return [
        index
        for index, row in enumerate(figures.rows)
        if is_minority(row.text)
        and index not in totals
        and not mentions("minority.temporary", row.text)
        and not is_a("total_assets.opposite", row.text)
        and any(abs(index - total) <= 3 for total in totals)
    ]


def cash_rows(table: Table, column: Column) -> list[Pick]:
    figures = Figures(table, column)
    exact, usual = figures.labelled("cash.exact"), figures.labelled("cash.usual")
    bare = [
        i
        for i, row in enumerate(figures.rows)
        if figures.is_bare_total(i)
        and row.section
        and is_a("cash.exact", row.section[-1])
        and figures.sums_rows_above(i)
    ]
    best = [index for index in exact if has_word("row.total", figures.rows[index].text)] or exact or bare[:1] or usual
    rivalry = "The balance sheet prints cash in several rows." if len({figures.amounts[i] for i in best}) > 1 else None
    loose = figures.labelled("cash.loose")
    return [
        *figures.picks(best, rivalry),
        *figures.picks(usual + loose, "“{}” may not be just cash and cash equivalents."),
    ]
