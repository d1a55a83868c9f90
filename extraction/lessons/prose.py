"""A page as one stream of words, from which a number, a date or some text can be read at any point."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import accumulate

from extraction.dates import find_dates
from extraction.geometry import Box, Spot, enclosing
from extraction.lessons.wording import label_key
from extraction.numbers import decimal_mark_shown_by, parse_number
from extraction.pages import Page
from extraction.tables.reader import lines_on

_GLUED_LABEL = re.compile(r"(?<=[^\W\d]:)(?=\w)")
_LONGEST_DATE = 5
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


@lru_cache(maxsize=16)
def prose_of(page: Page) -> Prose:
    return Prose(page)
