"""One action of a reviewer on a document's values: loading them, noting how they stood for undo, and saving them."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.forms import model_to_dict
from django.utils import timezone

from reviewapp.accounts.models import User
from reviewapp.audit.log import record_all
from reviewapp.documents.checking import recheck
from reviewapp.documents.formula_values import require_no_formula
from reviewapp.documents.locking import reviewing
from reviewapp.documents.lookup import values_named
from reviewapp.documents.models import (
    CellName,
    Document,
    Edit,
    FieldState,
    FieldValue,
    StoredCell,
    StoredTable,
    StoredValue,
)
from reviewapp.documents.tables import count_of_rows, save_cells, tables_in_order
from reviewapp.workflow.extracted_tables import follow_proposed_rows
from reviewapp.workflow.moved_values import take_newer_reading

# The columns of a value that a reviewer's action can change, and that undoing it restores. The last two are a table's.
EDITED = ("corrected_json", "state", "unchecked", "disputed", "note", "checked_in", "row_ids", "rows_edited")


class EditStep:
    """For a locked document. `values` are those that the action is about, by name, and never a formula's."""

    def __init__(self, document: Document, user: User) -> None:
        self.document, self.user = document, user
        self.fields, self.tables = list(document.field_values.all()), tables_in_order(document)
        self.names = {each.name for each in (*self.fields, *self.tables) if not each.formula}
        self.values: dict[str, StoredValue] = {}
        self.before: dict[str, dict[str, Any]] = {}
        self._events: list[tuple[str, dict[str, object]]] = []

    def has(self, name: str) -> bool:
        """After a change of type, a table of the same name may have other columns."""
        if cell := CellName.parse(name):
            return any(each.name == cell.table and each.definition.column(cell.column) for each in self.tables)
        return name in self.names

    def load(self, names: Collection[str]) -> None:
        values = values_named([name for name in names if name not in self.values], self.fields, self.tables)
        values = {name: row for name, row in values.items() if not row.formula}
        any_corrected = any(
            isinstance(row, FieldValue) and row.state == FieldState.CORRECTED for row in values.values()
        )
        standing = dict(self.document.corrections.standing().values_list("field", "pk")) if any_corrected else {}
        for name, row in values.items():
            self.before[name] = _as_it_stands(row, standing.get(name))
            # A step is found by the names of its fields and tables.
            self.before.setdefault(name.partition(".")[0], {})
            row.changed_by, row.changed_at = self.user, timezone.now()
        self.values |= values

    def value(self, name: str) -> StoredValue:
        """One that was asked for, to be changed."""
        if name not in self.values:
            require_no_formula(next(row for row in self.fields if row.name == name))
        return self.values[name]

    def log(self, action: str, **details: object) -> None:
        self._events.append((action, details))

    def follow_memory(self, row: StoredValue) -> None:
        """For a value whose acceptance, correction or unchecked mark may just have been taken away."""
        take_newer_reading(self.document, row)
        if isinstance(row, StoredTable):
            follow_proposed_rows(self.document, row)
            row.text = count_of_rows(row.row_ids)

    def save(self) -> None:
        for row in self.values.values():
            self.follow_memory(row)
            if not isinstance(row, StoredCell):
                row.save()
        save_cells(row for row in self.values.values() if isinstance(row, StoredCell))
        record_all(self.user, self.document, self._events)
        recheck(self.document, self.fields, tables=self.tables)


@contextmanager
def editing(document_id: UUID | str, names: Collection[str], user: User, version: int | None) -> Iterator[EditStep]:
    about = {name.partition(".")[0] for name in names}
    with reviewing(document_id, user=user, version=version, fields=about) as document:
        step = EditStep(document, user)
        step.load(names)
        yield step
        Edit.objects.create(document=document, user=user, before=step.before)
        document.touched = True
        step.save()


def last_step(document: Document, names: Collection[str]) -> Edit | None:
    """`names` are the document's fields and tables. A step on one that is removed waits for it to come back."""
    return document.edits.filter(before__has_any_keys=list(names)).order_by("id").last() if names else None


def _as_it_stands(row: StoredValue, correction_id: int | None) -> dict[str, Any]:
    author = [row.changed_by_id, row.changed_at.isoformat()] if row.changed_at else None
    return model_to_dict(row, EDITED) | {"correction_id": correction_id, "author": author}
