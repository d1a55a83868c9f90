"""Words one after another, which can be searched and still say where each stands."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain
from typing import Self

from extraction.field_types import Conventions, Printed, TypeHandler
from extraction.geometry import Box, Spot, enclosing
from extraction.layout.lines import Line
from extraction.pages import Document
from extraction.text.equality import text_key
from extraction.text.folding import spaced
from extraction.text.vocabulary import word_pattern

# Parts a label from a value that is glued to it by a colon or a dash, and a long dash from the figure after it.
GLUED_LABEL = re.compile(r"(?<=[^\W\d][:–—])(?=[\w$£€])|(?<=^—)(?=[\d$£€])")


@dataclass(frozen=True, slots=True)
class PlacedWord:
    """A phrase is a line, or the part of one between wide gaps. Words in written order know neither."""

    text: str
    box: Box
    page: int
    turn: int = 0
    line: int = 0
    starts_phrase: bool = False
    ends_phrase: bool = False


class RunningText:
    """A span is a range of indices into `words`."""

    def __init__(self, words: Sequence[PlacedWord]) -> None:
        self.words = words
        self.texts = [word.text for word in words]
        # For a type's `read`, which must know where a line or a phrase ends.
        self.texts_with_breaks = [word.text + "\n" * word.ends_phrase for word in words]

    @classmethod
    def of_lines(cls, page: int, lines: Iterable[Line]) -> Self:
        """In the order of the lines."""
        words = []
        for number, line in enumerate(lines):
            for run in line.runs:
                pieces = [(piece, token.box) for token in run for piece in GLUED_LABEL.split(token.text)]
                words += [
                    PlacedWord(text, box, page, line=number, starts_phrase=at == 0, ends_phrase=at == len(pieces) - 1)
                    for at, (text, box) in enumerate(pieces)
                ]
        return cls(words)

    @classmethod
    def as_written(cls, document: Document, pages: Iterable[int]) -> Self:
        """In the order in which the file holds them, which follows columns of text that a line would cross."""
        written = ((page, word) for page in pages for word in document.page(page).words if not word.raised)
        return cls([PlacedWord(word.text, word.box, page, word.turn) for page, word in written])

    def find(self, key: str, within: range | None = None) -> Iterator[range]:
        """The words of each occurrence of a vocabulary entry."""
        return self._spans(word_pattern(key), self.clipped(0, len(self.words)) if within is None else within)

    def spelling(self, text: str) -> Iterator[range]:
        """The words of each occurrence of the text, whatever its case, spacing and punctuation."""
        letters = " ?".join(map(re.escape, spaced(text).replace(" ", "")))
        return self._spans(re.compile(rf"(?<!\S){letters}(?!\S)"), range(len(self.words) if letters else 0))

    def leads_to(self, key: str, index: int, *, reach: int = 0) -> range | None:
        """The entry's occurrence that ends at most `reach` words before this one, punctuation apart."""
        for cue in self.find(key, self.clipped(index - reach - 14, index)):
            if sum(bool(spaced(text)) for text in self.texts[cue.stop : index]) <= reach:
                return cue
        return None

    def clipped(self, start: int, stop: int) -> range:
        return range(max(0, start), min(len(self.words), stop))

    def sentence_after(self, index: int, *, longest: int) -> range:
        span = self.clipped(index, index + longest)
        ends = (each + 1 for each in span if re.search(r"[a-z]{3}[.!?]$", self.texts[each]))
        return range(span.start, next(ends, span.stop))

    def text(self, span: range) -> str:
        return " ".join(self.texts[max(span.start, 0) : max(span.stop, 0)])

    def upright(self, page: int, box: Box) -> Box:
        """Where the box would be if a page that is shown on its side were turned to be read."""
        return box.turned(self._turns.get(page, 0))

    def box(self, index: int) -> Box:
        return self.upright(self.words[index].page, self.words[index].box)

    def spot(self, span: range) -> Spot:
        words = self.words[span.start : span.stop]
        page = words[0].page
        return Spot(page, enclosing(word.box for word in words if word.page == page), self.text(span))

    def _spans(self, pattern: re.Pattern[str], within: range) -> Iterator[range]:
        stream, ends = self._stream
        if within:
            for match in pattern.finditer(stream, ends[within.start - 1] if within.start else 0, ends[within.stop - 1]):
                yield range(bisect_right(ends, match.start()), bisect_right(ends, match.end() - 1) + 1)

    @cached_property
    def _stream(self) -> tuple[str, list[int]]:
        """All the words as spaced text, and where in it each ends."""
        forms = [f"{form} " if (form := spaced(text)) else "" for text in self.texts]
        return "".join(forms), list(accumulate(map(len, forms)))

    @cached_property
    def _turns(self) -> dict[int, int]:
        """Each page's commonest direction of writing."""
        turns = Counter((word.page, word.turn) for word in self.words)
        return dict(sorted(turns, key=turns.__getitem__))


def spans_of(words: RunningText, handler: TypeHandler, text: str) -> Iterator[range]:
    """The words of each printing of a text or a date."""
    if not handler.has_own_form:
        # The spelling leaves out signs, so "AA+" must not be found at "AA-".
        wanted = re.compile(rf"{re.escape(text_key(text))}(?![-+])")
        return (span for span in words.spelling(text) if wanted.search(text_key(words.text(span))))
    found = (printings(words, handler, Conventions(day_first=order)) for order in (False, True))
    spans = (range(start, each.end) for start, each in chain(*found) if each.text == text)
    # One word may hold two values, as a range of dates does.
    shared = (range(at, at + 1) for at, word in enumerate(words.texts) if handler.may_be_in(word, text))
    return iter(dict.fromkeys(chain(spans, shared)))


def printings(words: RunningText, handler: TypeHandler, conventions: Conventions) -> Iterator[tuple[int, Printed]]:
    """Every number, or every date, with the index of its first word."""
    found = ((index, handler.read(words.texts_with_breaks, index, conventions)) for index in range(len(words.texts)))
    return ((index, printed) for index, printed in found if printed)
