"""From characters to words."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from extraction.geometry import Box
from extraction.pages import Word
from extraction.pdf.child.characters import UNKNOWN
from extraction.pdf.child.glyphs import Glyph, Style, upright

# All in ems. A space is about 0.25 wide; PDFium's own guess at one is believed from a smaller gap.
_GAP = 0.2
_GAP_AT_SPACE = 0.04
_BACKSTEP = 0.6
_SAME_BASELINE = 0.18
_OVERPRINT = 0.1
_ASCENT, _DESCENT = 0.8, 0.2

_LEADER = re.compile(r"[.·…_]{3,}|…+|\.{2,}$")


class Run(NamedTuple):
    """A word, in the coordinates of `Glyph`."""

    text: str
    start: float
    end: float
    baseline: float
    style: Style


def runs_of(glyphs: Iterable[Glyph]) -> list[Run]:
    return [run for group in _groups(_printed_once(glyphs)) for run in _without_leaders(group)]


def words_of(runs: list[Run], width: float, height: float) -> tuple[Word, ...]:
    raised = _raised(runs)
    return tuple(
        Word(run.text, box, run.style.size, run.style.bold, run.style.turn, index in raised)
        for index, run in enumerate(runs)
        if (box := box_of(run, width, height))
    )


def box_of(run: Run, width: float, height: float) -> Box | None:
    """None for a word outside the crop."""
    back = -run.style.turn % 360
    x0, y0 = upright(run.start, run.baseline - _ASCENT * run.style.size, back)
    x1, y1 = upright(run.end, run.baseline + _DESCENT * run.style.size, back)
    if not (0 <= (x0 + x1) / 2 <= width and 0 <= (y0 + y1) / 2 <= height):
        return None
    return Box(
        round(max(0.0, min(x0, x1) / width), 5),
        round(max(0.0, min(y0, y1) / height), 5),
        round(min(1.0, max(x0, x1) / width), 5),
        round(min(1.0, max(y0, y1) / height), 5),
    )


def _printed_once(glyphs: Iterable[Glyph]) -> Iterator[Glyph]:
    """Fake bold and shadows draw a character again, almost on top of itself."""
    seen: defaultdict[tuple[str, int], list[Glyph]] = defaultdict(list)
    previous = None
    for glyph in glyphs:
        reach = _OVERPRINT * glyph.style.size
        twins = seen[glyph.text, int(glyph.start)]
        # The letters of a ligature come one after the other and share a box.
        in_ligature = previous is not None and glyph[1:5] == previous[1:5] and glyph.text.isalpha()
        previous = glyph
        if not in_ligature and any(_overprints(glyph, twin, reach) for twin in twins):
            continue
        for cell in range(int(glyph.start - reach), int(glyph.start + reach) + 1):
            seen[glyph.text, cell].append(glyph)
        yield glyph


def _overprints(glyph: Glyph, twin: Glyph, reach: float) -> bool:
    return (
        abs(glyph.baseline - twin.baseline) <= reach
        and abs(glyph.start - twin.start) <= reach
        and glyph.style.turn == twin.style.turn
        and glyph.style.faint >= twin.style.faint
    )


def _groups(glyphs: Iterable[Glyph]) -> Iterator[list[Glyph]]:
    group: list[Glyph] = []
    for glyph in glyphs:
        if group and not _continues(group[-1], glyph):
            yield group
            group = []
        group.append(glyph)
    if group:
        yield group


def _continues(last: Glyph, glyph: Glyph) -> bool:
    if glyph.style.turn != last.style.turn or glyph.style.faint != last.style.faint:
        return False
    size = max(glyph.style.size, last.style.size)
    return (
        abs(glyph.baseline - last.baseline) <= _SAME_BASELINE * size
        and glyph.start - last.end <= (_GAP_AT_SPACE if glyph.after_space else _GAP) * size
        and glyph.start >= last.start - _BACKSTEP * size
    )


def _without_leaders(group: list[Glyph]) -> Iterator[Run]:
    """Dots that lead the eye from a label to its figure belong to neither."""
    letters = "".join(glyph.text[0] for glyph in group)
    edges = [0, *(edge for leader in _LEADER.finditer(letters) for edge in leader.span()), len(group)]
    for first, last in zip(edges[::2], edges[1::2], strict=True):
        part = group[first:last]
        text = unicodedata.normalize("NFC", "".join(glyph.text for glyph in part))
        if text.strip(UNKNOWN):
            style = max((part[0].style, part[-1].style), key=lambda style: style.size)
            yield Run(text, part[0].start, max(glyph.end for glyph in part[-2:]), part[0].baseline, style)


def _raised(runs: list[Run]) -> set[int]:
    """Footnote marks: short, smaller than the word beside them and above its baseline."""
    rows: defaultdict[tuple[int, int], list[Run]] = defaultdict(list)
    for run in runs:
        rows[run.style.turn, int(run.baseline // 4)].append(run)
    return {
        index
        for index, mark in enumerate(runs)
        if len(mark.text) <= 12
        and any(
            _is_mark_of(mark, word)
            for row in range(int(mark.baseline // 4), int((mark.baseline + mark.style.size) // 4) + 1)
            for word in rows.get((mark.style.turn, row), ())
        )
    }


def _is_mark_of(mark: Run, word: Run) -> bool:
    size = word.style.size
    return (
        mark.style.size <= 0.88 * size
        and _SAME_BASELINE * size < word.baseline - mark.baseline < 0.7 * size
        and (-0.3 * size <= mark.start - word.end <= 1.5 * size or -0.3 * size <= word.start - mark.end <= 0.6 * size)
    )
