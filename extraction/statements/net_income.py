"""The row of the income statement that holds the parent's net income."""

from extraction.statements.candidate_rows import CandidateRow, ColumnFigures
from extraction.statements.per_share import is_per_share
from extraction.statements.sums import agree
from extraction.tables.model import Row
from extraction.text.labels import is_a
from extraction.text.vocabulary import has_word, mentions

_SEVERAL = "The statement prints net income in several ways."
_AFTER_PREFERRED = "“{}” may be after preferred dividends."
_WITH_MINORITY = "This may include the minority's share: no row gives the parent's share alone."


def net_income_rows(figures: ColumnFigures) -> list[CandidateRow]:
    body = _below_tax(figures)
    whole = [index for index in body if not _is_partial(figures.rows[index])]
    totals = sorted({*figures.labelled("net_income.plain", whole), *figures.labelled("net_income.including", whole)})
    minority = [index for index in body if index not in totals and _is_minority_share(figures.rows[index])]
    owners = [
        index for index in whole if index not in minority + totals and _is_owners(figures, index, totals, minority)
    ]
    best = _net_of_minority(figures, owners, totals, minority) if minority else _whole_income(figures, owners, totals)
    # If any row gives a minority a share, even of comprehensive income, a plain total includes its net income.
    shared = any(amount and is_minority(row.text) for row, amount in zip(figures.rows, figures.amounts, strict=True))
    if shared and not minority and not owners:
        best = []
    continuing = [i for i in body if i not in minority and mentions("net_income.continuing", figures.labels[i])]
    after_tax = [index + 1 for index in figures.mentioning("signature.tax", body) if index + 1 < len(figures.rows)]
    return [
        *best,
        *figures.candidates(owners, _SEVERAL),
        *figures.candidates(totals[::-1], _WITH_MINORITY if shared else None),
        *figures.candidates(continuing[::-1], "“{}” may leave out discontinued operations."),
        *figures.candidates(after_tax[:1] if not totals else (), "No row is called net income; “{}” follows the tax."),
    ]


def first_net_income_row(figures: ColumnFigures) -> int:
    """Where net income first appears. Any "before tax" further down is about comprehensive income."""
    return next((index for index in figures.labelled("net_income.plain") if index > 1), len(figures.rows))


def is_minority(text: str) -> bool:
    return mentions("minority.any", text) and not mentions("minority.excluded", text)


def _whole_income(figures: ColumnFigures, owners: list[int], totals: list[int]) -> list[CandidateRow]:
    """With no minority, the last total stands, unless the statement names the owners' share before any dividend."""
    if owners and (not totals or not _after_preferred(figures, totals[0], owners[0])):
        # With no total above it, income "to common shareholders" may be after preferred dividends.
        apart = not totals and not figures.sums_rows_above(owners[0])
        to_common = has_word("net_income.common", figures.labels[owners[0]])
        return figures.candidates(owners[:1], _AFTER_PREFERRED if apart and to_common else None)
    above_owners = [index for index in totals if not owners or index < owners[0]] or totals
    several = figures.differ(above_owners)
    discontinued = any(mentions("net_income.discontinued", f"{row.section} {row.text}") for row in figures.rows)
    return figures.candidates(above_owners[-1:], _SEVERAL if several and not discontinued else None)


def _net_of_minority(
    figures: ColumnFigures, owners: list[int], totals: list[int], minority: list[int]
) -> list[CandidateRow]:
    doubt = None
    if any(has_word("net_income.preferred_dividend", figures.labels[i]) for i in minority if figures.amounts[i]):
        doubt = "This is after dividends on a subsidiary's preferred shares, which count as a minority's share."
    if footed := [index for index in owners if _is_less_minority(figures, index, totals, minority)]:
        return figures.candidates(footed[:1], doubt)
    if owners and totals:
        between = figures.rows[totals[0] + 1 : owners[0]]
        preferred = any(has_word("net_income.preferred_dividend", row.text) for row in between)
        doubt = _AFTER_PREFERRED if preferred else "This and the minority's share do not add up to the total."
    if owners:
        return figures.candidates(owners[:1], doubt)
    # Some statements deduct the minority's share on the way down, and call what is left net income.
    after = [index for index in totals if index > minority[-1]]
    deducted = [index for index in after if _is_less_minority(figures, index, totals, minority)]
    return figures.candidates(deducted[:1] or (after[-1:] if after == totals else []), doubt)


def _below_tax(figures: ColumnFigures) -> list[int]:
    """The rows below pre-tax income, without those about comprehensive income or single shares."""
    rows = figures.rows
    bottom = first_net_income_row(figures)
    start = next((index + 1 for index in range(bottom) if mentions("net_income.pre_tax", rows[index].text)), 0)
    body = []
    comprehensive = False
    # Skip the row after dividends: older statements take them off, and call the rest retained profit.
    retained = {index + 1 for index in figures.labelled("net_income.distribution") if index > bottom}
    for index in (index for index in range(start, len(rows)) if index not in retained):
        row = rows[index]
        if is_a("net_income.plain", row.text) and not comprehensive:
            pass  # "Profit and total comprehensive income" is net income too
        elif mentions("net_income.comprehensive", row.text):
            comprehensive = True
        elif is_a("net_income.profit_heading", row.text) or (
            mentions("signature.bottom_line", row.text) and mentions("net_income.attribution", row.text)
        ):
            comprehensive = False
        elif mentions("net_income.comprehensive", row.heading):
            comprehensive = True
        elif is_a("net_income.profit_heading", row.heading):
            comprehensive = False
        if not comprehensive and not is_per_share(row):
            body.append(index)
    return body


def _is_minority_share(row: Row) -> bool:
    """A row that names the minority, or that stands under its name as part of its share."""
    split = row.label is None or _is_partial(row)
    return is_minority(row.text) or (split and is_a("minority.alone", row.heading))


def _is_partial(row: Row) -> bool:
    return mentions("net_income.continuing", row.text) != mentions("net_income.discontinued", row.text)


def _is_owners(figures: ColumnFigures, index: int, totals: list[int], minority: list[int]) -> bool:
    row = figures.rows[index]
    if has_word("net_income.preferred_dividend", row.text):
        return False
    if is_a("net_income.attributed", row.text):
        return True
    attributed = mentions("net_income.attribution", row.heading)
    if not (attributed or index + 1 in minority or index - 1 in minority):
        return False
    return is_a("net_income.owner", row.text) or bool(minority and _is_less_minority(figures, index, totals, minority))


def _is_less_minority(figures: ColumnFigures, index: int, totals: list[int], minority: list[int]) -> bool:
    """Whether the row is an earlier total less the minority's share, however that is signed."""
    shares = [figures.amounts[row] for row in minority]
    amount = figures.amounts[index]
    # A statement may leave the total unlabelled, or print it below the two shares.
    unlabelled = filter(figures.is_bare_total, figures.indexes)
    wholes = [total for total in totals if total != index] or list(unlabelled)
    return any(
        agree(amount, figures.amounts[total] + sign * share) and (amount != figures.amounts[total] or not share)
        for total in wholes
        for share in {*shares, sum(shares[:2]), sum(shares)}
        for sign in (1, -1)
        if total < index or index not in totals
    )


def _after_preferred(figures: ColumnFigures, total: int, owners: int) -> bool:
    """Income "available to common shareholders" comes after preferred dividends, which net income is before."""
    between = figures.rows[total + 1 : owners + 2]
    common = has_word("net_income.common", figures.labels[owners])
    return common or any(has_word("net_income.preferred_dividend", row.text) for row in between)
