"""What memory tells a reading: the document's type and issuer, and its brief."""

from collections.abc import Callable

from django.conf import settings

from extraction import pages
from extraction.brief import Advice, Brief
from extraction.classify import Classification
from extraction.fields import FieldSpec
from extraction.lessons.columns.advice import taught_columns
from memory.brief.taught_reports import with_type_by_rows
from memory.brief.type_and_issuer import Identity, identity_of
from memory.recall import Request, recall
from reviewapp.catalog.lookup import read_fields_of, tables_of
from reviewapp.documents.models import Document
from reviewapp.learning.memory_records import marks_of


def identify(printed: Classification, chosen_type: str | None = None) -> Identity:
    """`chosen_type` is the type that it keeps, whatever it is taken to be. That decides how its sender is found."""
    return (
        identity_of(printed, chosen_type)
        if settings.ERRATA_MEMORY
        else Identity(printed, printed_issuer=printed.issuer)
    )


def with_taught_type(classification: Classification, source: pages.Document) -> Classification:
    """`identify` never sees the file, so what only the file can show is kept in its classification."""
    return with_type_by_rows(classification, source) if settings.ERRATA_MEMORY else classification


def fields_and_columns(doc_type: str | None) -> list[FieldSpec]:
    """All that a lesson can be about, on that type as it is now."""
    return read_fields_of(doc_type) + [column for table in tables_of(doc_type) for column in taught_columns(table)]


def brief_for(document: Document, *, only: Callable[[Advice], bool] | None = None) -> Brief:
    if not (settings.ERRATA_MEMORY and (fields := fields_and_columns(document.doc_type_id))):
        return Brief()
    printed, names = document.classification or {}, [field.name for field in fields]
    about = f"{printed.get('title') or ''} {' '.join(field.label for field in fields if not field.table)}"
    looks = {"phrases": printed.get("phrases", ()), "marks": marks_of(document)}
    return recall(Request(str(document.doc_type_id), names, document.issuer_id, about, **looks), only=only)
