"""Comparing labels by their words. Vectors are no use here: they put "Cost of revenue" next to "Total revenue"."""

import re
import tomllib
from collections.abc import Mapping
from functools import lru_cache
from importlib.resources import files

from rapidfuzz import fuzz

from extraction.text.folding import fold

_STEM_LENGTH = 8
# Labels this alike, letter by letter, differ only by a slip of the typist or of OCR.
_MISREAD_RATIO = 94
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_YEAR_MARK = re.compile(r"\[year([+-]\d)?\]")
_REFERENCE = re.compile(r"\((?:[a-z]|\d{1,2}|(?:see )?notes? [^)]*)\)")
_NEGATION = re.compile(r"\bnon[\s\-‐–]+(?=\w)")
_WORD = re.compile(r"[^\W\d_]+")
_NOT_A_LETTER = re.compile(r"[\W\d_]+")


def _stem(word: str) -> str:
    if len(word) > 4 and word.endswith("ies"):
        word = word[:-3] + "y"
    elif len(word) > 4 and word.endswith(("xes", "sses")):
        word = word[:-2]
    elif len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    return word[:_STEM_LENGTH]


_DATA = tomllib.loads(files(__package__).joinpath("wording.toml").read_text(encoding="utf-8"))
_FILLERS = frozenset(_DATA["fillers"].split())
_CONNECTIVES = frozenset(_stem(word).removesuffix("y") for word in _DATA["connectives"].split())
_MONTHS = frozenset(_DATA["months"].split())
_SYNONYMS = {_stem(word): _stem(line.split()[0]) for line in _DATA["synonyms"] for word in line.split()}
_COMMON = frozenset(map(_stem, _DATA["common"].split()))
_QUALIFIERS = frozenset(map(_stem, _DATA["qualifiers"].split()))
_BEFORE_A_NAME = _stem(_DATA["before_a_name"])
_CATCH_ALL = _stem(_DATA["catch_all"])
_REVERSING = frozenset(map(_stem, _DATA["reversing"].split()))
_COUNTING = frozenset(_DATA["counting"].split())
_SIGNED = frozenset(map(_stem, _DATA["signed"].split()))
_PROFIT = frozenset(map(_stem, _DATA["profit"].split()))
_MODIFIERS = [(_stem(modifier), _stem(word)) for modifier, word in _DATA["modifiers"]]
_PAIRS = [(_stem(one), _stem(other)) for pair in _DATA["opposites"] for one, other in (pair, pair[::-1])]
_OPPOSITES = {word: [other for one, other in _PAIRS if one == word] for word, _ in _PAIRS}
_ASIDE = re.compile(rf"\s*\([^()]*\)|\s*[,—–]\s*(?:{_DATA['asides']})\b.*", re.I)


def letters(text: str) -> str:
    """Letters alone, since filings break words with stray spaces and punctuate as they please."""
    return _NOT_A_LETTER.sub("", fold(_YEAR_MARK.sub("", text)))


def relative_years(text: str, year: int | None) -> str:
    """Write recent years as [year] or [year-1], so that "Balance at 31 December 2024" still fits a year later."""

    def relative(match: re.Match[str]) -> str:
        offset = int(match[0]) - (year or 0)
        return match[0] if not -3 <= offset <= 1 else f"[year{offset:+d}]" if offset else "[year]"

    return _YEAR.sub(relative, " ".join(text.split()))


@lru_cache(maxsize=20_000)
def _words(label: str) -> tuple[str, ...]:
    bare = _NEGATION.sub("non", _REFERENCE.sub(" ", fold(_YEAR_MARK.sub(" ", label))))
    return tuple(word for word in _WORD.findall(bare) if word not in _MONTHS)


@lru_cache(maxsize=20_000)
def label_key(label: str) -> str:
    """Equal for labels that differ only in case, spacing, punctuation, figures, months and note references."""
    return "".join(_words(label)) + "".join(match[0] for match in _YEAR_MARK.finditer(label))


