"""The lines above a table's rows: its caption, the headings of its columns, and those of its first section."""

from collections.abc import Sequence
from dataclasses import dataclass

from extraction.lessons.printed.bands import holds_figures, label_band
from extraction.lessons.printed.bodies import Body, CutLine, announces_table, is_sentence
from extraction.lessons.printed.words import is_period, topic
from extraction.tables.blocks import Band, measure_spaces
from extraction.tables.headers import Heading, headings_over
from extraction.text.dates import Period, parse_period

_MOST_HEADING_LINES, _MOST_OPENING_LINES = 7, 4
_LONGEST_HEADING = 70


@dataclass(frozen=True, slots=True)
class Head:
    """The lines above a table's first row, from the top down, and each band's headings."""

    caption: Sequence[CutLine]
    lines: Sequence[CutLine]
    # Headings of sections, and the start of a wrapped label.
    opening: Sequence[CutLine]
    headings: list[list[Heading]]


def head_of(body: Body, bands: Sequence[Band]) -> Head:
    if body.bands:
        return Head([], body.before, [], [[Heading(cell, True)] for cell in body.before[-1].cells])
    # The first section's heading may be as long as a sentence, if the columns' headings are plainly above it.
    before, lines, opening = _split(body.before, bands, in_sentences=True)
    if not any(len(line.cells) > 1 or is_period(line.cells[0].text) for line in lines):
        before, lines, opening = _split(body.before, bands, in_sentences=False)
    if not lines:
        # With no headings between, only the nearest of these can be told from the caption.
        near = [each for each in opening[-1:] if _gap(each, body.lines[0]) < 1 and not each.cells[0].text[0].islower()]
        before, opening = [*before, *opening[: len(opening) - len(near)]], near
    return Head(before, lines, opening, _headings(lines, bands))


def _split(above: Sequence[CutLine], bands: Sequence[Band], *, in_sentences: bool) -> tuple[list[CutLine], ...]:
    before, lines, opening = list(above), list[CutLine](), list[CutLine]()
    while before and len(opening) < _MOST_OPENING_LINES and opens_rows(before[-1], bands):
        if is_sentence(before[-1].cells[0].text) and not in_sentences:
            break
        opening.insert(0, before.pop())
    while before and len(lines) < _MOST_HEADING_LINES and _heads_columns(before[-1], lines, bands):
        lines.insert(0, before.pop())
    return before, lines, opening


def _gap(upper: CutLine, lower: CutLine) -> float:
    """In line heights."""
    return (lower.line.whole.top - upper.line.whole.bottom) / lower.line.whole.height


def opens_rows(line: CutLine, bands: Sequence[Band]) -> bool:
    labels = label_band(bands)
    reach = next((band.left for band in bands[labels + 1 :] if holds_figures(band)), bands[-1].right)
    edge = bands[labels + 1].left if bands[labels + 1 :] else reach
    first = line.cells[0]
    is_left = first.right < reach and first.left < min(edge, (bands[labels].left + reach) / 2)
    return len(line.cells) == 1 and is_left and not announces_table(first.text) and not first.text.endswith(".")


def _heads_columns(line: CutLine, lower: Sequence[CutLine], bands: Sequence[Band]) -> bool:
    first, start = line.cells[0], bands[0].left
    if lower and _gap(line, lower[0]) > 2.2:
        return False
    if len(line.cells) > 1:
        second = bands[min(1, len(bands) - 1)]
        is_prose = len(first.text) > _LONGEST_HEADING and first.right > second.left
        return not is_prose and line.cells[-1].right > second.left - 40
    # A lone phrase that starts at the margin is a title or prose, or else a part of the heading over the labels.
    is_inside = first.left > start + 0.25 * (bands[-1].right - start) or first.left > bands[0].right
    return is_inside and len(first.text) < _LONGEST_HEADING


def _headings(lines: Sequence[CutLine], bands: Sequence[Band]) -> list[list[Heading]]:
    figures = bands[1:]
    if figures and all(map(holds_figures, figures)):
        measure_spaces(figures, bands[0].left)
        # A lone column is taken to be narrow, but its heading may stand anywhere right of the labels.
        if len(figures) == 1:
            figures[0].space_left = min(figures[0].space_left, max(bands[0].right, figures[0].left - 90))
        over = _with_shared_title(_without_strays(headings_over([each.line for each in lines], figures)), figures)
        edge = min((heading.token.left for own in over for heading in own), default=figures[0].left)
        corner = (each.cells[0] for each in lines if each.cells[0].left < min(edge, bands[0].right))
        return [[Heading(cell, True) for cell in corner], *over]
    headings: list[list[Heading]] = [[] for _ in bands]
    for line in lines:
        for rank, cell in enumerate(line.cells):
            nearest = max(range(len(bands)), key=lambda index: bands[index].overlap(cell))
            headings[rank if len(line.cells) == len(bands) else nearest].append(Heading(cell, True))
    return headings


def _without_strays(headings: list[list[Heading]]) -> list[list[Heading]]:
    """Words that stand right over one column's heading are part of it, if the columns differ without sharing them."""
    lowest = [own[-1].token for own in headings if own]

    def is_stray(heading: Heading, own: Sequence[Heading]) -> bool:
        token = heading.token
        under = [
            each for each in lowest if 2 * each.overlap(token) > min(each.right - each.left, token.right - token.left)
        ]
        has_own_words = any(each.direct and topic(each.token.text) for each in own)
        return not heading.direct and has_own_words and len(under) == 1 and parse_period(token.text) == Period()

    kept = [[heading for heading in own if not is_stray(heading, own)] for own in headings]
    names = [{tuple(heading.token.text for heading in own) for own in each} for each in (kept, headings)]
    return kept if len(names[0]) >= len(names[1]) else headings


def _with_shared_title(headings: list[list[Heading]], bands: Sequence[Band]) -> list[list[Heading]]:
    """A phrase that is alone on the top line, centred and wider than the heading under it, is about every column."""
    tokens = list({heading.token for own in headings for heading in own})
    top = min(tokens, key=lambda token: token.top, default=None)
    if top is None or len(bands) < 3 or not all(headings) or sum(each.top < top.middle for each in tokens) > 1:
        return headings
    under = [each for each in tokens if each is not top and each.overlap(top) > 0]
    is_wider = bool(under) and all(each.right - each.left < top.right - top.left - 2 * top.height for each in under)
    if not is_wider or abs(top.centre - (bands[0].left + bands[-1].right) / 2) > 4 * top.height:
        return headings
    return [[Heading(top, False), *(each for each in own if each.token != top)] for own in headings]
