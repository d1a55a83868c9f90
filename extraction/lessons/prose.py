"""A page as one stream of words, from which a number, a date or some text can be read at any point."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, pairwise

from extraction.geometry import Box, Spot, enclosing
from extraction.pages import Page
from extraction.tables.reader import lines_on
from extraction.text.dates import find_dates
from extraction.text.likeness import label_key
from extraction.text.numbers import CURRENCY_SIGN, decimal_mark_shown_by, parse_number

# A label may be glued to its value by a colon or a dash, and a long dash in a sentence is no minus sign.
_GLUED_LABEL = re.compile(r"(?<=[^\W\d][:–—])(?=[\w$£€])|(?<=^—)(?=[\d$£€])")
_CURRENCY = re.compile(CURRENCY_SIGN)
_SENTENCE_END = re.compile(r"[.!?][”\")]?$")
ABBREVIATION = re.compile(r"(?:\b(?:Inc|Ltd|Co|Corp|Jr|Sr|No)|\.\w)\.$")
# How many line heights may lie between a value and its caption or heading.
_STACKED_WITHIN = 1.6
_LONGEST_DATE = 5
_LONGEST_HEADING = 4
_MULTIPLIERS = {"thousand": 3, "lakh": 5, "million": 6, "crore": 7, "billion": 9, "trillion": 12}
_NONE = frozenset({"none", "nil", "keine", "keiner"})


@dataclass(frozen=True, slots=True)
class Item:
    """One word. A phrase is a line, or the part of one between wide gaps."""

    text: str
    box: Box
    line: int
    starts_phrase: bool
    ends_phrase: bool


def context_key(text: str) -> str:
    """Letters, with a mark for each word that has digits: the figures around a value change along with it."""
    return "".join("#" if any(map(str.isdigit, word)) else label_key(word) for word in text.split())


class Prose:
    def __init__(self, page: Page) -> None:
        self.page = page.number
        self.items = [
            Item(
                piece,
                token.box,
                number,
                token is run[0] and piece == pieces[0],
                token is run[-1] and piece == pieces[-1],
            )
            for number, line in enumerate(lines_on(page))
            for run in line.runs
            for token in run
            for pieces in [_GLUED_LABEL.split(token.text)]
            for piece in pieces
        ]
        keys = [context_key(item.text) for item in self.items]
        self._stream = "".join(keys)
        self._offsets = [0, *accumulate(map(len, keys))]

    def preceded_by(self, index: int, key: str) -> bool:
        return self._stream.endswith(key, 0, self._offsets[index])

    def followed_by(self, end: int, key: str) -> bool:
        return self._stream.startswith(key, self._offsets[end])

    def indices_after(self, key: str) -> Iterator[int]:
        for match in re.finditer(re.escape(key), self._stream):
            last = min(bisect_right(self._offsets, match.end()), len(self.items))
            yield from range(bisect_left(self._offsets, match.end()), last)

    @cached_property
    def figures(self) -> list[int]:
        """Where a number or a date may start."""
        return [
            index
            for index, item in enumerate(self.items)
            if item.text.casefold() in _NONE or any(map(str.isdigit, self.words(index, index + 2)))
        ]

    @cached_property
    def phrases(self) -> dict[int, Spot]:
        """By the index of their first word."""
        starts = [index for index, item in enumerate(self.items) if item.starts_phrase]
        return {start: self.spot(start, end) for start, end in pairwise([*starts, len(self.items)])}

    def stacked(self, index: int, *, below: bool) -> int | None:
        """The phrase right under or over the one that starts at this word."""
        own = self.phrases[index].box
        reach = _STACKED_WITHIN * (own.bottom - own.top)
        near = [
            (gap, start)
            for start, phrase in self.phrases.items()
            for box in [phrase.box]
            if box.left < own.right and own.left < box.right and not own.top <= box.centre[1] <= own.bottom
            for gap in [box.top - own.bottom if below else own.top - box.bottom]
            if (box.top > own.top) == below and gap < reach
        ]
        return min(near)[1] if near else None

    def opening(self, start: int, most: int) -> str:
        """The words of this one's sentence that come before it."""
        first = start
        while first > max(start - most, 0) and not self._breaks_after(first - 1, may_be_label=first == start):
            first -= 1
        return self.words(first, start)

    def closing(self, end: int, most: int) -> str:
        last = end
        while last < min(end + most, len(self.items)) and not self._breaks_after(last - 1):
            last += 1
        return self.words(end, last)

    def shape(self, start: int, end: int, *, numeric: bool) -> str:
        """Enough to tell a name from a reference number, and a head count from a sum of money."""
        text = self.words(start, end)
        if not numeric:
            return "digits" if sum(map(str.isdigit, text)) > sum(map(str.isalpha, text)) else "words"
        if "%" in text or self.words(end, end + 1).startswith("%"):
            return "percentage"
        if _CURRENCY.match(text.lstrip("(")) or _CURRENCY.fullmatch(self.words(start - 1, start)):
            return "money"
        if re.fullmatch(r"(?:19|20)\d\d\W{0,2}", text):
            return "year"
        in_a_date = start and (read := self.date_at(start - 1, day_first=False)) and read[1] > start
        return "day" if in_a_date or self.date_at(start, day_first=True) else "number"

    def _breaks_after(self, index: int, *, may_be_label: bool = False) -> bool:
        """At a full stop, or where the next phrase does not carry this one on. A label may stand apart, though."""
        item, following = self.items[index], self.items[index + 1]
        if _SENTENCE_END.search(item.text) and not ABBREVIATION.search(item.text):
            return True
        is_long = index >= _LONGEST_HEADING and self.items[index - _LONGEST_HEADING].line == item.line
        runs_on = following.text[0].islower() or item.text.endswith((",", ":")) or (is_long and item.text.islower())
        return item.ends_phrase and not runs_on and not (may_be_label and item.line == following.line)

    def words(self, start: int, end: int) -> str:
        return " ".join(item.text for item in self.items[max(start, 0) : end])

    def spot(self, start: int, end: int) -> Spot:
        return Spot(self.page, enclosing(item.box for item in self.items[start:end]), self.words(start, end))

    def number_at(self, index: int) -> tuple[Decimal, Decimal | None] | None:
        """The number, and its scale if the next word gives one."""
        text = self.items[index].text.rstrip(".,;:")
        if text.casefold() in _NONE:
            return Decimal(0), None
        number = parse_number(text, self._decimal_mark) or parse_number(text.strip("()"), self._decimal_mark)
        if not number or not any(map(str.isdigit, text)):
            return None
        power = _MULTIPLIERS.get(label_key(self.words(index + 1, index + 2)).removesuffix("s"))
        return number.amount, Decimal(10**power) if power else None

    def date_at(self, index: int, *, day_first: bool) -> tuple[date, int] | None:
        """The date that starts at this word, and the index after its last."""
        if not any(map(str.isdigit, self.words(index, index + 2))):
            return None
        for end in range(index + 1, min(index + _LONGEST_DATE, len(self.items)) + 1):
            dates = find_dates(self.words(index, end).lstrip('([“"'), day_first=day_first)
            if dates:
                return (dates[0].day, end) if dates[0].start == 0 else None
        return None

    @cached_property
    def _decimal_mark(self) -> str:
        return decimal_mark_shown_by(item.text for item in self.items) or "."
