"""Whether an open document's values are about to be replaced."""

from django.db.models import Q, TextField
from django.db.models.functions import Cast

from reviewapp.documents.models import Document, Status
from reviewapp.jobs.models import Job, JobState


def is_due_for_rereading(document: Document) -> bool:
    """True from an approval until the issuer's untouched documents have been read with what it taught."""
    if document.touched or document.status != Status.IN_REVIEW or document.issuer_id is None:
        return False
    approved = Document.objects.filter(issuer=document.issuer_id, status=Status.APPROVED)
    learning = Q(kind="learn", key__in=approved.values(key=Cast("pk", TextField())))
    return (
        Job.objects.filter(learning | Q(kind="extract", key=str(document.pk))).exclude(state=JobState.FAILED).exists()
    )
