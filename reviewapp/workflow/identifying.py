"""Giving a document its type and issuer, from its cover and from what memory knows of such covers."""

from collections.abc import Iterator

import msgspec

from extraction.agent.state import RemarkKind
from extraction.classify import Classification
from memory.brief.type_and_issuer import Identity
from memory.issuers.registry import find_issuer, find_or_create_issuer, issuer_of_filing
from reviewapp.catalog.models import OTHER, DocumentType
from reviewapp.documents.models import Document, Status
from reviewapp.learning import briefing

_FROM_A_CORRECTION = "from an earlier correction, not from the cover"


def keeps_its_issuer(document: Document) -> bool:
    """Whether memory must leave the issuer alone, because somebody has worked on the document or has claimed it."""
    is_claimed = document.is_claimed and document.status == Status.IN_REVIEW
    return document.ready_at is not None and (document.touched or is_claimed)


def keeps_its_type(document: Document) -> bool:
    """Opening it is enough to fix the type. Otherwise an approval could cover fields that nobody has seen."""
    return keeps_its_issuer(document) or (document.status == Status.IN_REVIEW and document.openings.exists())


def identify(document: Document, *, only_remarks: bool = False) -> None:
    """Sets the type, the issuer and the remarks about them in place, from the document's `classification`."""
    if not document.classification:
        return
    printed = msgspec.convert(document.classification, Classification)
    has_its_type = only_remarks or document.doc_type_chosen or keeps_its_type(document)
    identity = briefing.identify(printed, document.doc_type_id if has_its_type else None)
    known = identity.known
    types = DocumentType.objects.in_bulk([known.doc_type, identity.suggested_type])
    if not has_its_type:
        document.doc_type_id = known.doc_type if known.doc_type in types else OTHER
    if not (only_remarks or document.issuer_chosen or keeps_its_issuer(document)):
        document.issuer = issuer_of_filing(known.issuer, known.former_names, known.identifiers)
    offered = types.get(identity.suggested_type or (known.doc_type if known.doc_type != printed.doc_type else ""))
    others = [remark for remark in document.remarks if remark["kind"] != RemarkKind.MEMORY]
    remarks = (*_about_type(document, printed, identity, offered), *_about_issuer(document, identity))
    document.remarks = [*remarks, *_against_upload(document, known), *others]


def own_type(document: Document) -> str | None:
    """The type that Errata gives it, whatever a person chose. None if it has not been read."""
    if not document.classification:
        return None
    name = _known(document).doc_type
    return name if DocumentType.objects.filter(name=name).exists() else OTHER


def forget_choices(document: Document) -> None:
    """Puts the upload's type and issuer, or else Errata's own, in place of those that a reviewer chose."""
    if not (document.classification and (document.doc_type_chosen or document.issuer_chosen)):
        return
    has_given_type = DocumentType.objects.filter(name=document.given_type).exists()
    if document.doc_type_chosen:
        document.doc_type_id = document.given_type if has_given_type else own_type(document)
    if document.given_issuer:
        document.issuer = find_or_create_issuer(document.given_issuer)
    else:
        # Even one that nobody chose may have been found by the type that the reviewer chose.
        known = _known(document)
        document.issuer = issuer_of_filing(known.issuer, known.former_names, known.identifiers)
    document.doc_type_chosen, document.issuer_chosen = has_given_type, bool(document.given_issuer)
    identify(document, only_remarks=True)


def is_corrected_by_upload(document: Document) -> bool:
    """Whether it came with another type or issuer than Errata would have given it."""
    if document.given_type and document.given_type != own_type(document):
        return True
    return bool(document.given_issuer) and find_issuer(_known(document).issuer or "") != document.issuer


def _against_upload(document: Document, known: Classification) -> Iterator[dict[str, str]]:
    """One choice goes to a whole batch of files, so a stray among them must not pass, and teach, unnoticed."""
    if document.given_type == document.doc_type_id and known.doc_type not in (OTHER, document.doc_type_id):
        for other in DocumentType.objects.filter(name=known.doc_type):
            text = f"The type came with the upload, but the document reads like the type “{other.label}”."
            yield {"kind": RemarkKind.MEMORY, "text": text, "doc_type": other.pk}
    named = find_issuer(known.issuer) if document.given_issuer and known.issuer else None
    if named and named != document.issuer == find_issuer(document.given_issuer):
        text = f"The issuer came with the upload, but the document seems to be from “{named.name}”."
        yield {"kind": RemarkKind.MEMORY, "text": text, "issuer": named.name}


def _known(document: Document) -> Classification:
    return briefing.identify(msgspec.convert(document.classification, Classification), document.doc_type_id).known


def _about_type(
    document: Document, printed: Classification, identity: Identity, offered: DocumentType | None
) -> Iterator[dict[str, str]]:
    if document.doc_type_chosen:
        return
    if offered and offered.pk not in (document.doc_type_id, *([OTHER] if identity.has_layout else ())):
        text = f"A document with the same title was changed to the type “{offered.label}”. Is this one of those too?"
        if identity.is_type_guessed or identity.has_layout:
            text = f"This looks most like the documents of the type “{offered.label}”. Is it one of those?"
        yield {"kind": RemarkKind.MEMORY, "text": text, "doc_type": offered.pk}
    elif document.doc_type_id not in (printed.doc_type, OTHER) and not identity.has_layout:
        source = "from approved documents that have similar words" if identity.is_type_guessed else _FROM_A_CORRECTION
        yield _to_check("type", source)


def _about_issuer(document: Document, identity: Identity) -> Iterator[dict[str, str]]:
    name = identity.known.issuer
    if document.issuer_chosen or not name or (name == identity.printed_issuer and not identity.is_issuer_guessed):
        return
    if find_issuer(name) == document.issuer:
        source = "from the other documents that have this layout" if identity.is_issuer_guessed else _FROM_A_CORRECTION
        yield _to_check("issuer", source)
    elif not identity.is_issuer_guessed:
        text = f"A document that prints this name was moved to the issuer “{name}”. Is this one theirs too?"
        yield {"kind": RemarkKind.MEMORY, "text": text, "issuer": name}


def _to_check(what: str, source: str) -> dict[str, str]:
    return {"kind": RemarkKind.MEMORY, "text": f"The {what} comes {source}. Please check it."}
