"""Marks on a scanned page, found without a model."""

from dataclasses import dataclass
from typing import NamedTuple, cast

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]

cv2.setNumThreads(1)


class Rect(NamedTuple):
    """In pixels; right and bottom lie just outside."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def of(self, pixels: Pixels) -> Pixels:
        return pixels[max(0, self.top) : self.bottom, max(0, self.left) : self.right]

    def grown(self, across: float, down: float) -> "Rect":
        x, y = round(across), round(down)
        return Rect(max(0, self.left - x), max(0, self.top - y), self.right + x, self.bottom + y)


def around(rects: list[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*rects, strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))


@dataclass(frozen=True, slots=True)
class Letters:
    """`mask` is 1 where a mark of a letter's size is, but not for specks, rules, pictures or a scanner's edges."""

    mask: Pixels
    height: float


def ink_of(grey: Pixels, scale: float) -> Pixels:
    """1 where the page is darker than the paper around it, so that shaded rows and uneven light do not count."""
    reach = round(5 * scale) | 1
    grey = _dark_on_light(grey, scale)
    paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))
    evened = cv2.divide(grey, paper, scale=255)
    level, _ = cv2.threshold(evened, 0, 1, cv2.THRESH_OTSU)
    # The threshold has a ceiling, or on an empty page Otsu's method would take the paper's grain for ink.
    return (evened < min(level + 8, 205)).astype(np.uint8)


def _dark_on_light(grey: Pixels, scale: float) -> Pixels:
    """Inverts the panels and bands in which the writing is lighter than its ground."""
    coarse = cv2.medianBlur(cv2.resize(grey, None, fx=0.5 / scale, fy=0.5 / scale, interpolation=cv2.INTER_NEAREST), 9)
    dark = cv2.morphologyEx(
        (coarse < 0.5 * np.percentile(coarse, 95)).astype(np.uint8), cv2.MORPH_OPEN, np.ones((5, 25), np.uint8)
    )
    if not dark.any():
        return grey
    panels = cv2.resize(dark, grey.shape[::-1], interpolation=cv2.INTER_NEAREST)
    return np.where(panels, 255 - grey, grey).astype(np.uint8)


def letters_of(grey: Pixels, scale: float) -> Letters:
    ink = ink_of(grey, scale)
    long = round(28 * scale)
    for shape in ((1, long), (long, 1)):
        ink &= ~cast(Pixels, cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8)))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink)
    sides = np.sort(stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]], axis=1)
    # Blur runs a word's letters together, so only the shorter side tells a word from a picture.
    kept = (sides[:, 1] >= 2.4 * scale) & (sides[:, 0] <= 36 * scale) & (sides[:, 1] <= 120 * scale)
    kept &= sides[:, 1] <= 25 * sides[:, 0]
    kept[0] = False
    height = float(np.percentile(stats[kept, cv2.CC_STAT_HEIGHT], 65)) if kept.any() else 6 * scale
    return Letters(kept.astype(np.uint8)[np.asarray(labels, np.int32)], height)


def marks_in(mask: Pixels) -> list[Rect]:
    stats = cv2.connectedComponentsWithStats(mask)[2][1:, :4].tolist()
    return [Rect(left, top, left + width, top + height) for left, top, width, height in stats]


def joined_across(mask: Pixels, gap: float) -> Pixels:
    return cast(Pixels, cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((1, round(gap) | 1), np.uint8)))


def rows_of(rects: list[Rect]) -> list[list[Rect]]:
    """From the top down, each from left to right."""
    rows: list[list[Rect]] = []
    for rect in sorted(rects, key=lambda rect: rect.middle):
        if rows and rect.middle - rows[-1][0].middle < 0.6 * max(rect.height, rows[-1][0].height):
            rows[-1].append(rect)
        else:
            rows.append([rect])
    return [sorted(row) for row in rows]
