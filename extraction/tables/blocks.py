"""Find the blocks of a panel's lines that are tables, and the vertical bands in which their figures stand."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from extraction.layout.lines import Extent, Line, Token
from extraction.layout.panels import Panel
from extraction.tables.titles import kind_of_title
from extraction.text.dates import parse_period
from extraction.text.labels import is_a
from extraction.text.numbers import is_nil

_HEADING_FIGURE = re.compile(r"\(?(?:19[89]\d|20[0-6]\d)\)?(?:[*†‡]+|\(\w\)|-)?|\D{0,4}000\)?")
_FOOTNOTE_MARK = re.compile(r"[-(]\d\)?")
_DAY = re.compile(r"[0-3]?\d[,.]?")
_PAGE_NUMBER = re.compile(r"\d{1,3}")


@dataclass(frozen=True, slots=True)
class Block:
    """`body` runs from the first line of figures to the last; `before` and `after` reach the neighbouring tables."""

    before: Sequence[Line]
    body: Sequence[Line]
    after: Sequence[Line]


@dataclass(slots=True)
class Band(Extent):
    """The horizontal extent of a column's figures."""

    left: float
    right: float
    figures: list[Token]
    # Where the column's own space starts, over which its heading may be centred.
    space_left: float = 0.0
    # True of the last column if the rows have a second label, in another language, on its right.
    before_labels: bool = False

    def distance_to_space(self, token: Token) -> float:
        """How far the token's centre is from the column's own space."""
        return max(self.space_left + token.height / 2 - token.centre, token.centre - self.right - token.height / 2, 0)


def blocks_of(panel: Panel) -> list[Block]:
    lines = panel.lines
    stretches: list[list[int]] = []
    for index, line in enumerate(lines):
        if not has_figures(line) or is_page_number(lines, index) or _is_wrapped_day(lines, index):
            continue
        rows = [lines[each] for each in stretches[-1]] if stretches else []
        if rows and not _interrupts(lines[stretches[-1][-1] + 1 : index], rows, line):
            stretches[-1].append(index)
        else:
            stretches.append([index])
    stretches = [stretch for stretch in stretches if len(stretch) > 1 or _is_labelled(lines[stretch[0]])]
    blocks = []
    for number, stretch in enumerate(stretches):
        start = stretches[number - 1][-1] + 1 if number else 0
        end = stretches[number + 1][0] if number + 1 < len(stretches) else len(lines)
        before = [*(() if number else _after_last_figures(panel.above)), *lines[start : stretch[0]]]
        blocks.append(Block(before, lines[stretch[0] : stretch[-1] + 1], lines[stretch[-1] + 1 : end]))
    return blocks


def has_figures(line: Line) -> bool:
    """Years and "£000" head columns; they are not figures."""
    figures = line.figures
    years = sum(_HEADING_FIGURE.fullmatch(figure.text) is not None for figure in figures)
    if years == len(figures) or numbers_columns(line):
        return False
    if all(_FOOTNOTE_MARK.fullmatch(figure.text) for figure in figures) and _heads_columns(line):
        return False
    if len(figures) == 1 and _PAGE_NUMBER.fullmatch(figures[0].text):
        # A page number or a row's number, left of the words.
        return figures[0] is not line.tokens[0] or len(line.tokens) == 1
    marks = sum(re.fullmatch(r"\(?\d\)?|\W", figure.text) is not None for figure in figures)
    return years < 2 or years + marks < len(figures)


def numbers_columns(line: Line) -> bool:
    """A form may number its columns under their headings: 1, 2, 3, 4."""
    return len(line.tokens) > 2 and all(token.text.strip("()") == str(n) for n, token in enumerate(line.tokens, 1))


def _heads_columns(line: Line) -> bool:
    return any(is_a("header.note", phrase.text) for phrase in line.phrases[1:])


def _is_wrapped_day(lines: Sequence[Line], index: int) -> bool:
    """Whether the line's numbers are the days of dates whose months are on the line above or below."""
    line = lines[index]
    if not all(_DAY.fullmatch(figure.text) for figure in line.figures):
        return False
    if any(phrase.is_wordy for phrase in line.phrases) and line.figures[0].text[-1].isdigit():
        return False
    near = [phrase for other in lines[max(index - 1, 0) : index + 2] for phrase in other.phrases]
    months = [phrase for phrase in near if (period := parse_period(phrase.text)).month and not period.day]
    return all(any(month.overlap(figure) > 0 for month in months) for figure in line.figures)


