"""What names a cell of a fund document's table: the words on its line, over its column, and in the stub above it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, dropwhile, takewhile

from extraction.funds.class_names import mention_in
from extraction.funds.phrases import TIGHT_GAP, FundPage, FundPhrase, fund_page
from extraction.geometry import Spot, enclosing
from extraction.layout.lines import Token, joined, split_at_gaps
from extraction.pages import Document
from extraction.text.dates import find_dates
from extraction.text.vocabulary import has_word

_CODE = re.compile(r"\W*(?:[A-Z]{4}X|[A-Z]{2}[A-Z0-9]{9}\d)\W*")
_DATE = re.compile(r"\d\d?[/.-]\d\d?[/.-]\d{2,4}")
_YEARS = frozenset({"1", "3", "5", "10"})
# So many lines of prose in a row part a table from what is above it.
_PARAGRAPH = 3
# A table that runs over ends within so many lines of the foot of its page.
_FOOTER = 7


@dataclass(frozen=True, slots=True)
class Headings:
    """Each is nearest first. `spanning` are the headings that stand over other columns too."""

    line: tuple[Spot, ...]
    column: tuple[Spot, ...]
    spanning: tuple[Spot, ...]
    # All the labels above its line, and those of them that have no figures of their own.
    sections: tuple[Spot, ...]
    titles: tuple[Spot, ...]

    @property
    def column_text(self) -> str:
        """Without the last line of a wider heading, which may happen to stand over this column alone."""
        lines = [spot.text for spot in reversed(self.column)]
        return " ".join(list(dropwhile(lambda line: line[0].islower(), lines)) or lines)

    @property
    def line_text(self) -> str:
        return self.line[0].text if self.line else ""

    def classes(self, known: tuple[str, ...], fund: str = "") -> tuple[str, ...]:
        """Those of its column or its line, or else of the nearest heading over several columns or lines."""
        column = mention_in(self.column_text, known, fund)
        line = [mention_in(spot.text, known, fund) for spot in self.line]
        others = (mention_in(spot.text, known, fund) for spot in (*self.spanning, *self.sections))
        # "Life of Class N" heads a column in which every class has a line.
        own = (*line, column) if column.rest else (column, *line)
        return next((each.names for each in chain(own, others) if each.names), ())

    @property
    def is_for_every_class(self) -> bool:
        return any(has_word("fund_class.all", text) for text in (self.column_text, self.line_text))


def headings_of(document: Document, layout: FundPage, token: Token) -> Headings:
    """A table that has run over from the page before has its headings there."""
    row, page = _Row(layout, token), layout.page.number
    column: list[Spot] = []
    spanning: list[Spot] = []
    sections: list[Spot] = []
    titles: list[Spot] = []
    is_heading_row, prose, edge = False, 0, token.top
    for number, line in _lines_above(document, layout, row):
        parts, over = row.parts_of(line), [each for each in line if each.whole.overlap(token) > 0]
        is_body, is_prose = row.is_body(line), any(map(row.is_prose, over))
        gap = edge - line[0].whole.bottom if number == page else edge - layout.phrases[0].whole.top
        is_apart = (column or spanning or is_heading_row) and gap > 1.3 * token.height
        if is_body or is_prose or is_apart:
            if is_heading_row:
                break
            column, spanning = [], []
        prose = 0 if is_body else prose + (is_prose or any(map(row.is_crossed_by, line)))
        if prose >= _PARAGRAPH:
            break
        stub = [each.whole.spot(number) for each in reversed(line) if row.is_in_stub(each)]
        sections += stub
        titles += [] if is_body or parts else stub
        if not (is_body or is_prose) and (part := row.heading_among(parts)):
            (spanning if row.is_spanned_by(part, parts) else column).append(part.spot(number))
            is_heading_row |= len(parts) > 1 or len(row.values) == 1
        if parts and not (is_body or is_prose):
            page, edge = number, line[0].whole.top
    if not is_heading_row:
        column, spanning = [], []
    own = tuple(each.whole.spot(layout.page.number) for each in row.labels)
    return Headings(own, tuple(column), tuple(spanning), tuple(sections), tuple(titles))


def years_in(text: str) -> int | None:
    """The period that a heading names."""
    named = [years for years in _YEARS if text == years or has_word(f"fund_years.{years}", text)]
    return int(named[0]) if len(named) == 1 and len(text) < 60 else None


def spot_over(lines: Sequence[Spot]) -> Spot:
    """The lines of one heading, from the top down, as one."""
    return Spot(lines[0].page, enclosing(line.box for line in lines), " ".join(line.text for line in lines))


def _lines_above(document: Document, layout: FundPage, row: "_Row") -> Iterator[tuple[int, Sequence[FundPhrase]]]:
    number = layout.page.number
    for line in reversed(layout.lines):
        if line and line[0].whole.middle < row.token.top:
            yield number, line
    if number > 1:
        earlier = list(filter(None, reversed(fund_page(document.page(number - 1), layout.gap).lines)))
        ends = (at for at, line in enumerate(earlier[:_FOOTER]) if len(line) > 1 and row.may_run_on_from(line))
        if (end := next(ends, None)) is None:
            return
        # A title may be left at the foot of the page, without the lines that it heads.
        if end and row.is_title_under(earlier[end - 1], earlier[end]):
            end -= 1
        yield from ((number - 1, line) for line in earlier[end:])


class _Row:
    """The line of a table that a token stands in: its labels, nearest first, and its values."""

    def __init__(self, layout: FundPage, token: Token) -> None:
        self.token, self._page_width = token, layout.page.width
        self._of_dates = bool(find_dates(token.text))
        level = [each for each in layout.phrases if abs(each.whole.middle - token.middle) < 0.75 * token.height]
        level.sort(key=lambda each: each.whole.left)
        own = [each for each in level if each.whole.overlap(token) > 0]
        left = [each for each in reversed(level) if each.whole.right <= token.left and not _is_stray(each)]
        right = [each for each in level if each.whole.left >= token.right and not _is_stray(each)]
        before = list(takewhile(lambda each: self._is_value(each) or _DATE.fullmatch(each.whole.text), left))
        if before and before[-1] is level[0] and before[-1].whole.text in _YEARS:  # A line of the cost example.
            left, before = [*before[:-1], replace(before[-1], cells=())], before[:-1]
        self.labels = list(takewhile(lambda each: not self._is_value(each), left[len(before) :]))[:2]
        run = [*reversed(before), *own, *takewhile(self._is_value, right)]
        self.values = [value for each in run for value in [cell.token for cell in each.cells] or [each.whole]] or [
            token
        ]
        self._left = self.labels[0].whole.right if self.labels else self.values[0].left - 4 * token.height
        self._right = self.values[-1].right + 2 * token.height

    def is_body(self, line: Sequence[FundPhrase]) -> bool:
        within = [each for each in self._within(line) if not _is_stray(each) and not self.is_in_stub(each)]
        if len(within) > 1 and all(each.whole.text in _YEARS for each in within):
            return False
        return bool(within) and 2 * sum(map(self._is_value, within)) >= len(within)

    def may_run_on_from(self, line: Sequence[FundPhrase]) -> bool:
        """Whether the page before ends with a line of this table's figures, or of its headings."""
        parts = self.parts_of(line)
        headings = (bool(years_in(each.text)) or has_word("fund_class.word", each.text) for each in parts)
        return self.is_body(line) or sum(headings) > 1

    def is_title_under(self, line: Sequence[FundPhrase], upper: Sequence[FundPhrase]) -> bool:
        is_close = line[0].whole.top - upper[0].whole.bottom < 1.3 * self.token.height
        return is_close and self.is_in_stub(line[0]) and not self.parts_of(line)

    def is_prose(self, phrase: FundPhrase) -> bool:
        whole = phrase.whole
        opens_in_stub = bool(self.labels) and whole.left < self.labels[0].whole.left + whole.height
        is_long = whole.right - whole.left > 0.4 * self._page_width and len(_parted(phrase)) == 1
        return opens_in_stub or (is_long and (len(self.values) == 1 or self._covers(whole) != 1))

    def is_crossed_by(self, phrase: FundPhrase) -> bool:
        """Whether it is a line of a paragraph as wide as the table, though its ragged end may fall short."""
        left = self.labels[0].whole.left if self.labels else self._left
        reach = left + 0.8 * (self.values[0].right - left)
        return len(phrase.tokens) > 10 and phrase.whole.left < reach < phrase.whole.right

    def is_in_stub(self, phrase: FundPhrase) -> bool:
        if not self.labels or self._is_value(phrase) or phrase.whole.right > self.values[0].left:
            return False
        label = self.labels[0].whole
        return phrase.whole.left < label.right and phrase.whole.right > self.labels[-1].whole.left - 8 * label.height

    def parts_of(self, line: Sequence[FundPhrase]) -> list[Token]:
        """The headings that the line may have over this row's columns."""
        within = (each for each in self._within(line) if not (self.is_prose(each) or self.is_in_stub(each)))
        words = (each for each in within if not _is_stray(each))
        return [part for each in words for part in (_parted(each) if self._covers(each.whole) > 1 else [each.whole])]

    def heading_among(self, parts: Sequence[Token]) -> Token | None:
        token = self.token
        if len(parts) == len(self.values) > 1 and not any(self.is_spanned_by(part, ()) for part in parts):
            return next(
                (part for part, value in zip(parts, self.values, strict=True) if value.overlap(token) > 0), None
            )
        part = max(parts, key=token.overlap, default=None)
        if part is None or part.overlap(token) > 0:
            return part
        is_another_s = any(value.left <= part.centre <= value.right for value in self.values)
        is_nearest = all(part.distance(token) < 2 * part.distance(value) + token.height for value in self.values)
        return part if is_nearest and not is_another_s and part.distance(token) < 5 * token.height else None

    def is_spanned_by(self, part: Token, parts: Sequence[Token]) -> bool:
        return len(parts) != len(self.values) and self._covers(part, slack=0) > 1

    def _covers(self, words: Token, slack: float = 1) -> int:
        """How many of the values the words stand over, give or take so many line heights."""
        return sum(value.overlap(words) > -slack * words.height for value in self.values)

    def _within(self, line: Sequence[FundPhrase]) -> list[FundPhrase]:
        """The prose of the page's next column may begin closer to the last value than its neighbour stands."""
        near = (each for each in line if each.whole.right > self._left)
        return [each for each in near if each.whole.left < self.values[-1].right or each.whole.centre < self._right]

    def _is_value(self, phrase: FundPhrase) -> bool:
        text = phrase.whole.text
        return bool(phrase.cells or _CODE.fullmatch(text) or (self._of_dates and len(text) < 20 and find_dates(text)))


def _is_stray(phrase: FundPhrase) -> bool:
    return phrase.is_mark and not phrase.cells


def _parted(phrase: FundPhrase) -> list[Token]:
    """Headings can stand as close as words do, as in "Class A Class C" or "1 Year 3 Years"."""
    parts: list[list[Token]] = []
    for run in split_at_gaps(phrase.tokens, TIGHT_GAP):
        first, last = run[0].text, run[-1].text.rstrip("s")
        opens = sum(token.text == first for token in run) > 1 and first[0].isupper()
        parts.append([])
        for before, token in zip([None, *run], run, strict=False):
            if before and (token.text == first if opens else before.text.rstrip("s") == last and last[:1].isalpha()):
                parts.append([])
            parts[-1].append(token)
    return [joined(part) for part in parts]
