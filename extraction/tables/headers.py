"""Work out which headings stand over which columns, and what they say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from extraction.dates import Period, find_dates, parse_period, years_earlier
from extraction.tables.blocks import Band
from extraction.tables.lines import Line, Token, joined
from extraction.tables.model import Column, ScaleNote
from extraction.tables.scales import scale_note_in, whole_units_note
from extraction.tables.titles import kind_of_title
from extraction.vocabulary.lookup import has_word, is_a

_YEAR = re.compile(r"(?:19|20)\d\d\W*$")
_MOST_LINES = 12


@dataclass(frozen=True, slots=True)
class Heading:
    """`direct` is false for a column that the heading spans without standing over it."""

    token: Token
    direct: bool


def header_lines(before: Sequence[Line], bands: Sequence[Band]) -> range:
    """Which of the lines above the figures head the columns."""
    found: list[int] = []
    for index in range(len(before) - 1, max(len(before) - 1 - _MOST_LINES, -1), -1):
        line = before[index]
        titles = [phrase for phrase in line.phrases if kind_of_title(phrase.text)]
        headings = [
            heading for heading in _over_figures(line, bands) if not any(t.box.hits(heading.box) for t in titles)
        ]
        if (titles and not headings) or (found and _is_prose(line, bands)):
            break
        if found and before[found[-1]].whole.top - line.whole.bottom > 2.2 * line.whole.height:
            break
        if headings:
            found.append(index)
        elif found and found[-1] - index > 1:
            break
    return range(found[-1], found[0] + 1) if found else range(len(before), len(before))


def is_note_band(band: Band, lines: Sequence[Line]) -> bool:
    """Whether the word "Note" stands over the band."""
    return any(
        band.distance(token) < 1.5 * token.height
        and is_a("header.note", token.text)
        and len(run) <= 4 + 4 * (token is run[0])
        for line in lines
        for run in line.runs
        for token in run
    )


def headings_over(lines: Sequence[Line], bands: Sequence[Band]) -> list[list[Heading]]:
    """For each band, its headings from the top down."""
    headings: list[list[Heading]] = [[] for _ in bands]
    for line in lines:
        phrases = [phrase for phrase in _over_figures(line, bands) if not is_a("header.note", phrase.text)]
        for phrase, indexes in _spans(phrases, bands):
            nearest = min(indexes, key=lambda index: bands[index].reach(phrase))
            for index in indexes:
                headings[index].append(Heading(phrase, index == nearest or bands[index].distance(phrase) == 0))
    return headings


def column_from(index: int, headings: Sequence[Heading], caption: Period, page: int, *, day_first: bool) -> Column:
    if not headings:
        return Column(index, None)
    header = joined([heading.token for heading in headings]).spot(page)
    direct = " ".join(heading.token.text for heading in headings if heading.direct)
    period = _period(headings, day_first)
    if period.year:
        period = period.completed_by(_applicable(caption, period))
    variance = has_word("header.variance", direct) and not has_word("header.amount", direct)
    return Column(
        index, header, period.end, period.months, period.year, period.quarter, variance, _scale(headings, page)
    )


def with_fiscal_years(columns: list[Column], caption: Period) -> list[Column]:
    """A column headed 2022, under a caption that ends the year on 28 January 2023, ends then."""
    latest = max((column.year or 0 for column in columns), default=0)
    if caption.year != latest + 1 or (caption.month or 12) > 6:
        return columns
    return [
        replace(column, period_end=years_earlier(column.period_end, -1))
        if column.period_end and not parse_period(column.heading).month
        else column
        for column in columns
    ]


def reads_day_first(lines: Sequence[Line]) -> bool:
    """Month first only if a date such as 12/31/2024 shows it."""
    return not any(re.search(r"\b(?:0?\d|1[0-2])/(?:1[3-9]|[23]\d)/\d\d", line.whole.text) for line in lines)


def _period(headings: Sequence[Heading], day_first: bool) -> Period:
    """The nearest headings speak first: one further up may be about every column."""
    own = [heading.token.text for heading in headings if heading.direct and not _lists_years(heading.token.text)]
    every = [heading.token.text for heading in headings if not _lists_years(heading.token.text)]
    near, far = (parse_period(" ".join(texts), day_first=day_first) for texts in (own, every))
    if near.month and not near.day:
        near = Period(near.year, far.month, far.day, near.months, near.quarter)
    period = near.completed_by(far)
    lowest = next(filter(None, (parse_period(text).year for text in reversed(own))), None)
    if lowest and period.year and lowest < period.year:
        return Period(lowest, period.month, period.day, period.months, period.quarter)
    return period


def _applicable(caption: Period, own: Period) -> Period:
    """The caption's last day is no help to a column for some other quarter."""
    return Period(months=caption.months) if own.quarter else caption


def _lists_years(text: str) -> bool:
    return re.search(r"\d{4},? (?:and|und|et|en|y|&) .*\d{4}", text, re.I) is not None


