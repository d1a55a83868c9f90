"""The names of share classes: reading them from a heading, and finding known ones in any text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import dropwhile, groupby

from extraction.text.folding import spaced, squashed
from extraction.text.vocabulary import has_word, whole_pattern

MARKS = re.compile(r"[®™℠*†‡]|\((?:R|TM|SM)\)|(?<=[a-z])(?:SM|TM)\b")
_NOISE = re.compile(rf"{MARKS.pattern}|\((?:\d|[a-z])(?:, ?\w)*\)|-?\b[A-Z]{{4}}X\b-?")
_ASIDE = re.compile(r"\([^()]*\)?")
_LIST = re.compile(r"[,;/&]|\band\b|\bor\b", re.IGNORECASE)
_PIECE = re.compile(r"[:;()|–—]|(?<!\S)-(?!\S)|[^\s,/:;()|–—]+")
_CODE = re.compile(r"[A-Z]{1,3}-?\d{0,2}|\d{1,3}(?:-?[A-Z]-?\d?)?")
_LONGEST_NAME = 4
_SHORTEST_ABBREVIATION = 3


@dataclass(frozen=True, slots=True)
class Mention:
    """The classes that a text names, and what else it says."""

    names: tuple[str, ...]
    rest: str


def names_in_heading(text: str, *, alone: bool = False) -> list[str]:
    """One heading may list several. One that is `alone` has no neighbours to show that it names a class."""
    text = _NOISE.sub(" ", text)
    # A hedged or distributing class is named with its aside.
    text = _ASIDE.sub(lambda aside: aside[0] if has_word("fund_class.variant", aside[0]) else " ", text)
    parts = ([word for word in part.split() if not _is("word", word)] for part in _LIST.split(text))
    names = [name for words in parts if (name := " ".join(words).strip(" :-–—"))]
    if names == ["Fund"] and not alone and has_word("fund_class.word", text):
        return names
    if any(
        len(name.split()) > _LONGEST_NAME or name[0].islower() or has_word("fund_class.never", name) for name in names
    ):
        return []
    is_plain = has_word("fund_class.word", text) or all(_CODE.fullmatch(name) or _is("usual", name) for name in names)
    return names if is_plain or not alone else []


@lru_cache(maxsize=4096)
def mention_in(text: str, known: tuple[str, ...], fund: str = "") -> Mention:
    """A name counts beside a word such as "Class", or where it opens the text or a part of it."""
    pieces = _without(_PIECE.findall(_NOISE.sub(" ", text)), squashed(fund))
    names: list[str] = []
    rest: list[str] = []
    for is_naming, group in groupby(_parts(pieces, known), key=lambda part: part[1] is not None or _is_joint(part[0])):
        words, found = zip(*group, strict=True)
        has_class_word, own = any(_is("word", word) for word in words), [name for name in found if name]
        if is_naming and (has_class_word or (own and (not rest or not squashed(rest[-1])))):
            names += own
        else:
            rest += words
    if after := list(dropwhile(lambda piece: not _is("every", piece), pieces)):
        # "All R share classes" are and so on. "Class R, sell all shares" is one class.
        series = {name: re.sub(r"-?\d\w?$", "", name) for name in known}
        if more := [name for name in known if series[name] in after]:
            listed = {series[name] for name in more}
            names += more
            rest = [word for word in rest if not (word in listed or _is_joint(word) or _is("every", word))]
    return Mention(tuple(dict.fromkeys(names)), " ".join(word for word in rest if squashed(word)))


def _without(pieces: list[str], fund: str) -> list[str]:
    """A fund's name may hold a class's, as "Institutional Bond Fund" does. A wrapped line has only its end."""
    for start in range(len(pieces)):
        for end in range(len(pieces), start, -1):
            part = squashed("".join(pieces[start:end]))
            if part and (
                part == fund or (start == 0 and end > 1 and _is("owner", pieces[end - 1]) and fund.endswith(part))
            ):
                return [*pieces[:start], "|", *pieces[end:]]
    return pieces


def _parts(pieces: Sequence[str], known: Sequence[str]) -> list[tuple[str, str | None]]:
    """The words, with those of each known name taken together. The longest name wins."""
    parts: list[tuple[str, str | None]] = []
    at = 0
    while at < len(pieces):
        spans = (pieces[at : at + count] for count in range(_LONGEST_NAME + 2, 0, -1))
        found = ((span, _known_as(span, known)) for span in spans if squashed(span[0]) and squashed(span[-1]))
        span, name = next((each for each in found if each[1]), (pieces[at : at + 1], None))
        parts.append((" ".join(span), name))
        at += len(span)
    return parts


def _known_as(words: Sequence[str], known: Sequence[str]) -> str | None:
    # "Service Class 2" is the class "Service 2".
    key = squashed("".join(word for word in words if not _is("word", word)))
    if words[0][0].islower() or _is("word", words[0]) or _is("word", words[-1]):
        return None
    if exact := [name for name in known if squashed(name) == key]:
        return exact[0]
    if len(words) > 1 or len(key) < _SHORTEST_ABBREVIATION or not key.isalpha():
        return None
    # "Inst" and "Institutional" are one class, whichever of them the fee table prints.
    single = (name for name in known if name.rstrip(".").isalpha() and len(name) >= _SHORTEST_ABBREVIATION)
    alike = [name for name in single if squashed(name).startswith(key) or key.startswith(squashed(name))]
    return alike[0] if len(alike) == 1 and _is("usual", max(key, alike[0], key=len)) else None


def _is_joint(word: str) -> bool:
    return _is("word", word) or spaced(word) in ("and", "or")


def _is(kind: str, word: str) -> bool:
    return whole_pattern(f"fund_class.{kind}").fullmatch(spaced(word)) is not None
