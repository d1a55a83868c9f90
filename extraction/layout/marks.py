"""A first page's phrases and where they stand. Forms that print the same words in the same places have one layout."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise
from statistics import median
from typing import NamedTuple

from extraction.layout.form_labels import is_question
from extraction.layout.form_page import form_page
from extraction.layout.lines import Token
from extraction.pages import Document, Page
from extraction.text.folding import has_digit, spaced
from extraction.text.labels import letters
from extraction.text.vocabulary import has_word, whole_pattern

_MOST_MARKS, _MOST_CHARACTERS, _MOST_WORDS = 160, 120, 150
_SHORT_PHRASE = 8
# A form has so many short phrases, and they are this share of all its phrases.
_PHRASES_OF_A_FORM, _SHARE_OF_A_FORM = 8, 0.5
# Or else, as under long instructions, it has so many questions, and so many of them have a short answer.
_QUESTIONS_OF_A_FORM, _ANSWERS_OF_A_FORM = 4, 2
_WORDS_OF_A_COVER = 200
_PRINTINGS_A_WORD = 3
_SMALLEST, _LARGEST = 0.75, 1.33
# How far a word may be from its place, as parts of the page. Boxes grow downward more than sideways.
_ACROSS, _DOWN = 0.03, 0.06
_RIGHT_MARGIN, _LONGER_NAME = 0.86, 0.2


class Mark(NamedTuple):
    """The edges are fractions of the upright page."""

    text: str
    left: float
    top: float
    right: float
    # How much its type stands out: its height over the page's usual one, and more for bold type and capitals.
    weight: float = 1.0


Point = tuple[float, float]
# The places of each word.
Words = dict[str, list[Point]]


class Fit(NamedTuple):
    """The share of words that stand in their places, once the layout has been scaled and shifted by so much."""

    share: float = 0.0
    across: float = 0.0
    down: float = 0.0
    scale: float = 1.0

    def on_page(self, x: float, y: float) -> Point:
        return x * self.scale + self.across, y * self.scale + self.down

    def on_layout(self, x: float, y: float) -> Point:
        return round((x - self.across) / self.scale, 3), round((y - self.down) / self.scale, 3)


def form_pages(document: Document) -> range:
    """Its pages, without a fax's cover."""
    has_cover = document.page_count > 1 and _is_cover(document.page(1)) and bool(document.page(2).words)
    return range(1 + has_cover, document.page_count + 1)


def first_page_marks(document: Document) -> tuple[Mark, ...]:
    """From the top down, without the phrases that have no letters."""
    return _marks_on(document.page(form_pages(document)[0]))


def is_form(marks: Sequence[Mark]) -> bool:
    """Whether the page is mostly labels and boxes, unlike a letter or a cover."""
    labels = sum(map(_may_be_label, marks))
    answers = sum(is_question(one.text) and _may_be_label(other) for one, other in pairwise(marks))
    asks = sum(is_question(each.text) for each in marks) >= _QUESTIONS_OF_A_FORM and answers >= _ANSWERS_OF_A_FORM
    return labels >= _PHRASES_OF_A_FORM and (asks or labels >= _SHARE_OF_A_FORM * len(marks))


def words_in(marks: Iterable[Mark]) -> set[str]:
    return {word for mark in marks for word, _ in _placed(mark)}


def placed_words(marks: Iterable[Mark]) -> Words:
    """Of the short phrases and the questions. A word's place is estimated from its rank in the phrase."""
    places: Words = defaultdict(list)
    for mark in filter(_may_be_label, marks):
        for word, point in islice(_placed(mark), _fixed_length(mark)):
            places[word].append(point)
    return {word: points[:_PRINTINGS_A_WORD] for word, points in list(places.items())[:_MOST_WORDS]}


def fit(words: Words, layout: Words) -> Fit:
    shared = words.keys() & layout.keys()
    single = [(words[each][0], layout[each][0]) for each in shared if len(words[each]) == len(layout[each]) == 1]
    if not single:
        return Fit()
    fits = []
    for scale in dict.fromkeys((1, _scale(single))):
        across, down = (median(here[axis] - scale * there[axis] for here, there in single) for axis in (0, 1))
        shift = Fit(0, across, down, scale)
        in_place = sum(_is_in_place(words[each], layout[each], shift) for each in shared)
        fits.append(shift._replace(share=in_place / max(min(len(words), len(layout)), _PHRASES_OF_A_FORM)))
    return max(fits, key=lambda each: (each.share, each.scale != 1))


