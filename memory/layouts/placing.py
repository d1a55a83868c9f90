"""Giving an approved form its layout, and working out again what each layout and each type looks like."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, zip_longest

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from extraction.fields import OTHER
from extraction.layout.marks import Mark, Point, fit, fixed_words, is_form, placed_words, stands_at, words_in
from extraction.lessons.keys import printed_subject
from extraction.lessons.kinds import Kind
from extraction.text.equality import text_key
from extraction.text.folding import has_digit
from memory.issuers.names import name_key
from memory.layouts.recognising import HAS_DOCUMENTS, Recognised, best_fit, layouts_of, prints
from memory.layouts.senders import is_letterhead, name_at_its_place, printings_of_names
from memory.models import Filing, IssuerName, Layout, TypeProfile
from memory.models.layouts import NAME_LENGTH
from memory.scopes import Scope

# What is known of a layout or a type comes from so many documents, drawn from so many of the newest.
_OF_A_LAYOUT, _OF_A_TYPE, _NEWEST = 8, 24, 200
_MOST_PLACES = 6
# The part of the page that holds a title, and the least `Mark.weight` of one.
_HEAD, _STANDS_OUT = 0.3, 1.2
# A phrase that starts this near under another is the next line of its block.
_NEXT_LINE, _ALIGNED = 0.022, 0.01
# The columns by which a layout is recognised and read.
DESCRIPTION = ("title", "words", "labels", "name_places", "issuer_count")


@transaction.atomic
def follow_filing(filing: Filing) -> None:
    """After a correction, an approval or its withdrawal. It sets the filing's layout and printed name in place."""
    if (old := filing.layout) and old.doc_type != filing.doc_type:
        _leave(filing, old)
    if not filing.marks:
        return
    profile = lock_type(filing.doc_type)
    if is_form(marks := filing.first_page):
        known = best_fit(marks, layouts_of(filing.doc_type, switched_off=True))
        # One that has been approved keeps its layout, to which its findings belong.
        is_settled = filing.findings.filter(layout=filing.layout_id or 0).exists()
        filing.layout = filing.layout if is_settled or not known else known.layout
        if filing.approved_at and not filing.layout:
            filing.layout = Layout.objects.create(doc_type=filing.doc_type)
        filing.printed_name = _sender_as_printed(filing, known)
        filing.name_subject = printed_subject(filing.printed_name)
        columns = {name: getattr(filing, name) for name in ("layout", "printed_name", "name_subject")}
        if Filing.objects.filter(pk=filing.pk, doc_type=filing.doc_type).update(**columns):
            filing.wording_uses.update(layout=filing.layout)
    if filing.approved_at or filing.episodes.filter(outcome="reopened").exists():
        if filing.layout:
            describe_layout(filing.layout)
        describe_type(profile)


def _sender_as_printed(filing: Filing, known: Recognised | None) -> str:
    """The name that Errata went by, and that a correction of the issuer is about. Any other on a form is nobody's."""
    cover, marks = filing.printed_name, filing.first_page
    if filing.doc_type == OTHER or filing.findings.filter(kind=Kind.IDENTITY, subject=filing.name_subject).exists():
        return cover
    return name_at_its_place(marks, known) or (cover if cover and is_letterhead(cover, marks) else "")


def lock_type(doc_type: str) -> TypeProfile:
    """Keeps two forms of one new layout from each making one."""
    return TypeProfile.objects.select_for_update().get_or_create(doc_type=doc_type)[0]


def _leave(filing: Filing, layout: Layout) -> None:
    """The document has been given another type."""
    profile = lock_type(layout.doc_type)
    filing.layout = None
    Filing.objects.filter(pk=filing.pk).update(layout=None)
    describe_layout(layout)
    describe_type(profile)


def describe_layout(layout: Layout) -> None:
    """From its approved documents or its import alone, so nothing stays of one whose approval is withdrawn."""
    filings = _spread(Scope(None, layout.doc_type, layout.pk).approved_filings(), "issuer", _OF_A_LAYOUT)
    pages = [each.first_page for each in filings]
    # One issuer's forms share its letterhead too, so where there are several, each counts once.
    by_issuer = {each.issuer_id or -each.pk: page for each, page in reversed(list(zip(filings, pages, strict=True)))}
    telling = list(by_issuer.values()) if len(by_issuer) > 1 else pages
    layout.words = fixed_words([placed_words(each) for each in telling]) if pages else {}
    layout.labels = _labels(telling, filings)
    layout.name_places = _name_places(layout, filings)
    layout.issuer_count, layout.updated_at = len({each.issuer_id for each in filings} - {None}), timezone.now()
    layout.title = _title(pages, filings)
    if layout.as_imported and (not pages or layout.issuer_count < min(layout.as_imported["issuer_count"], 2)):
        for name, value in layout.as_imported.items():
            setattr(layout, name, value)
    layout.save(update_fields=[*DESCRIPTION, "updated_at"])
    # A person may be renaming it meanwhile.
    name = f"{layout.title.capitalize()[: NAME_LENGTH - 30] or 'Form'} (layout {layout.pk})"
    Layout.objects.filter(pk=layout.pk, is_named=False).update(name=name)


