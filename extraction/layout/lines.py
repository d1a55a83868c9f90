"""A page's words as upright lines of phrases and figures, measured in points."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile
from operator import attrgetter
from statistics import median

from extraction.geometry import Box, Spot, enclosing
from extraction.pages import Page, Word
from extraction.text.currencies import CURRENCY_SIGN, currency_named_in
from extraction.text.labels import is_a
from extraction.text.numbers import SIDE_WORDS, cell_number, is_debit, is_nil
from extraction.text.vocabulary import whole_pattern

_LEADERS = re.compile(r"(?:\.\s?){3,}|[…_·=]{2,}|…|-{4,}")
# A designer may point at a figure with an arrow, which OCR reads as ">".
_SIGN_ALONE = re.compile(rf"{CURRENCY_SIGN}|[>›»►▶]")
# A spreadsheet's accounting format sets these at the left of the cell, and the digits at the right.
_SIGNED_CURRENCY = re.compile(rf"[-−–(]{CURRENCY_SIGN}")
_YEAR_OR_SCALE = re.compile(r"(?:19|20)\d\d|\D?1?(?:\D?000)+\D?")
# Many currencies are written with a letter or two, as in "W 1,250" and "S/ 1,250".
_SHORT_SIGN = re.compile(r"[A-Z][a-z]?[/$.]{0,2}|kr\.?")
_AMOUNT = re.compile(r"\d[.,]\d{3}|^\(?\d+[.,]\d\d\)?$")
_OPEN_GROUP = re.compile(r"\D{0,4}\d{1,3}(?:\s\d{3})*")
_NEXT_GROUP = re.compile(r"\d{3}(?:[.,]\d+)?\D{0,2}")
_WORDY = re.compile(r"[^\W\d_]{3}|[^\x00-\u2e7f]{2}")
# Words further apart than this many line heights belong to different cells.
_CELL_GAP = 0.75
_WIDEST_CELL = 9
_USUAL_HEIGHT = 9.0
_SMALLEST_WATERMARK = 30


class Extent:
    """How far something reaches across the page: a word, a phrase, or a column's figures."""

    __slots__ = ()
    left: float
    right: float

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    def overlap(self, other: "Extent") -> float:
        """How wide a strip the two share. It is negative if there is a gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)

    def distance(self, other: "Extent") -> float:
        return max(-self.overlap(other), 0)


@dataclass(frozen=True, slots=True)
class Token(Extent):
    """A word, or the words of one number. The edges are upright; `box` is where it is displayed."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    box: Box
    bold: bool = False
    uncertain: bool = False

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def is_number(self) -> bool:
        return cell_number(self.text) is not None

    @property
    def is_wordy(self) -> bool:
        return _WORDY.search(self.text) is not None and not is_nil(self.text)

    def spot(self, page: int) -> Spot:
        """A token above the top of the page was brought there from the foot of the page before."""
        return Spot(page - (self.bottom < 0 <= self.box.bottom), self.box, self.text)


_FIELDS = attrgetter("text", "left", "top", "right", "bottom", "box", "bold", "uncertain")


def joined(tokens: Sequence[Token], separator: str = " ") -> Token:
    if len(tokens) == 1:
        return tokens[0]
    texts, lefts, tops, rights, bottoms, boxes, bold, uncertain = zip(*map(_FIELDS, tokens), strict=True)
    edges = min(lefts), min(tops), max(rights), max(bottoms)
    return Token(separator.join(texts), *edges, enclosing(boxes), bold[0], any(uncertain))


def split_at_gaps(tokens: Sequence[Token], gap: float) -> list[list[Token]]:
    """`gap` is in line heights."""
    runs = [[tokens[0]]]
    for last, token in pairwise(tokens):
        if token.left - last.right > gap * min(token.height, last.height):
            runs.append([])
        runs[-1].append(token)
    return runs


