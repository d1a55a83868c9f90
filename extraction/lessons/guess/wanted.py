"""What a field's label and description say about the figure to look for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from extraction.lessons.guess.names import (
    GOOD_FIT,
    Printed,
    core_of,
    fit,
    maturity_of,
    spelled_out,
    telling_words,
    words_in,
)
from extraction.tables.model import StatementKind
from extraction.text.folding import spaced
from extraction.text.labels import label_key
from extraction.text.vocabulary import alternatives, has_word, word_pattern

_MOST_WORDINGS = 12
_LONGEST_WORDING = 120
# A description is prose, so a piece of it must fit better than a label need.
_GOOD_FIT_OF_PROSE = 0.75
_CLAUSE_END = re.compile(r"[.;!?](?:\s|$)|[\n()]")
_EXCLUDING = re.compile(rf"\b{alternatives('description.excluding')}\b", re.I)
_ASIDE = re.compile(rf"\s*[,(—–]\s*(?:{alternatives('label.asides')}|{alternatives('description.excluding')})\b", re.I)
_QUOTED = re.compile(r"[\"“«„]([^\"“”«»„]+)[\"”»“]|(?<!\w)['‘]([^'‘’]+)['’](?!\w)")
_NAMING = re.compile(rf"^.*?\b{alternatives('description.naming')}\b", re.I)
_OR = re.compile(rf"[:/]|\b{alternatives('description.or')}\b", re.I)
_PLACE = re.compile(rf"\b{alternatives('description.place')}\b.*", re.I)


@dataclass(frozen=True, slots=True)
class Fit:
    score: float
    # The description's words that gave it, or nothing if the label did.
    by_description: str = ""

    def reason(self, printed: str, place: str) -> str:
        source = f"“{self.by_description}” in the field's description" if self.by_description else "the field's label"
        return f"Errata guessed this from {source}: it is “{printed}” {place}."


@dataclass(frozen=True, slots=True)
class Wanted:
    # The label, and then the description's other names for the figure.
    wordings: tuple[str, ...]
    excluded: tuple[str, ...]
    # Where to look, if the description says, and where not to.
    statements: frozenset[StatementKind]
    avoided: frozenset[StatementKind]
    in_notes: bool
    # The description without what it excludes.
    described: str

    def fit_of(self, printed: Printed, labels: Sequence[str] = ()) -> Fit | None:
        """None if the label does not name it. `labels` are those around it, which may spell out an abbreviation."""
        fits = []
        for index, wording in enumerate(self.wordings):
            score = fit(wording, printed) or fit(spelled_out(wording, labels), printed)
            if score >= (_GOOD_FIT_OF_PROSE if index else GOOD_FIT) and not self._excludes(wording, printed):
                fits.append(Fit(0.95 * score, wording) if index else Fit(score))
        best = max(fits, key=lambda each: each.score, default=None)
        return best and Fit(best.score + self._support(printed), best.by_description)

    def _excludes(self, wording: str, printed: Printed) -> bool:
        core = core_of(printed.label)
        for each in self.excluded:
            words = telling_words(each) - words_in(wording)
            if words and (2 * len(words & words_in(core)) > len(words) or words <= words_in(core) | printed.implied):
                return True
            is_maturity = not words and maturity_of(each) not in ("", maturity_of(wording))
            if label_key(each) == label_key(core) or (is_maturity and maturity_of(each) == printed.maturity):
                return True
        return False

    def _support(self, printed: Printed) -> float:
        """A little for what else the description says of the row, which decides between rows that fit alike."""
        shared = telling_words(self.described) & (words_in(printed.label) | printed.implied)
        is_as_due = bool(printed.maturity) and maturity_of(self.described) == printed.maturity
        return 0.1 * min(len(shared - words_in(self.wordings[0])) + 2 * is_as_due, 3)


@lru_cache(maxsize=1024)
def wanted_by(label: str, description: str) -> Wanted:
    name, *aside = _ASIDE.split(label, maxsplit=1)
    clauses = [_EXCLUDING.split(clause, maxsplit=1) for clause in _CLAUSE_END.split(description)]
    said = [clause[0] for clause in clauses]
    denied = [*(each for clause in clauses for each in clause[1:]), *(aside if _EXCLUDING.search(label) else ())]
    others = dict.fromkeys(each for clause in said for each in _names_in(clause))
    return Wanted(
        wordings=(name, *others)[:_MOST_WORDINGS],
        excluded=tuple(each for clause in denied if not _statements_in(clause) for each in _names_in(clause)),
        statements=frozenset(kind for clause in said for kind in _statements_in(clause)),
        avoided=frozenset(kind for clause in denied for kind in _statements_in(clause)),
        in_notes=any(has_word("label.note", clause) for clause in said),
        described=". ".join(said),
    )


def _names_in(clause: str) -> Iterator[str]:
    """What it quotes; else what it lists, after any words such as "also called" and before any that give a place."""
    names = [double or single for double, single in _QUOTED.findall(clause)]
    for listed in () if names else _OR.split(clause):
        # A comma may part two names, or be inside one.
        names += [_PLACE.sub("", _NAMING.sub("", each)) for each in (listed, *listed.split(","))]
    return (each.strip(" ,") for each in names if label_key(each) and len(each) <= _LONGEST_WORDING)


def _statements_in(clause: str) -> list[StatementKind]:
    text = spaced(clause)
    patterns = ((kind, word_pattern(f"{group}.{kind}")) for kind in StatementKind for group in ("title", "description"))
    return [kind for kind, pattern in patterns if pattern.search(text)]
