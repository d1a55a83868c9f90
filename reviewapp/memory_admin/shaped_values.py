"""Loading what a fact is about from documents: a field's value, or a whole column."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from uuid import UUID

from django.db.models import QuerySet

from extraction.fields import FieldSpec
from extraction.values import Value
from reviewapp.documents.models import Document, FieldState, FieldValue, StoredTable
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
    rows = FieldValue.objects.filter(document__in=documents, field=field, formula="").defer("newer_json")
    return (
        ShapedValue(
            row.document, row.field.spec, row.proposed, row.current, row.proposed, row.state == FieldState.CORRECTED
        )
        for row in rows.select_related("document__issuer", "field").order_by("-pk").iterator()
    )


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
    cells = list(columns.proposals(spec.column_name))
    influences = tuple(dict.fromkeys(each for cell, _ in cells for each in cell.influences))
    is_corrected = all(is_corrected for cell, is_corrected in cells if cell.influences)
    current = columns.current(spec)
    shaped = replace(current, influences=influences)
    return ShapedValue(table.document, spec, columns.proposed(spec), current, shaped, is_corrected)
