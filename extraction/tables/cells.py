"""Split each line of a table into its label and its cells."""

import re
from collections.abc import Sequence
from dataclasses import replace

from extraction.layout.lines import Line, Token, joined
from extraction.layout.number_style import NumberStyle
from extraction.tables.blocks import Band
from extraction.tables.model import Cell
from extraction.tables.rows import DraftRow, ends_mid_phrase
from extraction.text.numbers import cell_number, is_nil

_BULLET = re.compile(r"^(?:[-–—•·▪*]\s*)+")
_CODE = re.compile(r"^(?:[A-Z]{2}|[A-Z]{0,2}(?!(?:19|20)\d\d )\d{3,8}|\d(?:\.\d\d){1,5})(?: [-–])? (?=[^\W\d])")
_FEWEST_CODES = 4


def draft_rows(
    lines: Sequence[Line], after: Sequence[Line], bands: Sequence[Band], style: NumberStyle, page: int
) -> list[DraftRow]:
    """`after` may hold the end of the last row's label."""
    columns = {figure: index for index, band in enumerate(bands) for figure in band.figures}
    drafts: list[DraftRow] = []
    for line in lines:
        placed = {columns[figure]: figure for figure in line.figures if figure in columns}
        placed |= _touching_label(line, bands, placed)
        cells = tuple(figure_cell(index, figure, style, page) for index, figure in sorted(placed.items()))
        rest = line.without([*placed.values(), *line.figures])
        label = _label(rest, bands, has_cells=bool(cells)) or _end_of_label(line, bands, drafts)
        phrases = _beside_figures(rest, bands)
        if cells or label:
            drafts.append(DraftRow([label] if label else [], cells, line.whole.middle, phrases))
    for line in after:
        if label := _label(line, bands, has_cells=False):
            drafts.append(DraftRow([label], (), line.whole.middle, _beside_figures(line, bands)))
    return _without_codes(drafts)


def _end_of_label(line: Line, bands: Sequence[Band], drafts: Sequence[DraftRow]) -> Token | None:
    """A number with no words that ends a wrapped label, as the year of "issued at December 31, 2024" may."""
    above, own = drafts[-1].label[-1] if drafts and drafts[-1].label else None, line.phrases[0]
    is_under = above and abs(own.left - above.left) < 3 * own.height and own.right < bands[0].left
    return own if above and is_under and ends_mid_phrase(above.text) else None


def _beside_figures(rest: Line | None, bands: Sequence[Band]) -> list[Token]:
    phrases = (phrase for phrase in rest.phrases if phrase.is_wordy) if rest else ()
    return [phrase for phrase in phrases if not bands[0].left <= phrase.centre <= bands[-1].right]


def _without_codes(drafts: list[DraftRow]) -> list[DraftRow]:
    """Takes off the codes, if a form has set one of its own close before nearly every label."""
    labels = [draft.text for draft in drafts if draft.cells and draft.label]
    codes = {match[0] for match in map(_CODE.match, labels) if match}
    if len(codes) < max(_FEWEST_CODES, 0.8 * len(labels)):
        return drafts
    return [replace(d, label=[replace(line, text=_CODE.sub("", line.text)) for line in d.label]) for d in drafts]


def _touching_label(line: Line, bands: Sequence[Band], placed: dict[int, Token]) -> dict[int, Token]:
    """Numbers that a label runs up to, but which stand in a column."""
    found = {}
    for run in line.runs if placed or len(bands) == 1 else ():
        for token in (run[0], run[-1]):
            if token.is_number and token not in line.figures and not is_nil(token.text):
                aligned = (i for i, band in enumerate(bands) if abs(band.right - token.right) < 0.6 * token.height)
                if (index := next(aligned, None)) is not None and index not in placed and len(line.whole.text) < 160:
                    found[index] = token
    return found


def figure_cell(column: int, figure: Token, style: NumberStyle, page: int) -> Cell:
    number = cell_number(figure.text, style.decimal_mark)
    assert number is not None
    ambiguous = number.depends_on_mark and not style.certain
    return Cell(column, number.amount, figure.spot(page), number.unit, ambiguous, figure.uncertain)


def _label(rest: Line | None, bands: Sequence[Band], *, has_cells: bool) -> Token | None:
    """The line's words, without note references, and without a running title in the margin."""
    phrases = [phrase for phrase in rest.phrases if phrase.is_wordy] if rest else []
    inside = [phrase for phrase in phrases if phrase.left < bands[-1].right]
    if inside or not has_cells:
        phrases = inside if inside or bands[0].left > 150 else phrases
    if has_cells:
        phrases = [p for p in phrases if not any(band.left <= p.centre <= band.right for band in bands)] or phrases[:1]
    if not phrases:
        return None
    label = joined(phrases)
    return replace(label, text=_BULLET.sub("", label.text))
