"""Which layout a first page has, and which type's documents it resembles."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from rapidfuzz import fuzz

from extraction.fields import OTHER
from extraction.layout.marks import Fit, Mark, Words, fit, is_form, placed_words, words_in
from extraction.text.folding import has_digit, squashed
from memory.models import Fact, FactStatus, Filing, Layout, TypeProfile
from memory.models.facts import RETIRED
from memory.scopes import Scope

# The share of a layout's words that must be in place. Until several issuers have used it, many of those words are one
# issuer's own, or values.
_FIT_OF_ONE_ISSUER, _FIT = 0.58, 0.63
_SAME_LETTERHEAD = 0.88
_MOST_LAYOUTS, _MISREAD = 500, 85
# A filter for layouts.
HAS_DOCUMENTS = Exists(Filing.objects.filter(layout=OuterRef("pk"), approved_at__isnull=False))


class Recognised(NamedTuple):
    layout: Layout
    fit: Fit


def recognise(marks: Sequence[Mark], doc_type: str | None = None) -> Recognised | None:
    """Among one type's layouts, or among all."""
    return best_fit(marks, layouts_of(doc_type))


def layouts_of(doc_type: str | None, *, switched_off: bool = False) -> QuerySet[Layout]:
    """The latest first. An imported one counts while it has a document here, or a live fact that is switched on."""
    layouts = Layout.objects.filter(Q(doc_type=doc_type) if doc_type else Q()).defer("as_imported")
    facts = Fact.objects.filter(layout=OuterRef("pk")).exclude(status__in=RETIRED).exclude(collection__enabled=False)
    layouts = layouts if switched_off else layouts.filter(Q(collection=None) | HAS_DOCUMENTS | Exists(facts))
    return layouts.order_by("-updated_at")[:_MOST_LAYOUTS]


def is_vouched_for(layout: Layout) -> bool:
    """An imported layout is, once a person has approved one of its documents or of its facts."""
    if not layout.collection_id:
        return True
    scope = Scope(None, layout.doc_type, layout.pk)
    approved = scope.applying_facts().filter(layout=layout, status__in=(FactStatus.ACTIVE, FactStatus.EXPIRED))
    return scope.approved_filings().exists() or approved.exists()


def same_layout_as(other: Layout, layouts: Iterable[Layout]) -> Layout | None:
    """For one that another instance has described."""
    known = _best_fit(other.words, [Mark(other.title, 0, 0, 0)] if other.title else None, layouts)
    return known.layout if known else None


def best_fit(marks: Sequence[Mark], layouts: Iterable[Layout]) -> Recognised | None:
    return _best_fit(placed_words(marks), marks, layouts) if is_form(marks) else None


def _best_fit(words: Words, marks: Sequence[Mark] | None, layouts: Iterable[Layout]) -> Recognised | None:
    """`marks` are those among which the title is printed, or None if that is not known."""
    found = []
    for layout in layouts:
        needed = _FIT if layout.issuer_count > 1 else _FIT_OF_ONE_ISSUER
        could_fit = len(words.keys() & layout.words.keys()) >= needed * min(len(words), len(layout.words)) > 0
        if (
            could_fit
            and (how := fit(words, layout.words)).share >= needed
            and not (marks and _has_another_title(marks, layout, how))
        ):
            found.append(Recognised(layout, how))
    # Forms may have been approved as Other before an admin added their type. An import displaces no layout.
    return max(
        found,
        key=lambda each: (is_vouched_for(each.layout), each.layout.doc_type != OTHER, each.fit.share),
        default=None,
    )


def prints(marks: Sequence[Mark], title: str) -> bool:
    """As a phrase of its own, or before a number. OCR may have misread a letter."""
    key = squashed(title)
    heads = (" ".join(takewhile(lambda word: not has_digit(word), each.text.split())) for each in marks)
    return any(fuzz.ratio(key, squashed(each)) >= _MISREAD for each in heads)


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
