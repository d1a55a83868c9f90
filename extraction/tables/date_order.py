"""Decide whether a heading's 2/1/2025 is in January or in February."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from functools import lru_cache

from extraction.pages import Document, pages_from
from extraction.tables.model import Column, Table
from extraction.text.currencies import currency_names
from extraction.text.dates import day_first_shown_by, find_dates, parse_period
from extraction.text.folding import spaced
from extraction.text.vocabulary import data_file, has_word

_IN_DIGITS = re.compile(r"(?<![\d.,/-])\d\d?([/-]) ?\d\d?\1 ?\d\d(?:\d\d)?(?![\d/-])")
_OPENING_PAGES = 4
_PAGES_AROUND = 4
# The countries of these currencies write dates both ways.
_EITHER_ORDER = frozenset({"CAD", "PHP"})


def with_date_order(document: Document, table: Table) -> Table:
    """With its columns dated in the order that the document shows."""
    if not _readings(_headings(table)) or (day_first := _day_first(document, table)) is None:
        return table
    return replace(table, columns=tuple(_dated(column, table, day_first) for column in table.columns))


def unsettled_dates(document: Document, table: Table) -> dict[date, date]:
    """Each date over the table as read day first, with its other reading, if nothing decides between them."""
    readings = _readings(_headings(table))
    return readings if readings and _day_first(document, table) is None else {}


def _headings(table: Table) -> str:
    return " | ".join((*(column.heading for column in table.columns), *(spot.text for spot in table.caption)))


def _readings(text: str) -> dict[date, date]:
    days = (printed.day for match in _IN_DIGITS.finditer(text) for printed in find_dates(match[0]) if printed.ambiguous)
    return {day: date(day.year, day.day, day.month) for day in days}


def _dated(column: Column, table: Table, day_first: bool) -> Column:
    if _readings(column.heading):
        period = parse_period(column.heading, day_first=day_first)
        if period.year == column.year:
            return replace(column, period_end=period.end, months=period.months or column.months)
    elif (end := column.period_end) and not day_first and not parse_period(column.heading).month:
        in_caption = _readings(" | ".join(spot.text for spot in table.caption))
        if any((day.month, day.day) == (end.month, end.day) for day in in_caption):
            return replace(column, period_end=date(end.year, end.day, end.month))
    return column


def _day_first(document: Document, table: Table) -> bool | None:
    """By the table's other dates, the same day in words, the dates in digits nearby, then the filer's country."""
    headings = _headings(table)
    if len(own := _orders_in(headings)) == 1:
        return _agreed(own)
    near = pages_from(document, table.pages[0] - _PAGES_AROUND, 2 * _PAGES_AROUND + 1)
    texts = [document.text(number) for number in sorted({*pages_from(document, 1, _OPENING_PAGES), *near})]
    plain = {day for text in texts for day in _plain_dates(text)}
    spelt = (first in plain for first, other in _readings(headings).items() if (first in plain) != (other in plain))
    for orders in (set(spelt), {order for text in texts for order in _orders_in(text)}):
        if len(orders) == 1:
            return _agreed(orders)
    if any(has_word("period.month_first_form", text) for text in texts[:2]):
        return False
    return _agreed(order for text in texts for order in _orders_of_countries(text))


def _agreed(orders: Iterable[bool]) -> bool | None:
    distinct = set(orders)
    return distinct.pop() if len(distinct) == 1 else None


@lru_cache(maxsize=64)
def _orders_in(text: str) -> frozenset[bool]:
    orders = (day_first_shown_by(match[0]) for match in _IN_DIGITS.finditer(text))
    return frozenset(order for order in orders if order is not None)


@lru_cache(maxsize=64)
def _plain_dates(text: str) -> frozenset[date]:
    return frozenset(printed.day for printed in find_dates(text) if not printed.ambiguous)


@lru_cache(maxsize=64)
def _orders_of_countries(text: str) -> frozenset[bool]:
    """Whether each country that the text points to puts the day first. Dollars are used everywhere, and say nothing."""
    words, places = spaced(text), data_file("currencies")["places"]
    codes = {code for code, names in places.items() if re.search(rf"\b(?:{'|'.join(names)})\b", words)}
    codes |= {match.lastgroup for match in currency_names().finditer(words)} - {"USD"}
    orders = {code != "USD" for code in codes} | ({False} if codes & _EITHER_ORDER else set())
    named = {True: "period.day_first_place", False: "period.month_first_place"}
    return frozenset(orders | {order for order, key in named.items() if has_word(key, text)})
