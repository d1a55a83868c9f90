"""A fund document's page, whose phrases are labels or a fee table's cells."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from extraction.funds.cells import FeeCell, cells_of, is_sign
from extraction.layout.lines import Token, joined, lines_of, split_at_gaps, upright_tokens
from extraction.layout.page import PageLayout, Phrase
from extraction.pages import Page

# Gaps that part phrases, in line heights. Column headings can stand nearly as close as words do.
USUAL_GAP, TIGHT_GAP = 0.75, 0.42
_MARK = re.compile(r"(?:\(?[\da-e]\)?,?)+|\W+")


@dataclass(frozen=True, slots=True, eq=False)
class FundPhrase(Phrase):
    """Either words, or `cells`."""

    cells: tuple[FeeCell, ...]

    @property
    def is_figure(self) -> bool:
        return bool(self.cells)

    @property
    def is_mark(self) -> bool:
        """A footnote's mark that is not raised."""
        text = self.whole.text
        return len(text) <= 6 and _MARK.fullmatch(text) is not None and text not in "-–—"


class FundPage(PageLayout[FundPhrase]):
    """It is not cut into panels, because a fee table's labels and figures can look like two."""

    def __init__(self, page: Page, gap: float = USUAL_GAP) -> None:
        self.gap = gap
        lines = lines_of(next(iter(upright_tokens(page)), []))
        super().__init__(page, [list(_phrases(line.tokens, index, gap)) for index, line in enumerate(lines)])

    def cells_beside(self, label: FundPhrase) -> list[FeeCell]:
        """The cells to the right of a label, up to the next words."""
        rows = self.beside(label)
        wall = min((each.whole.left for row in rows for each in row if self._is_words(each)), default=float("inf"))
        for row in rows:
            clear = [phrase for phrase in row if phrase.whole.left < wall]
            while len(clear) > 1 and clear[0].is_mark and clear[1].cells[:1] and clear[1].cells[0].is_rate:
                clear = clear[1:]
            if cells := [cell for phrase in clear for cell in phrase.cells]:
                return cells
        return []

    def _is_words(self, phrase: FundPhrase) -> bool:
        """A line of a paragraph in the page's second column may open with a rate, as "80% of its assets" does."""
        if not phrase.cells:
            return not phrase.is_mark
        own = phrase.whole
        if phrase.cells[0].bare or own.left < 0.48 * self.page.width:
            return False
        over = (each for each in self.above(own, lines=3) if own.top - each.whole.bottom < own.height / 2)
        return any(
            abs(each.whole.left - own.left) < 1 and len(each.tokens) > 4 and each.whole.text[-1].isalpha()
            for each in over
        )


def fund_page(page: Page, gap: float = USUAL_GAP) -> FundPage:
    """The fields, the table and its lessons all ask for the same few pages."""
    return _fund_page(page, gap)


_fund_page = lru_cache(maxsize=32)(FundPage)


def _phrases(tokens: Sequence[Token], line: int, gap: float) -> Iterator[FundPhrase]:
    for run in split_at_gaps(tokens, gap):
        for part in _label_and_cells(run):
            if not all(map(is_sign, part)):
                yield FundPhrase(tuple(part), joined(part), line, 0, tuple(cells_of(part)))


def _label_and_cells(run: list[Token]) -> list[list[Token]]:
    """Parts a label from figures that it has run up to, as in "Entry charge: 5.00%"."""
    if not cells_of(run):
        for index in range(1, len(run)):
            after_colon = run[index - 1].text.endswith(":")
            if after_colon or run[index].text[-1] in "%)" or run[index].text[0] == "$" or run[index].text == "None":
                cells = cells_of(run[index:])
                if cells and (after_colon or cells[0].bare):
                    return [run[:index], run[index:]]
    return [run]
