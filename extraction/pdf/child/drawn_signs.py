"""Minus signs, brackets and digits that the page shows beside a figure, but that no character explains."""

import re
from collections import defaultdict
from collections.abc import Iterable
from statistics import median_low
from typing import NamedTuple

from PIL import Image

from extraction.geometry import Box
from extraction.pdf.child.characters import LOST_DIGIT
from extraction.pdf.child.glyph_shapes import is_bar, is_bracket, is_digit
from extraction.pdf.child.glyphs import Draw, Ink, Run
from extraction.pdf.child.words import box_of

_FIGURE = re.compile(r"\(?[$£€]?\d[\d.,'’]*(?:%|[a-z]{1,2})?\)?|[$£€]")
# In ems: how far from a figure its sign may start, and the part of the line that is looked at.
_REACH, _ABOVE, _BELOW = 1.5, 1.0, 0.4
_FURTHEST = {"-": 0.75, "(": 0.35, ")": 0.35, LOST_DIGIT: 0.2}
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

    signed = list(placed)
    for index, (run, box) in enumerate(placed):
        if run.style.painted and _FIGURE.fullmatch(run.text):
            near = _FURTHEST["-"] * run.style.size + 2
            if not (is_marked(run, run.start - near, run.start) or is_marked(run, run.end, run.end + near)):
                continue
            row, reach = int(run.baseline // 4), int(run.style.size // 8) + 1
            line = [other for step in range(-reach, reach + 1) for other in rows.get((run.style.turn, row + step), ())]
            before, after = _gaps_beside(run, line)
            if is_marked(run, before.left, before.right) or is_marked(run, after.left, after.right):
                run = _signed(run, before, after, draw)
                signed[index] = run, box_of(run, *size) or box
    return signed


def _gaps_beside(run: Run, line: list[Run]) -> tuple[Ink, Ink]:
    em = run.style.size
    others = [other for other in line if other is not run and abs(other.baseline - run.baseline) < 0.7 * em]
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
    if opening in ("(", "-", LOST_DIGIT) and run.text[0] != "(":
        run = run._replace(text=opening + run.text, start=start)
    # A bar further off is the next figure's sign, or a dash for nil.
    is_minus = closing == "-" and end - run.end < 0.85 * em and after.right - end > 0.5 * em
    if run.text[-1] not in ").,$£€" and (closing in (")", LOST_DIGIT) or is_minus):
        run = run._replace(text=run.text + closing, end=end)
    return run


def _nearest_sign(run: Run, gap: Ink, draw: Draw) -> tuple[str, float]:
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
        return sign if is_whole and near * across < _FURTHEST.get(sign, 0) * em else "", gap.left + far * across
    return "", 0


def _marks(picture: Image.Image) -> list[_Mark]:
    """The marks that reach the middle of the line, from left to right, without the rules and bands that cross it."""
    shades, (width, height) = picture.tobytes(), picture.size
    middle = slice(height // 4, 3 * height // 4)
    rows = [shades[start : start + width] for start in range(0, len(shades), width)]
    ground = median_low(shades)
    stands_out = bytes(abs(shade - ground) > _CONTRAST for shade in range(256))
    rows = [row if 0 in row else bytes(width) for row in (row.translate(stands_out) for row in rows)]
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


def _stretches(inked: Iterable[bool]) -> list[tuple[int, int]]:
    return [match.span() for match in re.finditer(b"\x01+", bytes(inked))]
