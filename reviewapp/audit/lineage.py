"""Where one value came from: file, place, memory, people and times."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any
from uuid import UUID

import msgspec
from django.db.models import Q, QuerySet

from extraction.checks.formulas import parse_formula, with_terms
from extraction.geometry import Spot
from extraction.values import Blank, Influence, Value
from memory.models import FactVersion
from reviewapp.audit.models import Event
from reviewapp.audit.search import find_events
from reviewapp.base.errors import ConflictError
from reviewapp.documents.currencies import currency_of
from reviewapp.documents.formula_values import formula_in_labels, terms_of
from reviewapp.documents.lookup import get_value
from reviewapp.documents.models import CellName, Document, Review, Stage, StoredCell, StoredTable, StoredValue
from reviewapp.documents.table_details import logged_row
from reviewapp.documents.table_differences import TableDifference
from reviewapp.documents.table_labels import TableLabels
from reviewapp.documents.tables import as_reviewed_table, count_of_rows


@dataclass(frozen=True, slots=True)
class LoggedEvent:
    id: int
    at: datetime
    actor: str | None
    action: str
    subject_type: str
    subject_id: str
    details: dict[str, Any]
    digest: str | None

    @classmethod
    def of(cls, event: Event) -> "LoggedEvent":
        # An event has no link until its transaction commits.
        digest = event.link.digest if hasattr(event, "link") else None
        subject = (event.subject_type, event.subject_id)
        return cls(event.pk, event.at, event.actor or None, event.action, *subject, event.details, digest)


@dataclass(frozen=True, slots=True)
class UsedLesson:
    sentence: str
    suggestion: bool
    episode_ids: tuple[int, ...]
    fact_id: int | None
    fact_version: int | None
    decided_by: str | None = None
    decided_at: datetime | None = None
    decided_because: str = ""


@dataclass(frozen=True, slots=True)
class ReviewOfValue:
    """What one review decided about the value."""

    stage: Stage
    outcome: str
    user: str
    finished_at: datetime
    value: str | None
    blank: Blank | None
    unchecked: bool
    note: str
    # Why the document was rejected, or approved in spite of a flag.
    reason: str
    reopened_at: datetime | None

    @classmethod
    def of(cls, review: Review, value: Value, unchecked: bool, note: str) -> "ReviewOfValue":
        return cls(
            stage=Stage(review.stage),
            outcome=review.outcome,
            user=review.user.get_username(),
            finished_at=review.finished_at,
            value=value.text,
            blank=value.blank,
            unchecked=unchecked,
            note=note,
            reason=review.reason,
            reopened_at=review.reopened_at,
        )


@dataclass(frozen=True, slots=True)
class TermOfFormula:
    """It has a lineage of its own."""

    field: str
    label: str
    type: str
    value: str | None
    blank: Blank | None
    unchecked: bool

    @classmethod
    def of(cls, row: StoredValue) -> "TermOfFormula":
        return cls(row.name, row.spec.label, row.spec.type, row.text, row.current.blank, row.unchecked)


@dataclass(frozen=True, slots=True)
class Lineage:
    document_id: UUID
    file_name: str
    sha256: str
    issuer: str | None
    doc_type: str | None
    period_end: date | None
    status: str
    field: str
    label: str
    type: str
    value: Value
    blank: Blank | None
    # Where the figure is printed, or each term of a sum.
    terms: tuple[Spot, ...]
    currency: str | None
    unchecked: bool
    note: str
    # What extraction proposed, when a person put something else in its place.
    replaced: Value | None
    lessons: list[UsedLesson]
    reviews: list[ReviewOfValue]
    events: list[LoggedEvent]
    # If it was not read: its formula, in names and in labels, and the fields in that.
    formula: str | None
    formula_in_labels: str | None
    worked_out_from: list[TermOfFormula]

    def as_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self))


def lineage_of(document: Document, name: str) -> Lineage:
    """Of a field, a cell, or a table's set of rows."""
    if document.stage == Stage.SECOND:
        raise ConflictError("This value's history is held back until the blind second review is done.")
    row, cell = get_value(document, name), CellName.parse(name)
    spec = (cell and TableLabels().cell(cell, document.doc_type_id, document.pk)) or row.spec
    value = replace(row.current, text=count_of_rows(row.row_ids)) if isinstance(row, StoredTable) else row.current
    fields = {each.name: each for each in document.field_values.all()}
    formulas = {each.name: parse_formula(each.formula) for each in fields.values() if each.formula}
    about = _about(name) | Q(details__field__in=with_terms([name], formulas))
    events = find_events(subject_type="document", subject_id=str(document.pk)).filter(about).reverse()
    return Lineage(
        document_id=document.pk,
        file_name=document.file_name,
        sha256=document.sha256,
        issuer=document.issuer.name if document.issuer else None,
        doc_type=document.doc_type_id,
        period_end=document.period_end,
        status=document.status,
        field=row.name,
        label=spec.label,
        type=spec.type,
        value=value,
        blank=value.blank,
        terms=(evidence.figure, *evidence.addends) if (evidence := value.evidence) else (),
        currency=currency_of(row.spec, value, fields.values()),
        unchecked=row.unchecked or (isinstance(row, StoredCell) and row.table.unchecked),
        note=row.note,
        replaced=row.proposed if row.corrected_json else None,
        lessons=[_lesson(influence) for influence in row.proposed.influences],
        reviews=list(_reviews(document, row)),
        events=[replace(LoggedEvent.of(event), details=_narrowed(event.details, name)) for event in events],
        formula=row.formula or None,
        formula_in_labels=formula_in_labels(row) or None,
        worked_out_from=list(map(TermOfFormula.of, terms_of(row, fields))),
    )


