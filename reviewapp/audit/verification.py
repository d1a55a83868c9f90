"""Checking that the audit log, the approved values and the stored files are as they were left."""

import hashlib
from collections.abc import Iterator
from uuid import UUID

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import CharField, Exists, OuterRef, Q, QuerySet, Subquery, TextField
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast

from extraction.fields import TableSpec
from reviewapp.audit.models import Event, Link
from reviewapp.base.storage import stored_sha256
from reviewapp.catalog.models import TypeTable
from reviewapp.documents.models import Document, Status, StoredTable
from reviewapp.documents.table_details import Details, digest_of
from reviewapp.documents.tables import rows_numbered

# What an event's digest covers. It repeats the trigger's SQL, so that verifying trusts no stored function.
_CONTENT = """jsonb_build_array(
    audit_event.id, (extract(epoch FROM at) * 1000000)::bigint, actor, action, subject_type, subject_id, details
)::text"""
_APPROVALS = ("document.approved", "document.amended")
_DOCUMENTS_AT_A_TIME = 200


def head() -> Link | None:
    return Link.objects.order_by("position").last()


def chain_faults(*, known_head: str | None = None) -> Iterator[str]:
    """Only a digest noted down earlier, `known_head`, can show that the log was cut short or rewritten whole."""
    events = Event.objects.annotate(content=RawSQL(_CONTENT, (), TextField())).order_by("link__position", "id")
    previous, expected, head_found = "", 1, known_head is None
    for event_id, position, digest, content in events.values_list(
        "id", "link__position", "link__digest", "content"
    ).iterator():
        if position is None:
            yield f"Event {event_id} is not in the chain."
            continue
        if position != expected:
            yield f"The chain has lost {position - expected} of its events, before event {event_id}."
        elif hashlib.sha256((previous + content).encode()).hexdigest() != digest:
            yield f"Event {event_id} does not match its digest."
        previous, expected, head_found = digest, position + 1, head_found or digest == known_head
    if not head_found:
        yield "The digest given is not in the chain: the log was cut short or rewritten."


def value_faults() -> Iterator[str]:
    """Each approved document must still hold the values that its approval logged."""
    documents = Document.objects.filter(status=Status.APPROVED).annotate(
        logged=Subquery(_approvals().values("details__values")[:1]),
        names=ArrayAgg("field_values__field"),
        texts=ArrayAgg("field_values__text"),
    )
    for pk, file_name, logged, names, texts in documents.values_list(
        "pk", "file_name", "logged", "names", "texts"
    ).iterator():
        held = {name: text for name, text in zip(names, texts, strict=True) if name}
        if logged != held and (logged is None or logged | _restored_since_approval(pk) != held):
            yield f"The values of {file_name} ({pk}) are not those that were approved."


def table_faults() -> Iterator[str]:
    """Each approved document must still hold the rows that its approval logged, and no other checked table."""
    specs = {(each.doc_type_id, each.name): each.spec for each in TypeTable.objects.prefetch_related("columns")}
    documents = Document.objects.filter(status=Status.APPROVED).only("file_name", "doc_type", "decided_at")
    documents = documents.annotate(logged=Subquery(_approvals().values("details__tables")[:1]))
    has_tables = Exists(StoredTable.objects.filter(document=OuterRef("pk")))
    for document in documents.filter(Q(has_tables) | ~Q(logged={})).iterator(_DOCUMENTS_AT_A_TIME):
        logged, stored = document.logged or {}, {table.name: table for table in document.tables.all()}
        for name in sorted(logged.keys() | {name for name, table in stored.items() if not table.unchecked}):
            spec = specs.get((str(document.doc_type_id), name))
            if not (spec and name in logged and name in stored and _is_as_logged(stored[name], spec, logged[name])):
                yield f"The table {name} of {document.file_name} ({document.pk}) is not as it was approved."


def _is_as_logged(table: StoredTable, spec: TableSpec, logged: Details) -> bool:
    """A column that was added since is empty."""
    table.definition, columns = spec, logged["columns"]
    rows = rows_numbered(table, table.row_ids)
    texts = [
        (row.id, {name: cell.text for name, cell in row.cells.items() if name in columns or cell.text}) for row in rows
    ]
    is_whole = all(cell.text == cell.current.text for row in rows for cell in row.cells.values())
    return is_whole and table.unchecked == logged["unchecked"] and digest_of(texts) == logged["sha256"]


def _approvals() -> QuerySet[Event]:
    """Of the outer query's document, latest first."""
    subject = {"subject_type": "document", "subject_id": Cast(OuterRef("pk"), CharField())}
    return Event.objects.filter(**subject, action__in=_APPROVALS).order_by("-id")


def _restored_since_approval(document_id: UUID) -> dict[str, str | None]:
    """The values that came back with their fields."""
    events = Event.objects.filter(subject_type="document", subject_id=str(document_id))
    approval = events.filter(action__in=_APPROVALS).latest("id")
    restored = events.filter(action="value.restored", id__gt=approval.pk).order_by("id")
    return {event.details["field"]: event.details["value"] for event in restored}


def file_faults() -> Iterator[str]:
    for pk, file_name, stored, sha256 in Document.objects.values_list("pk", "file_name", "file", "sha256").iterator():
        try:
            if stored_sha256(stored) != sha256:
                yield f"The file of {file_name} ({pk}) has been altered."
        except OSError:
            yield f"The file of {file_name} ({pk}) is missing or cannot be read."
