"""Giving a fund's name its brand, where the cover sets that apart: on a line of its own, or as a logo."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from extraction.funds.class_names import MARKS
from extraction.funds.family import brand_of_website
from extraction.funds.phrases import FundPage, FundPhrase
from extraction.layout.lines import Token
from extraction.text.dates import find_dates
from extraction.text.folding import spaced, squashed
from extraction.text.labels import is_a
from extraction.text.vocabulary import has_word, mentions, word_pattern
from extraction.values import Value

_LONGEST_BRAND = 4
# The widest gap between a brand and the rest of the name, in heights of the name.
_GAP = 2.5


def with_brand(name: Value, first: Token, cover: FundPage, text: str) -> Value:
    """`first` is the name's first word on the cover, and `text` is that of the pages round it."""
    text, printed = " ".join(MARKS.sub("", text).split()), name.text or ""
    family = brand_of_website(text)
    if family and squashed(family) in squashed(printed):
        return name
    beside = next(map(_text, _lines_before(cover, first)), None)
    beside = family if beside and family and squashed(beside) == squashed(family) else beside
    for brand in filter(None, (beside, family)):
        if squashed(brand) not in squashed(printed) and _is_in_a_sentence(f"{brand} {printed}", text):
            return _joined(brand, name)
    if not word_pattern("fund_name.generic").match(spaced(printed)):
        # The line may be the brand, or that of a house whose funds go by their managers' names.
        is_open = beside and beside == family and not _is_in_a_sentence(printed, text)
        return _with_choice(name, _joined(beside, name)) if beside and is_open else name
    if beside and beside == family:
        return _joined(beside, name)
    if beside and not is_a("fund_name.holder", beside.split()[-1]) and not is_a("fund_name.trust", beside.split()[-1]):
        return _with_choice(_joined(beside, name), name)
    if family and any(squashed(family) == squashed(_text(phrase)) for phrase in cover.phrases):
        return _with_choice(_joined(family, name), name)
    return _with_choice(name, _joined(beside, name)) if beside else name


def _lines_before(cover: FundPage, first: Token) -> Iterator[FundPhrase]:
    """What stands just left of the name or just over it, if it could be a brand."""
    reach = _GAP * first.height
    left = [each for each in cover.phrases if each.whole.top < first.middle < each.whole.bottom]
    left = [each for each in left if 0 <= first.left - each.whole.right < reach]
    line = next((each.whole for each in cover.phrases if first in each.tokens), first)
    over = [each for each in cover.above(line, lines=2)[:1] if first.top - each.whole.bottom < reach]
    return (each for each in (*left, *over) if _could_be_a_brand(each.tokens, _text(each)))


def _could_be_a_brand(tokens: Sequence[Token], text: str) -> bool:
    if not squashed(text) or len(tokens) > _LONGEST_BRAND or re.search(r"[:\d]", text) or find_dates(text):
        return False
    is_heading = mentions("fund_document.prospectus", text) or is_a("fund_name.heading", text)
    is_prose = sum(token.text.islower() for token in tokens) > 1
    return not (is_heading or is_prose or has_word("fund_name.ending", text) or has_word("fund_cue.ticker", text))


def _is_in_a_sentence(name: str, text: str) -> bool:
    """Lines of a cover follow each other in the text too, so only a sentence shows that words are one name."""
    words = rf"(?i:{re.escape(name)})"
    return re.search(rf"\b(?:[Tt]he|of|in|for) {words}|{words} (?:[a-z]{{2,}} |\(the )", text) is not None


def _text(phrase: FundPhrase) -> str:
    return " ".join(MARKS.sub("", phrase.whole.text).split())


def _joined(brand: str, name: Value) -> Value:
    return replace(name, text=f"{brand} {name.text}")


def _with_choice(taken: Value, other: Value) -> Value:
    doubt = "The cover sets a brand apart from this name, and does not show whether it is part of it."
    return replace(taken, runners_up=()).with_runners_up([other, *taken.runners_up]).doubted(doubt, confidence=0.8)
