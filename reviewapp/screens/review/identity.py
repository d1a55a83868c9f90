"""What the review screen asks about a document that lacks a type or an issuer."""

from dataclasses import dataclass

from reviewapp.catalog.built_in import built_in_types
from reviewapp.catalog.models import OTHER, DocumentType
from reviewapp.documents.models import Document


@dataclass(frozen=True, slots=True)
class TypeQuestion:
    likeliest: DocumentType | None
    # Memory's reason for it.
    reason: str
    others: list[DocumentType]


def type_question(document: Document) -> TypeQuestion | None:
    """A team's own types come first, since Errata tells the built-in ones by itself."""
    if not document.needs_type:
        return None
    types = {each.name: each for each in DocumentType.objects.exclude(name=OTHER)}
    remark: dict[str, str] = next((each for each in document.remarks if each.get("doc_type") in types), {})
    likeliest = types.pop(remark.get("doc_type", ""), None)
    others = sorted(types.values(), key=lambda each: each.name in built_in_types())
    return TypeQuestion(likeliest, remark.get("text", ""), others)


def lacks_its_sender(document: Document) -> bool:
    """A form seldom says which of the names on it is the issuer's, so a person has to."""
    is_open = not (document.issuer_id or document.issuer_chosen or document.issuer_disputed)
    return is_open and document.doc_type_id not in built_in_types()
