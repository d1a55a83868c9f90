"""A document's tables as memory sees them: each column is one value."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter

from extraction.fields import FieldSpec
from extraction.lessons.columns.advice import taught_columns
from extraction.llm.messages import digest
from extraction.table_values import column_value, row_name
from extraction.text.equality import same_text
from extraction.values import Blank, TableRow, Value
from memory.recording import Change
from reviewapp.documents.models import Document, FieldState, StoredCell, StoredTable, StoredValue
from reviewapp.documents.tables import with_definitions

_LONGEST_NOTE = 2000


@dataclass
class TableColumns:
    """One stored table. A cell that has no record is as it was read, so no record is made for it here."""

    table: StoredTable

    def proposed(self, spec: FieldSpec) -> Value:
        """A cell that a person accepted or corrected has the proposal that they saw."""
        return column_value(spec, list(self._rows(spec, self.table.proposed_row_ids, "proposed")))

    def current(self, spec: FieldSpec) -> Value:
        return column_value(spec, list(self._rows(spec, self.table.row_ids, "current")))

    def records(self, *columns: str) -> list[StoredCell]:
        """Those of the rows that stand."""
        found = (self._records.get((row, column)) for row in self.table.row_ids for column in columns)
        return [cell for cell in found if cell]

    def proposals(self, column: str) -> Iterator[tuple[Value, bool]]:
        """For each row that stands: its cell's proposal, and whether a person has corrected it."""
        for row in self.table.row_ids:
            if cell := self._records.get((row, column)):
                yield cell.proposed, cell.state == FieldState.CORRECTED
            elif row in self._read and column in self._read[row].cells:
                yield self._read[row].cells[column], False

    @cached_property
    def _read(self) -> dict[int, TableRow]:
        return self.table.proposed_rows

    @cached_property
    def _records(self) -> dict[tuple[int, str], StoredCell]:
        return {(cell.row, cell.column): cell for cell in self.table.cells.all()}

    def _rows(self, spec: FieldSpec, ids: Sequence[int], which: str) -> Iterator[TableRow]:
        assert spec.table is not None
        index, names = {row: position for position, row in enumerate(ids)}, [each.name for each in spec.table.columns]
        for row in ids:
            read = self._read.get(row, TableRow({}))
            records = {name: self._records[row, name] for name in names if (row, name) in self._records}
            cells = read.cells | {name: attrgetter(which)(cell) for name, cell in records.items()}
            parts = tuple((index[part], sign) for part, sign in read.parts if part in index)
            yield replace(read, cells=cells, parts=parts)


@dataclass(frozen=True, slots=True)
class CheckedColumns:
    """What `memory.recording.admit` takes, for the columns of an approved document."""

    proposed: dict[str, Value] = field(default_factory=dict)
    accepted: set[str] = field(default_factory=set)
    changes: list[Change] = field(default_factory=list)


def checked_columns(document: Document) -> CheckedColumns:
    """A table that was switched off after the approval still counts, so that its evidence is there when it is on."""
    checked = CheckedColumns()
    for table in with_definitions(document.tables.filter(unchecked=False)):
        # The table's own note goes with the first column that differs, so that the next reviewer reads it once.
        columns, note = TableColumns(table), table.note
        for spec in taught_columns(table.definition):
            # The names of a built-in table's rows are no part of its other columns.
            names = {spec.column_name, *(() if table.definition.built_in else table.definition.key)}
            cells = columns.records(*sorted(names))
            if not names <= set(table.columns) or any(map(_says_nothing, cells)):
                continue
            proposed = checked.proposed[spec.name] = columns.proposed(spec)
            if _is_accepted(table, cells):
                checked.accepted.add(spec.name)
            if cells or table.row_ids != table.proposed_row_ids:
                current = columns.current(spec)
                if not same_text(proposed.text, current.text):
                    checked.changes.append(_change(table, spec, cells, proposed, current, note))
                    note = ""
    return checked


def _says_nothing(cell: StoredCell) -> bool:
    """It is unchecked, or only an override passed over its guessed scale or its flagged blank."""
    is_unknown = cell.flagged and cell.text is None and cell.current.blank != Blank.NOT_REPORTED
    return cell.unchecked or bool(cell.entered_doubts) or is_unknown


def _is_accepted(table: StoredTable, cells: Sequence[StoredCell]) -> bool:
    """A person has looked at every flagged cell. A lesson that only leaves rows out flags none, but only the table."""
    return any(each.is_reviewed for each in (table, *cells)) and not any(cell.needs_attention for cell in cells)


def _change(
    table: StoredTable, spec: FieldSpec, cells: Sequence[StoredCell], proposed: Value, now: Value, note: str
) -> Change:
    """Its source is a hash of what it says: approving the same again renews its episode, and anything else is new."""
    key = table.definition.key
    names = {row_id: row_name(row, key) for row_id, row in zip(table.row_ids, now.rows, strict=True)}
    note = _joined_notes(note, cells, names)
    edited: list[StoredValue] = [each for each in cells if each.state == FieldState.CORRECTED]
    author = max(edited or [table], key=lambda each: each.changed_at.timestamp() if each.changed_at else 0).changed_by
    return Change(
        source=f"column:{digest((table.document_id, spec.name, proposed.text, now.text, [*names.values()], note))}",
        field=spec.name,
        produced=proposed,
        corrected=now,
        note=note,
        reviewer=author.get_username() if author else "",
    )


def _joined_notes(first: str, cells: Sequence[StoredCell], names: Mapping[int, str]) -> str:
    """Each once, after the name of the first row that has it."""
    notes = {first: first}
    for cell in (each for each in cells if each.note):
        notes.setdefault(cell.note, f"{names[cell.row]}: {cell.note}" if names[cell.row] else cell.note)
    return "\n".join(filter(None, notes.values()))[:_LONGEST_NOTE]
