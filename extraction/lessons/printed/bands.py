"""A table's columns: the bands in which its cells stand."""

import re
from collections.abc import Sequence

from extraction.layout.lines import Token
from extraction.lessons.printed.bodies import CutLine
from extraction.tables.blocks import Band
from extraction.text.numbers import is_nil

_YEAR = re.compile(r"(?:19|20)\d\d\W*")
_FOOTNOTE_MARK = re.compile(r"(?:\(\w\) ?)+")
# In points.
_WIDEST_HEADING = 60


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
