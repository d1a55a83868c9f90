"""The funds of a prospectus, each with its name, its pages and the values of its share classes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from extraction.funds.class_codes import Listing, class_on_cover, codes_by_class, listings_in, listings_of
from extraction.funds.class_fees import BY_ORDER, NO_SUM, ClassFees
from extraction.funds.cost_example import YEARS, CostExample, rates_of
from extraction.funds.fee_table import FeeTable, ShareClass, fee_tables, opens_summary
from extraction.funds.forms import Form, form_of
from extraction.funds.found_values import INAPPLICABLE, NOT_FOUND, NOT_REPORTED, found, missing
from extraction.funds.fund_name import read_prospectus_name
from extraction.funds.section_name import read_section_name
from extraction.funds.ticker_and_isin import MUTUAL, isins_in, no_ticker, read_isin, tickers_in, tickers_on_back_cover
from extraction.layout.running_text import RunningText
from extraction.pages import Document
from extraction.text.vocabulary import mentions
from extraction.values import Value

# How far before its fee table a fund's section may begin.
_PAGES_BEFORE_FEES = 4


@dataclass(frozen=True)
class Fund:
    """`opening` runs from the start of its section to its fee table. `first` is the file's first fund, if it is not."""

    table: FeeTable
    name: Value
    opening: range
    has_own_cover: bool
    first: "Fund | None"
    is_umbrella: bool

    @cached_property
    def rows(self) -> list[dict[str, Value]]:
        codes = zip(self._tickers, self._isins, strict=True)
        return [
            {"fund_name": self.name, "share_class": self._name_of(each, ticker), "ticker": ticker, "isin": isin} | costs
            for each, (ticker, isin), costs in zip(self.table.classes, codes, self._costs, strict=True)
        ]

    @cached_property
    def example(self) -> CostExample:
        return CostExample(self.table)

    @cached_property
    def listed_tickers(self) -> list[Listing]:
        """All on its opening pages, which for the first fund may be those of every fund."""
        return listings_in(self.table.document, self._words, tickers_in(self._words, self.name.text or ""))

    @cached_property
    def listed_isins(self) -> list[Listing]:
        return listings_in(self.table.document, self._words, isins_in(self._words))

    @cached_property
    def _words(self) -> RunningText:
        return RunningText.as_written(self.table.document, self.opening)

    @cached_property
    def _own_tickers(self) -> list[Listing]:
        if self.is_umbrella:
            return []
        document, name = self.table.document, self.name.text or ""
        # A section's running text has abbreviations that look like an exchange-traded fund's ticker.
        own = [each for each in self.listed_tickers if self.has_own_cover or MUTUAL.fullmatch(each.code.text or "")]
        on_cover = listings_of(name, self.first.listed_tickers, or_only=False) if self.first else []
        if listings := listings_of(name, own, or_only=not on_cover) or on_cover:
            return listings
        if listings := listings_of(name, self.listed_tickers, or_only=False):
            return listings
        if not MUTUAL.search(document.text(document.page_count)):
            return []
        words = RunningText.as_written(document, [document.page_count])
        return listings_of(name, listings_in(document, words, tickers_on_back_cover(words)), or_only=not self.first)

    @property
    def _tickers(self) -> list[Value]:
        if self._own_tickers:
            return codes_by_class(self.table, self.name.text or "", self._own_tickers)
        is_listed = self.first and not self.is_umbrella and self.first.listed_tickers
        blank = missing("Other funds have tickers, but none was found for this one.") if is_listed else None
        return [blank or no_ticker(self._words)] * len(self.table.classes)

    @property
    def _isins(self) -> list[Value]:
        name = self.name.text or ""
        on_cover = listings_of(name, self.first.listed_isins, or_only=False) if self.first else []
        if listings := listings_of(name, self.listed_isins, or_only=not on_cover) or on_cover:
            return codes_by_class(self.table, name, listings)
        return [read_isin(self._words)] * len(self.table.classes)

    def _name_of(self, share_class: ShareClass, ticker: Value) -> Value:
        if share_class.name and share_class.heading:
            value = found(share_class.name, share_class.heading)
            is_unconfirmed = ticker.needs_attention and not self.is_umbrella and self.example.lacks(share_class)
            return value.doubted("Neither the cover nor the cost example has this name.") if is_unconfirmed else value
        if len(self.table.classes) > 1 or len({each.code.text for each in self._own_tickers}) > 1:
            return missing("The fee table's heading for this share class was not found.")
        if (name := class_on_cover(self._own_tickers)) and (evidence := self._own_tickers[0].code.evidence):
            return found(name, evidence.figure)
        return NOT_REPORTED

    @property
    def _costs(self) -> Iterator[dict[str, Value]]:
        readers = [ClassFees(self.table, each) for each in self.table.classes]
        every = [reader.values() for reader in readers]
        if self.is_umbrella:
            yield from map(_without_example, every)
            return
        totals = (fees[name].amount for fees in every for name in ("total_expense_ratio", "net_expense_ratio"))
        cheapest = min((total for total in totals if total is not None), default=Decimal(0))
        for share_class, reader, fees in zip(self.table.classes, readers, every, strict=True):
            costs = self.example.values(share_class, rates_of(fees, reader.deferred_charge, cheapest))
            yield _confirmed_by(costs["expense_example_1y"], fees) | costs


def funds_of(document: Document) -> Iterator[Fund]:
    """In the order of their fee tables. Only the pages of those that are asked for are laid out."""
    first, done, is_umbrella = None, 0, form_of(document) is Form.UMBRELLA
    for table in fee_tables(document):
        page = table.start.page
        near = range(max(done + 1, page - _PAGES_BEFORE_FEES), page + 1)
        start = next((number for number in reversed(near) if opens_summary(document, number)), near.start)
        covers = [n for n in near if start - 2 <= n <= start and mentions("fund_document.own_cover", document.text(n))]
        has_cover = not is_umbrella and (first is None or bool(covers))
        opening = range((covers[0] if first else 1) if has_cover else start, page + 1)
        if has_cover:
            name = read_prospectus_name(document, opening)
        else:
            name = read_section_name(document, opening, (first.name, first.opening) if first else None)
        fund = Fund(table, name, opening, has_cover, first, is_umbrella)
        first, done = first or fund, table.last_page
        yield fund


def _without_example(fees: dict[str, Value]) -> dict[str, Value]:
    """Outside Form N-1A no total and no example need be printed."""
    total = fees["total_expense_ratio"]
    return fees | dict.fromkeys(YEARS, NOT_FOUND) | {"total_expense_ratio": total if total.text else NOT_FOUND}


def _confirmed_by(first_year: Value, fees: dict[str, Value]) -> dict[str, Value]:
    """The first year's cost follows from the sales charge and the expenses. If it does, it settles doubts of them."""
    if first_year.needs_attention:
        return fees
    settled: dict[str, tuple[str, ...]] = {"max_sales_charge": (INAPPLICABLE, BY_ORDER)}
    if fees["net_expense_ratio"].text is None:
        settled["total_expense_ratio"] = (NO_SUM,)
    cleared = {name: fees[name].without_doubts(*doubts) for name, doubts in settled.items() if fees[name].doubts}
    return fees | {
        name: replace(each, confidence=first_year.confidence) for name, each in cleared.items() if not each.doubts
    }
