"""Loading what a fact is about from documents: a field's value or a whole column, and the cells that memory shaped."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from extraction.fields import FieldSpec
from extraction.values import Influence, Value
from reviewapp.documents.models import Document, FieldState, FieldValue, StoredCell, StoredTable
from reviewapp.documents.tables import with_definitions
from reviewapp.learning.columns import TableColumns

# Tables are large, so only this many are in memory at a time.
_TABLES_AT_A_TIME = 20


@dataclass(frozen=True, slots=True)
class ShapedValue:
    document: Document
    spec: FieldSpec
    proposed: Value
    current: Value
    # What a recall lists. For a column it is as it stands, with the influences of its cells' proposals.
    shaped: Value
    # For a column: every cell that memory shaped is.
    is_corrected: bool


def values_of(field: str, documents: Collection[UUID]) -> Iterator[ShapedValue]:
    if "." in field:
        tables = StoredTable.objects.filter(document__in=documents, name=field.partition(".")[0])
        return filter(None, (_column(columns, field) for columns in _loaded(tables)))
    rows = FieldValue.objects.filter(document__in=documents, field=field).defer("newer_json")
    return (
        ShapedValue(
            row.document, row.field.spec, row.proposed, row.current, row.proposed, row.state == FieldState.CORRECTED
        )
        for row in rows.select_related("document__issuer", "field").order_by("-pk").iterator()
    )


@dataclass(frozen=True, slots=True)
class ShapedCells:
    """The influences on one document's cells."""

    document: Document
    # By column, as "table.column": on any cell, and on those that nobody has corrected.
    proposed: dict[str, dict[Influence, None]]
    standing: dict[str, set[Influence]]


def shaped_cells(facts: Collection[int], also: Q, only: Q) -> dict[UUID, ShapedCells]:
    """Of the tables, among `only`, that these facts may have shaped, and of those that match `also` and have any."""
    # A cell that a person has accepted keeps its proposal, of which the table's latest reading may know nothing.
    records = StoredCell.objects.filter(table=OuterRef("pk"), shaped_by_memory=True)
    by_fact = Q(fact_ids__overlap=list(facts)) | Exists(records.filter(fact_ids__overlap=list(facts)))
    tables = StoredTable.objects.filter(only, by_fact | (also & (Q(shaped_by_memory=True) | Exists(records))))
    found: dict[UUID, ShapedCells] = {}
    for columns in _loaded(tables):
        table = columns.table
        cells = found.setdefault(table.document_id, ShapedCells(table.document, defaultdict(dict), defaultdict(set)))
        for column, proposal, is_corrected in columns.proposals():
            cells.proposed[f"{table.name}.{column}"] |= dict.fromkeys(proposal.influences)
            cells.standing[f"{table.name}.{column}"].update(() if is_corrected else proposal.influences)
    return found


def columns_of(document: Document, names: Collection[str]) -> list[ShapedValue]:
    tables = document.tables.filter(name__in={name.partition(".")[0] for name in names})
    return [found for columns in _loaded(tables) for name in sorted(names) if (found := _column(columns, name))]


def _loaded(tables: QuerySet[StoredTable]) -> Iterator[TableColumns]:
    whole = tables.defer(None).defer("figures_json", "sums_json", "document__witnesses", "document__classification")
    whole = whole.select_related("document__issuer").prefetch_related("cells").order_by("-pk")
    return map(TableColumns, with_definitions(whole.iterator(_TABLES_AT_A_TIME)))


def _column(columns: TableColumns, name: str) -> ShapedValue | None:
    table = columns.table
    if not (spec := next((each for each in table.definition.column_fields if each.name == name), None)):
        return None
    cells = [(cell, is_corrected) for column, cell, is_corrected in columns.proposals() if column == spec.column_name]
    influences = tuple(dict.fromkeys(each for cell, _ in cells for each in cell.influences))
    is_corrected = all(is_corrected for cell, is_corrected in cells if cell.influences)
    current = columns.current(spec)
    shaped = replace(current, influences=influences)
    return ShapedValue(table.document, spec, columns.proposed(spec), current, shaped, is_corrected)
