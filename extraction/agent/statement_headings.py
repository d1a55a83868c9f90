"""Going straight to the statements by their headings, instead of scoring every page."""

from collections.abc import Collection, Iterable
from functools import cached_property

from extraction.pages import Document
from extraction.statements.candidate_pages import find_candidate_pages
from extraction.statements.reading import Reading
from extraction.tables.model import Table

# The other primary statements, and a statement's later pages, are within this many pages of a heading.
_NEIGHBOURHOOD = 3


def pages_headed(document: Document, headings: Iterable[str]) -> dict[str, list[int]]:
    """For each heading, the pages on which a line starts with it. Case and spaces do not count."""
    starts = {heading: f"\n{_without_spaces(heading)}" for heading in headings}
    found: dict[str, list[int]] = {heading: [] for heading in starts}
    for number in range(1, document.page_count + 1):
        text = f"\n{_without_spaces(document.text(number))}"
        for heading, start in starts.items():
            if start in text:
                found[heading].append(number)
    return found


def around(document: Document, pages: Iterable[int]) -> list[int]:
    near = {page + offset for page in pages for offset in range(-_NEIGHBOURHOOD, _NEIGHBOURHOOD + 1)}
    return sorted(page for page in near if 1 <= page <= document.page_count)


def _without_spaces(text: str) -> str:
    return text.lower().replace(" ", "").replace("\xa0", "").replace("\r", "\n")


class GuidedReading(Reading):
    """Takes the primary statements from a few pages. The rest are searched only if a lesson asks for another table."""

    def __init__(self, document: Document, doc_type: str, window: Collection[int]) -> None:
        super().__init__(document, doc_type)
        self._window = frozenset(window)
        self._is_narrow = True
        self.candidate_pages = find_candidate_pages(document, among=sorted(self._window))

    @cached_property
    def statements(self) -> tuple[Table, ...]:
        self._search_other_pages()
        return super().statements

    def tables_on(self, page: int) -> tuple[Table, ...]:
        if page not in self._window:
            self._search_other_pages()
        return super().tables_on(page)

    def _search_other_pages(self) -> None:
        if self._is_narrow:
            self._is_narrow = False
            # Choose the primary statements first, so that the wider search cannot change them.
            for kind in {each.kind for each in self.candidate_pages}:
                self.primary(kind)
            beyond = [each for each in find_candidate_pages(self.document) if each.number not in self._window]
            self.candidate_pages = tuple(
                sorted((*self.candidate_pages, *beyond), key=lambda each: (-each.score, each.number))
            )
