"""The row of the income statement that holds the parent's net income."""

from extraction.statements.per_share import is_per_share
from extraction.statements.picks import Figures, Pick
from extraction.statements.sums import agree
from extraction.tables.model import Column, Row, Table
from extraction.vocabulary.lookup import has_word, is_a, mentions


def net_income_rows(table: Table, column: Column) -> list[Pick]:
    figures = Figures(table, column)
    body = _below_tax(figures)
    whole = [index for index in body if not _is_partial(figures.rows[index])]
    totals = sorted({*figures.labelled("net_income.plain", whole), *figures.labelled("net_income.including", whole)})
    minority = [index for index in body if index not in totals and is_minority(figures.rows[index].text)]
    owners = [index for index in whole if index not in minority + totals and _is_owners(figures, index, minority)]
    if not minority:
        first = totals[-1:] if totals and not (owners and owners[0] < totals[0]) else owners[:1]
        if totals and owners and not _after_preferred(figures, totals[0], owners[0]):
            first = owners[:1] if figures.amounts[owners[0]] else first
        rest = figures.picks([*owners, *totals[::-1]], "The statement prints net income in several ways.")
        return [*figures.picks(first), *rest, *_continuing_only(figures, body)]
    footed = [index for index in owners + totals if _is_net_of(figures, index, totals, minority)]
    # Some statements deduct the minority's share on the way down, and print only what is left.
    after = totals[-1:] if totals and totals[0] > minority[-1] else []
    doubt = "This may include the minority's share: no row gives the parent's share alone."
    return [
        *figures.picks(footed[:1] or owners[:1] or after),
        *figures.picks(owners, "The statement prints net income in several ways."),
        *figures.picks(totals[::-1], doubt if any(figures.amounts[index] for index in minority) else None),
        *_continuing_only(figures, body),
    ]


def is_minority(text: str) -> bool:
    return mentions("minority.any", text) and not mentions("minority.excluded", text)


def _below_tax(figures: Figures) -> list[int]:
    """The rows between pre-tax income and the end, without those about comprehensive income or single shares."""
    rows = figures.rows
    start = next((index + 1 for index, row in enumerate(rows) if mentions("net_income.pre_tax", row.text)), 0)
    body = []
    comprehensive = False
    for index in range(start, len(rows)):
        row = rows[index]
        heading = row.section[-1] if row.section else ""
        if is_a("net_income.plain", row.text) and not body:
            comprehensive = False
        elif mentions("net_income.comprehensive", row.text) or mentions("net_income.comprehensive", heading):
            comprehensive = True
            continue
        elif mentions("signature.bottom_line", f"{heading} {row.text}") or is_a("net_income.profit_heading", heading):
            comprehensive = False
        if not comprehensive and not is_per_share(row):
            body.append(index)
    return body


def _is_partial(row: Row) -> bool:
    continuing, discontinued = (
        mentions("net_income.continuing", row.text),
        mentions("net_income.discontinued", row.text),
    )
    return continuing != discontinued


def _is_owners(figures: Figures, index: int, minority: list[int]) -> bool:
    row = figures.rows[index]
    if has_word("net_income.preferred_dividend", row.text):
        return False
    if is_a("net_income.attributed", row.text):
        return True
    attributed = any(mentions("net_income.attribution", heading) for heading in row.section[-1:])
    beside_minority = index + 1 in minority or index - 1 in minority
    if is_a("net_income.owner", row.text) and (attributed or beside_minority):
        return True
    totals = figures.labelled("net_income.plain", range(index))
    return (attributed or beside_minority) and _is_net_of(figures, index, totals, minority)


def _is_net_of(figures: Figures, index: int, totals: list[int], minority: list[int]) -> bool:
    """Whether the row is one of the totals less the minority's share, however that is signed."""
    shares = [figures.amounts[i] for i in minority]
    amount = figures.amounts[index]
    return any(
        agree(amount, figures.amounts[total] + sign * share)
        and (amount != figures.amounts[total] or not share)
        and (
            index not in totals
            or (
                total < index
                and sign * share == amount - figures.amounts[total]
                and index - 1 in minority
                and not _is_split(figures, index)
            )
        )
        for total in totals
        for share in {*shares, sum(shares)}
        for sign in (1, -1)
        if total != index
    )


def _is_split(figures: Figures, index: int) -> bool:
    """Whether the row only adds the owners' and the minority's shares together again."""
    return index > 1 and is_a("net_income.owner", figures.rows[index - 2].text)


def _after_preferred(figures: Figures, total: int, owners: int) -> bool:
    """Income "available to common shareholders" comes after preferred dividends, which net income is before."""
    between = figures.rows[total + 1 : owners + 2]
    return has_word("net_income.common", figures.rows[owners].text) or any(
        has_word("net_income.preferred_dividend", row.text) for row in between
    )


def _continuing_only(figures: Figures, body: list[int]) -> list[Pick]:
    rows = [
        i
        for i in body
        if mentions("net_income.continuing", figures.rows[i].text) and not is_minority(figures.rows[i].text)
    ]
    return figures.picks(rows[::-1], "“{}” may leave out discontinued operations.")