def _about(name: str) -> Q:
    """Its own events and the whole document's. For a cell, also those of its table, column and row."""
    of_document = ~Q(details__has_any_keys=["field", "table"])
    if (cell := CellName.parse(name)) is None:
        return of_document | Q(details__field=name) | Q(details__table=name)
    of_row = Q(details__contains={"added": [cell.row]}) | Q(details__contains={"removed": [cell.row]})
    names = [name, cell.table, f"{cell.table}.{cell.column}"]
    return of_document | Q(details__field__in=names) | Q(of_row, details__table=cell.table)


def _narrowed(details: dict[str, Any], name: str) -> dict[str, Any]:
    """Of all the tables' rows, only the cell's own is kept."""
    cell, table = CellName.parse(name), name.partition(".")[0]
    narrowed = details | ({"first": _narrowed(details["first"], name)} if "first" in details else {})
    if "tables" in details:
        row = cell and logged_row(details, table, cell.row)
        own = details["tables"].get(table)
        narrowed["tables"] = {table: own | {"rows": [row] if row else None}} if own else {}
    return narrowed


def _reviews(document: Document, row: StoredValue) -> Iterator[ReviewOfValue]:
    reviews, name = document.reviews.select_related("user").order_by("id"), row.name
    if isinstance(row, StoredCell):
        yield from _reviews_of_cell(reviews.filter(tables_json__has_key=row.table.name), row)
    elif isinstance(row, StoredTable):
        for review in reviews.filter(tables_json__has_key=name):
            table = review.tables[name]
            yield ReviewOfValue.of(review, Value(count_of_rows(table.rows)), table.unchecked, table.note)
    else:
        for review in reviews.filter(values_json__has_key=name).defer("tables_json"):
            yield ReviewOfValue.of(review, review.values[name], name in review.unchecked, review.notes.get(name, ""))


def _reviews_of_cell(reviews: QuerySet[Review], cell: StoredCell) -> Iterator[ReviewOfValue]:
    """Two reviewers who add the same row give it different ids, so it is found by its key."""
    now, column = as_reviewed_table(cell.table), cell.column
    for review in reviews:
        table = review.tables[cell.table.name]
        row = TableDifference(cell.table.name, table, now).counterparts.get(cell.row)
        if row and column in row.cells:
            unchecked = table.unchecked or column in row.unchecked
            yield ReviewOfValue.of(review, row.cells[column], unchecked, row.notes.get(column, ""))


def _lesson(influence: Influence) -> UsedLesson:
    used = (influence.sentence, influence.suggestion, influence.episode_ids, influence.fact_id, influence.fact_version)
    if influence.fact_id is None:
        return UsedLesson(*used)
    version = FactVersion.objects.select_related("actor").get(
        fact=influence.fact_id, number=influence.fact_version or 0
    )
    return UsedLesson(
        *used, version.actor.get_username() if version.actor else None, version.created_at, version.reason
    )
