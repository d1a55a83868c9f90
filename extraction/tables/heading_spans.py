"""Cut a line of headings into phrases, and share the columns out among them."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from extraction.layout.lines import Token, joined
from extraction.tables.blocks import Band
from extraction.tables.relative_years import years_back
from extraction.tables.scale_notes import names_currency, scale_note_in
from extraction.text.dates import Period, find_dates, parse_period
from extraction.text.folding import has_digit
from extraction.text.vocabulary import has_word

ENDS_IN_YEAR = re.compile(r"(?:19|20)\d\d\W*$")
_WRAPPED_DAY = re.compile(r"[0-3]?\d,")


def lists_years(text: str) -> bool:
    return re.search(r"\d{4},? (?:and|und|et|en|y|&) .*\d{4}", text, re.I) is not None


def pieces_of(run: Sequence[Token], bands: Sequence[Band]) -> list[Token]:
    """Split headings that are set so close that they read as one phrase."""
    whole = joined(run)
    covered = [band for band in bands if band.distance(whole) == 0]
    if len(covered) < 2 or len(run) < 2 or lists_years(whole.text):
        return [whole]
    cuts = next(filter(None, _cuts(run, covered)), [])
    return [joined(run[start:end]) for start, end in pairwise([0, *cuts, len(run)])]


def _cuts(run: Sequence[Token], covered: Sequence[Band]) -> Iterator[list[int]]:
    """Where one heading may end and the next start, surest first."""
    inner, text = range(1, len(run)), joined(run).text
    gaps = [right.left - left.right for left, right in pairwise(run)]
    wide = [index for index in inner if gaps[index - 1] > max(1.5 * min(gaps), 0.42 * run[0].height)]
    yield wide if len(wide) < len(covered) else []
    yield [index for index in inner if run[index].text == run[0].text]
    if _is_range(text):
        return
    if sum(ENDS_IN_YEAR.search(token.text) is not None for token in run) > 1:
        yield [index for index in inner if ENDS_IN_YEAR.search(run[index - 1].text)]
    if parse_period(text) == Period():
        ends = [i + 1 for i, token in enumerate(run) if any(abs(token.right - band.right) < 3.5 for band in covered)]
        yield ends[:-1] if len(ends) == len(covered) and ends[-1] == len(run) else []
    yield [index for index in inner if index > 1 and run[index - 1].text == run[-1].text]


def _is_range(text: str) -> bool:
    dates = find_dates(text)
    between = text[dates[0].end : dates[1].start].strip() if len(dates) == 2 else ""
    return bool(between) and not has_digit(between)


def columns_spanned(
    phrases: Sequence[Token], bands: Sequence[Band], below: Sequence[str]
) -> list[tuple[Token, Sequence[int]]]:
    """The columns that each of a line's headings is about. `below` has each column's lower headings."""
    repeats = _repeats(below) > 0
    if len(phrases) == len(bands):
        return [(phrase, [index]) for index, phrase in enumerate(phrases)]
    # In a form's tall heading, "N-1" may be alone on its line.
    is_lone = len(phrases) == 1 and years_back(phrases[0].text)
    if is_lone or len(phrases) > len(bands) or not any(_can_span(phrase, repeats) for phrase in phrases):
        return [(phrase, _under(phrase, bands)) for phrase in phrases]
    groups = zip(phrases, _partition(phrases, bands, below), strict=True)
    return [(phrase, group if _can_span(phrase, repeats) else _under(phrase, bands)) for phrase, group in groups]


def _repeats(headings: Sequence[str]) -> int:
    printed = [heading for heading in headings if heading]
    return len(printed) - len(set(printed))


def _can_span(phrase: Token, repeats: bool) -> bool:
    text = phrase.text
    shared = has_word("entity.group", text) or has_word("entity.parent", text) or has_word("period.cumulative", text)
    if (
        shared
        or _WRAPPED_DAY.fullmatch(text)
        or parse_period(text) != Period()
        or names_currency(text)
        or scale_note_in(phrase.spot(0))
    ):
        return True
    is_own = has_word("header.one_column", text) or has_word("header.before_net", text)
    return bool(years_back(text)) or (repeats and not is_own)


def _under(phrase: Token, bands: Sequence[Band]) -> list[int]:
    inside = [index for index, band in enumerate(bands) if phrase.left <= band.centre <= phrase.right]
    return inside or [min(range(len(bands)), key=lambda index: bands[index].distance_to_space(phrase))]


def _partition(phrases: Sequence[Token], bands: Sequence[Band], below: Sequence[str]) -> tuple[range, ...]:
    """Share the columns out in order, so that the headings sit as nearly centred, or flush, as they can."""

    @cache
    def best(alignment: str, phrase: int, start: int) -> tuple[float, tuple[range, ...]]:
        remaining = len(phrases) - phrase - 1
        options = []
        for end in range(start + 1, len(bands) - remaining + 1) if remaining else [len(bands)]:
            cost, groups = best(alignment, phrase + 1, end) if remaining else (0.0, ())
            offset = _offset(phrases[phrase], bands[start], bands[end - 1], alignment)
            # Penalise a group in which lower headings repeat: this heading should be what tells those columns apart.
            options.append((cost + offset + 60 * _repeats(below[start:end]), (range(start, end), *groups)))
        return min(options, key=lambda option: option[0])

    options = (best(alignment, 0, 0) for alignment in ("centre", "space", "right", "left"))
    return min(options, key=lambda option: option[0])[1]


def _offset(phrase: Token, first: Band, last: Band, alignment: str) -> float:
    if alignment in ("centre", "space"):
        return abs(phrase.centre - ((first.left if alignment == "centre" else first.space_left) + last.right) / 2)
    return 4 + abs(phrase.right - last.right if alignment == "right" else phrase.left - first.left)
