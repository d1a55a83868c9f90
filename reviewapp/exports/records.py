"""Approved values, read a few documents at a time so that an export of any size takes little memory."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from itertools import islice
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from extraction.fields import CURRENCY_FIELD, FieldSpec, FieldType
from extraction.values import Blank, Evidence, Influence, plain
from reviewapp.base.queries import matching, on_days
from reviewapp.catalog.lookup import fields_of
from reviewapp.catalog.models import DocumentType
from reviewapp.documents.currencies import currency_of
from reviewapp.documents.models import Document, FieldState, FieldValue, Review, ReviewOutcome, Status
from reviewapp.exports.filters import ExportFilters

DOCUMENTS_AT_A_TIME = 200


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportedValue:
    """One approved value. Its attributes are the keys of the JSON export."""

    document_id: UUID
    issuer: str | None
    doc_type: str
    period_end: date | None
    field: str
    label: str
    type: FieldType
    value: str | None
    blank: Blank | None
    currency: str | None
    unchecked: bool
    unreadable: bool
    corrected: bool
    proposed: str | None
    note: str
    origin: str
    scale: str
    evidence: Evidence | None
    memory: tuple[Influence, ...]
    approved_by: str
    approved_at: datetime
    file_name: str
    sha256: str


def approved_documents(filters: ExportFilters) -> QuerySet[Document]:
    wanted = matching(doc_type__in=filters.doc_type or None, issuer__in=filters.issuer or None)
    documents = Document.objects.filter(
        wanted, on_days("decided_at", filters.since, filters.until), status=Status.APPROVED
    )
    if filters.reviewer:
        theirs = Review.objects.filter(
            document=OuterRef("pk"), user__in=filters.reviewer, outcome=ReviewOutcome.APPROVED
        )
        documents = documents.filter(Exists(theirs))
    if filters.field:
        documents = documents.filter(
            Exists(FieldValue.objects.filter(document=OuterRef("pk"), field__in=filters.field))
        )
    return documents


def approved_values(filters: ExportFilters) -> QuerySet[FieldValue]:
    return FieldValue.objects.filter(
        matching(field__in=filters.field or None), document__in=approved_documents(filters)
    )


def first_records(filters: ExportFilters, count: int) -> list[ExportedValue]:
    return list(islice(records(filters, batch_size=count), count))


def records(filters: ExportFilters, *, batch_size: int = DOCUMENTS_AT_A_TIME) -> Iterator[ExportedValue]:
    """In order of approval, and within a document as the review screen lists them."""
    types = DocumentType.objects.in_bulk()
    positions = cache(lambda doc_type: {spec.name: place for place, spec in enumerate(fields_of(doc_type))})
    chosen = {field.name for field in filters.field}
    needed = Q(field__in=[*chosen, CURRENCY_FIELD]) if chosen else Q()
    for documents in batches(approved_documents(filters), batch_size):
        # A document may be reopened while we stream, and its values are then no longer approved.
        values = FieldValue.objects.filter(needed, document__in=documents, document__status=Status.APPROVED)
        rows = defaultdict(list)
        for row in values.select_related("field"):
            rows[row.document_id].append(row)
        earlier = _earlier_approvals(documents)
        for document in documents:
            places = positions(document.doc_type_id)
            wanted = [row for row in rows[document.pk] if not chosen or row.field_id in chosen]
            for row in sorted(wanted, key=lambda row: places.get(row.field_id, len(places))):
                field = row.field.spec_on(types.get(document.doc_type_id))
                review = None if row.unchecked else earlier.get((document.pk, row.field_id))
                yield _record(document, row, field, rows[document.pk], review)


def batches(approved: QuerySet[Document], size: int) -> Iterator[list[Document]]:
    """Each batch is a query of its own, so a slow download holds no cursor or snapshot open."""
    remaining = everything = (
        approved.filter(decided_at__lte=timezone.now())
        .select_related("issuer", "decided_by")
        .defer("classification", "witnesses", "checks")
        .order_by("decided_at", "pk")
    )
    while batch := list(remaining[:size]):
        yield batch
        last = batch[-1]
        remaining = everything.filter(
            Q(decided_at__gt=last.decided_at) | Q(pk__gt=last.pk), decided_at__gte=last.decided_at
        )


def _earlier_approvals(documents: list[Document]) -> dict[tuple[UUID, str], Review]:
    """By document and field, for the values that the latest approval did not cover because their field was off."""
    approvals = Review.objects.filter(document__in=documents, outcome=ReviewOutcome.APPROVED)
    of_reopened = approvals.filter(document__in=approvals.exclude(reopened_at=None).values("document"))
    latest = {
        (review.document_id, name): review
        for review in of_reopened.select_related("user").order_by("id")
        for name in review.values_json
    }
    return {key: review for key, review in latest.items() if review.reopened_at}


def _record(
    document: Document, row: FieldValue, field: FieldSpec, rows: list[FieldValue], earlier: Review | None
) -> ExportedValue:
    value = row.current
    by, at = (earlier.user, earlier.finished_at) if earlier else (document.decided_by, document.decided_at)
    return ExportedValue(
        document_id=document.pk,
        issuer=document.issuer.name if document.issuer else None,
        doc_type=str(document.doc_type_id),
        period_end=document.period_end,
        field=row.field_id,
        label=field.label,
        type=field.type,
        value=value.text,
        blank=value.blank,
        currency=currency_of(field, value, rows),
        unchecked=row.unchecked,
        unreadable=value.unreadable,
        corrected=row.state == FieldState.CORRECTED,
        proposed=row.proposed_text,
        note=row.note,
        origin=value.origin,
        scale=plain(value.scale),
        evidence=value.evidence,
        memory=value.influences,
        approved_by=by.get_username() if by else "",
        approved_at=timezone.localtime(at).replace(microsecond=0),
        file_name=document.file_name,
        sha256=document.sha256,
    )
