"""Minus signs, brackets and digits that the page shows beside a figure, but that no character explains."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import product
from statistics import median_low
from typing import NamedTuple

from PIL import Image

from extraction.geometry import Box
from extraction.pdf.child.characters import LOST_DIGIT
from extraction.pdf.child.glyph_shapes import is_bar, is_bracket, is_digit
from extraction.pdf.child.glyphs import Draw, Ink, Run
from extraction.pdf.child.shades import Shades
from extraction.pdf.child.words import box_of

_FIGURE = re.compile(r"\(?[$£€]?\d[\d.,'’]*(?:%|[a-z]{1,2})?\)?|[$£€]")
# In ems: how far from a figure its sign may start, and the part of the line that is looked at.
_REACH, _ABOVE, _BELOW = 1.5, 1.0, 0.4
_FURTHEST = {"-": 0.75, "(": 0.35, ")": 0.35, LOST_DIGIT: 0.2}
# In ems: the widest blank part of a cell, and how far from the baseline a ring round a figure may pass.
_CELL, _RING = 9.0, 1.5
_RULE = "rule"
_PIXELS_AN_EM = 30
_CONTRAST, _FAINT_CONTRAST = 60, 18


class _Mark(NamedTuple):
    """In pixels. `bow` is how far its top and bottom lie to the right of its middle, as those of "(" do."""

    left: int
    top: int
    right: int
    bottom: int
    bow: float


def with_drawn_signs(
    placed: list[tuple[Run, Box]], size: tuple[float, float], picture: Image.Image, draw: Draw
) -> list[tuple[Run, Box]]:
    """`picture` is the whole page, small and grey. Only where it shows stray ink is the page drawn larger."""
    rows: defaultdict[tuple[int, int], list[Run]] = defaultdict(list)
    for run, _ in placed:
        rows[run.style.turn, int(run.baseline // 4)].append(run)
    shades = picture.tobytes()

    def is_marked(run: Run, left: float, right: float) -> bool:
        """Looks only at the height of a minus sign, and a pixel clear of the type on both sides."""
        em, (width, height) = run.style.size, picture.size
        box = Ink(left + 1, run.baseline - 0.5 * em, right - 1, run.baseline - 0.15 * em).box(run.style.turn, size)
        first, last = max(0, round(box.left * width)), min(width, round(box.right * width))
        lines = range(max(0, round(box.top * height)), round(box.bottom * height))
        strips = {shades[line * width + first : line * width + last] for line in lines}
        patch = b"".join(strips)
        # A hairline is faint at this size. So is the seam between shaded cells, but that is the same all the way down.
        least = _FAINT_CONTRAST if len(strips) > 1 else _CONTRAST
        return right - left > 3 and bool(patch) and max(patch) - min(patch) > least

    def line_of(run: Run) -> list[Run]:
        row, reach = int(run.baseline // 4), int(run.style.size // 8) + 1
        near = (other for step in range(-reach, reach + 1) for other in rows.get((run.style.turn, row + step), ()))
        return [
            other for other in near if other is not run and abs(other.baseline - run.baseline) < 0.7 * run.style.size
        ]

    figures = {run: index for index, (run, _) in enumerate(placed) if run.style.painted and _FIGURE.fullmatch(run.text)}
    far = _far_minuses(list(figures), line_of, Shades(picture, size), draw)
    for run, start in far.items():
        # It is explained now, so the figure before it must not take it too.
        rows[run.style.turn, int(run.baseline // 4)].append(run._replace(text="-", start=start, end=start + 1))
    signed = list(placed)
    for run, index in figures.items():
        near = _FURTHEST["-"] * run.style.size + 2
        if run in far:
            signed[index] = run._replace(text="-" + run.text), placed[index][1]
        elif is_marked(run, run.start - near, run.start) or is_marked(run, run.end, run.end + near):
            before, after = _gaps_beside(run, line_of(run))
            if is_marked(run, before.left, before.right) or is_marked(run, after.left, after.right):
                run = _signed(run, before, after, draw)
                signed[index] = run, box_of(run, *size) or placed[index][1]
    return signed


def _gaps_beside(run: Run, others: list[Run]) -> tuple[Ink, Ink]:
    em = run.style.size
    left = max([run.start - _REACH * em, *(other.end + 0.1 * em for other in others if other.start < run.start)])
    right = min([run.end + _REACH * em, *(other.start - 0.1 * em for other in others if other.end > run.end)])
    top, bottom = run.baseline - _ABOVE * em, run.baseline + _BELOW * em
    return Ink(left, top, run.start, bottom), Ink(run.end, top, right, bottom)


def _signed(run: Run, before: Ink, after: Ink, draw: Draw) -> Run:
    em = run.style.size
    opening, start = _nearest_sign(run, before, draw)
    closing, end = _nearest_sign(run, after, draw)
    if {opening, closing} <= {"-", _RULE}:
        return run  # A chart's gridline passes behind it.
    sides = ((opening, start), (closing, end))
    if any(sign in ("(", ")", LOST_DIGIT) and _is_ringed(run, edge, draw) for sign, edge in sides):
        return run
    if opening in ("(", "-", LOST_DIGIT) and run.text[0] != "(":
        run = run._replace(text=opening + run.text, start=start)
    # A bar further off is the next figure's sign, or a dash for nil.
    is_minus = closing == "-" and end - run.end < 0.85 * em and after.right - end > 0.5 * em
    if run.text[-1] not in ").,$£€" and (closing in (")", LOST_DIGIT) or is_minus):
        run = run._replace(text=run.text + closing, end=end)
    return run


def _is_ringed(run: Run, edge: float, draw: Draw) -> bool:
    """Whether the curve whose outer side is at `edge` goes on both over and under the figure, as no bracket does."""
    # A ring that was drawn by hand may be open in the middle, so look a fifth of the way in.
    em, inside = run.style.size, run.start + (0.2 if edge < run.start else 0.8) * (run.end - run.start)
    left, right = min(edge, inside) - 0.3 * em, max(edge, inside) + 0.3 * em
    area = Ink(left, run.baseline - _RING * em, right, run.baseline + _RING * em)
    rows = _inked_rows(draw(area, run.style.turn, _PIXELS_AN_EM / em))
    inked = {(x, y) for y, row in enumerate(rows) for x, shade in enumerate(row) if shade}
    points = [(x, y) for x, y in inked if abs(left + x * em / _PIXELS_AN_EM - edge) < 0.1 * em]
    points = [(x, y) for x, y in points if -0.2 < _RING - y / _PIXELS_AN_EM < 0.8]
    for x, y in points:
        joined = inked.intersection(product((x - 1, x, x + 1), (y - 1, y, y + 1)))
        inked -= joined
        points += joined
    heights = [_RING - y / _PIXELS_AN_EM for x, y in points if x == int((inside - left) * _PIXELS_AN_EM / em)]
    return bool(heights) and max(heights) > 0.74 and min(heights) < -0.05


def _far_minuses(
    figures: list[Run], line_of: Callable[[Run], list[Run]], shades: Shades, draw: Draw
) -> dict[Run, float]:
    """Where the minus signs start that stand at the far side of their figures' cells, as a spreadsheet sets them."""
    found, is_certain = {}, False
    for run in figures:
        em = run.style.size
        last = max((each for each in line_of(run) if each.start < run.start), key=lambda each: each.end, default=None)
        left = max(run.start - _CELL * em, last.end + 0.1 * em) if last else run.start - _CELL * em
        gap = Ink(left, run.baseline - _ABOVE * em, run.start, run.baseline + _BELOW * em)
        if last is None or run.text[0] in "($£€" or not _may_hold_bar(run, gap, shades):
            continue
        sign, start = _nearest_sign(run, gap, draw, {"-": _CELL})
        # A bar in a column of its own is a dash for nil, and one close after a word is part of the label.
        passed = sum(each.style.turn == run.style.turn and start < each.end < run.start for each in figures)
        is_apart = start - last.end > _FURTHEST["-"] * em
        if sign == "-" and run.start - start > em and passed < 2 and (is_apart or _FIGURE.fullmatch(last.text)):
            found[run] = start
            is_certain = is_certain or is_apart or last.text in "$£€"
    # If all of them follow close on another figure, they are that figure's.
    return found if is_certain else {}


