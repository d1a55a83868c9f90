"""Split each line of a table into its label and its cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from extraction.layout.lines import Line, Token, joined
from extraction.tables.blocks import Band
from extraction.tables.model import Cell
from extraction.tables.rows import Entry
from extraction.text.folding import spaced
from extraction.text.numbers import decimal_mark_shown_by, is_nil, parse_number
from extraction.text.vocabulary import word_pattern

_BULLET = re.compile(r"^(?:[-–—•·▪*]\s*)+")


@dataclass(frozen=True, slots=True)
class NumberStyle:
    decimal_mark: str
    certain: bool


def number_style(figures: Sequence[Token], lines: Sequence[Line]) -> NumberStyle:
    """Decide what "18.000" means in a table: by its other numbers, else the page's, else the page's language."""
    texts = [figure.text for figure in figures]
    either_way = [text for text in texts if (number := parse_number(text)) and number.depends_on_mark]
    if not either_way:
        return NumberStyle(".", certain=True)
    on_page = [token.text for line in lines for token in line.tokens if token.text[-1:] in "0123456789)"]
    if mark := decimal_mark_shown_by(texts) or decimal_mark_shown_by(t for t in on_page if "." in t and "," in t):
        return NumberStyle(mark, certain=True)
    points, commas = sum("." in text for text in either_way), sum("," in text for text in either_way)
    if any(re.search(r"\d[ '’]\d{3}", text) for text in texts):
        return NumberStyle("," if commas > points else ".", certain=True)
    if commas >= points:
        return NumberStyle(".", certain=True)
    words = spaced(" ".join(line.whole.text for line in lines))
    continental = len(word_pattern("language.decimal_comma").findall(words))
    shown = decimal_mark_shown_by(on_page)
    if shown == "," or continental > len(word_pattern("language.decimal_point").findall(words)):
        return NumberStyle(",", certain=shown == "," or points >= 5)
    whole_numbers = any(re.fullmatch(r"\D*[1-9]\d{0,2}\D*", text) for text in texts)
    return NumberStyle("," if points >= 5 and whole_numbers else ".", certain=False)


def entries_of(
    lines: Sequence[Line], after: Sequence[Line], bands: Sequence[Band], style: NumberStyle, page: int
) -> list[Entry]:
    """`after` may hold the end of the last row's label."""
    columns = {figure: index for index, band in enumerate(bands) for figure in band.figures}
    entries = []
    for line in lines:
        placed = {columns[figure]: figure for figure in line.figures if figure in columns}
        placed |= _touching_label(line, bands, placed)
        cells = tuple(_cell(index, figure, style, page) for index, figure in sorted(placed.items()))
        label = _label(line.without([*placed.values(), *line.figures]), bands, has_cells=bool(cells))
        if cells or label:
            entries.append(Entry([label] if label else [], cells, line.whole.middle))
    for line in after:
        if label := _label(line, bands, has_cells=False):
            entries.append(Entry([label], (), line.whole.middle))
    return entries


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


def _cell(column: int, figure: Token, style: NumberStyle, page: int) -> Cell:
    number = parse_number(figure.text, style.decimal_mark)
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
    text = _BULLET.sub("", label.text)
    return Token(text, label.left, label.top, label.right, label.bottom, label.box, label.bold)