@dataclass(frozen=True)
class Line:
    tokens: tuple[Token, ...]

    @cached_property
    def whole(self) -> Token:
        return joined(self.tokens)

    @cached_property
    def runs(self) -> list[list[Token]]:
        """The tokens, split at every gap that is wider than the space between words."""
        return split_at_gaps(self.tokens, _CELL_GAP)

    @cached_property
    def phrases(self) -> list[Token]:
        return [joined(run) for run in self.runs]

    @cached_property
    def figures(self) -> list[Token]:
        """The numbers that stand clear of any words, from the left."""
        runs = [[token for token in run if not _SIGN_ALONE.fullmatch(token.text)] for run in self._without_codes]
        clear = [token for run in runs if all(token.is_number for token in run) for token in run]
        mixed = (run for run in runs if len(run) > 1 and run[0] not in clear)
        crowded = [token for run in mixed for token in _crowded_figures(run, among_figures=bool(clear))]
        return sorted(clear + crowded, key=lambda token: token.left)

    @cached_property
    def _without_codes(self) -> list[list[Token]]:
        """The runs, less a currency's code before a cell's figure, as in "CHF 1,250". "CHF 1,000" is a scale."""
        return [*self.runs[:1], *(run[1:] if len(run) == 2 and _is_coded(*run) else run for run in self.runs[1:])]

    def without(self, figures: Iterable[Token]) -> "Line | None":
        """What is left once the figures and their currency signs are taken out."""
        taken = set(map(id, figures))
        runs = ([token for token in run if id(token) not in taken] for run in self._without_codes)
        kept = [token for run in runs if not all(_SIGN_ALONE.fullmatch(each.text) for each in run) for token in run]
        return Line(tuple(kept)) if kept else None


def upright_tokens(page: Page) -> list[list[Token]]:
    """The page's words, one list for each direction in which a table could be written."""
    numbers = Counter(word.turn for word in page.words if word.text[-1:].isdigit())
    turns = Counter(word.turn for word in page.words)
    wanted = [turn for rank, (turn, _) in enumerate(turns.most_common()) if rank == 0 or numbers[turn] >= 6]
    words = [word for word in page.words if not word.raised and not _is_watermark(word)]
    directions = [[token for word in words if word.turn == turn and (token := _token(word, page))] for turn in wanted]
    return [tokens for tokens in directions if tokens]


def at_usual_size(tokens: list[Token]) -> list[Token]:
    """Scale a page of unusually large or small type, so that distances in points mean the same on every page."""
    factor = _USUAL_HEIGHT / max(median(token.height for token in tokens), 0.1)
    if 0.8 < factor < 1.25:
        return tokens
    return [
        Token(t.text, t.left * factor, t.top * factor, t.right * factor, t.bottom * factor, t.box, t.bold, t.uncertain)
        for t in tokens
    ]


def lines_of(tokens: Iterable[Token]) -> list[Line]:
    rows: list[list[Token]] = []
    level = 0.0
    for token in sorted(tokens, key=lambda token: token.middle):
        if rows and token.middle - level <= 0.45 * min(token.height, rows[-1][0].height):
            rows[-1].append(token)
            level += (token.middle - level) / len(rows[-1])
        else:
            rows.append([token])
            level = token.middle
    return [Line(_with_whole_numbers(sorted(row, key=lambda token: token.left))) for row in rows]


def _crowded_figures(run: Sequence[Token], *, among_figures: bool) -> list[Token]:
    """Long numbers at either end of a label are cells, if they come in pairs or the line has other cells."""
    figures = list(takewhile(_is_long_number, reversed(run)))[::-1]
    if len(figures) == 1 and not (among_figures and _set_off(run[-2], run[-1])):
        figures = []
    return [run[0], *figures] if among_figures and _is_long_number(run[0]) and _set_off(run[0], run[1]) else figures


def _is_coded(code: Token, figure: Token) -> bool:
    is_code = len(code.text) == 3 and code.text.isupper() and currency_named_in(code.text, whole=True) is not None
    is_sign = _SHORT_SIGN.fullmatch(code.text) is not None and _AMOUNT.search(figure.text) is not None
    return (is_code or is_sign) and figure.is_number and not _YEAR_OR_SCALE.fullmatch(figure.text)


def _is_long_number(token: Token) -> bool:
    return len(token.text) > 4 and token.is_number


