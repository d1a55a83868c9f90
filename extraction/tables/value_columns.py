"""Decide which of a table's bands of figures are columns of values."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median

from extraction.layout.lines import Line, Token, lines_of
from extraction.tables.blocks import Band, Block, bands_of, has_figures, measure_spaces
from extraction.tables.headers import header_lines, is_note_band
from extraction.tables.model import Column
from extraction.tables.relative_years import years_back
from extraction.text.dates import parse_period

_NOTE_REFERENCE = re.compile(r"\(?\d{1,2}(?:[.,]\d{1,2}){0,3}\)?(?: ?\(\w\))?|\W")
_CODE = re.compile(r"\d{1,8}|\d{1,2}(?:\.\d\d?)+")
_HEADING_LINES = 8


def value_bands(block: Block) -> tuple[list[Band], range]:
    """The bands that are neither note references nor strays, and which lines of `block.before` head them."""
    rows = [line for line in block.body if has_figures(line)]
    first_words = (next((token for token in line.tokens if token.is_wordy), None) for line in block.body)
    labels_start = median([word.left for word in first_words if word] or [0.0])
    bands = [band for band in bands_of(block.body) if not _is_reference_column(band, block, labels_start)]
    fullest = max((len(band.figures) for band in bands), default=0)
    bands = [band for band in bands if len(band.figures) > fullest / 3 or not _is_among_labels(band, rows)]
    bands = [band for band in bands if len(band.figures) > fullest / 8 or band.right > labels_start]
    if not bands:
        return [], range(0)
    measure_spaces(bands, labels_start)
    twice = [line for line in rows if line.tokens[0].is_wordy and line.phrases[-1].is_wordy]
    bands[-1].before_labels = sum(line.whole.right > bands[-1].right + 30 for line in twice) > 0.8 * len(rows)
    over_values = header_lines(block.before, bands[1:] if len(bands) > 2 and _looks_like_notes(bands[0]) else bands)
    header = [block.before[index] for index in over_values]
    if len(rows) > 4:
        bands = [band for band in bands if len(band.figures) > fullest / 8 or _is_headed(band, header)]
    bands = [band for band in bands[:-1] if not _is_unnamed_codes(band, bands[-1], header)] + bands[-1:]
    first = bands[0]
    if len(bands) > (1 if header else 2) and len(first.figures) < 0.8 * fullest:
        is_notes = _looks_like_notes(first) and (not _is_headed(first, header) or _counts_up(first))
        bands = bands[1:] if is_notes else bands
    measure_spaces(bands, labels_start)
    return bands, header_lines(block.before, bands)


def _is_reference_column(band: Band, block: Block, labels_start: float) -> bool:
    """Note references or a form's codes under their heading, or the rows' own numbers."""
    heading = block.before[-_HEADING_LINES:]
    if _looks_like_notes(band):
        return band.right < labels_start or is_note_band(band, heading)
    return _looks_like_codes(band) and is_note_band(band, heading) and not _is_dated(band, heading[-3:])


def _looks_like_codes(band: Band) -> bool:
    """Each row has a code of its own, with no sign and no thousands separator."""
    codes = {figure.text for figure in band.figures if _CODE.fullmatch(figure.text)}
    return len(codes) >= max(2, 0.9 * len(band.figures))


def _is_unnamed_codes(band: Band, last: Band, header: Sequence[Line]) -> bool:
    """Whatever their heading, codes are of one length and mostly rise, and no year stands over them."""
    if len(band.figures) < 4 or not _looks_like_codes(band):
        return False
    codes = [figure.text for figure in sorted(band.figures, key=lambda figure: figure.top)]
    rising = sum(earlier < later for earlier, later in pairwise(codes)) >= 0.65 * (len(codes) - 1)
    return rising and len(set(map(len, codes))) == 1 and _is_dated(last, header) and not _is_dated(band, header)


def _is_dated(band: Band, header: Sequence[Line]) -> bool:
    near = (token for line in header for token in line.tokens if band.distance(token) < 1.5 * token.height)
    return any(parse_period(token.text).year for token in near)


def _is_among_labels(band: Band, rows: Sequence[Line]) -> bool:
    labels = (phrase for line in rows for phrase in line.phrases if phrase.is_wordy)
    return sum(label.left < band.centre < label.right for label in labels) > 1


def _looks_like_notes(band: Band) -> bool:
    references = [figure for figure in band.figures if _NOTE_REFERENCE.fullmatch(figure.text)]
    return len(references) >= 0.75 * len(band.figures)


def _counts_up(band: Band) -> bool:
    """Whether the numbers rise in small steps, as note references do, whatever the language of their heading."""
    figures = sorted(band.figures, key=lambda figure: figure.top)
    numbers = [int(match[0]) for figure in figures if (match := re.match(r"\d+", figure.text))]
    steps = [0 < later - earlier <= 3 for earlier, later in pairwise(numbers)]
    return len(steps) >= 3 and sum(steps) >= 0.6 * len(steps)


def _is_headed(band: Band, header: Sequence[Line]) -> bool:
    phrases = (phrase for line in header for phrase in line.phrases if len(phrase.text) < 45)
    return any(band.distance(phrase) < 6 or band.distance_to_space(phrase) == 0 for phrase in phrases)


def with_inner_columns_joined(bands: list[Band], columns: list[Column]) -> tuple[list[Band], list[Column]]:
    """Some accounts list items in an inner column and their sums in an outer one, under one year."""
    groups = [list(group) for _, group in groupby(columns, key=_naming)]
    is_dated = all(column.year for column in columns) or any(years_back(column.heading) for column in columns)
    if len(groups) == len(columns) or not is_dated:
        return bands, columns
    group_of = {column.index: number for number, group in enumerate(groups) for column in group}
    band_of = {figure: index for index, band in enumerate(bands) for figure in band.figures}
    rows = [line.tokens for line in lines_of(band_of) if all(token in band_of for token in line.tokens)]
    if sum(len(row) <= len(groups) for row in rows) < 0.75 * len(rows):
        return bands, columns
    figures: list[list[Token]] = [[] for _ in groups]
    for row in rows:
        # Right to left, so that an item wins over the sum that shares its line.
        places = {n if len(row) == len(groups) else group_of[band_of[f]]: f for n, f in reversed(list(enumerate(row)))}
        for number, figure in places.items():
            figures[number].append(figure)
    wide = [
        Band(bands[group[0].index].left, bands[group[-1].index].right, own)
        for group, own in zip(groups, figures, strict=True)
    ]
    return wide, [replace(group[-1], index=number) for number, group in enumerate(groups)]


def _naming(column: Column) -> tuple[int, list[str]]:
    """What a heading says besides its unit."""
    return years_back(column.heading), [word for word in column.heading.split() if len(word) > 3 and "000" not in word]
