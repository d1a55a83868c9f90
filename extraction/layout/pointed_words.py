"""The words that a person means by dragging a box, or by clicking on one of them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from extraction.field_types import Conventions, TypeHandler
from extraction.geometry import Box, enclosing
from extraction.layout.page import lines_on
from extraction.layout.running_text import PlacedWord, RunningText, printings
from extraction.pages import Page

# One word may hold several things, as "C–ABCDX;", "C/ABCDX" and "1/2/24-1/9/24" do. A piece keeps its last mark.
_PIECE = re.compile(r".*?(?:[-–—:;|=(]+|/(?=[A-Z]))|.+")
_NARROW, _WIDE = "iljtfrI.,:;|/()-'’", "mwMW—"
_ENDS_CLAUSE = re.compile(r"[:;|–—]$|^[-•·]$")
_CODE = re.compile(r"\W*(?=\S*[A-Z\d])[^a-z\s]{3,}")
# A phrase with more words is a sentence, in which nothing shows where a name ends.
_LONGEST_NAME = 10


def pointed_words(page: Page, boxes: Sequence[Box], handler: TypeHandler) -> RunningText:
    """What is inside the boxes. A box with no area is a click, and takes the whole date, code or name that it is on."""
    pieces = list(_pieces(page))
    inside = {index for index, (_, piece) in enumerate(pieces) if any(piece.box.hits(box) for box in boxes)}
    for box in (box for box in boxes if box.left == box.right and box.top == box.bottom):
        clicked = next((index for index in sorted(inside) if pieces[index][1].box.hits(box)), None)
        if clicked is None:
            clicked = next((index for index, space in _spaces(pieces) if space.hits(box)), None)
        if clicked is not None:
            inside.update(_round_click(pieces, clicked, handler))
    return _rejoined([pieces[index] for index in sorted(inside)])


def _spaces(pieces: Sequence[tuple[int, PlacedWord]]) -> Iterator[tuple[int, Box]]:
    """Each with the piece before it. A click on the middle of a name often lands between two of its words."""
    for index, ((_, one), (_, other)) in enumerate(pairwise(pieces)):
        if not one.ends_phrase:
            yield index, enclosing([one.box, other.box])


def _pieces(page: Page) -> Iterator[tuple[int, PlacedWord]]:
    """Each with the number of its word. Only a word's box is known, so it is shared out by the widths of letters."""
    turns = {word.box: word.turn for word in page.words}
    tokens = [(line, run, token) for line, each in enumerate(lines_on(page)) for run in each.runs for token in run]
    for number, (line, run, token) in enumerate(tokens):
        turn, texts = turns.get(token.box, 0), _PIECE.findall(token.text)
        left, top, right, bottom = token.box.turned(turn)
        step = (right - left) / _width(token.text)
        for at, text in enumerate(texts):
            box = Box(left, top, left + step * _width(text), bottom)
            starts, ends = token is run[0] and at == 0, token is run[-1] and at == len(texts) - 1
            shown = box.turned(-turn) if len(texts) > 1 else token.box
            yield number, PlacedWord(text, shown, page.number, turn, line, starts, ends)
            left = box.right


def _width(text: str) -> float:
    return sum(0.5 if each in _NARROW else 1.6 if each in _WIDE else 1.3 if each.isupper() else 1 for each in text)


def _rejoined(pieces: Sequence[tuple[int, PlacedWord]]) -> RunningText:
    words = ([piece for _, piece in own] for _, own in groupby(pieces, key=lambda pair: pair[0]))
    return RunningText(
        [
            replace(own[0], text="".join(each.text for each in own), box=enclosing(each.box for each in own))
            for own in words
        ]
    )


def _round_click(pieces: Sequence[tuple[int, PlacedWord]], clicked: int, handler: TypeHandler) -> Sequence[int]:
    phrase = _phrase(pieces, clicked)
    word = [index for index in phrase if pieces[index][0] == pieces[clicked][0]]
    if handler.has_own_form:
        return _date_at(pieces, clicked, word, handler)
    texts = [pieces[index][1].text for index in phrase]
    # A code among ordinary words stands for itself, unless it may end a name, as "ETF" does.
    text = pieces[clicked][1].text
    is_code = _CODE.fullmatch(text) and not all(map(_CODE.fullmatch, texts))
    is_name_ending = text.isalpha() and len(texts) > 2 and not pieces[clicked - 1][1].text.endswith("(")
    if handler.is_code or len(phrase) > _LONGEST_NAME or (is_code and not is_name_ending):
        return word
    return phrase[:-1] if len(phrase) > 1 and texts[-1] in "-–—•·|" else phrase


def _phrase(pieces: Sequence[tuple[int, PlacedWord]], clicked: int) -> range:
    """Between wide gaps, and after any label that ends in a colon or a dash."""

    def is_last(index: int) -> bool:
        return pieces[index][1].ends_phrase or _ENDS_CLAUSE.search(pieces[index][1].text) is not None

    start = next((index + 1 for index in range(clicked - 1, -1, -1) if is_last(index)), 0)
    return range(start, next(index for index in range(clicked, len(pieces)) if is_last(index)) + 1)


def _date_at(
    pieces: Sequence[tuple[int, PlacedWord]], clicked: int, word: Sequence[int], handler: TypeHandler
) -> Sequence[int]:
    """The date that the piece is, or is part of. It may run over to the next line."""
    near = range(max(clicked - 4, 0), min(clicked + 5, len(pieces)))
    words = RunningText([pieces[index][1] for index in near])
    spans = (near[start : printed.end] for start, printed in printings(words, handler, Conventions()))
    return next((span for span in spans if clicked in span), word)
