"""From a line that the detector found to words with exact edges, which the models do not give."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median

import cv2
import numpy as np

from extraction.pdf.child.ocr.engine import Character, engine, mean_confidence
from extraction.pdf.child.ocr.ink import Pixels, Rect, around, marks_in

# In heights of a capital letter.
_CELL_GAP = 1.3
_SPACE = 0.62
_LEAST_LEADER_DOTS = 4
_WIDEST_CELL = 14
_LEAST_CONFIDENCE, _SURE = 0.5, 0.93
_CAPITAL, _SMALL_LETTER = 0.7, 0.5  # in ems


@dataclass(frozen=True, slots=True)
class ScannedWord:
    """A word, in pixels on the upright page. `stroke` is the width of its pen."""

    text: str
    left: int
    right: int
    baseline: float
    em: float
    stroke: float
    confidence: float


def read_line(page: Pixels, line: Rect) -> list[list[ScannedWord]]:
    """The line's phrases. The detector runs neighbouring cells together, so each is cut out and read alone."""
    line = line.grown(0.18 * line.height, 0)
    ink = _ink(line.of(page))
    marks = _own_marks(ink)
    if not marks:
        return []
    capital = float(
        np.percentile([mark.height for mark in marks if mark.height > 0.3 * line.height] or [line.height // 2], 80)
    )
    groups = _split_at_gaps(_without_leaders(marks, capital), _CELL_GAP * capital)
    return [words for group in groups if (words := _read_phrase(page, line, ink, group, capital))]


def _ink(picture: Pixels) -> Pixels:
    """Takes the rarer shade for the ink, since headings may be white on a dark band."""
    dark = cv2.threshold(picture, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1].astype(np.uint8)
    ink = dark if dark.mean() <= 0.55 else 1 - dark
    rule = np.ones((1, 2 * picture.shape[0] + 1), np.uint8)
    return ink & ~cv2.morphologyEx(ink, cv2.MORPH_OPEN, rule, borderValue=0).astype(np.uint8)


def _own_marks(ink: Pixels) -> list[Rect]:
    """Without what reaches in from the lines above and below, and without a table's upright rules."""
    height = ink.shape[0]
    return sorted(
        mark
        for mark in marks_in(ink)
        if mark.bottom > 0.25 * height
        and mark.top < 0.8 * height
        and not (mark.bottom == height and mark.top > 0.62 * height)
        and not (mark.top == 0 and mark.bottom < 0.4 * height)
        and mark.width * mark.height > 2
        and not (mark.height == height and mark.width < 0.15 * height)
    )


def _without_leaders(marks: list[Rect], capital: float) -> list[Rect]:
    runs = (list(run) for _, run in groupby(marks, key=lambda mark: mark.height < 0.35 * capital))
    return [mark for run in runs if run[0].height >= 0.35 * capital or len(run) < _LEAST_LEADER_DOTS for mark in run]


def _split_at_gaps(marks: list[Rect], gap: float) -> list[list[Rect]]:
    groups: list[list[Rect]] = []
    edge = -gap - 1
    for mark in marks:
        if mark.left - edge > gap:
            groups.append([])
        groups[-1].append(mark)
        edge = max(edge, mark.right)
    return groups


def _read_phrase(page: Pixels, line: Rect, ink: Pixels, marks: list[Rect], capital: float) -> list[ScannedWord]:
    bodies = [mark for mark in marks if mark.height >= 0.45 * capital]
    if not bodies:
        return []  # A speck, or a dash, which is found later by its shape.
    baseline = _baseline(ink, around(bodies))
    marks = _without_specks(marks, around(bodies), baseline, capital)
    extent = around(marks)
    top, bottom = min(extent.top, baseline - capital) - 0.25 * capital, baseline + 0.45 * capital
    window = Rect(line.left + extent.left, round(line.top + top), line.left + extent.right, round(line.top + bottom))
    window = window.grown(0.4 * capital, 0)
    characters = engine().read(window.of(page))
    if extent.width < _WIDEST_CELL * capital and _least_sure(characters) < _SURE:
        # Read a doubtful cell again, stretched and with less margin, which separates digits that touch.
        tight = window._replace(top=line.top + extent.top, bottom=line.top + extent.bottom).grown(0, 0.15 * capital)
        characters = max(characters, engine().read(tight.of(page), squeeze=1.25), key=_least_sure)
    if mean_confidence(characters) < _LEAST_CONFIDENCE:
        return []
    em, stroke = _em(characters, bodies, baseline), _stroke(extent.of(line.of(page)), extent.of(ink))
    # The model takes a short minus sign for a point, but a point lies on the baseline.
    if characters[0].text in ".·" and _is_raised_bar(marks[0], baseline, capital):
        characters[0] = replace(characters[0], text="-")
    blots = [around(group) for group in _split_at_gaps(marks, 0)]
    return [
        ScannedWord(
            "".join(c.text for c in word),
            line.left + left,
            line.left + right,
            line.top + baseline,
            em,
            stroke,
            _least_sure(word),
        )
        for word, left, right in _words(characters, blots, window.left - line.left, capital)
    ]


def _without_specks(marks: list[Rect], body: Rect, baseline: float, capital: float) -> list[Rect]:
    """Beyond a phrase's letters, a small mark is punctuation only if it is close, and a point only on the baseline."""

    def belongs(mark: Rect) -> bool:
        distance = max(body.left - mark.right, mark.left - body.right)
        if distance < 0 or max(mark.width, mark.height) > 0.28 * capital:
            return True
        return distance < 0.35 * capital and mark.height > 0.1 * capital and mark.bottom < baseline + 0.15 * capital

    return list(filter(belongs, marks))


def _em(characters: list[Character], bodies: list[Rect], baseline: float) -> float:
    """The type's size, from the height of its tall letters if it has any."""
    tall = sum(each.text.isupper() or each.text.isdigit() or each.text in "bdfhkl" for each in characters)
    heights = sorted((baseline - mark.top for mark in bodies), reverse=True)
    if not tall:
        return median(heights) / _SMALL_LETTER
    return median(heights[: min(tall, len(heights) // 2 + 1)]) / _CAPITAL


def _baseline(ink: Pixels, extent: Rect) -> float:
    """The last row that is well filled, short of the next line's tops. Only tails and commas reach lower."""
    filled = extent.of(ink).sum(axis=1)
    usual = median(filled[filled > 0])
    bare = np.flatnonzero(filled < 0.25 * usual)
    own = filled[: min(bare[bare > 0.6 * extent.height], default=extent.height)]
    return extent.top + 1.0 + float(max(np.flatnonzero(own >= 0.55 * usual), default=len(own) - 1))


def _stroke(picture: Pixels, ink: Pixels) -> float:
    """The pen's width, as total darkness over the length of the ink's edges. Blur and shading hardly change that."""
    ground = float(np.median(picture[ink == 0])) if not ink.all() else 255.0
    near_ink = cv2.dilate(ink, np.ones((3, 3), np.uint8)) > 0
    darkness = np.abs(picture - ground)[near_ink].sum() / max(ground, 255 - ground)
    edges = np.count_nonzero(np.diff(ink, axis=0)) + np.count_nonzero(np.diff(ink, axis=1))
    return 2 * float(darkness) / max(1, int(edges))


def _is_raised_bar(mark: Rect, baseline: float, capital: float) -> bool:
    return mark.width > 1.2 * mark.height and 0.22 < (baseline - mark.middle) / capital < 0.65


def _least_sure(word: list[Character]) -> float:
    """The lowest confidence of its characters. Separators do not count, because `repair` decides them."""
    return min((each.confidence for each in word if each.text not in ".,'’"), default=1.0 if word else 0.0)


def _words(
    characters: list[Character], blots: list[Rect], offset: int, capital: float
) -> Iterator[tuple[list[Character], int, int]]:
    """Words end where the model read a space, or where it missed a wide one. Their edges are the ink's."""
    gaps = [(before.right, after.left) for before, after in pairwise(blots)]
    word: list[Character] = []
    left, spaced = blots[0].left, False
    for character in characters:
        if character.text.isspace():
            spaced = True
            continue
        if word:
            start, stop = word[-1].x + offset, character.x + offset
            between = [gap for gap in gaps if start <= (gap[0] + gap[1]) / 2 <= stop]
            widest = max(between, key=lambda gap: gap[1] - gap[0], default=(round((start + stop) / 2),) * 2)
            # A 1 is narrow, and leaves a gap that is no space.
            is_wide = widest[1] - widest[0] > (_SPACE + 0.3 * ("1" in word[-1].text + character.text)) * capital
            if spaced or is_wide:
                yield word, left, max(left + 1, widest[0])
                word, left = [], widest[1]
        word.append(character)
        spaced = False
    if word:
        yield word, left, max(left + 1, blots[-1].right)
