"""The rows of the cash flow statement that hold operating cash flow and capital expenditure."""

from decimal import Decimal

from extraction.statements.candidate_rows import UNUSUAL_LABEL, CandidateRow, ColumnFigures
from extraction.statements.sums import agree
from extraction.tables.model import Row
from extraction.text.folding import spaced
from extraction.text.labels import is_a
from extraction.text.vocabulary import has_word, mentions, word_pattern

_FEWEST_OPERATING_ROWS = 2


def operating_cash_flow_rows(figures: ColumnFigures) -> list[CandidateRow]:
    operating = range(_investing_start(figures))
    net, plain = (figures.labelled(f"operating_cash_flow.{name}", operating) for name in ("net", "plain"))
    apart = _of_discontinued_operations(figures)
    net, plain = ([index for index in rows if index not in apart] for rows in (net, plain))
    partial = sorted({*figures.labelled("operating_cash_flow.partial"), *apart})
    closing = [index for index in operating[-1:] if figures.is_bare_total(index) and len(operating) < len(figures.rows)]
    anywhere = [index for index in figures.labelled("operating_cash_flow.net") if index not in apart]
    best = sorted(net + plain + closing)[-1:] or anywhere[:1]
    continuing = figures.mentioning("net_income.continuing", partial)
    discontinued = any(figures.amounts[index] for index in partial if index not in continuing)
    loose = figures.labelled("operating_cash_flow.loose", operating)[::-1]
    below = figures.rows[best[0] + 1 : operating.stop][:2] if best and best[0] else []
    doubt = None
    if any(has_word("operating_cash_flow.paid", row.text) for row in below):
        doubt = "Interest or tax paid is printed below “{}”."
    elif best and discontinued and max(partial) > best[0] and not continuing:
        doubt = "Discontinued operations are printed below “{}”, which may leave them out."
    closes_section = bool(loose) and loose[0] == operating[-1]
    last = [index for index in figures.with_word("operating_cash_flow.hint", operating[-1:]) if index not in partial]
    return [
        *figures.candidates(best, doubt),
        *figures.candidates(continuing, "“{}” leaves out discontinued operations." if discontinued else None),
        *figures.candidates(last, UNUSUAL_LABEL),
        *figures.candidates(loose, None if closes_section else "“{}” may be before interest and tax."),
        *figures.candidates(net + plain, "The statement prints several operating subtotals."),
    ]


def _of_discontinued_operations(figures: ColumnFigures) -> list[int]:
    """The operating subtotals that only their heading, or an aside, gives to discontinued operations."""
    named = (figures.labelled(f"operating_cash_flow.{name}") for name in ("net", "plain", "partial"))
    totals = sorted({index for rows in named for index in rows})
    apart = [index for index in totals if _is_discontinued(figures.rows[index])]
    investing = _first_under(figures, "investing", after=0) or len(figures.rows)
    whole = [index for index in totals if not mentions("net_income.continuing", figures.labels[index])]
    if investing > _FEWEST_OPERATING_ROWS and whole and whole[0] > investing:
        # The operating section closed without such a row, so a later one is another business's, whatever its heading.
        apart = whole
    elif apart in ([], totals):
        return []
    # A total may follow, which holds the continuing operations' too. A heading seems to go on over it.
    kept = [figures.amounts[index] for index in (*totals, investing - 1) if index not in apart]
    parts = [Decimal(0), *(figures.amounts[index] for index in apart)]
    sums = [own + part for own in kept for part in parts]
    return [index for index in apart if not any(agree(figures.amounts[index], total) for total in sums)]


def _is_discontinued(row: Row) -> bool:
    """The row's own label decides, else the nearest heading that names either kind of operations."""
    for text in (row.text, *reversed(row.section)):
        continuing, discontinued = mentions("net_income.continuing", text), mentions("net_income.discontinued", text)
        if continuing or discontinued:
            return not continuing
    return False


def capital_expenditure_rows(figures: ColumnFigures) -> list[CandidateRow]:
    start, end = _investing_start(figures), len(figures.rows)
    # A form's blank rows pass for headings, and may push that of investing activities out of its first rows' sections.
    earlier = min(start, _after_operating_total(figures))
    start = earlier if (_first_under(figures, "financing", after=earlier - 1) or end) > start else start
    investing = range(start if start < end else 0, _first_under(figures, "financing", after=start) or end)
    closing = (i for i in figures.with_word("operating_cash_flow.investing", investing) if figures.sums_rows_above(i))
    investing = range(investing.start, max(closing, default=investing.stop))
    rows = [index for index in investing if not _is_excluded(figures.labels[index])]
    rows = [index for index in rows if figures.amounts[index] or not _is_discontinued(figures.rows[index])]
    listed = [
        index
        for index in figures.labelled("capital_expenditure.item", rows)
        if _is_spending(figures.rows[index].heading)
        or (figures.amounts[index] < 0 and not figures.rows[index].section[1:])
    ]
    # The other way round, "(Investments)" stands under the kind of asset.
    spending = figures.labelled("capital_expenditure.spending", rows)
    listed += [index for index in spending if has_word("capital_expenditure.item", figures.rows[index].heading)]
    exact = figures.labelled("capital_expenditure.exact", rows) or listed
    totals = figures.with_word("row.total", exact)
    best = totals or [index for index in exact if figures.amounts[index]] or exact
    doubt = None
    if len(best) > 1:
        doubt = "The statement prints spending on fixed assets in several rows."
    elif best and has_word("capital_expenditure.mixed", figures.labels[best[0]]):
        doubt = "“{}” holds more than property, plant and equipment."
    loose = figures.labelled("capital_expenditure.loose", rows)
    outflows = [index for index in figures.with_word("capital_expenditure.asset", rows) if figures.amounts[index] < 0]
    loose += [index for index in outflows if not has_word("capital_expenditure.not_spending", figures.labels[index])]
    return [*figures.candidates(best, doubt), *figures.candidates(loose, UNUSUAL_LABEL)]


def _is_excluded(label: str) -> bool:
    """Whether the row is about something other than fixed assets. What follows "net of" or a bracket is ignored."""
    main = label.partition("(")[0].partition(" net of")[0].partition(" including")[0].partition(" excluding")[0]
    rest, others = word_pattern("capital_expenditure.mixed").subn("", spaced(main))
    only_others = others > 0 and not has_word("capital_expenditure.hint", rest)
    return only_others or has_word("capital_expenditure.excluded", main)


def _is_spending(heading: str) -> bool:
    return has_word("capital_expenditure.spending", heading) and not _is_excluded(heading)


def _investing_start(figures: ColumnFigures) -> int:
    """The first row under the heading of investing activities or, without one, after the operating total."""
    return _first_under(figures, "investing", after=0) or _after_operating_total(figures)


def _after_operating_total(figures: ColumnFigures) -> int:
    apart = _of_discontinued_operations(figures)
    named = (figures.labelled(f"operating_cash_flow.{name}") for name in ("net", "plain"))
    totals = next(filter(None, ([index for index in rows if index not in apart] for rows in named)), [])
    return totals[-1] + 1 if totals else len(figures.rows)


def _first_under(figures: ColumnFigures, activity: str, *, after: int) -> int | None:
    """The first later row that stands under the activity's heading."""
    for index in range(after + 1, len(figures.rows)):
        headings = (text for text in figures.rows[index].section if has_word(f"operating_cash_flow.{activity}", text))
        if any(not is_a("operating_cash_flow.adjustments", heading) for heading in headings):
            return index
    return None
