"""Cut a page into panels where two things stand side by side: the halves of a spread, or text beside a table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from extraction.layout.lines import Line, Token, lines_of
from extraction.text.folding import has_digit
from extraction.text.vocabulary import has_word

_NARROWEST_PANEL = 90
_NARROWEST_FOLD = 12
_MAX_DEPTH = 5
_LONGEST_TRANSLATION = 60


@dataclass(frozen=True, slots=True)
class Panel:
    """`above` is what is printed across the top of this panel and its neighbour."""

    lines: Sequence[Line]
    above: Sequence[Line] = ()


@dataclass(frozen=True, slots=True)
class _Gutter:
    x: float
    first: int
    last: int
    labels: int


def panels_of(lines: Sequence[Line], above: Sequence[Line] = (), depth: int = 0) -> list[Panel]:
    """In reading order."""
    if not lines:
        return []
    if depth == 0 and _has_figures_between_languages(lines):
        return [Panel(lines, above)]
    gutter = _fold(lines) if depth == 0 else None
    if gutter is None and depth < _MAX_DEPTH:
        gutter = max(_gutters(lines), key=lambda each: (each.labels, each.last - each.first), default=None)
    if gutter is None:
        return [Panel(lines, above)]
    before, after = lines[: gutter.first], lines[gutter.last + 1 :]
    tokens = [token for line in lines[gutter.first : gutter.last + 1] for token in line.tokens]
    left = lines_of(token for token in tokens if token.left < gutter.x)
    right = lines_of(token for token in tokens if token.left >= gutter.x)
    heading = [*above, *before]
    return [
        *panels_of(before, above, depth + 1),
        *panels_of(left, heading, depth + 1),
        *panels_of(right, heading, depth + 1),
        *panels_of(after, (), depth + 1),
    ]


def _has_figures_between_languages(lines: Sequence[Line]) -> bool:
    """Whether the page's figures have a short label on either side, however few of its rows are filled in."""
    rows = [line.phrases for line in lines if any(len(figure.text) > 4 for figure in line.figures)]
    between = [
        phrases
        for phrases in rows
        if [index for index, phrase in enumerate(phrases) if phrase.is_wordy] == [0, len(phrases) - 1]
        and not phrases[-1].text[0].islower()
        and len(phrases[-1].text) < _LONGEST_TRANSLATION
    ]
    return len(between) >= max(2, 0.8 * len(rows))


def _fold(lines: Sequence[Line]) -> _Gutter | None:
    """The middle of a spread with a table on each half, however short or unevenly set."""
    phrases = sorted((phrase for line in lines for phrase in line.phrases), key=lambda phrase: phrase.left)
    reached = list(accumulate((phrase.right for phrase in phrases), max))
    start, width = phrases[0].left, reached[-1] - phrases[0].left
    gaps = [(phrase.left - edge, phrase.left - 1) for edge, phrase in zip(reached, phrases[1:], strict=False)]
    for gap, x in sorted(gaps, reverse=True)[:8]:
        if gap > _NARROWEST_FOLD and 0.4 < (x - start) / width < 0.62:
            left = sum(_is_row([phrase for phrase in line.phrases if phrase.left < x]) for line in lines)
            right = sum(_is_row([phrase for phrase in line.phrases if phrase.left > x]) for line in lines)
            if min(left, right) >= 3 and not _splits_figures(lines, x):
                return _Gutter(x, 0, len(lines) - 1, right)
    return None


def _splits_figures(lines: Sequence[Line], x: float) -> bool:
    """Whether x is between two columns of one table, so that most rows have a figure next to it on both sides."""
    pairs = [pair for line in lines for pair in pairwise(line.tokens) if pair[0].left < x < pair[1].left]
    after_figure = [right for left, right in pairs if left.is_number]
    return 2 * sum(right.is_number and len(right.text) > 4 for right in after_figure) > len(after_figure)


