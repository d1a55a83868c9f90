"""Documents and corrections, in the terms that memory understands."""

from dataclasses import replace

from extraction.errors import UnreadableFileError
from extraction.fields import FieldSpec
from extraction.layout.marks import Mark
from extraction.lessons.columns.advice import taught_columns
from extraction.lessons.learn.explanation import Pointer
from extraction.pdf.document import PdfDocument
from memory.recording import Change, Cover, DocumentInfo
from reviewapp.base.text import storable
from reviewapp.catalog.lookup import read_fields_of
from reviewapp.catalog.models import OTHER
from reviewapp.documents.models import Correction, Document, Status
from reviewapp.documents.originals import open_original
from reviewapp.documents.tables import with_definitions


def document_info(document: Document) -> DocumentInfo:
    printed = document.classification or {}
    name, title, doc_type = (storable(printed.get(key) or "") for key in ("issuer", "title", "doc_type"))
    trace = document.runs.order_by("-id").values_list("trace", flat=True).first() or []
    return DocumentInfo(
        key=str(document.pk),
        title=document.file_name,
        issuer_id=document.issuer_id,
        doc_type=document.doc_type_id or OTHER,
        fields=_fields(document),
        period_end=document.period_end,
        cover=Cover(name, title, doc_type, printed.get("phrases", ()), marks_of(document)),
        steps=[step["tool"] for step in trace],
    )


def marks_of(document: Document) -> list[Mark]:
    return [Mark(*each) for each in (document.classification or {}).get("marks", ())]


def _fields(document: Document) -> list[FieldSpec]:
    """With the columns. An approved document also keeps the fields and tables that have been taken off since."""
    fields, tables = read_fields_of(document.doc_type_id), document.doc_type.table_specs if document.doc_type else []
    if document.status == Status.APPROVED:
        others = document.field_values.filter(formula="").exclude(field__in=[each.name for each in fields])
        fields += [replace(row.spec, formula="") for row in others]
        off = document.tables.exclude(name__in=[each.name for each in tables])
        tables = [*tables, *(table.definition for table in with_definitions(off))]
    return fields + [column for table in tables for column in taught_columns(table)]


def source_of(correction: Correction) -> str:
    """The `Episode.source` of a correction's episode."""
    return f"correction:{correction.pk}"


def change_of(correction: Correction) -> Change:
    # A correction stores one page's boxes. The other terms of a clicked sum are in its value's evidence.
    elsewhere = Pointer.at(correction.value.evidence).elsewhere if correction.boxes else ()
    return Change(
        source=source_of(correction),
        field=correction.field_id,
        produced=correction.proposed,
        corrected=correction.value,
        pointer=Pointer(correction.page, correction.boxes, elsewhere),
        note=correction.note,
        reviewer=correction.user.get_username(),
    )


def open_by_key(key: str) -> PdfDocument:
    document = Document.objects.filter(pk=key).first()
    if not document:
        raise UnreadableFileError("The document is no longer stored.")
    return open_original(document)
