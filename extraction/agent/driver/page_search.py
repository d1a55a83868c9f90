"""Which pages a worker is shown."""

import math
from collections import Counter
from functools import cached_property

from extraction.fields import FieldSpec
from extraction.statements.candidate_pages import MAIN_KINDS
from extraction.statements.finders import FINDERS
from extraction.statements.reading import Reading
from extraction.text.folding import spaced

_PAGES_A_FIELD = 2
_STEM = 6


class PageSearch:
    """Finds pages by words, the rarer counting for more."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading

    def search(self, words: str, limit: int, *, context: str = "") -> list[int]:
        scores: Counter[int] = Counter()
        for terms, weight in ((_terms(words), 1.0), (_terms(context) - _terms(words), 0.3)):
            for term in sorted(terms):
                pages = [number for number, printed in self._pages.items() if term in printed]
                for number in pages:
                    scores[number] += round(1000 * weight * math.log(1 + len(self._pages) / len(pages)))
        return sorted(scores, key=lambda number: (-scores[number], number))[:limit]

    def pages_for(self, spec: FieldSpec) -> tuple[int, ...]:
        """A built-in field's own statement; for any other, a primary statement that names it, or the likeliest."""
        reading, finder = self._reading, FINDERS.get(spec.name)
        if finder and (table := reading.primary(finder.kind)):
            return table.pages
        statements = [page for kind in MAIN_KINDS if (table := reading.primary(kind)) for page in table.pages]
        if spec.name in ("period_end", "currency"):
            return tuple(dict.fromkeys((1, *statements[:1])))
        naming = [page for page in statements if spec.type.is_numeric and _terms(spec.label) <= self._pages[page]]
        return tuple(naming[:1] or self.search(spec.label, _PAGES_A_FIELD, context=spec.description) or [1])

    @cached_property
    def _pages(self) -> dict[int, set[str]]:
        document = self._reading.document
        return {number: _terms(document.text(number)) for number in range(1, document.page_count + 1)}


def _terms(text: str) -> set[str]:
    """The stems of its words, so that a plural finds its singular in any of the languages."""
    return {word[:3] + word[3:].rstrip("es")[: _STEM - 3] for word in spaced(text).split() if len(word) > 2}
