"""Who sent a form: an issuer whose name it prints, where its layout prints such names."""

import re
from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Exists, OuterRef

from extraction.layout.marks import Mark, mark_at
from extraction.lessons.keys import printed_subject
from extraction.text.dates import find_dates
from extraction.text.folding import fold, spaced
from extraction.text.likeness import stems
from extraction.text.vocabulary import word_pattern
from memory.issuers.names import name_key, stems_in
from memory.layouts.recognising import Recognised
from memory.models import Filing, Issuer, IssuerName
from memory.scopes import Scope

_SHORTEST_NAME = 3
_NEWEST = 20
_LETTERHEAD = 0.15
_YEAR, _POSTCODE = re.compile(r"(?:19|20)\d\d"), re.compile(r"\d{5,6}(?:-\d{4})?")


def printings_of_names(marks: Sequence[Mark], names: Sequence[str]) -> list[tuple[Mark, bool]]:
    """The phrases that hold one of the names, and whether each holds nothing else."""
    stems = {name_key(each).stem for each in names}
    return [(mark, name_key(mark.text).stem in stems) for mark in marks if stems & stems_in(mark.text)]


def name_at_its_place(marks: Sequence[Mark], known: Recognised | None) -> str | None:
    """What is printed where the layout has its issuer's name by itself, unless that is a date or an address."""
    places = [(x, y) for x, y, is_alone in known.layout.name_places if is_alone] if known else []
    mark = mark_at(marks, places[0], known.fit) if known and places else None
    return mark.text if mark and not (mark.text.endswith(":") or is_date_or_address(mark.text)) else None


def is_letterhead(name: str, marks: Sequence[Mark]) -> bool:
    """Further down a form, a company's name is as often its receiver's."""
    return any(is_alone and mark.top < _LETTERHEAD for mark, is_alone in printings_of_names(marks, [name]))


def is_date_or_address(text: str) -> bool:
    """A title may have a date after its words. A street has its number first, and a town its postcode last."""
    words, dates = text.split(), find_dates(text)
    if dates:
        rest = fold(text)[: dates[0].start] + fold(text)[dates[-1].end :]
        return len(stems(word_pattern("form.date").sub("", spaced(rest)))) < 2
    is_street = len(words) > 2 and words[0].strip(",").isdigit() and not _YEAR.fullmatch(words[0])
    return is_street or (len(words) > 1 and _POSTCODE.fullmatch(words[-1]) is not None)


def sender_of(marks: Sequence[Mark], doc_type: str, known: Recognised | None) -> str | None:
    """A form also names its receiver, who may be an issuer too. So the layout's places for the name decide."""
    printed, named = _known_issuers_on(marks, doc_type), name_at_its_place(marks, known)
    places = [mark_at(marks, (x, y), known.fit) for x, y, _ in known.layout.name_places] if known else []
    for place in filter(None, places):
        if there := [issuer for issuer, printings in printed.items() if place in printings]:
            return max(there, key=lambda issuer: len(issuer.name)).name
    likely = list(printed)
    if known and named:
        # A name elsewhere counts only if that issuer's forms have had this one in its place, as with a group's name.
        users = known.layout.filings.filter(issuer__in=likely, name_subject=printed_subject(named))
        likely = list(Issuer.objects.filter(pk__in=users.values("issuer")).order_by("pk"))
    best = max(likely, key=lambda each: (len(printed[each]), -printed[each][0].top), default=None)
    return best.name if best else named


def only_sender_of(known: Recognised | None) -> str | None:
    """The one issuer of a layout whose documents show its name only as a picture, or not at all."""
    if not known or known.layout.name_places or known.layout.issuer_count != 1:
        return None
    newest = Scope(layout_id=known.layout.pk).approved_filings().values_list("issuer__name", flat=True)[:_NEWEST]
    return next(filter(None, newest), None)


def _known_issuers_on(marks: Sequence[Mark], doc_type: str) -> dict[Issuer, list[Mark]]:
    """The issuers with an approved document of this type whose names the page prints, and where."""
    printing = defaultdict(list)
    for mark in marks:
        for stem in stems_in(mark.text):
            printing[stem].append(mark)
    has_sent = Filing.objects.filter(issuer=OuterRef("issuer"), doc_type=doc_type, approved_at__isnull=False)
    names = IssuerName.objects.filter(Exists(has_sent), stem__in=[s for s in printing if len(s) >= _SHORTEST_NAME])
    found: dict[Issuer, list[Mark]] = defaultdict(list)
    for name in names.select_related("issuer").order_by("pk"):
        found[name.issuer] += printing[name.stem]
    return found
