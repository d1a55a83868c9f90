"""The date that a fund document gives itself."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from extraction.funds.found_values import found, missing
from extraction.layout.running_text import RunningText
from extraction.text.dates import find_dates
from extraction.values import Value

_YEAR = re.compile(r"(?:19|20)\d\d|\d[./]\d\d\b")
_LONGEST_DATE = 6


@dataclass(frozen=True, slots=True)
class _Dated:
    day: date
    span: range
    ambiguous: bool


def read_prospectus_date(prose: RunningText) -> Value:
    """The original date, where the cover also gives a revision's."""
    dates = [dated for dated in _dates(prose, day_first=False) if not _is_incidental(prose, dated)]
    revisions = [dated for dated in dates if prose.leads_to("fund_cue.revised", dated.span.start)]
    originals = [dated for dated in dates if dated not in revisions]
    if not originals:
        return missing("No date was found on the cover.").with_runners_up(_value(prose, each) for each in revisions)
    named = Counter(dated.day for dated in originals if prose.leads_to("fund_cue.dated", dated.span.start))
    # Prefer a month in words: a date in figures may be the day on which a browser printed the page.
    worded = [dated for dated in originals if any(map(str.isalpha, prose.text(dated.span)))] or originals
    best = max((*worded, *originals), key=lambda dated: dated.day in named)
    # A date that the prospectus calls its own is month first, as in the US. Only another can be ambiguous.
    own = replace(best, ambiguous=best.ambiguous and best.day not in named)
    value = _value(prose, own).with_runners_up(_value(prose, dated) for dated in (*revisions, *originals))
    if later := [dated.day for dated in revisions if dated.day > best.day]:
        return value.doubted(f"The prospectus was revised or supplemented on {later[0]}; this is its original date.")
    if len(named) > 1 or (not named and len({dated.day for dated in originals}) > 1) or best.day != worded[0].day:
        return value.doubted("The cover gives more than one date.")
    return value


def read_key_date(prose: RunningText) -> Value:
    """A KIID closes with its date, and a KID gives it under the product's name."""
    dates = list(_dates(prose, day_first=True))
    if not dates:
        return missing("No date was found.")
    cued = [(cue, dated) for dated in dates if (cue := prose.leads_to("fund_cue.key_dated", dated.span.start, reach=1))]
    # Take the latest: past performance and charges are also "as at" some day, but an earlier one.
    best = max([dated for _, dated in cued] or dates, key=lambda dated: dated.day)
    cue = next((cue for cue, dated in cued if dated is best), None)
    value = found(best.day.isoformat(), prose.spot(best.span), prose.spot(cue) if cue else None)
    value = value.with_runners_up(_value(prose, dated) for dated in reversed(dates))
    if cue is None:
        return value.doubted("Nothing says that this is the document's date; it is the latest one printed.")
    return value


def _is_incidental(prose: RunningText, dated: _Dated) -> bool:
    start = dated.span.start
    return bool(prose.leads_to("fund_cue.not_the_date", start)) and not prose.leads_to("fund_cue.revised", start)


def _value(prose: RunningText, dated: _Dated) -> Value:
    value = found(dated.day.isoformat(), prose.spot(dated.span))
    return value.doubted("The day and the month could be the other way round.") if dated.ambiguous else value


def _dates(prose: RunningText, *, day_first: bool) -> Iterator[_Dated]:
    """Each date, as the fewest words that end with its year."""
    floor = 0
    for index, word in enumerate(prose.words):
        if _YEAR.search(word.text):
            for start in range(index, max(floor - 1, index - _LONGEST_DATE), -1):
                span = range(start, index + 1)
                if dates := find_dates(prose.text(span), day_first=day_first):
                    yield _Dated(dates[0].day, span, dates[0].ambiguous)
                    floor = span.stop
                    break
