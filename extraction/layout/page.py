"""The one model of a page: its lines and phrases, and what stands beside, under and over each phrase."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, TypeVar

from extraction.layout.lines import Line, Token, at_usual_size, lines_of, upright_tokens
from extraction.layout.number_style import NumberStyle, number_style
from extraction.layout.panels import Panel, panels_of
from extraction.pages import Page

_LINES_BELOW = 15


@dataclass(frozen=True, slots=True, eq=False)
class Phrase:
    """A line, or the part of one between wide gaps. Only phrases written in one `direction` can be neighbours."""

    tokens: tuple[Token, ...]
    whole: Token
    line: int
    direction: int

    @property
    def is_figure(self) -> bool:
        return self.whole.is_number


P = TypeVar("P", bound=Phrase)


class PageLayout(Generic[P]):
    """`lines` are in reading order, and each phrase's `line` is its index among them."""

    def __init__(self, page: Page, lines: Sequence[Sequence[P]]) -> None:
        self.page = page
        self.lines = lines
        self.phrases = [phrase for line in lines for phrase in line]
        self.tokens = [token for phrase in self.phrases for token in phrase.tokens]
        # Reading order takes panels that stand side by side one after the other, and this order does not.
        self._top_down = sorted(filter(None, lines), key=lambda line: (line[0].direction, line[0].whole.middle))
        self._ranks = {line[0].line: rank for rank, line in enumerate(self._top_down)}

    def beside(self, label: P) -> list[list[P]]:
        """The phrases to the right, a line at a time, the most level first. A line may be half its height off."""
        edge, middle = label.whole.right - 1, label.whole.middle
        rows = [[each for each in line if each.whole.left >= edge and each is not label] for line in self._near(label)]
        level = [row for row in rows if row and abs(row[0].whole.middle - middle) < 0.8 * label.whole.height]
        return sorted(level, key=lambda row: abs(row[0].whole.middle - middle))

    def below(self, upper: P) -> P | None:
        """The nearest phrase under this one. A figure may be aligned a little to the side of its heading."""
        height = upper.whole.height
        for line in self._near(upper, 1, _LINES_BELOW):
            under = [phrase for phrase in line if phrase.whole.overlap(upper.whole) > 0]
            if not under and len(line) > 2:
                under = [phrase for phrase in line if phrase.is_figure and phrase.whole.overlap(upper.whole) > -height]
            if under and under[0].whole.middle - upper.whole.middle > 0.5 * height:
                return under[0]
        return None

    def above(self, token: Token, *, lines: int, direction: int = 0) -> list[P]:
        """The phrases over a token in so many lines, nearest first."""
        own_way = (line for line in self._top_down if line[0].direction == direction)
        higher = [line for line in own_way if line[0].whole.middle < token.top][-lines:]
        return [each for line in reversed(higher) for each in line if each.whole.overlap(token) > -token.height / 2]

    def _near(self, phrase: P, first: int = -2, last: int = 2) -> list[Sequence[P]]:
        """The lines from `first` to `last`, counted down the page from the phrase's own."""
        own = self._ranks[phrase.line]
        lines = self._top_down[max(own + first, 0) : own + last + 1]
        return [line for line in lines if line[0].direction == phrase.direction]


def layout_of(page: Page) -> PageLayout[Phrase]:
    lines = [(direction, line) for direction, own in enumerate(_panels(page)) for each in own for line in each.lines]
    phrases = [
        [Phrase(tuple(run), whole, number, direction) for run, whole in zip(line.runs, line.phrases, strict=True)]
        for number, (direction, line) in enumerate(lines)
    ]
    return PageLayout(page, phrases)


def panels_on(page: Page) -> list[Panel]:
    return [panel for panels in _panels(page) for panel in panels]


def lines_on(page: Page) -> tuple[Line, ...]:
    """The page's lines in reading order, a panel at a time."""
    return tuple(line for panel in panels_on(page) for line in panel.lines)


def number_style_on(page: Page) -> NumberStyle:
    """For the numbers outside the page's tables."""
    lines = lines_on(page)
    return number_style([token for line in lines for token in line.tokens if token.is_number], lines)


@lru_cache(maxsize=32)
def _panels(page: Page) -> list[list[Panel]]:
    """One list for each direction of writing."""
    return [panels_of(lines_of(at_usual_size(tokens))) for tokens in upright_tokens(page)]
