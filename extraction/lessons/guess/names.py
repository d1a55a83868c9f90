"""Whether a printed label names what a field's label does.

`likeness` is too generous for this: "Goodwill impairment" is much like "Goodwill", and is another thing. So the printed
label must have the field's telling words, and both must be about the same noun.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from extraction.text.labels import FILLERS, label_key, label_words, name_different_ones
from extraction.text.likeness import CATCH_ALL, COMMON, QUALIFIERS, opposed, terms, without_asides
from extraction.text.vocabulary import alternatives, has_word, phrases

# The least fit that is worth a guess.
GOOD_FIT = 0.65
CURRENT, NON_CURRENT = "current", "non_current"
_ENDING = re.compile(rf"(?<=\w{{3}}){alternatives('guess.endings')}$")
_PREPOSITION = re.compile(rf"\s{alternatives('guess.prepositions')}\s", re.I)
_AND = re.compile(rf"[,;/]|\s(?:&|[-–—]|{alternatives('guess.and')})\s", re.I)
_REMARKS = re.compile(r"[,;][^,;]*\d.*")
_BRACKETED = re.compile(r"\([^()]*\)")
_CODE = re.compile(r"\b\d{1,3}[a-z]-\d\b")
_INITIALS = re.compile(r"\b[A-Z](?:&?[A-Z]){1,5}\b")


def _listed(key: str) -> frozenset[str]:
    return frozenset(term for phrase in phrases(key) for word in phrase.split() for term in terms(word))


_SAME = {term: min(terms(each.split()[0])) for each in phrases("guess.same") for term in terms(each)}
_OF_MATURITY = _listed("guess.maturity")


def _plain(stemmed: Iterable[str]) -> frozenset[str]:
    return frozenset(_ENDING.sub("", _SAME.get(term, term)) for term in stemmed if term not in _OF_MATURITY)


def listed_words(key: str) -> frozenset[str]:
    """A vocabulary entry's plain words, as `words_in` gives them."""
    return _plain(_listed(key))


_WEAK = _plain(COMMON) | listed_words("guess.weak")
_QUALIFIERS, _RESULTS = _plain(QUALIFIERS) - _WEAK, listed_words("guess.results")
SPENDING, PAID = listed_words("guess.spending"), listed_words("guess.paid")
_ACTIONS, _NET, _TOTAL = listed_words("guess.actions"), listed_words("guess.net"), listed_words("guess.total")


@lru_cache(maxsize=20_000)
def words_in(text: str) -> frozenset[str]:
    """Its `terms` without their endings, and codes such as "12b-1". Words of maturity are left to `maturity_of`."""
    return _plain(terms(text)) | set(_CODE.findall(text.lower()))


def telling_words(text: str) -> frozenset[str]:
    return words_in(text) - _WEAK


@lru_cache(maxsize=20_000)
def maturity_of(text: str) -> str:
    """`CURRENT`, `NON_CURRENT` or nothing. The current portion of long-term debt is current."""
    words = " ".join(label_words(text))
    return next((each for each in (CURRENT, NON_CURRENT) if has_word(f"guess.{each}", words)), "")


@lru_cache(maxsize=20_000)
def core_of(label: str) -> str:
    """Without its asides, and without remarks such as a par value."""
    return _REMARKS.sub("", without_asides(label)) or label


@dataclass(frozen=True, slots=True)
class Printed:
    """A label, with what its place says about it."""

    label: str
    # Words that it need not repeat, such as those of its heading.
    implied: frozenset[str] = frozenset()
    maturity: str = ""
    is_total: bool = False
    # The words of its table's headings and totals.
    groups: frozenset[str] = frozenset()


def fit(wording: str, printed: Printed) -> float:
    """From 0 to 1."""
    core, wanted = core_of(printed.label), words_in(wording)
    if len(wanted) < 2 and wanted <= _WEAK | {CATCH_ALL}:
        return 0.0
    if label_key(wording) in (label_key(printed.label), label_key(core)):
        return 0.99
    own = words_in(core)
    if own - wanted == _TOTAL and wanted < own:
        # The total of what is wanted is a better answer than a part that has its very name.
        return _maturity_fit(maturity_of(wording), printed)
    shown = own | words_in(" ".join(_BRACKETED.findall(printed.label)))
    if not (wanted & own) - _WEAK:
        return 0.0
    said = shown | (printed.implied - _WEAK)
    # To name a kind of spending is to name its payment.
    meant = wanted | PAID if wanted & SPENDING else wanted
    if _says_less(wording, own, said, meant) or _says_more(wording, printed, meant):
        return 0.0
    covered = (_weight(wanted & own) + 0.95 * _weight(wanted & said - own)) / _weight(wanted)
    exact = _weight(own & meant) / _weight(own)
    if exact == 1:
        # It only leaves words out, as "Taxation" does for "Income tax expense".
        covered = (1 + covered) / 2
    return 0.98 * covered * (0.6 + 0.4 * exact) * _maturity_fit(maturity_of(wording), printed)


