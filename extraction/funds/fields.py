"""The ten fields of a fund document, for its first fund and first share class: the first row of `share_classes`."""

from dataclasses import replace

from extraction.funds.class_codes import listings_in, listings_of
from extraction.funds.cover_date import read_key_date, read_prospectus_date
from extraction.funds.forms import Form, fee_pages, form_of, key_pages
from extraction.funds.found_values import NOT_FOUND, missing
from extraction.funds.fund_name import read_key_name, read_prospectus_name
from extraction.funds.kiid_costs import read_key_costs
from extraction.funds.prospectus import funds_of
from extraction.funds.rates_in_text import read_turnover
from extraction.funds.ticker_and_isin import no_ticker, read_isin, read_key_ticker, tickers_in
from extraction.layout.running_text import RunningText
from extraction.pages import HARD_TO_READ, Document, TextSource, is_uncertain_at, pages_from
from extraction.values import Value

FEE_FIELDS = ("management_fee", "total_expense_ratio", "net_expense_ratio", "max_sales_charge", "expense_example_1y")
FUND_FIELDS = ("fund_name", "prospectus_date", "ticker", "isin", "portfolio_turnover", *FEE_FIELDS)
_SUMMARY_PAGES = 4


def read_fund_fields(document: Document) -> dict[str, Value]:
    is_key = form_of(document) is Form.KEY_INFORMATION
    values = _key_document(document) if is_key else _prospectus(document)
    pages = key_pages(document) if is_key else pages_from(document, 1, _SUMMARY_PAGES)
    costs_found = values["total_expense_ratio"].text is not None
    unread = not costs_found and any(document.page(number).source is TextSource.UNREADABLE for number in pages)
    return {name: _with_scan_doubts(document, value, unread=unread) for name, value in values.items()}


def _key_document(document: Document) -> dict[str, Value]:
    words = RunningText.as_written(document, key_pages(document))
    return {
        "fund_name": read_key_name(document, words),
        "prospectus_date": read_key_date(words),
        "ticker": read_key_ticker(words),
        "isin": read_isin(words),
        **dict.fromkeys(("management_fee", "net_expense_ratio", "portfolio_turnover"), NOT_FOUND),
        **read_key_costs(document, words),
    }


def _prospectus(document: Document) -> dict[str, Value]:
    fund = next(funds_of(document), None)
    fee_page = fund.table.start.page if fund else next(iter(fee_pages(document)), 1)
    row = fund.rows[0] if fund else _without_fee_table(document, range(1, fee_page + 1))
    # Supplements may be bound in front of the cover.
    evidence = None if fund and fund.is_umbrella else row["fund_name"].evidence
    cover = RunningText.as_written(document, range(1, (evidence.figure.page if evidence else 1) + 1))
    summary = RunningText.as_written(document, pages_from(document, fee_page, _SUMMARY_PAGES))
    values = row | {"prospectus_date": read_prospectus_date(cover), "portfolio_turnover": read_turnover(summary)}
    # With no fee table, the pages that were searched may not be the fund's summary at all.
    unsure = missing("Not found, and the fund's summary was not found either.")
    return {name: unsure if fund is None and values[name] == NOT_FOUND else values[name] for name in FUND_FIELDS}


def _without_fee_table(document: Document, front: range) -> dict[str, Value]:
    cover, name = RunningText.as_written(document, front), read_prospectus_name(document, front)
    listed = listings_in(document, cover, tickers_in(cover, name.text or ""))
    tickers = [each.code for each in listings_of(name.text or "", listed, or_only=True)]
    return {
        "fund_name": name,
        "ticker": tickers[0].with_runners_up(tickers) if tickers else no_ticker(cover),
        "isin": read_isin(cover),
        **dict.fromkeys(FEE_FIELDS, missing("No fee table was found.")),
    }


def _with_scan_doubts(document: Document, value: Value, *, unread: bool) -> Value:
    if value.evidence is None:
        if unread:
            return replace(value, unreadable=True).doubted("A page that may print it could not be read.")
        return value
    return value.doubted(HARD_TO_READ) if is_uncertain_at(document, value.evidence.figure) else value