def _is_row(phrases: Sequence[Token]) -> bool:
    return len(phrases) > 1 and phrases[-1].is_number and any(map(_is_label, phrases[:-1]))


def _gutters(lines: Sequence[Line]) -> Iterator[_Gutter]:
    margin = min(line.whole.left for line in lines)
    starts = sorted(
        p.left for line in lines for p in line.phrases if p.left > margin + _NARROWEST_PANEL and _is_label(p)
    )
    tried = 0.0
    for index, start in enumerate(starts[:-2]):
        if starts[index + 2] - start < 14 and start - tried > 3:
            tried = start
            # A title or a note may start further left than the labels under it.
            for x in (start - 2, start - 20, start - 45):
                for first, last in _clear_stretches(lines, x):
                    if labels := _labels_beside(lines[first : last + 1], x, start):
                        yield _Gutter(x, first, last, labels)


def _clear_stretches(lines: Sequence[Line], x: float) -> list[tuple[int, int]]:
    """The first and last of each run of four lines or more in which nothing is printed across x."""
    crossing = [index for index, line in enumerate(lines) if any(p.left < x < p.right for p in line.phrases)]
    return [(upper + 1, lower - 1) for upper, lower in pairwise([-1, *crossing, len(lines)]) if lower - upper > 4]


def _labels_beside(lines: Sequence[Line], x: float, start: float) -> int:
    """How many labels start right of x, if each side has words of its own; else 0.

    A table's figures are not a panel, whether they stand right or left of their labels.
    """
    lefts = [[phrase for phrase in line.phrases if phrase.left < x] for line in lines]
    # Each line that has something right of x, with the first such phrase.
    rows = [(line, first) for line in lines if (first := next((p for p in line.phrases if p.left >= x), None))]
    labels = [first for _, first in rows if _is_label(first) and first.left < start + 40]
    if len(labels) < 4 or len(labels) < 0.5 * len(rows) or sum(len(label.text) for label in labels) < 14 * len(labels):
        return 0
    # Tall column headings look like labels too, but the figures under them have none of their own.
    bare = sum(sum(p.left >= x and p.is_number for p in line.phrases) > 1 for line, first in rows if first.is_number)
    labelled = sum(any(figure.left > x for figure in line.figures) for line, first in rows if first in labels)
    if bare > max(2, labelled) or _translates_labels(lines, x):
        return 0
    wordy = sum(any(_is_label(phrase) for phrase in left) for left in lefts)
    level = sum(line.whole.left < x for line, first in rows if first in labels)
    # Half a spread may be all charts; a table's left-hand figures stand in a few columns only.
    edges = {round(phrase.right / 6) for left in lefts for phrase in left if phrase.is_number}
    figures_left_of_labels = wordy < 0.4 * sum(map(bool, lefts)) and level > 0.6 * len(labels) and len(edges) < 16
    return 0 if wordy < 2 or figures_left_of_labels else len(labels)


def _translates_labels(lines: Sequence[Line], x: float) -> bool:
    """Whether one side of x has only the other's labels in a second language: level with its rows, and no prose."""
    sides = [[[each for each in line.phrases if (each.left < x) == is_left] for line in lines] for is_left in (1, 0)]
    words, table = sorted(sides, key=lambda side: sum(map(_is_row, side)))
    rows = [own for own, row in zip(words, table, strict=True) if _is_row(row)]
    beside = [own[0].text for own in rows if len(own) == 1 and own[0].is_wordy]
    starts = sum(not text[0].islower() and not text.endswith(".") for text in beside)
    return len(rows) >= 3 and len(beside) >= 0.8 * len(rows) and starts >= 0.6 * len(beside)


def _is_label(phrase: Token) -> bool:
    """Words, but not those that head a column."""
    text = phrase.text
    heads_column = len(text) < 26 and (has_digit(text) or has_word("header.one_column", text))
    return len(text) > 5 and not heads_column and phrase.is_wordy
