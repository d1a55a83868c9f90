"""Text that is struck out, found in a picture of the page without its text, so however the line was drawn."""

from collections.abc import Iterator
from itertools import groupby

from extraction.pdf.child.glyphs import Run
from extraction.pdf.child.shades import Shades

# In ems above the baseline. An underline is lower, and the rule over a total is higher.
_LOW, _HIGH = 0.14, 0.55
_MIDDLE = (0.2, 0.45)
# In ems. A strike ends near its text, or at the edge of its cell; a rule or a chart's grid runs on.
_OVERSHOOT, _CELL_OVERSHOOT = 1.5, 6
_WORD_GAP = 0.2
_LINE_CONTRAST = 40
_SAME_SHADE = 12
_STRUCK_SHARE = 0.7
_SHORTEST_PART = 3


def may_be_struck(run: Run, background: Shades) -> bool:
    """A quick look, for which a coarse picture will do."""
    margin = min(run.style.size / 2, (run.end - run.start) / 2)
    for x in (run.start + margin, run.end - margin, (run.start + run.end) / 2):
        column = background.column(run, x, _MIDDLE[0], _MIDDLE[1])
        if column and max(column) - min(column) > _SAME_SHADE:
            return True
    return False


def without_struck(glyphs: list[Run], background: Shades) -> list[Run]:
    lines = {glyph: height for glyph in glyphs if (height := _line_through(glyph, background)) is not None}
    if not lines:
        return glyphs
    crossed = [part for word in _words(glyphs) for part in _crossed_parts(word, lines)]
    struck = {glyph for part in crossed if _ends_near_text(part, crossed, lines, background) for glyph in part}
    return [glyph for glyph in glyphs if glyph not in struck]


def _line_through(glyph: Run, background: Shades) -> float | None:
    """How many ems above the baseline a thin line crosses it, with the same plain paper above and below."""
    low, high = 0.02, 0.7
    column = background.column(glyph, (glyph.start + glyph.end) / 2, low, high)
    if len(column) < 5 or max(column) - min(column) < _LINE_CONTRAST:
        return None
    paper = sorted(column)[len(column) // 2]
    inked = [index for index, shade in enumerate(column) if abs(shade - paper) > _SAME_SHADE]
    # The rule under the figure, or over it, may reach into the column too.
    stretches = [[index for _, index in each] for _, each in groupby(enumerate(inked), lambda pair: pair[1] - pair[0])]
    inner = [each for each in stretches if each[0] > 0 and each[-1] < len(column) - 1]
    if not 1 <= len(inner) <= 2 or 2 * len(inked) > len(column) + 1:
        return None
    darkest = max((index for each in inner for index in each), key=lambda index: abs(column[index] - paper))
    if abs(column[darkest] - paper) < _LINE_CONTRAST:
        return None
    return background.height_in_column(glyph, high, darkest)


def _words(glyphs: list[Run]) -> Iterator[list[Run]]:
    word: list[Run] = []
    for glyph in glyphs:
        reach = _WORD_GAP * glyph.style.size
        if word and max(abs(glyph.start - word[-1].end), abs(glyph.baseline - word[-1].baseline)) > reach:
            yield word
            word = []
        word.append(glyph)
    if word:
        yield word


def _crossed_parts(word: list[Run], lines: dict[Run, float]) -> list[list[Run]]:
    """The whole word, or a part that was set by itself, as tracked changes set the old figure against the new.

    A stray line through a digit or two must not shorten a figure.
    """
    parts = [list(part) for _, part in groupby(word, lambda glyph: id(glyph.style))]
    whole = [part for part in parts if len(part) >= _SHORTEST_PART and all(glyph in lines for glyph in part)]
    found = whole or ([word] if sum(glyph in lines for glyph in word) >= _STRUCK_SHARE * len(word) else [])
    return [part for part in found if _LOW <= _mean_height(part, lines) <= _HIGH]


def _mean_height(part: list[Run], lines: dict[Run, float]) -> float:
    heights = [lines[glyph] for glyph in part if glyph in lines]
    return sum(heights) / len(heights)


def _ends_near_text(part: list[Run], crossed: list[list[Run]], lines: dict[Run, float], background: Shades) -> bool:
    glyph = next(glyph for glyph in part if glyph in lines)
    size, x = glyph.style.size, (glyph.start + glyph.end) / 2
    y = glyph.baseline - lines[glyph] * size
    row = [each for each in crossed if abs(each[0].baseline - glyph.baseline) < size / 2]
    reach = size * (_CELL_OVERSHOOT if _MIDDLE[0] <= _mean_height(part, lines) <= _MIDDLE[1] else _OVERSHOOT)
    start, end = min(each[0].start for each in row) - reach, max(each[-1].end for each in row) + reach
    line = background.row(glyph, x, x, y)
    return not any(
        shades and line and all(abs(shade - line[0]) <= _SAME_SHADE for shade in shades)
        for shades in (background.row(glyph, start, x, y), background.row(glyph, x, end, y))
    )
