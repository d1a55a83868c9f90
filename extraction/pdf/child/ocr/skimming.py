"""A cheap look at a scanned page: which way is up, whether it holds a table, and what its headings say."""

from dataclasses import dataclass

import numpy as np

from extraction.pdf.child.ocr.engine import engine, mean_confidence
from extraction.pdf.child.ocr.ink import Letters, Pixels, Rect, joined_across, letters_of, marks_in, rows_of
from extraction.pdf.child.ocr.repair import respelled
from extraction.pdf.messages import ROWS_OF_A_TABLE, Skim

# Lengths are in letter heights, of which an average character is about 0.75 wide.
_WORD_GAP = 1.5
_WIDEST_FIGURE = 12
_HEADING_WIDTHS = (6, 85)
_HEADINGS_BUDGET = 260
_TOP_ROWS = 6
_PROBE_WIDTH = 22
_PROBES = 3
_PLAUSIBLE, _CONVINCING = 0.75, 0.93


@dataclass(frozen=True, slots=True)
class Outline:
    """`page` is upright: the displayed page, turned clockwise by `turn` degrees."""

    page: Pixels
    turn: int
    letters: Letters
    rows: list[list[Rect]]


def upright_outline(page: Pixels, scale: float) -> Outline:
    """Tries the likelier turns first, and keeps the first in which a few lines read well."""
    letters = letters_of(page, scale)
    turns = (90, 270, 0, 180) if _runs_down(letters, scale) else (0, 180, 90, 270)
    tried = []
    for turn in turns:
        turned = np.ascontiguousarray(np.rot90(page, -turn // 90))
        outline = _outline(turned, turn, letters_of(turned, scale) if turn else letters)
        if (legibility := _legibility(outline)) >= _CONVINCING or not letters.mask.any():
            return outline
        tried.append((legibility, outline))
    legibility, best = max(tried, key=lambda attempt: attempt[0])
    # Leave the page unturned if nothing reads well, as on a photograph, where the best score is chance.
    return best if legibility >= _PLAUSIBLE else next(outline for _, outline in tried if outline.turn == 0)


def skim(page: Pixels, scale: float) -> Skim:
    """Counts the rows of figures. Headings are read only on a page with a table, which may be a statement."""
    outline = upright_outline(page, scale)
    figures = [_has_figures(row, outline) for row in outline.rows]
    if sum(figures) < ROWS_OF_A_TABLE:
        return Skim("", sum(figures))
    lines, budget = {}, _HEADINGS_BUDGET * outline.letters.height
    for rect in _headings(outline, figures):
        if (budget := budget - rect.width) < 0:
            break
        characters = engine().read(_picture(outline, rect), squeeze=0.85)
        lines[rect.top, rect.left] = respelled("".join(character.text for character in characters).strip())
    return Skim("\n".join(lines[place] for place in sorted(lines)), sum(figures))


def _runs_down(letters: Letters, scale: float) -> bool:
    """Whether the lines are vertical. Closing small gaps leaves fewer marks along the lines than across them."""
    across, down = (
        len(marks_in(joined_across(np.ascontiguousarray(mask), 3.5 * scale))) for mask in (letters.mask, letters.mask.T)
    )
    return down < across


def _outline(page: Pixels, turn: int, letters: Letters) -> Outline:
    phrases = marks_in(joined_across(letters.mask, _WORD_GAP * letters.height))
    return Outline(page, turn, letters, rows_of([rect for rect in phrases if rect.height >= 0.6 * letters.height]))


def _legibility(outline: Outline) -> float:
    lines = [rect for row in outline.rows for rect in row if rect.height < 3 * outline.letters.height]
    readings = []
    for rect in sorted(lines, key=lambda rect: -rect.width)[:_PROBES]:
        start = rect._replace(right=min(rect.right, rect.left + round(_PROBE_WIDTH * outline.letters.height)))
        readings.append(engine().read(_picture(outline, start), squeeze=0.8))
        if len(readings[-1]) >= 15 and mean_confidence(readings[-1]) > 0.97:
            return 1.0
    return sum(mean_confidence(reading) for reading in readings if len(reading) > 3) / max(1, len(readings))


def _has_figures(row: list[Rect], outline: Outline) -> bool:
    """Whether the row has a short phrase well to the right of its first one."""
    height = outline.letters.height
    return any(
        0.9 * height < rect.width < _WIDEST_FIGURE * height and rect.left - row[0].left > 12 * height
        for rect in row[1:]
    )


def _headings(outline: Outline, figures: list[bool]) -> list[Rect]:
    """Likeliest first: large type, the top of the page, and lines after a gap that a table follows."""
    height = outline.letters.height
    ranked = []
    for index, row in enumerate(outline.rows):
        gap = (row[0].top - max(rect.bottom for rect in outline.rows[index - 1])) / height if index else 9
        heads_table = any(figures[index + 1 : index + 7])
        for rect in row:
            large = rect.height > 1.7 * height
            if _HEADING_WIDTHS[0] < rect.width / rect.height * 1.3 < _HEADING_WIDTHS[1] and rect.height < 7 * height:
                score = 2 * (index < _TOP_ROWS) + large + heads_table + min(gap, 4) / 2 - 2 * figures[index]
                ranked.append((score - index / 100, rect))
    return [rect for score, rect in sorted(ranked, reverse=True) if score >= 1.5]


def _picture(outline: Outline, rect: Rect) -> Pixels:
    return rect.grown(0.3 * rect.height, 0.2 * rect.height).of(outline.page)
