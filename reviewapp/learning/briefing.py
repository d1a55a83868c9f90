"""What memory tells a reading: the document's type and issuer, and its brief."""

from collections.abc import Callable

from django.conf import settings

from extraction import pages
from extraction.brief import Advice, Brief
from extraction.classify import Classification
from memory.brief.taught_reports import with_type_by_rows
from memory.brief.type_and_issuer import apply_identity_lessons
from memory.recall import Request, recall
from reviewapp.catalog.lookup import fields_of
from reviewapp.documents.models import Document


def identify(classification: Classification) -> tuple[Classification, str | None]:
    """What the document is taken to be, and any other type that is only suggested."""
    return apply_identity_lessons(classification) if settings.ERRATA_MEMORY else (classification, None)


def with_taught_type(classification: Classification, source: pages.Document) -> Classification:
    """`identify` never sees the file, so what only the file can show is kept in its classification."""
    return with_type_by_rows(classification, source) if settings.ERRATA_MEMORY else classification


def brief_for(document: Document, *, only: Callable[[Advice], bool] | None = None) -> Brief:
    if not (settings.ERRATA_MEMORY and (fields := fields_of(document.doc_type_id))):
        return Brief()
    printed, names = document.classification or {}, [field.name for field in fields]
    about = f"{printed.get('title') or ''} {' '.join(field.label for field in fields)}"
    request = Request(str(document.doc_type_id), names, document.issuer_id, about, phrases=printed.get("phrases", ()))
    return recall(request, only=only)
