"""The built-in table of a fund document: a row for each share class of each fund."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from extraction.funds.class_names import names_in_heading
from extraction.funds.cost_example import YEARS
from extraction.funds.currency import fund_currency
from extraction.funds.fields import FEE_FIELDS, read_fund_fields
from extraction.funds.forms import Form, form_of, key_pages, operating_expense_pages
from extraction.funds.found_values import NOT_FOUND, NOT_REPORTED, found, missing
from extraction.funds.prospectus import Fund, funds_of
from extraction.funds.ticker_and_isin import MUTUAL, isins_in
from extraction.layout.running_text import RunningText
from extraction.pages import Document
from extraction.table_values import TableValue
from extraction.text.equality import same_text, text_key
from extraction.text.labels import is_a
from extraction.values import Origin, TableRow, Value

SHARE_CLASSES = "share_classes"
_COLUMNS = frozenset({*FEE_FIELDS, *YEARS, "distribution_fee", "fund_name", "share_class", "ticker", "isin"})
_KEY = ("fund_name", "share_class")
_MOST_LISTED = 6
_OPENING_WORDS = 150


def read_share_classes(document: Document, fields: Mapping[str, Value]) -> TableValue:
    """`fields` are the document's single values, which are those of the first row unless memory has changed them."""
    if form_of(document) is Form.KEY_INFORMATION:
        rows, doubts = _key_document(document)
    else:
        funds = list(funds_of(document))
        rows, doubts = [row for fund in funds for row in fund.rows], list(_doubts(document, funds))
    first_cost = rows[0]["expense_example_1y"].evidence if rows else None
    currency = fund_currency(document, first_cost.figure if first_cost else None)
    rows = [row | {name: replace(row[name], currency=currency) for name in YEARS} for row in rows]
    for name, value in fields.items():
        cell = rows[0].get(name) if rows else None
        if cell and value.origin != Origin.BUILT_IN and not same_text(cell.text, value.text):
            doubt = "The document's field of this name has another value."
            rows[0][name] = cell.with_runners_up([value] if value.evidence else []).doubted(doubt)
    return TableValue(tuple(map(TableRow, _with_repeats_doubted(rows))), tuple(doubts))


def is_added_column(field: str) -> bool:
    """For a field of memory, whose name is "table.column"."""
    table, _, column = field.partition(".")
    return table == SHARE_CLASSES and column not in _COLUMNS


def _key_document(document: Document) -> tuple[list[dict[str, Value]], list[str]]:
    pages = key_pages(document)
    words = RunningText.as_written(document, pages)
    row = dict.fromkeys(("distribution_fee", *YEARS), NOT_FOUND) | read_fund_fields(document)
    row = {name: value for name, value in row.items() if name not in ("prospectus_date", "portfolio_turnover")}
    doubts = []
    if len({isin.text for isin in isins_in(words).values()}) > 1:
        doubts.append("The document has several ISINs, and only the first share class was read.")
    if pages.stop <= document.page_count:
        doubts.append(f"Only the document on pages 1 to {pages[-1]} was read. The file may hold more.")
    return [row | {"share_class": _key_class(words, row["fund_name"])}], doubts


def _key_class(words: RunningText, fund: Value) -> Value:
    """It stands beside the word for a class, or ends the heading."""
    for cue in words.find("fund_class.key_word", words.clipped(0, _OPENING_WORDS)):
        for span in (words.clipped(cue.stop, cue.stop + 1), words.clipped(cue.start - 1, cue.start)):
            names = names_in_heading(words.text(span).strip("“”\"'(),."), alone=True) if span else []
            if len(names) == 1 and not is_a("fund_class.variant", names[0]):
                doubt = "The name of the share class may go on, with its currency or how it pays income."
                return found(names[0], words.spot(span), words.spot(cue)).doubted(doubt, confidence=0.8)
    for whole in fund.runners_up:
        if fund.text and whole.text and whole.evidence and whole.text.startswith(fund.text):
            name = found(whole.text.removeprefix(fund.text).strip(" -–()"), whole.evidence.figure)
            return name.doubted("This ends the heading, and looks like a share class.", confidence=0.75)
    is_mentioned = any(words.find("fund_class.key_word", words.clipped(0, _OPENING_WORDS)))
    return missing("The name of the share class was not found.") if is_mentioned else NOT_REPORTED


def _doubts(document: Document, funds: Sequence[Fund]) -> Iterator[str]:
    if not funds:
        yield "No fee table was found."
        return
    if funds[0].is_umbrella:
        yield "This prospectus has no prescribed fee table or list of classes, so funds and classes may be missing."
        return
    taken = {row["ticker"].text for fund in funds for row in fund.rows}
    listed = ((fund, each.code.text or "") for fund in funds for each in fund.listed_tickers)
    spare = [code for fund, code in listed if code not in taken and (MUTUAL.match(code) or fund.has_own_cover)]
    if spare:
        yield f"The cover lists {_some(spare)}, for which no fee table was read."
    for fund in funds:
        name = fund.name.text or f"the fund on page {fund.table.start.page}"
        if fund.example.strangers:
            yield f"The cost example of {name} has classes that its fee table lacks: {_some(fund.example.strangers)}."
        if lacking := [each.name or "one without a name" for each in fund.table.classes if fund.example.lacks(each)]:
            yield f"The fee table of {name} has classes that its cost example lacks: {_some(lacking)}."
        rows = zip(fund.table.classes, fund.rows, strict=True)
        unlisted = [each.name for each, row in rows if each.name and not row["ticker"].text]
        if unlisted and len(unlisted) < len(fund.rows):
            yield f"The fee table of {name} has classes for which the cover lists no ticker: {_some(unlisted)}."
        if fund.table.has_more:
            yield f"The fees of {name} are followed by another fee table, which may not have been read."
    read = {page for fund in funds for page in range(fund.table.start.page - 1, fund.table.last_page + 1)}
    if unread := [str(page) for page in operating_expense_pages(document) if page not in read]:
        yield f"A fee table may not have been read, on page {_some(unread)}."
    has_text = [bool(document.text(page).strip()) for page in range(1, document.page_count + 1)]
    if any(not any(pair) for pair in pairwise(has_text[:-1])):
        yield "Some pages have no text that was read, and may hold more funds."


def _with_repeats_doubted(rows: list[dict[str, Value]]) -> Iterator[dict[str, Value]]:
    keys = [tuple(text_key(row[name].text or "") for name in _KEY) for row in rows]
    counts = Counter(keys)
    for row, key in zip(rows, keys, strict=True):
        doubt = "Another row has the same fund and share class."
        yield row | {name: row[name].doubted(doubt) for name in _KEY if counts[key] > 1}


def _some(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    more = f" and {len(distinct) - _MOST_LISTED} more" if len(distinct) > _MOST_LISTED else ""
    return ", ".join(distinct[:_MOST_LISTED]) + more
