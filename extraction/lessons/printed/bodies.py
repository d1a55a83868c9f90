"""Finding the stretches of lines that are tables.

The reader of statements will not do for this: it takes a column of years for figures, and knows no column of text.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from extraction.layout.lines import Line, Token
from extraction.tables.blocks import Band, has_figures
from extraction.text.dates import find_dates
from extraction.text.numbers import is_nil
from extraction.text.vocabulary import has_word

_NO_FIGURE = re.compile(r"n/?[am]\.?|n\.[am]\.|\*+", re.I)
_SPAN_OF_YEARS = re.compile(r"(?:19|20)\d\d[-–—](?:19|20)\d\d")
_MOST_LINES_BETWEEN = 9
_FEWEST_TEXT_LINES = 3
_SENTENCE_WORDS = 9
_LONGEST_CELL = 90


@dataclass(frozen=True)
class CutLine:
    """A line, cut into what may be cells."""

    line: Line
    # Its cells, if something other than its own gaps has decided them.
    given: tuple[Token, ...] = ()

    @cached_property
    def cells(self) -> list[Token]:
        if self.given:
            return list(self.given)
        spans = [run for run in self.line.runs if _SPAN_OF_YEARS.fullmatch("".join(token.text for token in run))]
        figures = [each for each in self.line.figures if not any(each in run for run in spans)]
        rest = self.line.without(figures)
        words = [each for each in (rest.phrases if rest else ()) if _says_something(each.text)]
        cells = sorted([*figures, *words], key=lambda cell: cell.left)
        # A dash before words is a bullet.
        return cells[1:] if len(cells) > 1 and is_nil(cells[0].text) and cells[1].is_wordy else cells

    @cached_property
    def figures(self) -> list[Token]:
        """The first cell may be a year, a code or a number that only names the row."""
        figures = [each for each in self.cells[len(self.cells) > 1 :] if each.is_number]
        return figures if figures and has_figures(self.line) else []

    @property
    def is_row(self) -> bool:
        blanks = self.cells[1:]
        return bool(self.figures or (blanks and all(_NO_FIGURE.fullmatch(each.text) for each in blanks)))


@dataclass(frozen=True, slots=True)
class Body:
    """`rows` are those of `lines` that have cells. `before` and `after` reach the neighbouring tables."""

    before: Sequence[CutLine]
    lines: Sequence[CutLine]
    rows: Sequence[CutLine]
    after: Sequence[CutLine]
    # Its columns, if they are those of the last line of `before`.
    bands: Sequence[Band] = ()


def bodies_in(cut: Sequence[CutLine]) -> list[Body]:
    stretches = list(_rows_of_figures(cut))
    stretches = sorted([*stretches, *_rows_of_text(cut, stretches)])
    bodies = []
    for number, own in enumerate(stretches):
        start = stretches[number - 1][-1] + 1 if number else 0
        end = stretches[number + 1][0] if number + 1 < len(stretches) else len(cut)
        rows = [cut[index] for index in own]
        bodies.append(Body(cut[start : own[0]], cut[own[0] : own[-1] + 1], rows, cut[own[-1] + 1 : end]))
    return bodies


def is_sentence(text: str) -> bool:
    return len(text.split()) > _SENTENCE_WORDS and text.endswith((".", ":"))


def announces_table(text: str) -> bool:
    return has_word("label.announcing", text)


def _says_something(text: str) -> bool:
    return any(map(str.isalnum, text)) or is_nil(text)


def _rows_of_figures(lines: Sequence[CutLine]) -> Iterator[list[int]]:
    stretch: list[int] = []
    for index, line in enumerate(lines):
        if not line.is_row:
            continue
        if stretch and _interrupts(lines[stretch[-1] + 1 : index], [lines[each] for each in stretch[-4:]], line):
            yield stretch
            stretch = []
        # A figure that is alone on its line can only be a total.
        if stretch or len(line.cells) > 1:
            stretch.append(index)
    if stretch:
        yield stretch


def _interrupts(between: Sequence[CutLine], rows: Sequence[CutLine], following: CutLine) -> bool:
    """Whether the lines between two rows are prose, or the headings of another table."""
    figures = [figure for row in rows for figure in row.figures]
    in_line = [each for each in following.figures if any(each.distance(other) < each.height for other in figures)]
    if len(between) > _MOST_LINES_BETWEEN or (figures and between and 2 * len(in_line) < len(following.figures)):
        return True
    figures += following.figures
    names = [cell for row in (*rows, following) for cell in row.cells if cell not in row.figures]

    def is_over_figures(cell: Token) -> bool:
        """A heading may be centred in a wide column, clear of its figures."""
        is_clear = all(cell.overlap(name) < 0 for name in names) and any(name.right < cell.left for name in names)
        return any(cell.overlap(figure) > (-6 * cell.height if is_clear else 0) for figure in figures)

    over = [line for line in between if any(map(is_over_figures, line.cells))]
    is_prose = any(is_sentence(line.line.whole.text) and (line in over or len(between) > 1) for line in between[:-1])
    is_prose |= bool(over) and is_sentence(" ".join(line.line.whole.text for line in between))
    is_prose |= any(announces_table(line.line.whole.text) for line in between)
    return len(over) > 1 or any(len(line.cells) > 1 for line in over) or is_prose


def _rows_of_text(lines: Sequence[CutLine], taken: Sequence[list[int]]) -> Iterator[list[int]]:
    """Tables without figures. The first line is their headings, unless it has a date, as a row would."""
    in_tables = {index for stretch in taken for index in range(stretch[0], stretch[-1] + 1)}
    stretch: list[int] = []
    for index, line in enumerate([*lines, None]):
        if line and index not in in_tables and _goes_on(line, lines[stretch[-1]] if stretch else None):
            is_full = len(line.cells) > 1 and (not stretch or line.cells[0].overlap(lines[stretch[0]].cells[0]) > -20)
            stretch += [index] * is_full
            continue
        heads_figures = stretch and index in in_tables and index - stretch[-1] < 4
        if len(stretch) >= _FEWEST_TEXT_LINES and not heads_figures:
            yield stretch[not find_dates(lines[stretch[0]].line.whole.text) :]
        stretch = []


def _goes_on(line: CutLine, last: CutLine | None) -> bool:
    if any(len(cell.text) > _LONGEST_CELL for cell in line.cells):
        return False
    if last is None or len(line.cells) > 1:
        return len(line.cells) > 1
    return sum(line.cells[0].overlap(cell) > 0 for cell in last.cells) == 1
