"""Percentages in running text, and the portfolio turnover rate that a prospectus gives in a sentence."""

import re

from extraction.funds.found_values import NOT_FOUND, NOT_REPORTED, found, missing
from extraction.layout.running_text import RunningText
from extraction.text.numbers import number_or_none
from extraction.values import Value, plain

_LONGEST_SENTENCE = 45


def percentage_at(words: RunningText, index: int, cue: range, *, decimal_mark: str = ",") -> Value | None:
    """The word at `index` holds the per cent sign, with or without its number."""
    if "%" not in words.texts[index]:
        return None
    span = words.clipped(index - words.texts[index].startswith("%"), index + 1)
    match = re.search(r"[\d.,]*\d ?%", words.text(span))
    number = number_or_none(match[0].lstrip(","), "." if "." in match[0] else decimal_mark) if match else None
    return found(plain(number.amount), words.spot(span), words.spot(cue)) if number else None


def read_turnover(words: RunningText) -> Value:
    """The rate that "was", and not one that the text supposes or warns of."""
    cues = list(words.find("fund_cue.turnover"))
    stated = [(cue, value) for cue in cues if (value := _stated_after(words, cue))]
    if stated:
        (first_cue, first), *later = stated
        value = first.with_runners_up(other for _, other in later)
        if any(other.text != first.text and cue.start - first_cue.start < 120 for cue, other in later):
            return value.doubted("The paragraph gives more than one turnover rate.")
        return value
    for cue in words.find("fund_cue.of_average_value"):
        if rate := percentage_at(words, cue.start, cue, decimal_mark="."):
            return rate.doubted("The sentence is worded unusually.", confidence=0.75)
    if not cues:  # Money market funds state none.
        return NOT_FOUND
    is_new = any(any(words.find("fund_cue.no_history", words.clipped(cue.start - 30, cue.stop + 30))) for cue in cues)
    return NOT_REPORTED if is_new else missing("Portfolio turnover is mentioned, but no rate was found.")


def _stated_after(words: RunningText, cue: range) -> Value | None:
    sentence = words.sentence_after(cue.stop - 1, longest=_LONGEST_SENTENCE)
    for verb in words.find("fund_cue.turnover_was", sentence):
        # A page's footer and the next one's header may come between.
        for index in range(verb.stop, sentence.stop):
            if value := percentage_at(words, index, cue, decimal_mark="."):
                return value
    return None
