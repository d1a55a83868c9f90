"""The date that a fund document gives itself."""

from extraction.field_types import Conventions, Date, Printed
from extraction.funds.found_values import found, missing
from extraction.layout.running_text import RunningText, printings
from extraction.values import Value


def read_prospectus_date(words: RunningText) -> Value:
    """The original date, where the cover also gives a revision's."""
    dates = _dates(words, day_first=False)
    values = {span: found(dates[span].text, words.spot(span)) for span in dates}
    revisions = [span for span in dates if words.leads_to("fund_cue.revised", span.start)]
    incidental = [span for span in dates if words.leads_to("fund_cue.not_the_date", span.start)]
    originals = [span for span in dates if span not in revisions + incidental]
    if not originals:
        return missing("No date was found on the cover.").with_runners_up(values[span] for span in revisions)
    named = {dates[span].text for span in originals if words.leads_to("fund_cue.dated", span.start)}
    # Prefer a month in words: a date in figures may be the day on which a browser printed the page.
    worded = [span for span in originals if any(map(str.isalpha, words.text(span)))] or originals
    best = max(worded + originals, key=lambda span: dates[span].text in named)
    day, value = dates[best].text, values[best].with_runners_up(values[span] for span in revisions + originals)
    # A date that the prospectus calls its own is month first, as in the US. Only another can be ambiguous.
    if dates[best].ambiguous and day not in named:
        value = value.doubted("The day and the month could be the other way round.")
    if later := [dates[span].text for span in revisions if dates[span].text > day]:
        return value.doubted(f"The prospectus was revised or supplemented on {later[0]}; this is its original date.")
    if len(named or {dates[span].text for span in originals}) > 1 or day != dates[worded[0]].text:
        return value.doubted("The cover gives more than one date.")
    return value


def read_key_date(words: RunningText) -> Value:
    """A KIID closes with its date, and a KID gives it under the product's name."""
    dates = _dates(words, day_first=True)
    if not dates:
        return missing("No date was found.")
    cues = {span: cue for span in dates if (cue := words.leads_to("fund_cue.key_dated", span.start, reach=1))}
    # Take the latest: past performance and charges are also "as at" some day, but an earlier one.
    best = max(cues or dates, key=lambda span: dates[span].text)
    value = found(dates[best].text, words.spot(best), words.spot(cues[best]) if cues else None)
    value = value.with_runners_up(found(dates[span].text, words.spot(span)) for span in reversed(dates))
    if not cues:
        return value.doubted("Nothing says that this is the document's date; it is the latest one printed.")
    return value


def _dates(words: RunningText, *, day_first: bool) -> dict[range, Printed]:
    """Each date, by the span of its words."""
    return {range(start, date.end): date for start, date in printings(words, Date(), Conventions(day_first=day_first))}
