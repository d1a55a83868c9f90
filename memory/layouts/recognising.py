"""Which layout a first page has, and which type's documents it resembles."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from django.db.models import Q
from rapidfuzz import fuzz

from extraction.fields import OTHER
from extraction.layout.marks import Fit, Mark, fit, is_form, placed_words, words_in
from extraction.text.folding import squashed
from memory.models import Layout, TypeProfile

# The share of a layout's words that must be in place. Until several issuers have used it, many of those words are one
# issuer's own, or values.
_FIT_OF_ONE_ISSUER, _FIT = 0.53, 0.62
_SAME_LETTERHEAD = 0.8
_MOST_LAYOUTS, _MISREAD = 500, 85


class Recognised(NamedTuple):
    layout: Layout
    fit: Fit


def recognise(marks: Sequence[Mark], doc_type: str | None = None) -> Recognised | None:
    """Among one type's layouts, or among all."""
    if not is_form(marks):
        return None
    words, found = placed_words(marks), []
    layouts = Layout.objects.filter(Q(doc_type=doc_type) if doc_type else Q()).order_by("-updated_at")
    for layout in layouts[:_MOST_LAYOUTS]:
        needed = _FIT if layout.issuer_count > 1 else _FIT_OF_ONE_ISSUER
        could_fit = len(words.keys() & layout.words.keys()) >= needed * min(len(words), len(layout.words)) > 0
        if (
            could_fit
            and (how := fit(words, layout.words)).share >= needed
            and not _has_another_title(marks, layout, how)
        ):
            found.append(Recognised(layout, how))
    # Forms may have been approved as Other before an admin added their type.
    return max(found, key=lambda each: (each.layout.doc_type != OTHER, each.fit.share), default=None)


def prints(marks: Sequence[Mark], title: str) -> bool:
    """As a phrase of its own, or before a number. OCR may have misread a letter."""
    key = squashed(title)
    heads = (" ".join(takewhile(_has_no_digit, each.text.split())) for each in marks)
    return any(fuzz.ratio(key, squashed(each)) >= _MISREAD for each in heads)


def _has_no_digit(word: str) -> bool:
    return not any(map(str.isdigit, word))


def _has_another_title(marks: Sequence[Mark], layout: Layout, how: Fit) -> bool:
    """With one issuer so far, the title may be part of its letterhead, which only its own forms share."""
    is_telling = layout.issuer_count > 1 or how.share >= _SAME_LETTERHEAD
    return is_telling and bool(layout.title) and not prints(marks, layout.title)


def resemblances(marks: Sequence[Mark]) -> list[tuple[float, TypeProfile]]:
    """For each type, the share of the page's words that its approved documents print too. The likest is first."""
    words = words_in(marks)
    profiles = TypeProfile.objects.all() if words else ()
    shares = ((len(words.intersection(each.words)) / len(words), each) for each in profiles)
    return sorted(shares, key=lambda pair: -pair[0])
