"""Work out which headings stand over which columns, and what they say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse, pairwise

from extraction.geometry import Spot
from extraction.layout.lines import Line, Token, joined
from extraction.tables.blocks import Band, numbers_columns
from extraction.tables.heading_spans import ENDS_IN_YEAR, columns_spanned, lists_years, pieces_of
from extraction.tables.model import Column, ScaleNote
from extraction.tables.scale_notes import governing_note, scale_note_in, whole_units_note
from extraction.tables.titles import kind_of_title
from extraction.text.dates import Period, parse_period, years_earlier
from extraction.text.labels import is_a
from extraction.text.vocabulary import has_word

_MOST_LINES, _MOST_TITLE_LINES = 12, 4
# Where a line breaks inside a word or a date in digits.
_WRAP = re.compile(r"(?<=[a-z])- (?=[a-z])|(?<=\d[-/]) (?=\d)")
_BROKEN_OFF = re.compile(r"[^\W\d][-‐\u00ad\ufffe]$")
_FURTHEST_NOTE_HEADING = 70


@dataclass(frozen=True, slots=True)
class Heading:
    """`direct` is false for a column that the heading spans without standing over it."""

    token: Token
    direct: bool


def header_lines(before: Sequence[Line], bands: Sequence[Band]) -> range:
    """Which of the lines above the figures head the columns."""
    found: list[int] = []
    for index, line in reversed(list(enumerate(before))[-_MOST_LINES:]):
        titles = [phrase.box for phrase in line.phrases if kind_of_title(phrase.text)]
        headings = [heading for heading in _over_figures(line, bands) if not any(map(heading.box.hits, titles))]
        # A form may repeat its title as the first row under the headings.
        is_repeat = bool(titles) and not found and _repeats_title(line, before[:index][-_MOST_TITLE_LINES:])
        if (titles and not headings and not is_repeat) or (found and _is_prose(line, bands)):
            break
        dated = any(ENDS_IN_YEAR.search(token.text) for lower in found for token in before[lower].tokens)
        if found and before[found[-1]].whole.top - line.whole.bottom > (2.2 if dated else 5) * line.whole.height:
            break
        if headings:
            found.append(index)
        elif found and found[-1] - index > 1:
            break
    return range(found[-1], found[0] + 1) if found else range(len(before), len(before))


def _repeats_title(line: Line, above: Sequence[Line]) -> bool:
    """In a narrow column the title wraps sooner, so its first line is only the start of the one above."""
    return any(other.whole.text.startswith(line.phrases[0].text) for other in above)


def is_note_band(band: Band, lines: Sequence[Line]) -> bool:
    """Whether, of the columns' headings, "Note" is the one that stands nearest the band."""
    runs = [run for line in lines for run in line.runs]
    notes = [token for run in runs for token in (run[0], run[-1]) if len(run) < 9 and is_a("header.note", token.text)]
    nearest = min((band.distance(token) for token in notes), default=_FURTHEST_NOTE_HEADING)
    years = (run[-1] for run in runs if len(run) < 5 and ENDS_IN_YEAR.search(run[-1].text))
    return nearest < 12 or (nearest < _FURTHEST_NOTE_HEADING and all(band.distance(year) > nearest for year in years))


def headings_over(lines: Sequence[Line], bands: Sequence[Band]) -> list[list[Heading]]:
    """For each band, its headings from the top down."""
    headings: list[list[Heading]] = [[] for _ in bands]
    for line in filterfalse(numbers_columns, reversed(lines)):
        phrases = [phrase for phrase in _over_figures(line, bands) if not is_a("header.note", phrase.text)]
        below = [" ".join(heading.token.text for heading in own) for own in headings]
        for phrase, indexes in columns_spanned(phrases, bands, below):
            nearest = min(indexes, key=lambda index: bands[index].distance_to_space(phrase))
            for index in indexes:
                headings[index].insert(0, Heading(phrase, index == nearest or bands[index].distance(phrase) == 0))
    return headings


def column_from(index: int, headings: Sequence[Heading], caption: Period, page: int, *, day_first: bool) -> Column:
    if not headings:
        return Column(index, None)
    header = joined([heading.token for heading in headings]).spot(page)
    direct = " ".join(heading.token.text for heading in headings if heading.direct)
    period = _period(headings, day_first)
    if period.year:
        # A column that names its quarter takes only the length from the caption.
        period = period.completed_by(Period(months=caption.months) if period.quarter else caption)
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
    """The column's period. Its own headings come before those further up, which may be about every column."""
    own = [heading.token.text for heading in headings if heading.direct and not lists_years(heading.token.text)]
    every = [heading.token.text for heading in headings if not lists_years(heading.token.text)]
    near, far = (parse_period(_WRAP.sub("", " ".join(texts)), day_first=day_first) for texts in (own, every))
    if near.month and not near.day:
        near = replace(near, month=far.month, day=far.day)
    period = near.completed_by(far)
    lowest = next(filter(None, (parse_period(text).year for text in reversed(own))), None)
    return replace(period, year=min(lowest, period.year)) if lowest and period.year else period


def _scale(headings: Sequence[Heading], page: int) -> ScaleNote | None:
    spots = [heading.token.spot(page) for heading in reversed(headings)]
    pairs = [joined([upper.token, lower.token]).spot(page) for upper, lower in pairwise(headings)]
    whole = without_wrapped_ends(spots[::-1])
    readings = [*map(scale_note_in, spots), *map(scale_note_in, pairs), *map(whole_units_note, whole[::-1])]
    return governing_note(readings)


def without_wrapped_ends(lines: Sequence[Spot]) -> list[Spot]:
    """Leaves out what only ends the line above, and may spell a currency by chance: the "taka" of "Karna-taka"."""
    ends = [line for upper, line in pairwise(lines) if line.text[0].islower() and _BROKEN_OFF.search(upper.text)]
    return [line for line in lines if line not in ends]


def _over_figures(line: Line, bands: Sequence[Band]) -> list[Token]:
    phrases = [piece for run in line.runs for piece in pieces_of(run, bands)]
    return [phrase for phrase in phrases if _is_over_figures(phrase, bands)]


def _is_over_figures(phrase: Token, bands: Sequence[Band]) -> bool:
    first, last, height = bands[0], bands[-1], phrase.height
    # "Years ended December 31, 2022" may run out to the left of its column.
    if abs(phrase.right - first.right) < height and ENDS_IN_YEAR.search(phrase.text) and len(phrase.text) < 45:
        return True
    reached = (band for band in bands if phrase.left < band.right)
    inside = any(band.space_left - 8 <= phrase.centre <= band.right + height for band in reached)
    if last.before_labels and phrase.left > last.right:
        return False
    beyond = 0 < phrase.centre - last.right < max(4 * height, 0.6 * (last.right - last.space_left))
    return (inside or beyond) and phrase.left > first.space_left - max(70, 0.2 * (last.right - first.space_left))


def _is_prose(line: Line, bands: Sequence[Band]) -> bool:
    return any(
        len(phrase.text) > 75 and phrase.left < bands[0].left - 110 and phrase.right > bands[0].right
        for phrase in line.phrases
    )
