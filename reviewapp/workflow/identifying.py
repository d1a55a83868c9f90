"""Giving a document its type and issuer, from its cover and from what memory knows of such covers."""

from collections.abc import Iterator

import msgspec

from extraction.agent.state import RemarkKind
from extraction.classify import Classification
from memory.issuers.registry import find_issuer, find_or_create_issuer, issuer_of_filing
from reviewapp.catalog.models import OTHER, DocumentType
from reviewapp.documents.models import Document, Status
from reviewapp.learning import briefing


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
    known, suggested_type = briefing.identify(printed)
    types = DocumentType.objects.in_bulk([known.doc_type, suggested_type])
    if not (only_remarks or document.doc_type_chosen or keeps_its_type(document)):
        document.doc_type_id = known.doc_type if known.doc_type in types else OTHER
    if not (only_remarks or document.issuer_chosen or keeps_its_issuer(document)):
        document.issuer = issuer_of_filing(known.issuer, known.former_names, known.identifiers)
    offered = types.get(suggested_type or (known.doc_type if known.doc_type != printed.doc_type else ""))
    others = [remark for remark in document.remarks if remark["kind"] != RemarkKind.MEMORY]
    document.remarks = [*_remarks(document, printed, known, offered), *_against_upload(document, known), *others]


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
    elif document.issuer_chosen:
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
    return briefing.identify(msgspec.convert(document.classification, Classification))[0]


def _remarks(
    document: Document, printed: Classification, known: Classification, offered: DocumentType | None
) -> Iterator[dict[str, str]]:
    if not document.doc_type_chosen and offered and offered.pk != document.doc_type_id:
        text = f"A document with the same title was changed to the type “{offered.label}”. Is this one of those too?"
        yield {"kind": RemarkKind.MEMORY, "text": text, "doc_type": offered.pk}
    elif not document.doc_type_chosen and document.doc_type_id not in (printed.doc_type, OTHER):
        yield _from_a_correction("type")
    if document.issuer_chosen or known.issuer == printed.issuer:
        return
    if find_issuer(known.issuer or "") == document.issuer:
        yield _from_a_correction("issuer")
    else:
        text = f"A document that prints this name was moved to the issuer “{known.issuer}”. Is this one theirs too?"
        yield {"kind": RemarkKind.MEMORY, "text": text, "issuer": known.issuer or ""}


def _from_a_correction(what: str) -> dict[str, str]:
    text = f"The {what} comes from an earlier correction, not from the cover. Please check it."
    return {"kind": RemarkKind.MEMORY, "text": text}
