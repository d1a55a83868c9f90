"""The type and the sender of a document that looks like approved ones of a type that an admin added."""

from dataclasses import dataclass, replace

from extraction.classify import Classification
from extraction.fields import OTHER, WITH_READERS
from extraction.layout.marks import is_form
from memory.layouts.recognising import Recognised, is_vouched_for, recognise, resemblances
from memory.layouts.senders import is_letterhead, only_sender_of, sender_of
from memory.models import TypeProfile

# The share of a first page's words that a type's documents must have printed: to be offered, and to be taken for a
# form or for prose. Any two letters share many words.
_OFFERED, _FORM, _PROSE = 0.15, 0.35, 0.6
_CLEARLY = 1.3


@dataclass(frozen=True, slots=True)
class LookAlike:
    doc_type: str | None = None
    # The type is only the likeliest, and must be asked for.
    is_offered: bool = False
    layout: Recognised | None = None


def look_alike(printed: Classification) -> LookAlike:
    """Only a layout overrules a type that the cover gives. One that was merely imported only offers its type."""
    known = recognise(printed.marks)
    if known and is_vouched_for(known.layout):
        return LookAlike(known.layout.doc_type, layout=known)
    like = _by_words(printed)
    return (
        LookAlike(known.layout.doc_type, is_offered=True) if known and (like.is_offered or not like.doc_type) else like
    )


def _by_words(printed: Classification) -> LookAlike:
    likest = resemblances(printed.marks) if printed.doc_type == OTHER else []
    own = [(share, each.doc_type) for share, each in likest if each.doc_type != OTHER]
    if not own or own[0][0] < _OFFERED:
        return LookAlike()
    share, doc_type = own[0]
    rival = max((other for other, each in likest if each.doc_type != doc_type), default=0)
    is_clear = share >= (_FORM if is_form(printed.marks) else _PROSE) and share >= _CLEARLY * rival
    return LookAlike(doc_type, is_offered=not is_clear)


def with_sender(printed: Classification, doc_type: str, known: Recognised | None) -> tuple[Classification, bool]:
    """The cover, naming its issuer as this type's documents do, and whether that is only a guess."""
    if doc_type in (*WITH_READERS, OTHER) or not printed.marks:
        return printed, False
    is_prose, doubted = not is_form(printed.marks), TypeProfile.objects.filter(pk=doc_type, cover_names_issuer=False)
    if is_prose and printed.issuer and not doubted.exists():
        return printed, False
    if not known or known.layout.doc_type != doc_type:
        known = recognise(printed.marks, doc_type)
    name = sender_of(printed.marks, doc_type, known)
    if not (name or is_prose) and printed.issuer and is_letterhead(printed.issuer, printed.marks):
        return printed, False
    guess = None if name else only_sender_of(known)
    return replace(printed, issuer=name or guess, former_names=(), identifiers={}), guess is not None