def _scale(headings: Sequence[Heading], page: int) -> ScaleNote | None:
    spots = [heading.token.spot(page) for heading in reversed(headings)]
    pairs = [joined([upper.token, lower.token]).spot(page) for upper, lower in pairwise(headings)]
    readings = [*map(scale_note_in, spots), *map(scale_note_in, pairs), *map(whole_units_note, spots)]
    return next(filter(None, readings), None)


def _over_figures(line: Line, bands: Sequence[Band]) -> list[Token]:
    phrases = [piece for run in line.runs for piece in _pieces(run, bands)]
    return [phrase for phrase in phrases if _is_over_figures(phrase, bands)]


def _is_over_figures(phrase: Token, bands: Sequence[Band]) -> bool:
    inside = any(
        band.room - 8 <= phrase.centre <= band.right + phrase.height and phrase.left < band.right for band in bands
    )
    # "Years ended December 31, 2022" may run out to the left of its column.
    if _YEAR.search(phrase.text) and len(phrase.text) < 45 and abs(phrase.right - bands[0].right) < phrase.height:
        return True
    beyond = 0 < phrase.centre - bands[-1].right < 4 * phrase.height
    return (inside or beyond) and phrase.left > bands[0].room - max(70, 0.2 * (bands[-1].right - bands[0].room))


def _is_prose(line: Line, bands: Sequence[Band]) -> bool:
    return any(
        len(phrase.text) > 75 and phrase.left < bands[0].left - 110 and phrase.right > bands[0].right
        for phrase in line.phrases
    )


def _pieces(run: Sequence[Token], bands: Sequence[Band]) -> list[Token]:
    """Split headings that are set so close that they read as one phrase."""
    whole = joined(run)
    covered = [band for band in bands if band.distance(whole) == 0]
    if len(covered) < 2 or len(run) < 2 or _lists_years(whole.text):
        return [whole]
    cuts = [index for index in range(1, len(run)) if run[index].text == run[0].text]
    if not cuts and _is_range(whole.text):
        return [whole]
    if not cuts and sum(_YEAR.search(token.text) is not None for token in run) > 1:
        cuts = [index + 1 for index, token in enumerate(run[:-1]) if _YEAR.search(token.text)]
    if not cuts and parse_period(whole.text) == Period():
        ends = [i + 1 for i, token in enumerate(run) if any(abs(token.right - b.right) < 3.5 for b in covered)]
        cuts = ends[:-1] if len(ends) == len(covered) and ends[-1] == len(run) else []
    if not cuts:
        cuts = [index for index in range(1, len(run)) if run[index].text == run[-1].text and index < len(run) - 1]
        cuts = [index + 1 for index in cuts] if len(run) > 3 else []
    return [joined(run[start:end]) for start, end in pairwise([0, *cuts, len(run)])]


def _is_range(text: str) -> bool:
    dates = find_dates(text)
    return len(dates) == 2 and dates[1].start - dates[0].end > 1


def _spans(phrases: Sequence[Token], bands: Sequence[Band]) -> list[tuple[Token, Sequence[int]]]:
    """The columns that each of a line's headings is about."""
    if len(phrases) == len(bands):
        return [(phrase, [index]) for index, phrase in enumerate(phrases)]
    if len(phrases) > len(bands) or not any(map(_can_span, phrases)):
        return [(phrase, _under(phrase, bands)) for phrase in phrases]
    spans = []
    for phrase, group in zip(phrases, _partition(phrases, bands), strict=True):
        narrow = has_word("header.one_column", phrase.text) and not _can_span(phrase)
        spans.append((phrase, _under(phrase, bands) if narrow else group))
    return spans


def _can_span(phrase: Token) -> bool:
    text = phrase.text
    return parse_period(text) != Period() or not has_word("header.one_column", text)


def _under(phrase: Token, bands: Sequence[Band]) -> list[int]:
    inside = [index for index, band in enumerate(bands) if phrase.left <= band.centre <= phrase.right]
    return inside or [min(range(len(bands)), key=lambda index: bands[index].reach(phrase))]


def _partition(phrases: Sequence[Token], bands: Sequence[Band]) -> tuple[range, ...]:
    """Share the columns out in order, so that the headings sit as nearly centred, or flush, as they can."""

    @cache
    def best(alignment: str, phrase: int, start: int) -> tuple[float, tuple[range, ...]]:
        remaining = len(phrases) - phrase - 1
        options = []
        for end in range(start + 1, len(bands) - remaining + 1) if remaining else [len(bands)]:
            cost, groups = best(alignment, phrase + 1, end) if remaining else (0.0, ())
            offset = _offset(phrases[phrase], bands[start], bands[end - 1], alignment)
            options.append((cost + offset, (range(start, end), *groups)))
        return min(options, key=lambda option: option[0])

    return min(
        (best(alignment, 0, 0) for alignment in ("centre", "room", "right", "left")), key=lambda option: option[0]
    )[1]


def _offset(phrase: Token, first: Band, last: Band, alignment: str) -> float:
    if alignment in ("centre", "room"):
        return abs(phrase.centre - ((first.left if alignment == "centre" else first.room) + last.right) / 2)
    return 4 + abs(phrase.right - last.right if alignment == "right" else phrase.left - first.left)