def describe_type(profile: TypeProfile) -> None:
    filings = _spread(Scope(doc_type=profile.doc_type).approved_filings(), "layout", _OF_A_TYPE)
    layouts = Layout.objects.filter(HAS_DOCUMENTS, doc_type=profile.doc_type).order_by("-updated_at")[:_NEWEST]
    words = chain(*(words_in(each.first_page) for each in filings), *layouts.values_list("words", flat=True))
    profile.words = sorted(set(words))
    named = [each for each in filings if each.issuer and not each.layout_id and each.printed_name]
    is_right = [name_key(each.printed_name).stem == name_key(str(each.issuer)).stem for each in named]
    profile.cover_names_issuer = 2 * sum(is_right) >= len(is_right)
    profile.save()


def _spread(approved: QuerySet[Filing], by: str, count: int) -> list[Filing]:
    """The newest of each group before any group's second."""
    groups = defaultdict(list)
    for pk, group in approved.values_list("pk", by)[:_NEWEST]:
        groups[group or -pk].append(pk)
    chosen = list(filter(None, chain(*zip_longest(*groups.values()))))[:count]
    found = Filing.objects.select_related("issuer").defer("unaided", "field_specs", "phrases").in_bulk(chosen)
    return [found[pk] for pk in chosen if pk in found and found[pk].marks]


def _labels(pages: Sequence[Sequence[Mark]], filings: Sequence[Filing]) -> list[str]:
    """The phrases that end in a colon, or that two or more and most of the pages print, and that were no value."""
    values = {text_key(text) for each in filings for text in each.approved.values() if text}
    heads = [{each.text.partition(":")[:2] for each in page} for page in pages]
    counts = Counter(key for page in heads for key in {text_key(head) for head, _ in page})
    common = {key for key, count in counts.items() if count > max(len(pages) * 0.7, 1)}
    marked = {text_key(head) for page in heads for head, colon in page if colon}
    return sorted(key for key in (common | marked) - values if not has_digit(key))


def _name_places(layout: Layout, filings: Sequence[Filing]) -> list[tuple[float, float, bool]]:
    """Those that at least half of its issuers use, and first those where the name stands alone."""
    names: dict[int | None, list[str]] = defaultdict(list)
    for issuer_id, name in IssuerName.objects.filter(issuer__in=[e.issuer_id for e in filings]).values_list(
        "issuer", "name"
    ):
        names[issuer_id].append(name)
    users: dict[Point, dict[int | None, bool]] = {}
    for filing in filings:
        shift = fit(placed_words(filing.first_page), layout.words)
        for mark, is_alone in printings_of_names(filing.first_page, names[filing.issuer_id]):
            place = next((each for each in users if stands_at(mark, each, shift)), shift.on_layout(mark.left, mark.top))
            users.setdefault(place, {})[filing.issuer_id] = is_alone
    usual = [place for place, issuers in users.items() if 2 * len(issuers) >= len(names)]
    usual.sort(key=lambda place: (-sum(users[place].values()), -len(users[place]), place[1]))
    return [(*place, 2 * sum(users[place].values()) > len(users[place])) for place in usual[:_MOST_PLACES]]


def _title(pages: Sequence[Sequence[Mark]], filings: Sequence[Filing]) -> str:
    """The phrase that stands out most near the top, of those that every page prints and that name no issuer."""
    names = {name_key(each.issuer.name).stem for each in filings if each.issuer}
    top = [
        each
        for page in pages[:1]
        for each in page
        if each.top < _HEAD and each.weight >= _STANDS_OUT and words_in([each]) and not _continues(each, page)
    ]
    plain = (each for each in top if not each.text.endswith(":") and not has_digit(each.text))
    unnamed = (each for each in plain if not any(name in name_key(each.text).stem for name in names))
    fixed = (each for each in unnamed if all(prints(page, each.text) for page in pages))
    title = max(fixed, key=lambda each: each.weight, default=None)
    return title.text if title else ""


def _continues(mark: Mark, page: Sequence[Mark]) -> bool:
    """Whether it is a later line of a block, such as a town in an address, which two forms may share by chance."""
    return any(0 < mark.top - each.top < _NEXT_LINE and abs(mark.left - each.left) < _ALIGNED for each in page)
