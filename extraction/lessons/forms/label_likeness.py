"""How alike two labels of a form are, and what a label says about its value."""

import re
from functools import lru_cache

from extraction.fields import FieldSpec, FieldType
from extraction.layout.form_labels import is_question
from extraction.lessons.kinds import Piece
from extraction.text.folding import has_digit, spaced
from extraction.text.labels import letters
from extraction.text.likeness import opposed, stems, terms
from extraction.text.vocabulary import alternatives, has_word, word_pattern

# Labels that are less alike than this are different.
ALIKE = 0.5
# These say only what type of value a label is for, so they count for little.
_KINDS = ("number", "name", "date", "amount", "first", "last")
_WEAK = 0.35
_SHORT = 4


def piece_named_by(spec: FieldSpec) -> Piece:
    """A date that is called a start or an end may be one end of a range."""
    named = (each for each in (Piece.FIRST, Piece.LAST) if has_word(f"form.{each}", spec.label))
    return next(named, Piece.WHOLE) if spec.type == FieldType.DATE else Piece.WHOLE


@lru_cache(maxsize=4096)
def label_likeness(one: str, other: str) -> float:
    """From 0 to 1, by the words that two labels share. "Order / Revision" is nearly "Order"."""
    heads = (one.partition("/")[0], other.partition("/")[0])
    return max(_likeness(one, other), 0.95 * _likeness(*heads) if heads != (one, other) else 0)


def _likeness(one: str, other: str) -> float:
    mine, theirs = _weights(one), _weights(other)
    shared = [weight for word, weight in mine.items() if word in theirs]
    if _is_initials(other, one):
        return 1.5 * ALIKE
    if not shared or opposed(terms(one), terms(other)):
        return 0
    if max(shared) == _WEAK:
        return ALIKE * (mine.keys() == theirs.keys())
    # A question has many words besides those that name its answer.
    asks_for_it = is_question(other) and len(other.split()) > _SHORT and sum(shared) >= sum(mine.values()) - _WEAK
    return max(2 * sum(shared) / (sum(mine.values()) + sum(theirs.values())), ALIKE * asks_for_it)


@lru_cache(maxsize=4096)
def _weights(label: str) -> dict[str, float]:
    text, weights = spaced(label.replace("#", " number ")), dict[str, float]()
    text = re.sub(rf"(?<=\w{{3}})s?({alternatives('form.ending')})\b", r" \1", text)
    for kind in _KINDS:
        text, count = word_pattern(f"form.{kind}").subn("", text)
        weights |= {f"({kind})": _WEAK} if count else {}
    return weights | dict.fromkeys(stems(text), 1.0)


def is_a_reference(spec: FieldSpec) -> bool:
    return spec.type == FieldType.TEXT and "(number)" in _weights(spec.label)


def names_a_kind(label: str) -> bool:
    return _WEAK in _weights(label).values()


def names_only_a_kind(label: str) -> bool:
    """As "Date" and "No." do, which take their meaning from the words round them."""
    return set(_weights(label).values()) == {_WEAK}


def _is_initials(short: str, label: str) -> bool:
    """As "P.O. No." is of "Purchase order"."""
    words = [word for word in spaced(label).split() if not names_only_a_kind(word)]
    printed = (letters(word) for word in short.split()[:3] if word.isupper() and not has_digit(word))
    return len(words) > 1 and "".join(word[0] for word in words) in printed
