"""Running text that can be searched for a phrase and still say where each word stands."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate

from extraction.geometry import Box, Spot, enclosing
from extraction.pages import Document, Word
from extraction.text.folding import spaced
from extraction.text.vocabulary import word_pattern


class Prose:
    """The words of some pages in the order they were written, which follows columns where geometry would cross them."""

    def __init__(self, document: Document, pages: Iterable[int]) -> None:
        placed = [(number, word) for number in pages for word in document.page(number).words if not word.raised]
        self.pages = [number for number, _ in placed]
        self.words: list[Word] = [word for _, word in placed]
        forms = [f"{form} " if (form := spaced(word.text)) else "" for word in self.words]
        self._ends = list(accumulate(map(len, forms)))
        self._text = "".join(forms)
        turns = Counter((number, word.turn) for number, word in placed)
        self._turns = dict(sorted(turns, key=turns.__getitem__))

    def find(self, key: str, within: range | None = None) -> Iterator[range]:
        """The words of each occurrence of a vocabulary entry."""
        within = self.clipped(0, len(self.words)) if within is None else within
        if within:
            start = self._ends[within.start - 1] if within.start else 0
            for match in word_pattern(key).finditer(self._text, start, self._ends[within.stop - 1]):
                yield range(bisect_right(self._ends, match.start()), bisect_right(self._ends, match.end() - 1) + 1)

    def leads_to(self, key: str, index: int, *, reach: int = 0) -> range | None:
        """The entry's occurrence that ends at most `reach` words before this one, punctuation apart."""
        for cue in self.find(key, self.clipped(index - reach - 14, index)):
            if sum(bool(spaced(word.text)) for word in self.words[cue.stop : index]) <= reach:
                return cue
        return None

    def clipped(self, start: int, stop: int) -> range:
        return range(max(0, start), min(len(self.words), stop))

    def sentence_after(self, index: int, *, longest: int) -> range:
        span = self.clipped(index, index + longest)
        ends = (each + 1 for each in span if re.search(r"[a-z]{3}[.!?]$", self.words[each].text))
        return range(span.start, next(ends, span.stop))

    def text(self, span: range) -> str:
        return " ".join(self.words[index].text for index in span)

    def upright(self, page: int, box: Box) -> Box:
        """Where the box would be if a page that is shown on its side were turned to be read."""
        return box.turned(self._turns.get(page, 0))

    def box(self, index: int) -> Box:
        return self.upright(self.pages[index], self.words[index].box)

    def spot(self, span: range) -> Spot:
        page = self.pages[span.start]
        boxes = (self.words[index].box for index in span if self.pages[index] == page)
        return Spot(page, enclosing(boxes), self.text(span))