def _set_off(left: Token, right: Token) -> bool:
    return right.left - left.right > 0.45 * right.height


def _is_watermark(word: Word) -> bool:
    return word.size >= _SMALLEST_WATERMARK and is_a("page.watermark", word.text)


def _token(word: Word, page: Page) -> Token | None:
    """The word without any rule or dots that lead the eye to a figure, unless it is nothing else."""
    if (text := _LEADERS.sub("", word.text)) in ("", "."):
        return None
    left, top, right, bottom = word.box.turned(word.turn)
    width, height = (page.height, page.width) if word.turn % 180 else (page.width, page.height)
    x, y = word.shift or (0, 0)
    edges = left * width + x, top * height + y, right * width + x, bottom * height + y
    return Token(text, *edges, word.box, word.bold, word.is_uncertain)


def _with_whole_numbers(tokens: Sequence[Token]) -> tuple[Token, ...]:
    """Join the pieces of "( 1,234 )", "38 ,114" and "250 000.00"."""
    whole: list[Token] = []
    for token in tokens:
        if whole and whole[-1].text == token.text and abs(whole[-1].left - token.left) < 1:
            continue  # drawn twice, to look bold
        separator = _joint(whole, token) if whole else None
        if separator is None:
            whole.append(token)
        else:
            whole[-1] = joined([whole[-1], token], separator)
    return tuple(whole)


def _joint(before: Sequence[Token], token: Token) -> str | None:
    """What goes between the last token and this one if they are pieces of one number."""
    last, space = before[-1], token.left - before[-1].right
    if len(last.text) == 1 and last.text.isupper() and token.text.isupper() and token.height < 0.9 * last.height:
        return "" if space < 0.4 * last.height else None  # small capitals
    if space < 2 * token.height and _is_marked_figure(before, token):
        return " "
    if not last.text[-1].isalpha() and _is_cents(token) and space < _CELL_GAP * token.height:
        return " " if cell_number(f"{last.text} {token.text}") else None
    if last.text[-1].isalpha() or (token.text[0].isalpha() and token.text not in ("p", "c")):
        return None
    gap = space / max(token.height, 1)
    if token.text in (")", "%", ")%", "%)", "p", "c", "¢", ")p") and gap < 1.2 and last.is_number:
        return "" if cell_number(last.text + token.text) else None
    if last.text in ("(", "$(", "△", "▲") and gap < 4 and token.text[0].isdigit():
        return ""
    is_open = _SIGNED_CURRENCY.fullmatch(last.text) or (last.text in ("(", "$(") and token.text.endswith(")"))
    if is_open and gap < _WIDEST_CELL and token.text[0].isdigit():
        return ""
    if gap > 0.62:
        return None
    if _OPEN_GROUP.fullmatch(last.text) and _NEXT_GROUP.fullmatch(token.text):
        digit = (token.right - token.left) / len(token.text)
        # A typewriter's space is exactly one character wide.
        return " " if space <= 0.72 * digit or abs(space - digit) < 0.02 * digit else None
    if is_nil(last.text) and token.text[0].isdigit():
        stands_alone = len(before) < 2 or last.left - before[-2].right > _CELL_GAP * last.height
        return "" if gap < 0.35 and stands_alone and token.is_number else None
    split_at_mark = token.text[0] in ",.'’" and last.text[-1].isdigit()
    split_at_mark |= last.text[-1] in ",." and _NEXT_GROUP.fullmatch(token.text) is not None
    touching = gap < 0.12 and last.text[-1].isdigit()
    return "" if (split_at_mark or touching) and cell_number(last.text + token.text) else None


def _is_marked_figure(before: Sequence[Token], token: Token) -> bool:
    """Whether the last token and this one are a figure and its "Dr" or "Cr", in either order."""
    last = before[-1].text
    if token.text.strip("().").lower() in SIDE_WORDS:
        return before[-1].is_number and is_debit(" ".join(each.text for each in (*before[-2:], token))) is not None
    return last.strip("().").lower() in SIDE_WORDS and token.is_number


def _is_cents(token: Token) -> bool:
    return len(token.text) > 2 and whole_pattern("scale.hundredths").fullmatch(token.text) is not None
