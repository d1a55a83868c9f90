"""Finding documents, for the queue and the API alike."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from memory.issuers.names import name_key
from memory.models import IssuerName
from reviewapp.base.queries import matching, on_days
from reviewapp.base.text import storable
from reviewapp.documents.models import Document, Status
from reviewapp.documents.models.document import NEEDS_TYPE, QUEUE_ORDER

_ID_DIGITS, _HASH_DIGITS = 32, 64


@dataclass(frozen=True, slots=True, kw_only=True)
class DocumentFilter:
    statuses: Sequence[str] = ()
    doc_type: str | None = None
    issuer_id: int | None = None
    assignee_id: int | None = None
    unassigned: bool = False
    stage: str | None = None
    escalated: bool = False
    without_question: bool = False
    # With a flagged value, or in need of a type.
    flagged: bool = False
    needs_type: bool = False
    overdue: bool = False
    due_from: date | None = None
    due_to: date | None = None
    priority: int | None = None
    uploaded_from: date | None = None
    uploaded_to: date | None = None
    # Part of the file's name or of any of the issuer's names, or the start of the document's id or hash.
    text: str = ""


def find_documents(wanted: DocumentFilter) -> QuerySet[Document]:
    """Documents in review come in the order they should be worked; any other selection, newest first."""
    documents = Document.objects.filter(conditions_of(wanted))
    in_review = list(wanted.statuses) == [Status.IN_REVIEW]
    return documents.order_by(*QUEUE_ORDER) if in_review else documents.order_by("-uploaded_at")


def conditions_of(wanted: DocumentFilter) -> Q:
    conditions = matching(
        status__in=list(wanted.statuses) or None,
        doc_type=storable(wanted.doc_type or ""),
        issuer=wanted.issuer_id,
        assignee=wanted.assignee_id,
        assignee__isnull=wanted.unassigned or None,
        stage=wanted.stage,
        escalated=False if wanted.without_question else wanted.escalated or None,
        due_on__lt=timezone.localdate() if wanted.overdue else None,
        due_on__gte=wanted.due_from,
        due_on__lte=wanted.due_to,
        priority=wanted.priority,
    )
    conditions &= on_days("uploaded_at", wanted.uploaded_from, wanted.uploaded_to)
    if wanted.flagged:
        conditions &= Q(open_flags__gt=0) | NEEDS_TYPE
    if wanted.needs_type:
        conditions &= NEEDS_TYPE
    if text := storable(wanted.text).strip():
        conditions &= _named(text) | _identified(text)
    return conditions


def is_whole_identifier(text: str) -> bool:
    return len(_hex_digits(text)) in (_ID_DIGITS, _HASH_DIGITS)


def _hex_digits(text: str) -> str:
    """Empty unless the text could be the start of an id or a hash. Fewer than eight digits would match by chance."""
    digits = text.strip().lower().replace("-", "")
    return digits if re.fullmatch("[0-9a-f]{8,}", digits) else ""


def _identified(text: str) -> Q:
    digits = _hex_digits(text)
    match = matching(sha256__startswith=digits)
    if 0 < len(digits) <= _ID_DIGITS:
        match |= Q(pk__range=[UUID(digits.ljust(_ID_DIGITS, filler)) for filler in "0f"])
    return match


def _named(text: str) -> Q:
    match = Q(file_name__icontains=text)
    if stem := name_key(text).stem:
        # A list, not a subquery: only then can PostgreSQL use an index on each side of the OR.
        match |= Q(issuer__in=list(IssuerName.objects.filter(stem__contains=stem).values_list("issuer", flat=True)))
    return match
