"""Minus signs and brackets that the page shows beside a figure, but that no character explains."""

import re
from collections import defaultdict
from itertools import groupby

from PIL import Image

from extraction.geometry import Box
from extraction.pdf.child.glyph_shapes import is_bar, is_bracket
from extraction.pdf.child.glyphs import Draw, Ink, Run
from extraction.pdf.child.words import box_of

_UNSIGNED = re.compile(r"[$£€]?\d[\d.,'’]*%?\)?")
# In ems: how far from a figure its sign may start, and the part of the line that is looked at.
_REACH, _ABOVE, _BELOW = 1.5, 1.0, 0.4
_FURTHEST = {"-": 0.75, "(": 0.35}
_PIXELS_AN_EM = 30
_CONTRAST, _FAINT_CONTRAST = 60, 45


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
        patch = b"".join([shades[line * width + first : line * width + last] for line in lines])
        return right - left > 3 and bool(patch) and max(patch) - min(patch) > _FAINT_CONTRAST

    signed = list(placed)
    for index, (run, box) in enumerate(placed):
        if run.style.painted and _UNSIGNED.fullmatch(run.text):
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
    right = min([run.end + _REACH * em, *(other.start - 0.1 * em for other in others if other.start > run.start)])
    top, bottom = run.baseline - _ABOVE * em, run.baseline + _BELOW * em
    return Ink(left, top, run.start, bottom), Ink(run.end, top, right, bottom)


def _signed(run: Run, before: Ink, after: Ink, draw: Draw) -> Run:
    opening, start = _nearest_sign(run, before, draw)
    closing, end = _nearest_sign(run, after, draw)
    if opening == "(" and run.text.endswith(")"):
        return run._replace(text=f"({run.text}", start=start)
    if opening == closing == "(":
        return run._replace(text=f"({run.text})", start=start, end=end)
    if opening == "-":
        return run._replace(text=f"-{run.text}", start=start)
    # A bar further off is the next figure's sign, or a dash for nil.
    if closing == "-" and end - run.end < 0.85 * run.style.size and after.right - end > 0.5 * run.style.size:
        return run._replace(text=f"{run.text}-", end=end)
    return run


def _nearest_sign(run: Run, gap: Ink, draw: Draw) -> tuple[str, float]:
    """The sign and its far edge. It is "-" for a bar, "(" for either bracket, and empty for any other mark."""
    em, is_before = run.style.size, gap.left < run.start
    if gap.right - gap.left < 0.2 * em:
        return "", 0
    picture = draw(gap, run.style.turn, _PIXELS_AN_EM / em)
    across, down = (gap.right - gap.left) / picture.width, (gap.bottom - gap.top) / picture.height
    for left, top, right, bottom in _marks(picture)[:: -1 if is_before else 1]:
        near, far = (picture.width - right, left) if is_before else (left, right)
        if right - left <= 3 and near == 0:
            continue  # The edge of the figure's own ink.
        shape = (right - left) * across / em, (bottom - top) * down / em, (gap.top + bottom * down - run.baseline) / em
        # A mark that runs out of the gap is part of something larger: a rule, a leader or a chart.
        is_whole = 0 < far < picture.width and top > 0 and bottom < picture.height
        sign = "-" if is_bar(*shape) else "(" if is_bracket(*shape) else ""
        return sign if is_whole and near * across < _FURTHEST.get(sign, 0) * em else "", gap.left + far * across
    return "", 0


def _marks(picture: Image.Image) -> list[tuple[int, int, int, int]]:
    """The marks that reach the middle of the line, from left to right, without the rules and bands that cross it."""
    shades, (width, height) = picture.tobytes(), picture.size
    rows = [shades[start : start + width] for start in range(0, len(shades), width)]
    middle = sorted(b"".join(rows[height // 4 : 3 * height // 4]))
    ground = middle[len(middle) // 2]
    table = bytes(abs(shade - ground) > _CONTRAST for shade in range(256))
    rows = [row.translate(table) for row in rows]
    inked = b"".join(row if 0 in row else bytes(width) for row in rows)
    marks, left = [], 0
    for is_inked, columns in groupby(1 in inked[x::width][height // 4 : 3 * height // 4] for x in range(width)):
        right = left + len(list(columns))
        if is_inked:
            heights = [y for y in range(height) if 1 in inked[y * width + left : y * width + right]]
            stretches = [[y for _, y in run] for _, run in groupby(enumerate(heights), lambda pair: pair[1] - pair[0])]
            own = min(stretches, key=lambda stretch: min(abs(y - height // 2) for y in stretch))
            marks.append((left, own[0], right, own[-1] + 1))
        left = right
    return marks
