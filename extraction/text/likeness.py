"""How alike two labels are that are not the same.

It goes by their words. Vectors are no use here: they put "Cost of revenue" next to "Total revenue".
"""

import re
from collections.abc import Mapping
from functools import lru_cache

from rapidfuzz import fuzz

from extraction.text.labels import (
    CONNECTIVES,
    FILLERS,
    YEAR_MARK,
    identifiers,
    label_key,
    label_words,
    name_different_ones,
)
from extraction.text.vocabulary import alternatives, phrases, whole_pattern, words_of

_STEM_LENGTH = 8
# Labels this alike, letter by letter, differ only by a slip of the typist or of OCR.
_MISREAD_RATIO = 94


def _stem(word: str) -> str:
    if len(word) > 4 and word.endswith("ies"):
        word = word[:-3] + "y"
    elif len(word) > 4 and word.endswith(("xes", "sses")):
        word = word[:-2]
    elif len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    return word[:_STEM_LENGTH]


def _stems(key: str) -> frozenset[str]:
    return frozenset(map(_stem, words_of(f"label.{key}")))


def _groups(key: str) -> list[list[str]]:
    return [[_stem(word) for word in phrase.split()] for phrase in phrases(f"label.{key}")]


_CONNECTIVES = frozenset(_stem(word).removesuffix("y") for word in CONNECTIVES)
_SYNONYMS = {word: group[0] for group in _groups("synonyms") for word in group}
COMMON, QUALIFIERS, _REVERSING = _stems("common"), _stems("qualifiers"), _stems("reversing")
_SIGNED, _PROFIT, _MODIFIERS = _stems("signed"), _stems("profit"), _groups("modifiers")
_PER, _COUNTING = words_of("label.per"), words_of("label.counting")
_PAIRS = [pair for one, other in _groups("opposites") for pair in ((one, other), (other, one))]
_OPPOSITES = {word: [other for one, other in _PAIRS if one == word] for word, _ in _PAIRS}
_ASIDE = re.compile(rf"\s*\([^()]*\)|\s*[,—–]\s*{alternatives('label.asides')}\b.*", re.I)
# What follows this word is mostly the issuer's name, which no other issuer shares.
_BEFORE_A_NAME = _stem("attributable")
CATCH_ALL = "other"


def stems(label: str) -> frozenset[str]:
    """The beginnings of a label's words, to look for in a page's text."""
    return frozenset(
        _stem(word).removesuffix("y") for word in label_words(label) if word not in FILLERS and word[2:].isalpha()
    )


def topic_stems(sentence: str) -> frozenset[str]:
    return stems(sentence) - _CONNECTIVES


@lru_cache(maxsize=20_000)
def terms(label: str) -> frozenset[str]:
    """A label's meaningful words, with synonyms made one."""
    stemmed = [_stem(word) for word in label_words(label) if word not in FILLERS and word[1:].isalpha()]
    meant = [_SYNONYMS.get(stem, stem) for stem in stemmed]
    # "Other receivables" are another thing than receivables; "receivables and other" are much the same.
    meant[1:] = [term for term in meant[1:] if term != CATCH_ALL or COMMON.issuperset(meant[: meant.index(term)])]
    if _BEFORE_A_NAME in meant:
        owner = meant.index(_BEFORE_A_NAME) + 1
        meant[owner:] = [term for term in meant[owner:] if term in _OPPOSITES or term in QUALIFIERS]
    return frozenset({*meant, *identifiers(label), *YEAR_MARK.findall(label)})


def may_be_negative(label: str) -> bool:
    return bool(terms(label) & _SIGNED)


def share_a_qualifier(one: str, other: str) -> bool:
    return bool((terms(one) & terms(other) & QUALIFIERS) - {CATCH_ALL})


def share_a_subject(one: str, other: str) -> bool:
    """More than words that any label might have, unless neither has any others."""
    mine, theirs = terms(one) - COMMON, terms(other) - COMMON
    return bool(mine & theirs) or not (mine or theirs)


def names_amount_per_share(label: str) -> bool:
    """True of "Diluted earnings per share", and not of "Shares used for earnings per share"."""
    words = label_words(label)
    return not _PER.isdisjoint(words) and _COUNTING.isdisjoint(words)


def is_catch_all(label: str) -> bool:
    """Such as "Other, net"."""
    return terms(label) - COMMON == {CATCH_ALL}


def is_running_head(text: str) -> bool:
    return whole_pattern("label.running_heads").fullmatch(" ".join(label_words(text))) is not None


def is_profit(label: str) -> bool:
    return bool(terms(label) & _PROFIT)


@lru_cache(maxsize=50_000)
def likeness(one: str, other: str) -> float:
    """From 0 to 1."""
    return likeness_in_context(one, other, "", "", None)


def likeness_in_context(
    one: str, other: str, one_heading: str, other_heading: str, weights: Mapping[str, float] | None
) -> float:
    """A word that a label lacks may stand in its heading, as with "Diluted" under "Average shares"."""
    if label_key(one) == label_key(other):
        return 1.0
    if name_different_ones(one, other):
        return 0.0
    if fuzz.ratio(label_key(one), label_key(other), score_cutoff=_MISREAD_RATIO) and not opposed(
        terms(one), terms(other)
    ):
        return 0.95
    if not terms(one) & terms(other):
        return 0.0
    headings = terms(one_heading), terms(other_heading)
    whole = _overlap(terms(one), terms(other), *headings, weights)
    cores = without_asides(one), without_asides(other)
    if cores == (one, other):
        return whole
    return max(whole, 0.85 * _overlap(terms(cores[0]), terms(cores[1]), *headings, weights))


def opposed(mine: frozenset[str], theirs: frozenset[str]) -> bool:
    only_mine, only_theirs = mine - theirs, theirs - mine
    if any(modifier in only_mine | only_theirs and word in mine & theirs for modifier, word in _MODIFIERS):
        return True
    return not only_theirs.isdisjoint(other for term in only_mine for other in _OPPOSITES.get(term, ()))


@lru_cache(maxsize=20_000)
def without_asides(label: str) -> str:
    return _ASIDE.sub("", label) or label


def _overlap(
    mine: frozenset[str],
    theirs: frozenset[str],
    my_heading: frozenset[str],
    their_heading: frozenset[str],
    weights: Mapping[str, float] | None,
) -> float:
    if not mine & theirs:
        return 0.0
    all_mine, all_theirs = mine | my_heading, theirs | their_heading
    forward, backward = _covered(mine, theirs, all_theirs, weights), _covered(theirs, mine, all_mine, weights)
    # A long label that has all of a short one's words is a fair guess, however much it adds.
    score = max(0.97 * 2 * forward * backward / (forward + backward), 0.55 * forward if mine - COMMON else 0.0)
    if opposed(mine, theirs) or ((mine ^ theirs) & _REVERSING):
        score *= 0.4
    if ((mine - all_theirs) | (theirs - all_mine)) & QUALIFIERS:
        score *= 0.7
    return score


def _covered(
    wanted: frozenset[str], label: frozenset[str], with_heading: frozenset[str], weights: Mapping[str, float] | None
) -> float:
    total = found = 0.0
    for term in wanted:
        weight = (weights.get(term, 0.6) if weights else 1.0) * (0.3 if term in COMMON else 1.0)
        total += weight
        found += weight * (1.0 if term in label else 0.9 if term in with_heading else 0.0)
    return found / total
