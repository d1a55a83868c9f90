"""The rows of the income statement that hold revenue, operating income, net income and earnings per share."""

from extraction.statements.picks import Figures, Pick, agree
from extraction.tables.model import Column, Row, Table
from extraction.vocabulary.lookup import has_word, is_a, mentions, word_pattern
from extraction.vocabulary.text import label_key, spaced

_UNUSUAL = "“{}” is not a usual name for this figure."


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
        *figures.picks(wider, None if not best else _UNUSUAL),
        *figures.picks(with_other or figures.labelled("revenue.with_other_income"), "“{}” may hold more than revenue."),
        *figures.picks(figures.labelled("revenue.loose", top), _UNUSUAL),
        *figures.picks(totals + plain, _UNUSUAL),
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
    exact = [i for i in figures.labelled("operating_income.exact") if not _is_per_share(figures.rows[i])]
    exact = [index for index in exact if not _is_gross_income(figures, index)]
    pre_tax = next((i for i, row in enumerate(figures.rows) if mentions("net_income.pre_tax", row.text)), None)
    exact = [index for index in exact if pre_tax is None or index <= pre_tax]
    best = (figures.labelled("operating_income.preferred", exact) or exact)[::-1]
    rivalry = "The statement has several operating subtotals." if len({figures.amounts[i] for i in best}) > 1 else None
    return [
        *figures.picks(best, rivalry),
        *figures.picks(figures.labelled("operating_income.loose")[::-1], _UNUSUAL),
        *figures.picks(exact, _UNUSUAL),
    ]


def _is_gross_income(figures: Figures, index: int) -> bool:
    """Banks and brokers call their income before any cost "operating income"."""
    later = [row.text for row in figures.rows[index + 1 : index + 10]]
    return is_a("revenue.with_other_income", figures.rows[index].text) and any(
        is_a("operating_income.costs", text) for text in later
    )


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
    after = [index for index in totals if index > minority[0] and index - 1 in minority and not owners]
    doubt = "This may include the minority's share: no row gives the parent's share alone."
    return [
        *figures.picks(footed[:1] or owners[:1] or [i for i in after if not figures.sums_rows_above(i)]),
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
        if not comprehensive and not _is_per_share(row):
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


def per_share_rows(table: Table, column: Column) -> list[Row]:
    """Every figure of earnings per share, basic or diluted."""
    figures = Figures(table, column)
    return [
        row
        for row, amount in zip(figures.rows, figures.amounts, strict=True)
        if _is_earnings_per_share(row) and abs(amount) < 10**6
    ]


def eps_diluted_rows(table: Table, column: Column) -> list[Pick]:
    rows = per_share_rows(table, column)
    diluted = [row for row in rows if _dilution(row) == "diluted"]
    whole = [row for row in diluted if _scope(row) == "total"]
    if whole:
        # Rows such as "Class A" and "Class B", or a total after its parts.
        explicit = [row for row in whole if _says_total(row)]
        best = explicit[-1:] if explicit and len(whole) < len(diluted) else explicit[:1] or whole[:1]
        differ = len({cell.number for row in (explicit or whole) if (cell := row.cell(column))}) > 1
        doubt = "The statement prints several diluted figures per share." if differ else None
        return [Pick(row, doubt) for row in best] + [Pick(row, "Another diluted figure.") for row in diluted]
    if diluted:
        discontinued = any(
            _scope(row) == "discontinued" and (cell := row.cell(column)) and cell.number for row in diluted
        )
        doubt = "This is for continuing operations only; no total is printed." if discontinued else None
        return [Pick(row, doubt) for row in diluted if _scope(row) == "continuing"]
    unspecified = [row for row in rows if _dilution(row) is None and _scope(row) == "total"]
    return [Pick(row, "The statement does not say whether this figure is diluted.") for row in unspecified]


def _is_per_share(row: Row) -> bool:
    return any(has_word("eps_diluted.per_share", text) for text in (row.text, *row.section[-2:]))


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
    return has_word("eps_diluted.diluted", row.text) and any(
        "." in c.spot.text or "," in c.spot.text[-3:] for c in row.cells
    )


def _is_quantity(text: str) -> bool:
    """A number of shares, even when its label goes on "used to compute earnings per share"."""
    key = label_key(text)
    return has_word("eps_diluted.quantity", text.partition("(")[0]) and not is_a("eps_diluted.earnings_first", key)


def _dilution(row: Row) -> str | None:
    for text in (row.text, *reversed(row.section)):
        basic = word_pattern("eps_diluted.basic")
        if has_word("eps_diluted.diluted", basic.sub(" ", spaced(text))):
            return "diluted"
        if basic.search(spaced(text)):
            return "basic"
    return None


def _scope(row: Row) -> str:
    for text in (row.text, *reversed(row.section[-2:])):
        continuing, discontinued = mentions("net_income.continuing", text), mentions("net_income.discontinued", text)
        if continuing != discontinued:
            if (
                text is row.text
                or has_word("eps_diluted.per_share", text)
                or (text is row.section[-1] and not has_word("eps_diluted.per_share", row.text))
            ):
                return "continuing" if continuing else "discontinued"
        elif continuing or has_word("row.total", text):
            break
    return "total"


def _says_total(row: Row) -> bool:
    return row.label is None or has_word("row.total", row.text) or mentions("signature.bottom_line", row.text)
