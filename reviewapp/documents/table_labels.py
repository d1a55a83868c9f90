"""What people call a table, a column, a row and a cell, wherever only its name is at hand."""

from dataclasses import replace
from functools import cached_property
from uuid import UUID

from extraction.fields import FieldSpec, TableSpec
from extraction.values import TableRow
from reviewapp.catalog.models import TypeTable
from reviewapp.documents.models import CellName, Review, Stage, StoredTable
from reviewapp.documents.tables import rows_numbered

REMOVED_ROW = "a removed row"
_Rows = dict[int, tuple[str, str | None]]


class TableLabels:
    """Make one for each page: it reads the catalog and each table only once. Rows are named as they stand now."""

    def __init__(self) -> None:
        self._rows: dict[tuple[str, str], _Rows] = {}

    @cached_property
    def _specs(self) -> dict[tuple[str | None, str], TableSpec]:
        """Also those that are switched off. Under None is any type's, for a document whose type has changed."""
        tables = list(TypeTable.objects.prefetch_related("columns"))
        return {(doc_type, each.name): each.spec for each in tables for doc_type in (None, each.doc_type_id)}

    def table(self, name: str, doc_type: str | None) -> TableSpec | None:
        return self._specs.get((doc_type, name)) or self._specs.get((None, name))

    def column(self, name: str, doc_type: str | None) -> FieldSpec | None:
        """By its name in memory, "table.column"."""
        table = self.table(name.partition(".")[0], doc_type)
        return next((each for each in table.column_fields if each.name == name), None) if table else None

    def cell(self, name: CellName, doc_type: str | None, document_id: UUID | str) -> FieldSpec | None:
        """Its label is such as "Share classes, row 3 (Class C), Management fee"."""
        table = self.table(name.table, doc_type)
        if not (table and (column := table.column(name.column))):
            return None
        row, figure_type = self._row(table, name.row, document_id)
        return FieldSpec(str(name), f"{table.label}, {row}, {column.label}", column.in_row(figure_type).type)

    def row(self, table: TableSpec, row_id: int, document_id: UUID | str) -> str:
        return self._row(table, row_id, document_id)[0]

    def _row(self, table: TableSpec, row_id: int, document_id: UUID | str) -> tuple[str, str | None]:
        if (key := (str(document_id), table.name)) not in self._rows:
            self._rows[key] = _rows_of(table, document_id)
        return self._rows[key].get(row_id, (REMOVED_ROW, None))


def _rows_of(table: TableSpec, document_id: UUID | str) -> _Rows:
    """The words for each row, and its `figure_type`."""
    stored = StoredTable.objects.filter(document__pk=document_id, name=table.name).first()
    if stored is None:
        return {}
    stored.definition = replace(table, columns=tuple(each for each in table.columns if each.name in table.key))
    found = rows_numbered(stored, range(1, stored.last_row_id + 1))
    rows = {row.id: replace(row.values, figure_type=row.read.figure_type) for row in found}
    positions = {row_id: position for position, row_id in enumerate(stored.row_ids, 1)}
    # A row that a first reviewer added is kept only in their review, which a second one must not see.
    if lost := {each for each, row in rows.items() if each not in positions and not any(map(row.text, table.key))}:
        reviews = Review.objects.filter(document__pk=document_id, tables_json__has_key=table.name)
        for review in reviews.exclude(document__stage=Stage.SECOND):
            rows |= {row.id: row.values for row in review.tables[table.name].rows if row.id in lost}
    telling = [name for name in table.key[:-1] if len({rows[each].text(name) for each in positions}) > 1]
    return {
        row_id: (_worded(positions.get(row_id), _name(table, row, telling)), row.figure_type)
        for row_id, row in rows.items()
    }


def _name(table: TableSpec, row: TableRow, telling: list[str]) -> str:
    """Of a key of several columns, the last has its label, and another is left out if every row has the same."""
    last = table.column(table.key[-1])
    if last is None or not (text := row.text(last.name)):
        return " · ".join(filter(None, map(row.text, table.key)))
    needs_label = len(table.key) > 1 and last.label.casefold() not in text.casefold()
    return " · ".join(filter(None, (*map(row.text, telling), f"{last.label} {text}" if needs_label else text)))


def _worded(position: int | None, name: str) -> str:
    row = f"row {position:,}" if position else REMOVED_ROW
    return f"{row} ({name})" if name else row
