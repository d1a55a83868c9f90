"""The approved rows of one table, read a document at a time."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet, Sum
from django.utils import timezone

from extraction.fields import CURRENCY_FIELD, FieldType, TableSpec
from extraction.values import Blank, Evidence, Influence, plain
from reviewapp.catalog.models import TypeTable
from reviewapp.documents.currencies import currency_of
from reviewapp.documents.models import (
    Document,
    FieldState,
    FieldValue,
    Review,
    ReviewOutcome,
    Status,
    StoredCell,
    StoredTable,
)
from reviewapp.documents.tables import Row, rows_of
from reviewapp.exports.filters import ExportFilters
from reviewapp.exports.records import DOCUMENTS_AT_A_TIME, approved_documents, batches


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportedCell:
    """Its attributes are keys of the JSON export, and mean what those of an `ExportedValue` do."""

    type: FieldType
    value: str | None
    blank: Blank | None
    currency: str | None
    unchecked: bool
    corrected: bool
    proposed: str | None
    note: str
    origin: str
    scale: str
    evidence: Evidence | None
    memory: tuple[Influence, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportedRow:
    document_id: UUID
    issuer: str | None
    doc_type: str
    period_end: date | None
    row_id: int
    position: int
    section: tuple[str, ...]
    # The rows that add up to it, each as its id and its sign.
    parts: tuple[tuple[int, int], ...]
    # It lacks the columns that only other types have.
    cells: dict[str, ExportedCell]
    approved_by: str
    approved_at: datetime
    file_name: str
    sha256: str

    @property
    def page(self) -> int | None:
        """Of its figures, since its name may come from a cover."""
        cells = sorted(self.cells.values(), key=lambda cell: not cell.type.is_numeric)
        return next((cell.evidence.figure.page for cell in cells if cell.evidence), None)


def approved_tables(filters: ExportFilters, table: TableSpec) -> QuerySet[StoredTable]:
    """Those that have rows, and that the standing approval covered or marks as unchecked."""
    approvals = Review.objects.filter(document=OuterRef("document"), outcome=ReviewOutcome.APPROVED, reopened_at=None)
    return StoredTable.objects.filter(
        Q(unchecked=True) | Exists(approvals.filter(tables_json__has_key=table.name)),
        name=table.name,
        document__in=approved_documents(filters),
        document__doc_type__in=_definitions(table).values("doc_type"),
    ).exclude(row_ids=[])


def count_rows(filters: ExportFilters, table: TableSpec) -> int:
    return int(approved_tables(filters, table).aggregate(rows=Sum("row_ids__len", default=0))["rows"])


def table_records(filters: ExportFilters, table: TableSpec) -> Iterator[ExportedRow]:
    """In order of approval, and within a document as printed."""
    specs = {each.doc_type_id: each.spec for each in _definitions(table).prefetch_related("columns")}
    tables = approved_tables(filters, table)
    wanted = Document.objects.filter(pk__in=tables.values("document"), doc_type__in=specs)
    for documents in batches(wanted, DOCUMENTS_AT_A_TIME):
        stated = FieldValue.objects.filter(document__in=documents, field=CURRENCY_FIELD)
        currencies = {row.document_id: [row] for row in stated}
        for document in documents:
            # A document may be reopened while we stream, and its rows are then no longer approved.
            if stored := document.tables.filter(name=table.name, document__status=Status.APPROVED).first():
                stored.definition = specs[str(document.doc_type_id)]
                yield from _rows(stored, table, currencies.get(document.pk, []))


def _definitions(table: TableSpec) -> QuerySet[TypeTable]:
    return TypeTable.objects.filter(name=table.name, enabled=True)


def _rows(stored: StoredTable, table: TableSpec, fields: Collection[FieldValue]) -> Iterator[ExportedRow]:
    document, standing = stored.document, set(stored.row_ids)
    names = [column.name for column in table.columns]
    for position, row in enumerate(rows_of(stored), 1):
        yield ExportedRow(
            document_id=document.pk,
            issuer=document.issuer.name if document.issuer else None,
            doc_type=str(document.doc_type_id),
            period_end=document.period_end,
            row_id=row.id,
            position=position,
            section=row.read.section,
            parts=_parts(row, standing),
            cells={name: _cell(row.cells[name], fields) for name in names if name in row.cells},
            approved_by=document.decided_by.get_username() if document.decided_by else "",
            approved_at=timezone.localtime(document.decided_at).replace(microsecond=0),
            file_name=document.file_name,
            sha256=document.sha256,
        )


def _parts(row: Row, standing: set[int]) -> tuple[tuple[int, int], ...]:
    """None, once a reviewer has removed one of them."""
    return row.read.parts if standing.issuperset(part for part, _ in row.read.parts) else ()


def _cell(cell: StoredCell, fields: Collection[FieldValue]) -> ExportedCell:
    value, column = cell.current, cell.spec
    return ExportedCell(
        type=column.type,
        value=value.text,
        blank=value.blank,
        currency=currency_of(column, value, fields),
        unchecked=cell.unchecked,
        corrected=cell.state == FieldState.CORRECTED,
        proposed=cell.proposed_text,
        note=cell.note,
        origin=value.origin,
        scale=plain(value.scale),
        evidence=value.evidence,
        memory=value.influences,
    )
