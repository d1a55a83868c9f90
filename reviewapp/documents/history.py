"""What was approved on an issuer's other filings."""

from django.db.models import F

from extraction.values import ApprovedFiling
from reviewapp.documents.models import Document, FieldValue, Status

# Two years of quarters, so that last year's same quarter is always among them.
_FILINGS = 10


def approved_filings(document: Document) -> list[ApprovedFiling]:
    """Latest period first. Once the document's own period is known, only those before it."""
    if document.issuer_id is None:
        return []
    others = Document.objects.filter(issuer=document.issuer_id, status=Status.APPROVED).exclude(pk=document.pk)
    if document.period_end:
        others = others.filter(period_end__lt=document.period_end)
    latest = others.order_by(F("period_end").desc(nulls_last=True), "-decided_at")[:_FILINGS]
    filings = {
        pk: ApprovedFiling(doc_type, period_end, {})
        for pk, doc_type, period_end in latest.values_list("pk", "doc_type", "period_end")
    }
    checked = FieldValue.objects.filter(document__in=list(filings), unchecked=False)
    for document_id, name, text in checked.values_list("document", "field", "text"):
        filings[document_id].values[name] = text
    return list(filings.values())


def previous_filing(document: Document) -> ApprovedFiling | None:
    """The issuer's last approved filing of the same type."""
    return next((filing for filing in approved_filings(document) if filing.doc_type == document.doc_type_id), None)