def _may_hold_bar(run: Run, gap: Ink, shades: Shades) -> bool:
    """A quick look for a short mark at the height of a minus sign, with the same paper above and below it."""
    em = run.style.size
    above, *rows, below = (
        shades.row(run, gap.left + 1, gap.right - 2, run.baseline - height * em)
        for height in (0.62, 0.42, 0.35, 0.28, 0.21, 0.02)
    )
    return any(
        1 < sum(abs(shade - paper) > _FAINT_CONTRAST for shade, paper in zip(row, above, strict=False)) < 1.5 * em
        for row in set(rows) - {above, below}
    )


def _nearest_sign(run: Run, gap: Ink, draw: Draw, furthest: dict[str, float] = _FURTHEST) -> tuple[str, float]:
    """What the mark next to the figure is, if it is a sign or one more digit, and where its far edge is."""
    em, is_before = run.style.size, gap.left < run.start
    if gap.right - gap.left < 0.2 * em:
        return "", 0
    picture = draw(gap, run.style.turn, _PIXELS_AN_EM / em)
    across, down = (gap.right - gap.left) / picture.width, (gap.bottom - gap.top) / picture.height
    marks = _marks(picture)
    for left, top, right, bottom, bow in marks[:: -1 if is_before else 1]:
        near, far = (picture.width - right, left) if is_before else (left, right)
        if right - left <= 3 and near == 0:
            continue  # The edge of the figure's own ink.
        shape = (right - left) * across / em, (bottom - top) * down / em, (gap.top + bottom * down - run.baseline) / em
        if is_bracket(*shape) and abs(bow) > 1:
            sign = "(" if bow > 0 else ")"
        else:
            sign = "-" if is_bar(*shape) else LOST_DIGIT if is_digit(*shape) else ""
        # A mark that runs out of the gap, or a bar that repeats, is part of something larger: a rule or a leader.
        repeats = sign == "-" and sum((mark.top, mark.bottom) == (top, bottom) for mark in marks) > 1
        is_whole = 0 < far < picture.width and top > 0 and bottom < picture.height and not repeats
        # The gap cuts a digit short where the rest of its figure follows.
        is_whole = is_whole or (sign == LOST_DIGIT and top > 0 and bottom < picture.height)
        if not is_whole and is_bar(0.5, *shape[1:]):
            return _RULE, 0
        return sign if is_whole and near * across < furthest.get(sign, 0) * em else "", gap.left + far * across
    return "", 0


