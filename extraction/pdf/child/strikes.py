"""Text that is struck out, found in a picture of the page without its text, so however the line was drawn."""

from itertools import groupby

from extraction.pdf.child.glyphs import Run
from extraction.pdf.child.shades import Shades
from extraction.pdf.child.words import touching

# In ems above the baseline. An underline is lower, and the rule over a total is higher.
_LOW, _HIGH = 0.14, 0.55
_LOWEST, _HIGHEST = 0.05, 0.68
_MIDDLE = (0.2, 0.45)
# In ems. A strike ends near its text, or at the edge of its cell; a rule or a chart's grid runs on.
_OVERSHOOT, _CELL_OVERSHOOT = 1.5, 6
_LINE_CONTRAST = 40
_SAME_SHADE = 12
# A slanting line passes above and below the ends of a word.
_STRUCK_SHARE = 0.6
_SHORTEST_PART = 3
_DASHES = "-–—―−─\u0336"


def may_be_struck(run: Run, background: Shades) -> bool:
    """A quick look, for which a coarse picture will do."""
    margin = min(run.style.size / 2, (run.end - run.start) / 2)
    middle = (run.start + run.end) / 2
    for x in (middle,) if run.text.isalpha() else (run.start + margin, run.end - margin, middle):
        column = background.column(run, x, _MIDDLE[0], _MIDDLE[1])
        if column and max(column) - min(column) > _SAME_SHADE:
            return True
    return False


def struck_out(glyphs: list[Run], background: Shades) -> list[Run]:
    lines = {glyph: height for glyph in glyphs if (height := _line_through(glyph, background)) is not None}
    crossed = [part for word in touching(glyphs) for part in _crossed_parts(word, lines)]
    drawn = [glyph for part in crossed if _is_strike(part, crossed, lines, background) for glyph in part]
    return drawn + _typed_over(glyphs)


def _typed_over(glyphs: list[Run]) -> list[Run]:
    """Words that dashes were typed over afterwards, as on a typewriter, and those dashes."""
    struck = []
    words = list(touching(glyphs))
    for place, dashes in enumerate(words):
        if len(dashes) > 1 and all(glyph.text in _DASHES for glyph in dashes):
            start, end, baseline = dashes[0].start, dashes[-1].end, dashes[0].baseline
            under = [
                glyph
                for word in words[:place]
                if abs(word[0].baseline - baseline) < _MIDDLE[0] * word[0].style.size
                and min(end, word[-1].end) - max(start, word[0].start) > _STRUCK_SHARE * (word[-1].end - word[0].start)
                for glyph in word
            ]
            struck += under + dashes if under else []
    return struck


def _line_through(glyph: Run, background: Shades) -> float | None:
    """How many ems above the baseline a thin line crosses it, with the same plain paper above and below."""
    low, high = -0.05, 0.78
    column = background.column(glyph, (glyph.start + glyph.end) / 2, low, high)
    if len(column) < 5 or max(column) - min(column) < _LINE_CONTRAST:
        return None
    paper = sorted(column)[len(column) // 2]
    if 3 * column.count(paper) < len(column):  # A photograph is never quite even.
        return None
    inked = [index for index, shade in enumerate(column) if abs(shade - paper) > _SAME_SHADE]
    # The rule under the figure, or over it, may reach into the column too.
    stretches = [[index for _, index in each] for _, each in groupby(enumerate(inked), lambda pair: pair[1] - pair[0])]
    inner = [each for each in stretches if each[0] > 0 and each[-1] < len(column) - 1]
    if not 1 <= len(inner) <= 2 or 2 * len(inked) > len(column) + 1:
        return None
    central = min(inner, key=lambda each: abs(each[0] + each[-1] - len(column)))
    darkest = max(central, key=lambda index: abs(column[index] - paper))
    if abs(column[darkest] - paper) < _LINE_CONTRAST:
        return None
    height = background.height_in_column(glyph, high, darkest)
    return height if _LOWEST <= height <= _HIGHEST else None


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


def _is_strike(part: list[Run], crossed: list[list[Run]], lines: dict[Run, float], background: Shades) -> bool:
    glyph = next(glyph for glyph in part if glyph in lines)
    size, x = glyph.style.size, (glyph.start + glyph.end) / 2
    y = glyph.baseline - lines[glyph] * size
    row = [each for each in crossed if abs(each[0].baseline - glyph.baseline) < size / 2]
    reach = size * (_CELL_OVERSHOOT if _MIDDLE[0] <= _mean_height(part, lines) <= _MIDDLE[1] else _OVERSHOOT)
    start, end = min(each[0].start for each in row) - reach, max(each[-1].end for each in row) + reach
    line = background.row(glyph, x, x, y)

    def runs(left: float, right: float) -> bool:
        shades = background.row(glyph, left, right, y)
        return bool(shades and line) and all(abs(shade - line[0]) <= _SAME_SHADE for shade in shades)

    # Any stroke of a seal or a signature may cross one or two characters, so their line must be level.
    inset = 0.15 * (part[-1].end - part[0].start)
    is_line = len(part) >= _SHORTEST_PART or runs(part[0].start + inset, part[-1].end - inset)
    return is_line and not runs(start, x) and not runs(x, end)
