"""The words for events about tables, which the audit log and a document's history share."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from extraction.fields import FieldSpec, FieldType
from reviewapp.documents.models import CellName
from reviewapp.documents.table_labels import REMOVED_ROW, TableLabels
from reviewapp.web.display import counted
from reviewapp.web.labels import Labels

MOST_LISTED = 5
_DONE_TO_CELLS = {
    "value.corrected": "corrected",
    "value.accepted": "accepted",
    "value.unchecked": "marked",
    "value.noted": "noted",
    "value.undone": "put back",
}


@dataclass(frozen=True, slots=True)
class ValueLabels:
    """For the names in the events of one document or type: those of fields, tables, columns and cells."""

    catalog: Labels
    tables: TableLabels
    doc_type: str | None
    document_id: UUID | str | None

    def of(self, name: str) -> str:
        return spec.label if (spec := self._in_a_table(name)) else self.catalog.fields.get(name, name)

    def field_type(self, name: str) -> str | FieldSpec:
        return spec.type if (spec := self._in_a_table(name)) else self.catalog.field_type(name)

    def is_table(self, name: str) -> bool:
        return "." not in name and self._in_a_table(name) is not None

    def table(self, name: str) -> str:
        return table.label if (table := self.tables.table(name, self.doc_type)) else name

    def column(self, table: str, name: str) -> str:
        spec = self.tables.table(table, self.doc_type)
        return column.label if spec and (column := spec.column(name)) else name

    def row_changes(self, details: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
        """Of a `table.rows_changed` event."""
        table = self.tables.table(details["table"], self.doc_type)
        for change in ("added", "removed"):
            if table and self.document_id and 0 < len(ids := details[change]) <= MOST_LISTED:
                rows = (self.tables.row(table, each, self.document_id) for each in ids)
                yield change, ", ".join(row.replace(REMOVED_ROW, "a row", 1) for row in rows)
            elif details[change]:
                yield change, counted(len(details[change]), "row")
        if details["moved"]:
            yield "changed", "the order of its rows"

    def _in_a_table(self, name: str) -> FieldSpec | None:
        if cell := CellName.parse(name):
            return self.tables.cell(cell, self.doc_type, self.document_id) if self.document_id else None
        if "." in name:
            return self.tables.column(name, self.doc_type)
        table = self.tables.table(name, self.doc_type) if name and name not in self.catalog.fields else None
        return FieldSpec(name, table.label, FieldType.TEXT) if table else None


def cells_changed(actions: Mapping[str, int]) -> str:
    """Such as "280 cells corrected, 20 cells accepted", from the number of events of each action."""
    done = ((actions.get(action), word) for action, word in _DONE_TO_CELLS.items())
    return ", ".join(f"{counted(times, 'cell')} {word}" for times, word in done if times)


def and_more(shown: Sequence[object], total: int) -> str:
    return f"and {total - len(shown):,} more" if total > len(shown) else ""
