"""A table's columns: the bands in which its cells stand, and the headings over them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from extraction.layout.lines import Token
from extraction.lessons.printed.bodies import Body, CutLine, is_sentence
from extraction.lessons.printed.words import topic
from extraction.tables.blocks import Band, measure_spaces
from extraction.tables.headers import Heading, headings_over
from extraction.text.numbers import is_nil

_YEAR = re.compile(r"(?:19|20)\d\d\W*")
_FOOTNOTE_MARK = re.compile(r"(?:\(\w\) ?)+")
_MOST_HEADING_LINES, _MOST_OPENING_LINES = 7, 4
_LONGEST_HEADING = 70
# In points.
_WIDEST_HEADING = 60


@dataclass(frozen=True, slots=True)
class Head:
    """The lines above a table's first row, from the top down, and each band's headings."""

    caption: Sequence[CutLine]
    lines: Sequence[CutLine]
    # Headings of sections, and the start of a wrapped label.
    opening: Sequence[CutLine]
    headings: list[list[Heading]]


def bands_of(rows: Sequence[CutLine]) -> list[Band]:
    """From the left. Here a band's `figures` are all its cells."""
    bands: list[Band] = []
    # The fullest lines go first, so that a long label or a stray figure cannot bridge two columns.
    for row in sorted(rows, key=lambda row: -len(row.cells)):
        for cell in row.cells:
            _place(cell, bands)
    row_of = {id(cell): id(row) for row in rows for cell in row.cells}
    whole: list[Band] = []
    for band in sorted(bands, key=lambda band: band.left):
        last = whole[-1] if whole else None
        if last and _is_footnote_marks(band, last):
            continue
        apart = last and {row_of[id(c)] for c in last.figures}.isdisjoint(row_of[id(c)] for c in band.figures)
        if last and apart and _may_be_one(last, band):
            last.right, last.figures = max(last.right, band.right), last.figures + band.figures
        else:
            whole.append(band)
    # A table that is only figures, such as one line under a row of years, is given an empty column of labels.
    are_codes = len(rows) > 2 and all(cell.text.rstrip(".").isdigit() for cell in whole[0].figures)
    edge = whole[0].left - _WIDEST_HEADING
    return [Band(edge - 1, edge, []), *whole] if all(map(holds_figures, whole)) and not are_codes else whole


def holds_figures(band: Band) -> bool:
    amounts = sum(cell.is_number and not _YEAR.fullmatch(cell.text) for cell in band.figures)
    return 2 * amounts > len(band.figures)


def label_band(bands: Sequence[Band]) -> int:
    """The band that names the rows: the first of words or years, if there is one."""
    texts = [index for index, band in enumerate(bands) if not holds_figures(band)]
    worded = (index for index in texts if any(cell.is_wordy for cell in bands[index].figures))
    return 0 if texts[:1] == [0] else next(worded, 0)


def head_of(body: Body, bands: Sequence[Band]) -> Head:
    before = list(body.before)
    opening: list[CutLine] = []
    while before and len(opening) < _MOST_OPENING_LINES and opens_rows(before[-1], bands):
        opening.insert(0, before.pop())
    lines: list[CutLine] = []
    while before and len(lines) < _MOST_HEADING_LINES and _heads_columns(before[-1], lines, bands):
        lines.insert(0, before.pop())
    if not lines:
        # With no headings between, only the nearest of these can be told from the caption.
        near = [each for each in opening[-1:] if _gap(each, body.lines[0]) < 1 and not each.cells[0].text[0].islower()]
        before, opening = [*before, *opening[: len(opening) - len(near)]], near
    return Head(before, lines, opening, _headings(lines, bands))


def _place(cell: Token, bands: list[Band]) -> None:
    touched = [band for band in bands if band.overlap(cell) > 0.5]
    if not touched:
        bands.append(Band(cell.left, cell.right, [cell]))
        return
    band = min(touched, key=lambda band: abs(band.right - cell.right) if cell.is_number else band.left)
    band.figures.append(cell)
    if len(touched) == 1:
        band.left, band.right = min(band.left, cell.left), max(band.right, cell.right)


