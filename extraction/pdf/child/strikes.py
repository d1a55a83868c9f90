"""Text that is struck out, found in a picture of the page without its text, so however the line was drawn."""

from itertools import groupby

from extraction.pdf.child.glyphs import Run
from extraction.pdf.child.shades import Shades
from extraction.pdf.child.words import touching

# In ems above the baseline. An underline is lower, and the rule over a total is higher.
_LOW, _HIGH = 0.14, 0.55
_MIDDLE = (0.2, 0.45)
# In ems. A strike ends near its text, or at the edge of its cell; a rule or a chart's grid runs on.
_OVERSHOOT, _CELL_OVERSHOOT = 1.5, 6
_LINE_CONTRAST = 40
_SAME_SHADE = 12
_STRUCK_SHARE = 0.7
_SHORTEST_PART = 3
# In ems: how far above or below a struck-out word its correction may stand, and how far its sign to the side.
_BETWEEN_LINES, _BESIDE = 1.5, 2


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
    if not lines:
        return []
    crossed = [part for word in touching(glyphs) for part in _crossed_parts(word, lines)]
    return [glyph for part in crossed if _is_strike(part, crossed, lines, background) for glyph in part]


def corrections(runs: list[Run], struck: list[Run]) -> dict[Run, float]:
    """The words that are written between the lines, over or under struck-out ones, and how far down their row is."""
    drops: dict[Run, float] = {}
    replaced: set[Run] = set()
    pairs = [
        (old.baseline - new.baseline, old, new)
        for old in struck
        for new in runs
        if 0.3 < abs(old.baseline - new.baseline) / old.style.size <= _BETWEEN_LINES and _is_in_line(new, old, 0)
    ]
    for drop, old, new in sorted(pairs, key=lambda pair: (round(abs(pair[0])), -pair[0])):
        if old in replaced or new in drops:
            continue
        olds, news = _row_of(old, struck), _row_of(new, runs)
        # A row of the table has a label, or a figure in a column where nothing is struck.
        if all(any(_is_in_line(each, other, _BESIDE) for other in olds) for each in news):
            drops |= dict.fromkeys(news, drop)
            replaced.update(other for other in olds if any(_is_in_line(each, other, 0) for each in news))
    return drops


def _row_of(run: Run, runs: list[Run]) -> list[Run]:
    reach = 0.3 * run.style.size
    return [each for each in runs if each.style.turn == run.style.turn and abs(each.baseline - run.baseline) <= reach]


def _is_in_line(new: Run, old: Run, ems: float) -> bool:
    gap = max(new.start, old.start) - min(new.end, old.end)
    return new.style.turn == old.style.turn and gap < ems * old.style.size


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
