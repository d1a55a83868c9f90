"""From characters to words."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, pairwise
from statistics import median_low

from extraction.geometry import Box
from extraction.pages import Word
from extraction.pdf.child.characters import UNKNOWN, with_ligatures
from extraction.pdf.child.glyphs import Run, upright

# All in ems. A space is about 0.25 wide; PDFium's own guess at one is believed from a smaller gap.
_GAP = 0.2
_GAP_AT_SPACE = 0.04
_LETTER_SPACING = 0.6
_BACKSTEP = 0.6
_SAME_BASELINE = 0.18
_OVERPRINT = 0.1
ASCENT, DESCENT = 0.8, 0.2

_LEADER = re.compile(rf"[.·…_]{{3,}}|…+|\.{{2,}}$|{UNKNOWN}{{5,}}")
_GLYPHS_COMPARED = 40
_DOTS = ".·"


def runs_of(glyphs: Iterable[Run]) -> list[Run]:
    # Drop diagonal text, or a watermark's letters would fall one by one into the rows that it crosses.
    groups = _groups(glyph for glyph in glyphs if not glyph.style.diagonal)
    runs = _printed_once(run for group in groups for run in _without_leaders(group))
    # Leaders are also set as spaced dots. A single one may be a decimal point that stands apart, so it stays.
    stretches = (list(stretch) for _, stretch in groupby(runs, key=lambda run: not run.text.strip(_DOTS)))
    kept = [run for stretch in stretches if len(stretch) == 1 or stretch[0].text.strip(_DOTS) for run in stretch]
    return [run for stretch in _short_stretches(kept) for run in _without_letter_spacing(stretch)]


def words_of(placed: list[tuple[Run, Box]], shifts: Mapping[Run, tuple[float, float]]) -> tuple[Word, ...]:
    raised = _raised([run for run, _ in placed])
    return tuple(
        Word(
            with_ligatures(run.text),
            box,
            run.style.size,
            run.style.bold,
            run.style.turn,
            raised=index in raised and run not in shifts,
            shift=shifts.get(run) if shifts else None,
        )
        for index, (run, box) in enumerate(placed)
    )


def text_of(runs: list[Run]) -> str:
    return "".join(
        run.text + (" " if abs(following.baseline - run.baseline) < run.style.size / 2 else "\n")
        for run, following in zip(runs, runs[1:] + runs[-1:], strict=True)
    ).strip()


def touching(glyphs: list[Run], gap: float = _GAP) -> Iterator[list[Run]]:
    """The glyphs in stretches that have no gap of more than so many ems, with none dropped."""
    word: list[Run] = []
    for glyph in glyphs:
        reach = gap * glyph.style.size
        if word and max(abs(glyph.start - word[-1].end), abs(glyph.baseline - word[-1].baseline)) > reach:
            yield word
            word = []
        word.append(glyph)
    if word:
        yield word


def in_rows(runs: list[Run]) -> list[Run]:
    """From top to bottom, and each row from left to right."""
    rows: list[list[Run]] = []
    for run in sorted(runs, key=lambda run: (run.style.turn, run.baseline)):
        if not rows or abs(run.baseline - rows[-1][0].baseline) >= run.style.size / 2:
            rows.append([])
        rows[-1].append(run)
    return [run for row in rows for run in sorted(row, key=lambda run: run.start)]


def box_of(run: Run, width: float, height: float) -> Box | None:
    """None for a word outside the crop."""
    back = -run.style.turn % 360
    x0, y0 = upright(run.start, run.baseline - ASCENT * run.style.size, back)
    x1, y1 = upright(run.end, run.baseline + DESCENT * run.style.size, back)
    if not (0 <= (x0 + x1) / 2 <= width and 0 <= (y0 + y1) / 2 <= height):
        return None
    return Box(
        round(max(0.0, min(x0, x1) / width), 5),
        round(max(0.0, min(y0, y1) / height), 5),
        round(min(1.0, max(x0, x1) / width), 5),
        round(min(1.0, max(y0, y1) / height), 5),
    )


def _groups(glyphs: Iterable[Run]) -> list[list[Run]]:
    """The glyphs of each word, without those that are drawn twice."""
    groups: list[list[Run]] = []
    last = None
    for glyph in glyphs:
        if last and glyph.start < (last.start + last.end) / 2 and _repeats(glyph, groups[-1]):
            continue
        if not (last and _continues(last, glyph)):
            groups.append([])
        groups[-1].append(glyph)
        last = glyph
    return groups


def _repeats(glyph: Run, group: list[Run]) -> bool:
    # The letters of a ligature share one box, within one text object.
    in_ligature = glyph.style is group[-1].style and glyph.start == group[-1].start and glyph.text.isalpha()
    return not in_ligature and any(_overprints(glyph, earlier) for earlier in group[-_GLYPHS_COMPARED:])


def _overprints(one: Run, earlier: Run) -> bool:
    """Whether it is the same text drawn again almost on top of itself, as for fake bold or a shadow."""
    reach = _OVERPRINT * one.style.size
    return (
        one.text == earlier.text
        and abs(one.baseline - earlier.baseline) <= reach
        and abs(one.start - earlier.start) <= reach
        and one.style.turn == earlier.style.turn
        and one.style.faint >= earlier.style.faint
    )


def _printed_once(runs: Iterable[Run]) -> Iterator[Run]:
    seen: dict[tuple[str, int], list[Run]] = {}
    for run in runs:
        row = int(run.baseline // 4)
        nearby = [earlier for step in (-1, 0, 1) for earlier in seen.get((run.text, row + step), ())]
        if not nearby or not any(_overprints(run, earlier) for earlier in nearby):
            seen.setdefault((run.text, row), []).append(run)
            yield run


def _continues(last: Run, glyph: Run) -> bool:
    style, size = glyph.style, glyph.style.size
    if style is not last.style:
        if style.turn != last.style.turn or style.faint != last.style.faint:
            return False
        size = max(size, last.style.size)
    return (
        glyph.start - last.end <= (_GAP_AT_SPACE if glyph.after_space else _GAP) * size
        and abs(glyph.baseline - last.baseline) <= _SAME_BASELINE * size
        and glyph.start >= last.start - _BACKSTEP * size
    )


def _without_leaders(group: list[Run]) -> Iterator[Run]:
    """Splits at, and drops, the dots that lead the eye from a label to its figure."""
    letters = "".join([glyph.text[0] for glyph in group])
    edges = [0, *[edge for leader in _LEADER.finditer(letters) for edge in leader.span()], len(group)]
    for first, last in zip(edges[::2], edges[1::2], strict=True):
        text = unicodedata.normalize("NFC", "".join([glyph.text for glyph in group[first:last]]))
        if text.strip(UNKNOWN):
            head, tail = group[first], group[last - 1]
            style = head.style if head.style.size >= tail.style.size else tail.style
            yield Run(text, head.start, max(head.end, tail.end), head.baseline, style)


def _short_stretches(runs: list[Run]) -> list[list[Run]]:
    """Neighbouring runs of one or two characters together; every other run alone."""
    stretches = [runs[:1]]
    for last, run in pairwise(runs):
        are_short = len(last.text) <= 2 and len(run.text) <= 2
        if not (are_short and abs(run.baseline - last.baseline) < 1 and 0 < run.start - last.end < 2 * run.style.size):
            stretches.append([])
        stretches[-1].append(run)
    return stretches


def _without_letter_spacing(stretch: list[Run]) -> list[Run]:
    """In "M A Y  2 0 2 5", only a gap that is wider than the usual one parts words."""
    if len(stretch) < 5 or sum(len(run.text) == 1 and run.text.isalpha() for run in stretch) < 3:
        return stretch
    size = stretch[0].style.size
    gaps = [run.start - last.end for last, run in pairwise(stretch)]
    usual = median_low(gaps)
    if usual > _LETTER_SPACING * size:
        return stretch
    words = stretch[:1]
    for gap, run in zip(gaps, stretch[1:], strict=True):
        if gap < usual + 0.15 * size:
            words[-1] = words[-1]._replace(text=words[-1].text + run.text, end=run.end)
        else:
            words.append(run)
    return words


def _raised(runs: list[Run]) -> set[int]:
    """Footnote marks: short, smaller than the word beside them and above its baseline."""
    rows: defaultdict[tuple[int, int], list[Run]] = defaultdict(list)
    for run in runs:
        rows[run.style.turn, int(run.baseline // 4)].append(run)
    largest = {row: max(run.style.size for run in members) for row, members in rows.items()}
    return {
        index
        for index, mark in enumerate(runs)
        if len(mark.text) <= 12
        and any(
            _is_mark_of(mark, word)
            for row in range(int(mark.baseline // 4), int((mark.baseline + mark.style.size) // 4) + 1)
            if largest.get((mark.style.turn, row), 0) > mark.style.size
            for word in rows[mark.style.turn, row]
        )
    }


def _is_mark_of(mark: Run, word: Run) -> bool:
    size = word.style.size
    return (
        mark.style.size <= 0.88 * size
        and _SAME_BASELINE * size < word.baseline - mark.baseline < 0.7 * size
        and (-0.3 * size <= mark.start - word.end <= 1.5 * size or -0.3 * size <= word.start - mark.end <= 0.6 * size)
    )