def spelled_out(wording: str, labels: Iterable[str]) -> str:
    """With each abbreviation, such as "SG&A", replaced by the words of some label that have those initials."""
    if wording.isupper() and " " in wording:
        return wording

    def words_for(match: re.Match[str]) -> str:
        initials = match[0].replace("&", "").lower()
        runs = (
            words[start : start + len(initials)]
            for words in ([word for word in label_words(label) if word not in FILLERS] for label in labels)
            for start in range(len(words))
        )
        return next((" ".join(run) for run in runs if initials in _initials_of(run)), match[0])

    return _INITIALS.sub(words_for, wording)


def _initials_of(words: list[str]) -> tuple[str, str]:
    """As printed, and with "loss" read as "income"."""
    return "".join(word[0] for word in words), "".join(_SAME.get(word, word)[0] for word in words)


def _says_less(wording: str, own: frozenset[str], said: frozenset[str], meant: frozenset[str]) -> bool:
    """A label may leave out a few telling words, if it adds none and they are not what the wording is about."""
    telling = telling_words(wording)
    missing = telling - said
    if missing and (own - _WEAK - meant or len(missing) >= len(telling & own) or missing & _QUALIFIERS):
        return True
    if _is_result(wording) and own.isdisjoint(_RESULTS):
        return True
    # "Net debt" is not debt, but net cash from an activity is the cash from it.
    lacks_net = words_in(wording.split()[0]) & _NET - said and len(telling) == 1
    return bool(lacks_net and not has_word("guess.cash", wording)) or any(map(said.isdisjoint, _nouns(wording)))


def _says_more(wording: str, printed: Printed, meant: frozenset[str]) -> bool:
    """Whether the label's other words make another thing of it."""
    core = core_of(printed.label)
    if name_different_ones(wording, core) or opposed(terms(wording), terms(core) | printed.implied & PAID):
        return True
    telling = telling_words(wording)
    part = next((words for words in map(words_in, _AND.split(core)) if words & telling), words_in(core))
    qualifiers = part & _QUALIFIERS - meant
    # Where a heading or a total has the wording, a row that adds to it is only one of that group.
    narrowing = qualifiers if has_word("guess.cash", wording) else telling_words(core) - meant
    if qualifiers - {CATCH_ALL} or (narrowing and telling <= printed.groups):
        return True
    if _is_result(core) and meant.isdisjoint(_RESULTS | SPENDING):
        return True
    return any(map(meant.isdisjoint, _nouns(core)))


def _is_result(label: str) -> bool:
    """Such as "Interest income" or "Gain on investments", which are neither interest nor investments."""
    return bool(words_in(" ".join(label_words(_PREPOSITION.split(label)[0])[-1:])) & _RESULTS)


def _maturity_fit(wanted: str, printed: Printed) -> float:
    if wanted == printed.maturity:
        return 1.0
    if printed.is_total or (wanted and printed.maturity) or wanted == CURRENT:
        return 0.0
    return 0.95 if wanted or maturity_of(core_of(printed.label)) else 1.0


@lru_cache(maxsize=20_000)
def _nouns(label: str) -> tuple[frozenset[str], ...]:
    """What it is about. For an action, such as "Repayments of debt", both that and what it is done to."""
    found = (_last_words(label, without=_QUALIFIERS), _last_words(label, without=_QUALIFIERS | _ACTIONS))
    return tuple(filter(None, found))


def _last_words(label: str, *, without: frozenset[str]) -> frozenset[str]:
    """The last telling word of each thing that it lists, before the first preposition that follows one."""
    for phrase in _PREPOSITION.split(label):
        parts = (label_words(part) for part in _AND.split(phrase))
        listed = ([each for word in part for each in telling_words(word) - without] for part in parts)
        if last := frozenset(words[-1] for words in listed if words):
            return last
    return frozenset()


def _weight(words: Iterable[str]) -> float:
    return sum(0.1 if word in _NET | _TOTAL else 0.3 if word in _WEAK else 1.0 for word in words)
