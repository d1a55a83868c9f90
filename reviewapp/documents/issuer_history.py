"""What was approved on an issuer's other filings."""

from django.db.models import F, JSONField
from django.db.models.expressions import RawSQL

from extraction.values import ApprovedFiling
from reviewapp.documents.models import Document, Status

# Two years of quarters, so that last year's same quarter is always among them.
_FILINGS = 10
# Every save reads the history, so it comes in one query and one row a filing.
_CHECKED_VALUES = """
    SELECT jsonb_object_agg(field_id, text) FROM documents_fieldvalue
    WHERE document_id = documents_document.id AND NOT unchecked
"""


def approved_filings(document: Document) -> list[ApprovedFiling]:
    """Latest period first. Once the document's own period is known, only those before it."""
    if document.issuer_id is None:
        return []
    others = Document.objects.filter(issuer=document.issuer_id, status=Status.APPROVED).exclude(pk=document.pk)
    if document.period_end:
        others = others.filter(period_end__lt=document.period_end)
    latest = others.order_by(F("period_end").desc(nulls_last=True), "-decided_at")[:_FILINGS]
    rows = latest.values_list("doc_type", "period_end", RawSQL(_CHECKED_VALUES, (), JSONField()))
    return [ApprovedFiling(doc_type, period_end, values or {}) for doc_type, period_end, values in rows]