def fixed_words(pages: Sequence[Words]) -> Words:
    """The words that most of a layout's pages print in one place. They stand as on the first page that has them."""
    shifts = [fit(each, pages[0]) for each in pages]
    aligned = [
        {word: [by.on_layout(*point) for point in points] for word, points in each.items()}
        for each, by in zip(pages, shifts, strict=True)
    ]
    first: Words = {word: points for each in reversed(aligned) for word, points in each.items()}
    counts = Counter(word for each in aligned for word in each if _is_in_place(each[word], first[word], Fit()))
    return {word: first[word] for word, count in counts.items() if count > len(pages) / 2}


def mark_at(marks: Iterable[Mark], place: Point, shift: Fit) -> Mark | None:
    """The one that stands at a place of the layout."""
    x, y = shift.on_page(*place)
    near = (each for each in marks if stands_at(each, place, shift))
    return min(near, key=lambda each: (abs(each.left - x) >= _ACROSS / 2, abs(each.top - y)), default=None)


def stands_at(mark: Mark, place: Point, shift: Fit) -> bool:
    """A phrase that is centred on the page, or ends at its right margin, starts wherever its length has it."""
    (left, top), (right, _) = shift.on_layout(mark.left, mark.top), shift.on_layout(mark.right, mark.top)
    is_set_otherwise = right > _RIGHT_MARGIN or abs((left + right) / 2 - 0.5) < _ACROSS / 2
    return abs(top - place[1]) < _DOWN / 6 and abs(left - place[0]) < (
        _LONGER_NAME if is_set_otherwise else _ACROSS / 2
    )


@lru_cache(maxsize=64)
def _marks_on(page: Page) -> tuple[Mark, ...]:
    form = form_page(page)
    worded = [each for each in form.phrases if letters(each.whole.text)]
    usual = median([each.whole.height for each in worded] or [1]) or 1

    def weight(token: Token) -> float:
        return round(token.height / usual * (1.1 if token.bold else 1) * (1.2 if token.text.isupper() else 1), 2)

    edges = ((each.whole, [round(edge, 3) for edge in form.place(each)[:3]]) for each in worded)
    marks = (Mark(token.text[:_MOST_CHARACTERS], x, y, right, weight(token)) for token, (x, y, right) in edges)
    return tuple(marks)[:_MOST_MARKS]


@lru_cache(maxsize=64)
def _is_cover(page: Page) -> bool:
    """Its title says so. In ordinary type, "Fax" labels a number."""
    titles = form_page(page).titles if len(page.words) < _WORDS_OF_A_COVER else ()
    return any(whole_pattern("form.cover").fullmatch(spaced(each)) for each in titles)


def _scale(pairs: Sequence[tuple[Point, Point]]) -> float:
    """From how far apart the same words are across the page, since boxes grow downward."""
    ordered = sorted(pairs, key=lambda pair: pair[1])
    far_apart = zip(ordered, ordered[len(ordered) // 2 :], strict=False)
    widths = [(other[0][0] - one[0][0], other[1][0] - one[1][0]) for one, other in far_apart]
    scale = median([here / there for here, there in widths if there > 4 * _ACROSS] or [1])
    return scale if _SMALLEST < scale < _LARGEST and abs(scale - 1) > _ACROSS else 1


def _is_in_place(here: Sequence[Point], there: Sequence[Point], shift: Fit) -> bool:
    expected = (shift.on_page(*each) for each in there)
    return any(abs(x - at[0]) < _ACROSS and abs(y - at[1]) < _DOWN for at in expected for x, y in here)


def _may_be_label(mark: Mark) -> bool:
    return len(mark.text.split()) <= _SHORT_PHRASE or is_question(mark.text)


def _fixed_length(mark: Mark) -> int | None:
    """How many of its words may be the form's own. A company's name, an address and a date are values."""
    label, colon, _ = mark.text.partition(":")
    if colon or is_question(label):
        return len(list(_placed(mark._replace(text=label + colon))))
    return 0 if has_digit(label) or has_word("issuer.legal_form", label.rpartition(" ")[2]) else None


def _placed(mark: Mark) -> Iterator[tuple[str, Point]]:
    offset, unit = 0, (mark.right - mark.left) / len(mark.text)
    for text in mark.text.split():
        if len(word := letters(text)) > 2 and not has_digit(text):
            yield word, (round(mark.left + offset * unit, 3), mark.top)
        offset += len(text) + 1