def bands_of(body: Sequence[Line]) -> list[Band]:
    rows = [line for line in body if has_figures(line)]
    figures = [figure for line in rows for figure in line.figures]
    bands: list[Band] = []
    # The fullest lines go first, so that one stray figure cannot bridge two columns.
    for line in sorted(rows, key=lambda line: -len(line.figures)):
        for figure in line.figures:
            if not is_nil(figure.text):
                _place(figure, bands)
    for dash in (figure for figure in figures if is_nil(figure.text)):
        nearest = min(bands, key=lambda band: band.distance(dash), default=None)
        if nearest and nearest.distance(dash) < 1.5 * dash.height:
            nearest.figures.append(dash)
        else:
            bands.append(Band(dash.left, dash.right, [dash]))
    return sorted(bands, key=lambda band: band.left)


def measure_spaces(bands: Sequence[Band], labels_start: float) -> None:
    """Sets `space_left`: the right edge of the band before or, for the first, the usual width of a column away."""
    neighbours = {id(band): left for left, band in pairwise(bands) if not left.centre < labels_start < band.centre}
    pitches = [band.right - neighbours[id(band)].right for band in bands if id(band) in neighbours]
    for band in bands:
        width = median(pitches) if pitches else 6 * band.figures[0].height
        band.space_left = neighbours[id(band)].right if id(band) in neighbours else min(band.right - width, band.left)


def _place(figure: Token, bands: list[Band]) -> None:
    touched = [band for band in bands if band.overlap(figure) > 0.5]
    if not touched:
        bands.append(Band(figure.left, figure.right, [figure]))
        return
    band = min(touched, key=lambda band: abs(band.right - figure.right))
    band.figures.append(figure)
    if len(touched) == 1:
        band.left, band.right = min(band.left, figure.left), max(band.right, figure.right)


def _interrupts(between: Sequence[Line], rows: Sequence[Line], following: Line) -> bool:
    """Whether the lines between two rows of figures start another table."""
    if not between:
        return False
    if len(between) > 9 and not _are_blank_rows(between, rows[-1], following):
        return True
    left = median(line.figures[-1].left for line in rows)
    first = median(line.figures[-min(2, len(line.figures))].left for line in rows)
    prose = 0
    for line in between:
        if kind_of_title(line.phrases[0].text):
            return True
        # A period over the figures heads a new table. So do several periods, wherever their columns stand.
        dated = [phrase for phrase in line.phrases if len(phrase.text) < 60 and parse_period(phrase.text).year]
        if len(dated) > 1 or any(phrase.right > first and phrase.left > first - 90 for phrase in dated):
            return True
        prose += any(phrase.left < first - 90 and phrase.right > left for phrase in line.phrases)
    return prose >= 2 or (prose == 1 and between[-1].whole.text.endswith("."))


def _are_blank_rows(between: Sequence[Line], last: Line, following: Line) -> bool:
    """A form prints every row that it has, with or without figures, and its columns go on after the blank ones."""
    edges = [figure.right for figure in last.figures]
    in_line = any(abs(following.figures[-1].right - edge) < 4 for edge in edges)
    in_columns = (each for line in between for each in line.phrases if each.left < edges[-1] < each.right + 30)
    return in_line and not any(in_columns) and not any(line.whole.text.endswith(".") for line in between)


def is_page_number(lines: Sequence[Line], index: int) -> bool:
    """A lone small number, set apart at the top or the foot of the page."""
    line = lines[index]
    if len(line.figures) != 1 or not _PAGE_NUMBER.fullmatch(line.figures[0].text):
        return False
    if index >= len(lines) - 2 and index > 0:
        return line.whole.top - lines[index - 1].whole.bottom > 1.2 * line.whole.height or len(line.tokens) == 1
    return index < 2 and line.whole.box.top < 0.08


def _is_labelled(line: Line) -> bool:
    return any(phrase.is_wordy for phrase in line.phrases) or len(line.figures) > 1


def _after_last_figures(lines: Sequence[Line]) -> Sequence[Line]:
    last = max((index for index, line in enumerate(lines) if len(line.figures) > 1 and has_figures(line)), default=-1)
    return lines[last + 1 :]
