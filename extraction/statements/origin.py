"""The language and country that a filing shows, which decide what a shared sign or abbreviation means in it."""

import re
from collections.abc import Iterable
from functools import cached_property

from extraction.pages import Document
from extraction.text.folding import spaced
from extraction.text.vocabulary import data_file, language_of

_OPENING_PAGES = 4
_PAGES_BEFORE_STATEMENTS, _PAGES_AFTER_STATEMENTS = 5, 10


class Origin:
    """From the opening pages, the statements and first notes, and the back cover. A country goes by its currency."""

    def __init__(self, document: Document, last_statement: int) -> None:
        near = range(last_statement - _PAGES_BEFORE_STATEMENTS, last_statement + _PAGES_AFTER_STATEMENTS + 1)
        numbers = {*range(1, _OPENING_PAGES + 1), *near, document.page_count}
        self.pages = sorted(number for number in numbers if 1 <= number <= document.page_count)
        self._document = document

    @cached_property
    def text(self) -> str:
        """Spaced."""
        return " ".join(spaced(self._document.text(number)) for number in self.pages)

    @cached_property
    def language(self) -> str:
        return language_of(self.text)

    @cached_property
    def country(self) -> str | None:
        """None unless the filing names one country's places far more often than any other's."""
        return clear_leader(self.places_named(self.likely_among(data_file("currencies")["places"])))

    def likely_among(self, codes: Iterable[str]) -> list[str]:
        """Those of the currencies that go with the language, or all if none does."""
        codes = list(codes)
        return [code for code in data_file("currencies")["languages"].get(self.language, ()) if code in codes] or codes

    def places_named(self, codes: Iterable[str]) -> dict[str, int]:
        places = data_file("currencies")["places"]
        return {code: len(re.findall(rf"\b(?:{'|'.join(places[code])})\b", self.text)) for code in codes}


def clear_leader(counts: dict[str, int]) -> str | None:
    best, *others = sorted(counts, key=lambda code: -counts[code])
    return best if not others or counts[best] > 2 * counts[others[0]] else None
