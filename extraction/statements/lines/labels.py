"""The labels and sections of a statement's lines. No sum confirms a label, so it has doubts of its own."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from extraction.pages import Document, TextSource
from extraction.statements.lines.footing import Footing
from extraction.tables.model import Row
from extraction.tables.rows import ends_mid_phrase
from extraction.text.folding import spaced
from extraction.text.labels import is_a
from extraction.text.vocabulary import known_words
from extraction.values import Evidence, Value

_NO_LABEL = "No label was read for this line, and it is not a total."
_PART_OF_LABEL = "This may be only a part of the line's label."
_WITH_HEADING = "This label takes several lines, and the first may be a heading or a line of its own."
_MISSPELT = "This was read from a scan, and “{}” is printed nowhere else."
_SHORTEST_WORD = 4
# A heading of so many characters may be the first line of a label.
_LONG = 45


class Labels:
    def __init__(self, document: Document, footing: Footing) -> None:
        self._document, self._footing = document, footing
        self._has_capitals = 4 * sum(row.text[:1].islower() for row in footing.rows) < len(footing.rows)

    def value(self, index: int) -> Value:
        label = self._footing.rows[index].label
        value = Value(label.text, evidence=Evidence(label)) if label else Value(absent=True)
        value = replace(value, confidence=0.97)
        return value.doubted(doubt, confidence=0.8) if (doubt := self._doubt(index)) else value

    def _doubt(self, index: int) -> str | None:
        row = self._footing.rows[index]
        if not row.label:
            return None if index in self._footing.parts else _NO_LABEL
        if row.text.count("(") > row.text.count(")") or ends_mid_phrase(row.text) or self._lacks_start(row):
            return _PART_OF_LABEL
        if row.may_have_heading:
            return _WITH_HEADING
        if self._document.page(row.label.page).source is TextSource.OCR:
            words = (word for word in spaced(row.text).split() if len(word) >= _SHORTEST_WORD and word.isalpha())
            if odd := next((word for word in words if word not in known_words() and self._printed[word] < 2), None):
                return _MISSPELT.format(odd)
        return None

    def _lacks_start(self, row: Row) -> bool:
        first = row.text.split()[0]
        is_small = self._has_capitals and first.isalpha() and first.islower() and not is_a("row.subordinate", row.text)
        return is_small or (first[0].isdigit() and row.heading[-1:] not in ("", ":") and len(row.heading) > _LONG)

    @cached_property
    def _printed(self) -> Counter[str]:
        texts = map(self._document.text, range(1, self._document.page_count + 1))
        return Counter(word for text in texts for word in spaced(text).split())


def sections(footing: Footing) -> Iterator[tuple[str, ...]]:
    """Each row's headings. A section that a page break cuts goes on overleaf, as far as its total."""
    carried: tuple[str, ...] = ()
    for index, row in enumerate(footing.rows):
        above = footing.rows[index - 1]
        if row.section or not index or index - 1 in footing.parts:
            carried = ()
        elif above.cells[0].spot.page != row.cells[0].spot.page:
            carried = above.section or carried
        yield tuple(heading for heading in row.section or carried if not is_a("row.no_heading", heading))
