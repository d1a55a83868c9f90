"""What several topics of the API share: lists, and a document as the API shows it."""

from collections.abc import Callable, Iterable
from datetime import date, datetime
from typing import Annotated, Any, Generic, Literal, Self, TypeVar
from uuid import UUID

from django.db.models import prefetch_related_objects
from django.http import HttpRequest
from ninja import Field, Schema
from ninja.pagination import LimitOffsetPagination
from pydantic import BaseModel, ConfigDict

from extraction.checks.result import CheckResult
from extraction.fields import FieldSpec
from extraction.values import Blank, plain
from reviewapp.accounts.models import User
from reviewapp.catalog.lookup import fields_of
from reviewapp.documents.currencies import currency_of
from reviewapp.documents.lookup import values_in_order
from reviewapp.documents.models import (
    Document,
    FieldState,
    FieldValue,
    Priority,
    Stage,
    Status,
    StoredTable,
    StoredValue,
)
from reviewapp.documents.openings import note_opened
from reviewapp.documents.reading_queue import hurry_refresh
from reviewapp.documents.tables import rows_of, tables_in_order
from reviewapp.learning.document_layouts import DocumentLayout, layouts_of_documents
from reviewapp.web.display import field_value

Fraction = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)]
Edges = Annotated[list[Fraction], Field(min_length=4, max_length=4)]
PriorityName = Literal["low", "normal", "high", "urgent"]
Item = TypeVar("Item")
MAX_ID = 2**63 - 1


class Paged(Schema, Generic[Item]):
    items: list[Item]
    count: int


