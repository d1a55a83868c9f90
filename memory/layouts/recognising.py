"""Which layout a first page has, and which type's documents it resembles."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Q

from extraction.layout.marks import Fit, Mark, fit, is_form, placed_words, words_in
from memory.models import Layout, TypeProfile

# The share of a layout's words that must be in place. Until several issuers have used it, many of those words are one
# issuer's own, or values.
_FIT_OF_ONE_ISSUER, _FIT = 0.53, 0.62
_MOST_LAYOUTS = 500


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
        if could_fit and (how := fit(words, layout.words)).share >= needed:
            found.append(Recognised(layout, how))
    return max(found, key=lambda each: each.fit.share, default=None)


def resemblances(marks: Sequence[Mark]) -> list[tuple[float, TypeProfile]]:
    """For each type, the share of the page's words that its approved documents print too. The likest is first."""
    words = words_in(marks)
    profiles = TypeProfile.objects.all() if words else ()
    shares = ((len(words.intersection(each.words)) / len(words), each) for each in profiles)
    return sorted(shares, key=lambda pair: -pair[0])
