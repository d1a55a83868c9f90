"""The scales in which figures are printed. The words for each are in the vocabulary."""

import re
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from extraction.text.currencies import unit_pattern
from extraction.text.folding import spaced
from extraction.text.vocabulary import alternatives, has_entry, has_word, whole_pattern


class Scale(NamedTuple):
    """`entry` is its key in the vocabulary. A scale that only some countries use lists their `currencies`."""

    factor: Decimal
    entry: str
    name: str
    currencies: tuple[str, ...] = ()


ONE, HUNDREDTH = Decimal(1), Decimal("0.01")
_SOUTH_ASIA, _EAST_ASIA = ("INR", "PKR", "LKR", "NPR", "BDT"), ("JPY", "CNY", "KRW", "TWD")
# Largest first, so that "hundred million" is not taken for "million".
_SCALES = (
    Scale(Decimal(10**12), "trillion", "trillions"),
    Scale(Decimal(10**9), "billion", "billions"),
    Scale(Decimal(10**8), "hundred_million", "hundred millions", _EAST_ASIA),
    Scale(Decimal(10**7), "crore", "crores", _SOUTH_ASIA),
    Scale(Decimal(10**6), "million", "millions"),
    Scale(Decimal(10**5), "lakh", "lakhs", _SOUTH_ASIA),
    Scale(Decimal(10**4), "ten_thousand", "ten thousands", _EAST_ASIA),
    Scale(Decimal(10**3), "thousand", "thousands"),
    Scale(Decimal(10**2), "hundred", "hundreds", _SOUTH_ASIA),
)
_GROUPS = ("scale", "scale_suffix", "scale_prefix")
_BY_FACTOR = {scale.factor: scale for scale in _SCALES}
# The scales to try when no note gives one, commonest first. Hundreds and ten thousands need a note: they are too
# easily a slip of the finger.
AMOUNT_SCALES = tuple(Decimal(10**power) for power in (0, 3, 6, 9, 5, 7, 8, 12))
SCALE_NAMES = {HUNDREDTH: "hundredths", ONE: "units"} | {scale.factor: scale.name for scale in reversed(_SCALES)}


def scale_name(factor: Decimal) -> str:
    return SCALE_NAMES.get(factor) or f"units of {factor:,f}"


def is_used_with(factor: Decimal, currency: str | None) -> bool:
    """False of crores of dollars, for instance. With no known currency, any scale may be used."""
    currencies = _BY_FACTOR[factor].currencies if factor in _BY_FACTOR else ()
    return not currencies or currency is None or currency in currencies


@lru_cache(maxsize=4096)
def scale_named(words: str, *, or_abbreviated: bool = False) -> Decimal | None:
    """The scale that the words name, as "million", "Mio." and "MEUR" do. An abbreviation is "m" or "k" alone."""
    text = spaced(words)
    if (match := scale_mentions().fullmatch(text)) and not match["zeros"]:
        return factor_of(match)
    short = (factor for entry, factor in _entries("scale_suffix").items() if whole_pattern(entry).fullmatch(text))
    return next(short, None) if or_abbreviated else None


def hints_at(factor: Decimal, text: str) -> bool:
    """Whether the text might give this scale. The test is loose, for a caller that knows the scale already."""
    named = (factor_of(match) for match in scale_mentions().finditer(spaced(text)) if not match["zeros"])
    loose = _entries("scale_suffix") | _entries("scale_hint")
    return factor in named or any(own == factor and has_word(entry, text) for entry, own in loose.items())


@cache
def scale_mentions() -> re.Pattern[str]:
    """Matches, in spaced text, a scale's word, its zeros ("£'000"), or its letter with a currency ("£m", "TEUR")."""
    currency = unit_pattern()
    words, suffixes, prefixes = (
        "|".join(f"(?P<{entry.replace('.', '_')}>{alternatives(entry)})" for entry in _entries(group))
        for group in _GROUPS
    )
    zeros = rf"(?:(?:x|{currency}|in) (?:{currency} )?1 ?|1 ?(?=000 {currency}))?(?P<zeros>000(?: 000)?)(?: ?s)?"
    letters = rf"{currency} ?(?:{suffixes})|(?P<prefix>{prefixes}) ?{currency}"
    lookalike = alternatives("scale.lookalike")
    return re.compile(rf"(?<!\S)(?!{lookalike}(?!\S))(?:(?:{currency})?(?:{words})|{zeros}|{letters})(?!\S)")


def factor_of(mention: re.Match[str]) -> Decimal:
    if zeros := mention["zeros"]:
        return Decimal(1000) ** zeros.count("000")
    return next(own for group in _GROUPS for entry, own in _entries(group).items() if mention[entry.replace(".", "_")])


@cache
def _entries(group: str) -> dict[str, Decimal]:
    """The factor of each entry that a group of the vocabulary has."""
    return {entry: scale.factor for scale in _SCALES if has_entry(entry := f"{group}.{scale.entry}")}