class Paging(LimitOffsetPagination):
    """For `@paginate`. `each` converts a row of the page to its schema; `page` converts them all, given the request."""

    class Input(LimitOffsetPagination.Input):
        limit: int = Field(100, ge=1, le=1000)
        # PostgreSQL refuses an offset beyond 64 bits.
        offset: int = Field(0, ge=0, le=10**9)

    # Operations declare `Paged[...]` themselves, because generated clients know the lists by those names.
    Output = None  # type: ignore[assignment]

    def __init__(
        self, each: Callable[[Any], object] | None = None, page: Callable[[HttpRequest, Any], object] | None = None
    ) -> None:
        super().__init__(max_limit=1000)
        self._convert = page or (lambda _, rows: [each(row) if each else row for row in rows])

    def paginate_queryset(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        found = super().paginate_queryset(*args, **kwargs)
        return {**found, "items": self._convert(kwargs["request"], found["items"])}


def priority_named(name: PriorityName) -> Priority:
    return Priority[name.upper()]


class RecordOut(Schema):
    @classmethod
    def copy_of(cls, record: object, **given: object) -> Self:
        """Each required field that is not given takes the record's attribute of the same name."""
        required = {name for name, field in cls.model_fields.items() if field.is_required()}
        return cls.model_validate({name: getattr(record, name) for name in required - given.keys()} | given)


class PlainOut(BaseModel):
    """For what an answer has hundreds of. A `Schema` is validated again, in Python, by each one that holds it."""

    model_config = ConfigDict(from_attributes=True)


class Versioned(Schema):
    version: int | None = Field(None, description="The version last seen. An older one gets 409.")


class SpotOut(PlainOut):
    text: str
    page: int
    box: list[float]


class InfluenceOut(PlainOut):
    sentence: str
    suggestion: bool
    fact_id: int | None
    fact_version: int | None


class SecondLookOut(PlainOut):
    reason: str
    was: str | None = Field(description="The value before, which may be the same.")
    was_blank: Blank | None = Field(None, description="Why `was` is null, if that is known.")


class SearchOut(PlainOut):
    sentence: str
    phrases: list[str] = Field(description="Those that were looked for, and not found.")
    pages: int = Field(description="How many pages the document has. All were searched but the `unread`.")
    unread: list[int]


class ValueOut(PlainOut):
    value: str | None = Field(
        description="A plain decimal in base units, an ISO date, a currency code, true, false or text."
    )
    blank: Blank | None = Field(description="Why `value` is null. Only `not_reported` says that the document lacks it.")
    page: int | None
    box: list[float] | None = Field(description="Left, top, right and bottom, as fractions of the displayed page.")
    confidence: float
    needs_attention: bool
    reasons: list[str]
    second_look: SecondLookOut | None = Field(
        description="Set when the value was changed or taken back after it was seen, until a person has checked it."
    )
    unreadable: bool = Field(description="The value is null because its page could not be read.")
    state: FieldState
    unchecked: bool
    disputed: bool
    note: str
    origin: str
    formula: str | None = Field(description="What it was worked out by, if it was not read. It then cannot be set.")
    scale: str
    currency: str | None = Field(description="Of an amount. It follows the Currency field, where there is one.")
    evidence: dict[str, SpotOut] = Field(description="Those of figure, row, column and scale_note that there are.")
    memory: list[InfluenceOut]
    searched: SearchOut | None = Field(description="Set for a yes/no or a choice that rests on what is not printed.")

    @classmethod
    def of(
        cls,
        field: FieldSpec,
        row: StoredValue,
        rows: Iterable[FieldValue],
        failed: Iterable[CheckResult],
    ) -> Self:
        value, failures = row.current, (check.message for check in failed if row.name in check.fields)
        figure = value.evidence.figure if value.evidence else None
        spots = {part: getattr(value.evidence, part, None) for part in ("figure", "row", "column", "scale_note")}
        again = [look.reason] if (look := row.second_look) else []
        if look and look.was != value.text:
            again.append(f"Changed from {look.was or field_value(look.was_blank, field.type).lower()}.")
        shown = {
            "value": value.text,
            "blank": value.blank,
            "page": figure.page if figure else None,
            "box": figure.box if figure else None,
            "confidence": round(value.confidence, 3),
            "reasons": list(dict.fromkeys((*again, *value.doubts, *failures))),
            "needs_attention": row.needs_attention,
            "second_look": look,
            "unreadable": value.unreadable,
            "state": row.state,
            "unchecked": row.unchecked,
            "disputed": row.disputed,
            "note": row.note,
            "origin": value.origin,
            "formula": row.formula or None,
            "scale": plain(value.scale),
            "currency": currency_of(field, value, rows),
            "evidence": {part: spot for part, spot in spots.items() if spot},
            "memory": value.influences,
            "searched": value.searched,
        }
        return cls.model_validate(shown)


class PartOut(PlainOut):
    row: int
    sign: int


class RowOut(PlainOut):
    id: int
    cells: dict[str, ValueOut]
    section: list[str] = Field(description="The headings above it, outermost first.")
    parts: list[PartOut] = Field(description="The rows that added up to it, as it was read.")


class TableValueOut(RecordOut):
    needs_attention: bool = Field(description="Rows may be missing or too many. A cell has its own flag.")
    reasons: list[str]
    unchecked: bool
    disputed: bool
    note: str
    rows: list[RowOut]

    @classmethod
    def of(cls, table: StoredTable, fields: Iterable[FieldValue], failed: Iterable[CheckResult]) -> Self:
        rows = [
            RowOut(
                id=row.id,
                cells={name: ValueOut.of(cell.spec, cell, fields, failed) for name, cell in row.cells.items()},
                section=list(row.read.section),
                parts=[PartOut(row=part, sign=sign) for part, sign in row.read.parts],
            )
            for row in rows_of(table)
        ]
        again = [look.reason] if (look := table.second_look) else []
        return cls.copy_of(table, reasons=[*again, *table.proposed.doubts], rows=rows)


class CheckOut(Schema):
    name: str
    passed: bool
    message: str
    fields: list[str]


class NoticeOut(Schema):
    kind: str
    text: str
    doc_type: str | None = Field(None, description="A type that memory suggests. PATCH the document to take it.")
    issuer: str | None = Field(None, description="An issuer that memory suggests.")


class DocumentOut(RecordOut):
    id: UUID
    status: Status
    error: str | None
    needs_password: bool
    version: int
    doc_type: str | None
    issuer: str | None
    issuer_id: int | None
    layout: str | None = Field(description="The name of a form's layout.")
    layout_id: int | None
    has_new_layout: bool = Field(description="It is a form of an admin's own type, and has no known layout.")
    file_name: str
    sha256: str
    page_count: int | None
    uploaded_at: datetime
    decided_at: datetime | None
    stage: Stage
    needs_attention: bool = Field(description="It is in review, and has a flag, fails a check or needs a type.")
    needs_type: bool = Field(description="It is `other` only because no type is known. A notice may suggest one.")
    doc_type_disputed: bool
    issuer_disputed: bool
    escalated: bool
    priority: PriorityName
    due_on: date | None
    assignee: str | None
    claimed_by: str | None
    fields: dict[str, ValueOut]
    tables: dict[str, TableValueOut] = Field(description="Those that are switched on for its type.")
    checks: list[CheckOut]
    notices: list[NoticeOut]
    warning: str | None = None

    @classmethod
    def of(cls, document: Document, fields: list[FieldSpec] | None = None, form: DocumentLayout | None = None) -> Self:
        form = form or layouts_of_documents([document])[document.pk]
        failed, rows = document.failed_checks, document.field_values.all()
        return cls.copy_of(
            document,
            error=document.error or None,
            doc_type=document.doc_type_id,
            issuer=document.issuer.name if document.issuer else None,
            layout=form.layout.name if form.layout else None,
            layout_id=form.layout_id,
            has_new_layout=form.is_new,
            priority=Priority(document.priority).name.lower(),
            assignee=username(document.assignee),
            claimed_by=username(document.holder),
            fields={
                field.name: ValueOut.of(field, row, rows, failed) for field, row in values_in_order(document, fields)
            },
            tables={table.name: TableValueOut.of(table, rows, failed) for table in tables_in_order(document)},
            checks=document.check_results,
            notices=document.remarks,
        )

    @classmethod
    def opened_by(cls, user: User, document: Document) -> Self:
        note_opened([document], user)
        hurry_refresh(document)
        return cls.of(document)

    @classmethod
    def all_opened_by(cls, user: User, documents: Iterable[Document]) -> list[Self]:
        documents = list(documents)
        note_opened(documents, user)
        prefetch_related_objects(documents, "field_values")
        # Documents of one type share its definitions, which are then loaded once.
        types = {each.doc_type_id: each.doc_type for each in documents}
        for each in documents:
            each.doc_type = types[each.doc_type_id]
        fields = {name: fields_of(name) for name in {document.doc_type_id for document in documents}}
        forms = layouts_of_documents(documents)
        return [cls.of(document, fields[document.doc_type_id], forms[document.pk]) for document in documents]


def username(user: User | None) -> str | None:
    return user.get_username() if user else None
