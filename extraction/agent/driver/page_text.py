"""Which pages a worker is shown, and how."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from extraction.fields import FieldSpec
from extraction.layout.lines import Line
from extraction.llm.hidden_text import visible_page
from extraction.llm.untrusted import WITHHELD, gives_orders
from extraction.pages import Document
from extraction.statements.finders import FINDERS
from extraction.statements.reading import Reading
from extraction.tables.reader import lines_on
from extraction.text.folding import spaced

_MOST_CHARACTERS = 7000
_PAGES_A_FIELD = 2
_STEM = 6


@dataclass(frozen=True, slots=True)
class ShownLine:
    line: Line
    withheld: bool

    @property
    def text(self) -> str:
        return WITHHELD if self.withheld else " | ".join(phrase.text for phrase in self.line.phrases)


def shown_lines(document: Document, page: int) -> list[ShownLine]:
    """An order may be wrapped, so the rest of its sentence is withheld with it."""
    lines = lines_on(visible_page(document, page))
    texts = [line.whole.text for line in lines]
    shown: list[ShownLine] = []
    for index, line in enumerate(lines):
        following = " ".join(texts[index + 1 : index + 2])
        starts = gives_orders(texts[index]) or (
            gives_orders(f"{texts[index]} {following}") and not gives_orders(following)
        )
        runs_on = bool(shown) and shown[-1].withheld and not texts[index - 1].endswith((".", "!"))
        shown.append(ShownLine(line, starts or (runs_on and len(line.phrases) == 1 and not texts[index].istitle())))
    return shown


def page_text(document: Document, page: int) -> str:
    text = "\n".join(each.text for each in shown_lines(document, page))
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}\n[the page is cut short here]"


class PageIndex:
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
        statements = self._statement_pages
        if spec.name in ("period_end", "currency"):
            return tuple(dict.fromkeys((1, *statements[:1])))
        naming = [page for page in statements if spec.type.is_numeric and _terms(spec.label) <= self._pages[page]]
        return tuple(naming[:1] or self.search(spec.label, _PAGES_A_FIELD, context=spec.description) or [1])

    @cached_property
    def _statement_pages(self) -> Sequence[int]:
        kinds = dict.fromkeys(finder.kind for finder in FINDERS.values())
        return [page for kind in kinds if (table := self._reading.primary(kind)) for page in table.pages]

    @cached_property
    def _pages(self) -> dict[int, set[str]]:
        document = self._reading.document
        return {number: _terms(document.text(number)) for number in range(1, document.page_count + 1)}


def _terms(text: str) -> set[str]:
    """Cut short, so that a plural finds its singular in any of the languages."""
    return {word[:3] + word[3:].rstrip("es")[: _STEM - 3] for word in spaced(text).split() if len(word) > 2}
