"""Dates whose month is a word that the vocabulary lacks. A lesson says which month one such word means."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from extraction.text.folding import fold

_DAY, _YEAR = r"(?<![\d.,])(?P<day>[0-3]?\d)", r"(?P<year>(?:19|20)\d\d)(?!\d)"
# The month, and the short words round it: "de desembre de", "m. gruodžio".
_MONTH = r"(?:[^\W\d]{1,2}[.'’ ] ?)?(?P<word>[^\W\d]{3,})\.?(?: [^\W\d]{1,3})?"
_ORDERS = (
    re.compile(rf"{_DAY}[. -]{{1,2}}{_MONTH}[, -]{{1,2}}{_YEAR}"),
    re.compile(rf"(?<!\w)(?P<word>[^\W\d]{{3,}})\.? {_DAY}, ?{_YEAR}"),
    re.compile(rf"(?<!\d){_YEAR}(?:\. | m\. )(?P<word>[^\W\d]{{3,}}) {_DAY}(?![\d,])"),
)
_LONGEST = 5
# A month keeps this many letters when it is inflected or shortened.
_STEM = 3


@dataclass(frozen=True, slots=True)
class WordedDate:
    day: int
    word: str
    year: int

    def in_month(self, month: int) -> date | None:
        try:
            return date(self.year, month, self.day)
        except ValueError:
            return None

    def names(self, word: str) -> bool:
        return self.word[:_STEM] == word[:_STEM]

    def may_be(self, day: date) -> bool:
        return self.in_month(day.month) == day


def worded_dates(text: str) -> list[WordedDate]:
    folded = " ".join(fold(text).split())
    found = (match for order in _ORDERS for match in order.finditer(folded))
    return [WordedDate(int(match["day"]), match["word"], int(match["year"])) for match in found]


def worded_spans(words: Sequence[str]) -> Iterator[tuple[range, WordedDate]]:
    """The fewest words that hold each date."""
    for at in (index for index, word in enumerate(words) if re.search(_YEAR, word)):
        spans = (
            span
            for length in range(1, _LONGEST + 1)
            for span in (range(max(at + 1 - length, 0), at + 1), range(at, min(at + length, len(words))))
        )
        dated = (
            (span, each)
            for span in spans
            for each in worded_dates(" ".join(words[span.start : span.stop]))
            if str(each.year) in words[at]
        )
        if first := next(dated, None):
            yield first