def stems(label: str) -> frozenset[str]:
    """The beginnings of a label's words, to look for in a page's text."""
    return frozenset(_stem(word).removesuffix("y") for word in _words(label) if word not in _FILLERS and len(word) > 2)


def topic_stems(sentence: str) -> frozenset[str]:
    return stems(sentence) - _CONNECTIVES


@lru_cache(maxsize=20_000)
def terms(label: str) -> frozenset[str]:
    """A label's meaningful words, with synonyms made one."""
    stemmed = [_stem(word) for word in _words(label) if word not in _FILLERS and len(word) > 1]
    meant = [_SYNONYMS.get(stem, stem) for stem in stemmed]
    # "Other receivables" are another thing than receivables; "receivables and other" are much the same.
    meant[1:] = [term for term in meant[1:] if term != _CATCH_ALL or _COMMON.issuperset(meant[: meant.index(term)])]
    if _BEFORE_A_NAME in meant:
        owner = meant.index(_BEFORE_A_NAME) + 1
        meant[owner:] = [term for term in meant[owner:] if term in _OPPOSITES or term in _QUALIFIERS]
    return frozenset({*meant, *(match[0] for match in _YEAR_MARK.finditer(label))})


def may_be_negative(label: str) -> bool:
    return bool(terms(label) & _SIGNED)


def share_a_qualifier(one: str, other: str) -> bool:
    return bool((terms(one) & terms(other) & _QUALIFIERS) - {_CATCH_ALL})


def share_a_subject(one: str, other: str) -> bool:
    """More than words that any label might have, unless neither has any others."""
    mine, theirs = terms(one) - _COMMON, terms(other) - _COMMON
    return bool(mine & theirs) or not (mine or theirs)


def names_amount_per_share(label: str) -> bool:
    """True of "Diluted earnings per share", and not of "Shares used for earnings per share"."""
    words = _words(label)
    return _DATA["per"] in words and _COUNTING.isdisjoint(words)


def is_catch_all(label: str) -> bool:
    """Such as "Other, net"."""
    return terms(label) - _COMMON == {_CATCH_ALL}


def is_running_head(text: str) -> bool:
    return " ".join(_words(text)) in _DATA["running_heads"]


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
    if fuzz.ratio(label_key(one), label_key(other), score_cutoff=_MISREAD_RATIO) and not opposed(
        terms(one), terms(other)
    ):
        return 0.95
    if not terms(one) & terms(other):
        return 0.0
    headings = terms(one_heading), terms(other_heading)
    whole = _overlap(terms(one), terms(other), *headings, weights)
    cores = _without_asides(one), _without_asides(other)
    if cores == (one, other):
        return whole
    return max(whole, 0.85 * _overlap(terms(cores[0]), terms(cores[1]), *headings, weights))


def opposed(mine: frozenset[str], theirs: frozenset[str]) -> bool:
    only_mine, only_theirs = mine - theirs, theirs - mine
    if any(modifier in only_mine | only_theirs and word in mine & theirs for modifier, word in _MODIFIERS):
        return True
    return not only_theirs.isdisjoint(other for term in only_mine for other in _OPPOSITES.get(term, ()))


@lru_cache(maxsize=20_000)
def _without_asides(label: str) -> str:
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
    score = max(0.97 * 2 * forward * backward / (forward + backward), 0.55 * forward if mine - _COMMON else 0.0)
    if opposed(mine, theirs) or ((mine ^ theirs) & _REVERSING):
        score *= 0.4
    if ((mine - all_theirs) | (theirs - all_mine)) & _QUALIFIERS:
        score *= 0.7
    return score


def _covered(
    wanted: frozenset[str], label: frozenset[str], with_heading: frozenset[str], weights: Mapping[str, float] | None
) -> float:
    total = found = 0.0
    for term in wanted:
        weight = (weights.get(term, 0.6) if weights else 1.0) * (0.3 if term in _COMMON else 1.0)
        total += weight
        found += weight * (1.0 if term in label else 0.9 if term in with_heading else 0.0)
    return found / total