def _marks(picture: Image.Image) -> list[_Mark]:
    """The marks that reach the middle of the line, from left to right, without the rules and bands that cross it."""
    rows, (width, height) = _inked_rows(picture), picture.size
    middle = slice(height // 4, 3 * height // 4)
    band = b"".join(rows[middle])
    marks = []
    for left, right in _stretches(1 in band[x::width] for x in range(width)):
        parts = _stretches(1 in row[left:right] for row in rows)
        top, bottom = min(parts, key=lambda part: abs(sum(part) - height))
        first, centre, last = (
            rows[y].index(1, left) + rows[y].rindex(1, left, right) for y in (top, (top + bottom) // 2, bottom - 1)
        )
        marks.append(_Mark(left, top, right, bottom, (first + last) / 4 - centre / 2))
    return marks


def _inked_rows(picture: Image.Image) -> list[bytes]:
    """1 for ink and 0 for paper. A rule or a band that crosses the whole picture counts as paper."""
    shades, width = picture.tobytes(), picture.width
    ground = median_low(shades)
    inked = shades.translate(bytes(abs(shade - ground) > _CONTRAST for shade in range(256)))
    rows = (inked[start : start + width] for start in range(0, len(inked), width))
    return [row if 0 in row else bytes(width) for row in rows]


def _stretches(inked: Iterable[bool]) -> list[tuple[int, int]]:
    return [match.span() for match in re.finditer(b"\x01+", bytes(inked))]
