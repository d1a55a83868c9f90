"""The rows of the cash flow statement that hold operating cash flow and capital expenditure."""

from extraction.statements.candidate_rows import UNUSUAL_LABEL, CandidateRow, ColumnFigures
from extraction.text.folding import spaced
from extraction.text.labels import is_a
from extraction.text.vocabulary import has_word, word_pattern


def operating_cash_flow_rows(figures: ColumnFigures) -> list[CandidateRow]:
    operating = range(_investing_start(figures))
    net, plain = (figures.labelled(f"operating_cash_flow.{name}", operating) for name in ("net", "plain"))
    partial = figures.labelled("operating_cash_flow.partial")
    closing = [index for index in operating[-1:] if figures.is_bare_total(index) and len(operating) < len(figures.rows)]
    best = sorted(net + plain + closing)[-1:] or figures.labelled("operating_cash_flow.net")[:1]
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


def capital_expenditure_rows(figures: ColumnFigures) -> list[CandidateRow]:
    start, end = _investing_start(figures), len(figures.rows)
    investing = range(start if start < end else 0, _first_under(figures, "financing", after=start) or end)
    rows = [index for index in investing if not _is_excluded(figures.labels[index])]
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
    totals = figures.labelled("operating_cash_flow.net") or figures.labelled("operating_cash_flow.plain")
    return _first_under(figures, "investing", after=0) or (totals[-1] + 1 if totals else len(figures.rows))


def _first_under(figures: ColumnFigures, activity: str, *, after: int) -> int | None:
    """The first later row that stands under the activity's heading."""
    for index in range(after + 1, len(figures.rows)):
        headings = (text for text in figures.rows[index].section if has_word(f"operating_cash_flow.{activity}", text))
        if any(not is_a("operating_cash_flow.adjustments", heading) for heading in headings):
            return index
    return None
