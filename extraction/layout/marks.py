"""A first page's phrases and where they stand. Forms that print the same words in the same places have one layout."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import median
from typing import NamedTuple

from extraction.layout.form_page import form_page
from extraction.pages import Document
from extraction.text.labels import letters

_MOST_MARKS, _MOST_CHARACTERS, _MOST_WORDS = 160, 120, 150
_SHORT_PHRASE = 8
# A form has so many short phrases, and they are this share of all its phrases.
_PHRASES_OF_A_FORM, _SHARE_OF_A_FORM = 8, 0.5
_PRINTINGS_A_WORD = 3
# How far a word may be from its place, as parts of the page. Boxes grow downward more than sideways.
_ACROSS, _DOWN = 0.03, 0.06


class Mark(NamedTuple):
    """The edges are fractions of the upright page."""

    text: str
    left: float
    top: float
    right: float


Point = tuple[float, float]
# The places of each word.
Words = dict[str, list[Point]]


class Fit(NamedTuple):
    """The share of words that stand in their places, once the page has been shifted by so much."""

    share: float = 0.0
    across: float = 0.0
    down: float = 0.0


def first_page_marks(document: Document) -> tuple[Mark, ...]:
    """From the top down, without the phrases that have no letters."""
    page = form_page(document.page(1))
    worded = ((each.whole.text, page.place(each)) for each in page.phrases if letters(each.whole.text))
    marks = (Mark(text[:_MOST_CHARACTERS], *(round(edge, 3) for edge in box[:3])) for text, box in worded)
    return tuple(marks)[:_MOST_MARKS]


def is_form(marks: Sequence[Mark]) -> bool:
    """Whether the page is mostly labels and boxes, unlike a letter or a cover."""
    short = sum(map(_is_short, marks))
    return short >= _PHRASES_OF_A_FORM and short >= _SHARE_OF_A_FORM * len(marks)


def words_in(marks: Iterable[Mark]) -> set[str]:
    return {word for mark in marks for word, _ in _placed(mark)}


def placed_words(marks: Iterable[Mark]) -> Words:
    """Of the short phrases. A word's place is estimated from its rank in the phrase."""
    places: Words = defaultdict(list)
    for mark in filter(_is_short, marks):
        for word, point in _placed(mark):
            places[word].append(point)
    return {word: points[:_PRINTINGS_A_WORD] for word, points in list(places.items())[:_MOST_WORDS]}


def fit(words: Words, layout: Words) -> Fit:
    shared = words.keys() & layout.keys()
    single = [(words[each][0], layout[each][0]) for each in shared if len(words[each]) == len(layout[each]) == 1]
    if not single:
        return Fit()
    across, down = (median(here[axis] - there[axis] for here, there in single) for axis in (0, 1))
    shift = Fit(0, across, down)
    in_place = sum(_is_in_place(words[each], layout[each], shift) for each in shared)
    return shift._replace(share=in_place / max(min(len(words), len(layout)), _PHRASES_OF_A_FORM))


def fixed_words(pages: Sequence[Words]) -> Words:
    """The words that most of a layout's pages print in one place. They stand as on the first page that has them."""
    shifts = [fit(each, pages[0]) for each in pages]
    aligned = [
        {word: [(round(x - by.across, 3), round(y - by.down, 3)) for x, y in points] for word, points in each.items()}
        for each, by in zip(pages, shifts, strict=True)
    ]
    first: Words = {word: points for each in reversed(aligned) for word, points in each.items()}
    counts = Counter(word for each in aligned for word in each if _is_in_place(each[word], first[word], Fit()))
    return {word: first[word] for word, count in counts.items() if count > len(pages) / 2}


def mark_at(marks: Iterable[Mark], place: Point, shift: Fit) -> Mark | None:
    """The one that starts at a place of the layout."""
    x, y = place[0] + shift.across, place[1] + shift.down
    near = (each for each in marks if abs(each.left - x) < _ACROSS / 2 and abs(each.top - y) < _DOWN / 6)
    return min(near, key=lambda each: abs(each.top - y), default=None)


def _is_in_place(here: Sequence[Point], there: Sequence[Point], shift: Fit) -> bool:
    return any(
        abs(x - other_x - shift.across) < _ACROSS and abs(y - other_y - shift.down) < _DOWN
        for x, y in here
        for other_x, other_y in there
    )


def _is_short(mark: Mark) -> bool:
    return len(mark.text.split()) <= _SHORT_PHRASE


def _placed(mark: Mark) -> Iterator[tuple[str, Point]]:
    offset, unit = 0, (mark.right - mark.left) / len(mark.text)
    for text in mark.text.split():
        if len(word := letters(text)) > 2 and not any(map(str.isdigit, text)):
            yield word, (round(mark.left + offset * unit, 3), mark.top)
        offset += len(text) + 1
