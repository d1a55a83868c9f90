"""A page as phrases, and what stands beside or below each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from extraction.funds.cells import Cell, cells_of, is_sign
from extraction.layout.lines import Token, joined, lines_of, upright_tokens
from extraction.pages import Page

# Gaps that part phrases, in line heights. Column headings can stand nearly as close as words do.
USUAL_GAP, TIGHT_GAP = 0.75, 0.42
_MARK = re.compile(r"(?:\(?[\da-e]\)?,?)+|\W+")


@dataclass(frozen=True, slots=True, eq=False)
class Phrase:
    """Either words, or `cells`."""

    tokens: tuple[Token, ...]
    whole: Token
    line: int
    cells: tuple[Cell, ...]

    @property
    def is_mark(self) -> bool:
        """A footnote's mark that is not raised."""
        return (
            len(self.whole.text) <= 6 and _MARK.fullmatch(self.whole.text) is not None and self.whole.text not in "-–—"
        )

    def overlap(self, other: Token) -> float:
        return min(self.whole.right, other.right) - max(self.whole.left, other.left)


class Sheet:
    def __init__(self, page: Page, gap: float = USUAL_GAP) -> None:
        self.page = page
        tokens = next(iter(upright_tokens(page)), [])
        self.lines = [list(_phrases(line.tokens, index, gap)) for index, line in enumerate(lines_of(tokens))]
        self.phrases = [phrase for line in self.lines for phrase in line]

    def beside(self, label: Phrase) -> list[Cell]:
        """The cells to the right of a label: on its line, or half a line off, where they centre on a wrapped one."""
        edge, height = label.whole.right, label.whole.height
        rows = [
            [phrase for phrase in line if phrase.whole.left >= edge - 1 and phrase is not label]
            for line in self.lines[max(0, label.line - 2) : label.line + 3]
        ]
        rows = [row for row in rows if row and abs(row[0].whole.middle - label.whole.middle) < 0.8 * height]
        wall = min((p.whole.left for row in rows for p in row if not p.cells and not p.is_mark), default=float("inf"))
        for row in sorted(rows, key=lambda row: abs(row[0].whole.middle - label.whole.middle)):
            clear = [phrase for phrase in row if phrase.whole.left < wall]
            while len(clear) > 1 and clear[0].is_mark and clear[1].cells[:1] and clear[1].cells[0].is_rate:
                clear = clear[1:]
            if cells := [cell for phrase in clear for cell in phrase.cells]:
                return cells
        return []

    def below(self, upper: Phrase) -> Phrase | None:
        """The nearest phrase under this one. A figure may be aligned a little to the side of its heading."""
        height = upper.whole.height
        for line in self.lines[upper.line + 1 : upper.line + 16]:
            under = [phrase for phrase in line if phrase.overlap(upper.whole) > 0]
            if not under and len(line) > 2:
                under = [phrase for phrase in line if phrase.cells and phrase.overlap(upper.whole) > -height]
            if under and under[0].whole.middle - upper.whole.middle > 0.5 * height:
                return under[0]
        return None

    def above(self, token: Token, *, lines: int) -> list[Phrase]:
        """The phrases over a token, nearest first."""
        higher = [line for line in self.lines if line and line[0].whole.middle < token.top]
        return [
            phrase for line in reversed(higher[-lines:]) for phrase in line if phrase.overlap(token) > -token.height / 2
        ]


def _phrases(tokens: Sequence[Token], line: int, gap: float) -> Iterator[Phrase]:
    runs: list[list[Token]] = []
    for token in tokens:
        if not runs or token.left - runs[-1][-1].right > gap * min(token.height, runs[-1][-1].height):
            runs.append([])
        runs[-1].append(token)
    for run in runs:
        for part in _label_and_cells(run):
            if not all(map(is_sign, part)):
                yield Phrase(tuple(part), joined(part), line, tuple(cells_of(part)))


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