def _is_footnote_marks(band: Band, last: Band) -> bool:
    are_marks = all(_FOOTNOTE_MARK.fullmatch(cell.text) for cell in band.figures)
    return are_marks and len(band.figures) < len(last.figures) and band.distance(last) < 1.5 * band.figures[0].height


def _may_be_one(left: Band, right: Band) -> bool:
    """For two bands that share no line: labels at two indents, or figures and the dashes or words that stand in."""
    if not holds_figures(left) and not holds_figures(right):
        return True
    has_dashes = any(all(is_nil(cell.text) for cell in band.figures) for band in (left, right))
    return left.distance(right) < (3 if has_dashes else 1) * right.figures[0].height


def _gap(upper: CutLine, lower: CutLine) -> float:
    """In line heights."""
    return (lower.line.whole.top - upper.line.whole.bottom) / lower.line.whole.height


def opens_rows(line: CutLine, bands: Sequence[Band]) -> bool:
    labels = label_band(bands)
    reach = next((band.left for band in bands[labels + 1 :] if holds_figures(band)), bands[-1].right)
    edge = bands[labels + 1].left if bands[labels + 1 :] else reach
    first = line.cells[0]
    is_left = first.right < reach and first.left < min(edge, (bands[labels].left + reach) / 2)
    return len(line.cells) == 1 and is_left and not is_sentence(first.text) and not first.text.endswith(".")


def _heads_columns(line: CutLine, lower: Sequence[CutLine], bands: Sequence[Band]) -> bool:
    first, start = line.cells[0], bands[0].left
    if lower and _gap(line, lower[0]) > 2.2:
        return False
    if len(line.cells) > 1:
        second = bands[min(1, len(bands) - 1)]
        is_prose = len(first.text) > _LONGEST_HEADING and first.right > second.left
        return not is_prose and line.cells[-1].right > second.left - 40
    # A lone phrase that starts at the margin is a title or prose, or else a part of the heading over the labels.
    is_inside = first.left > start + 0.25 * (bands[-1].right - start) or first.left > bands[0].right
    return is_inside and len(first.text) < _LONGEST_HEADING


def _headings(lines: Sequence[CutLine], bands: Sequence[Band]) -> list[list[Heading]]:
    figures = bands[1:]
    if figures and all(map(holds_figures, figures)):
        measure_spaces(figures, bands[0].left)
        # A lone column is taken to be narrow, but its heading may stand anywhere right of the labels.
        if len(figures) == 1:
            figures[0].space_left = min(figures[0].space_left, max(bands[0].right, figures[0].left - 90))
        over = _without_strays(headings_over([each.line for each in lines], figures), figures)
        edge = min((heading.token.left for own in over for heading in own), default=figures[0].left)
        corner = (each.cells[0] for each in lines if each.cells[0].left < min(edge, bands[0].right))
        return [[Heading(cell, True) for cell in corner], *over]
    headings: list[list[Heading]] = [[] for _ in bands]
    for line in lines:
        for rank, cell in enumerate(line.cells):
            nearest = max(range(len(bands)), key=lambda index: bands[index].overlap(cell))
            headings[rank if len(line.cells) == len(bands) else nearest].append(Heading(cell, True))
    return headings


def _without_strays(headings: list[list[Heading]], bands: Sequence[Band]) -> list[list[Heading]]:
    """Words that stand right over one column span others only if the next heading on their line spans as many."""
    widths = Counter(heading.token for own in headings for heading in own)

    def is_stray(token: Token) -> bool:
        level = [widths[other] for other in widths if other != token and abs(other.middle - token.middle) < 3]
        is_over_one = any(abs(band.centre - token.centre) < 2.5 * token.height for band in bands)
        return bool(topic(token.text) and level) and is_over_one and widths[token] not in level

    return [[heading for heading in own if heading.direct or not is_stray(heading.token)] for own in headings]
