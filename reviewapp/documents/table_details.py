"""A table's rows, as the audit log and webhook messages carry them."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import msgspec

from extraction.values import TableRow, Value
from reviewapp.documents.currencies import currency_of
from reviewapp.documents.models import FieldValue, ReviewedTable, StoredTable
from reviewapp.documents.tables import NOT_FILLED, rows_numbered

# A larger table is carried as its digest alone: receivers refuse long messages, and the log keeps each for ever.
MOST_CELLS = 5000
Details = dict[str, Any]


def stored_table_details(table: StoredTable, fields: Collection[FieldValue], *, proposed: bool = False) -> Details:
    """With `proposed`, as it was last read, before any review."""
    rows = []
    for row_id, row, unchecked in _as_read(table) if proposed else _as_it_stands(table):
        columns = (column.in_row(row.figure_type) for column in table.definition.columns)
        codes = {column.name: currency_of(column, row.cells[column.name], fields) for column in columns}
        currencies = {name: code for name, code in codes.items() if code}
        rows.append(_row(row_id, row.cells, unchecked) | {"section": row.section, "currencies": currencies})
    return _table(rows, unchecked=table.unchecked and not proposed)


def reviewed_table_details(table: ReviewedTable) -> Details:
    return _table([_row(row.id, row.cells, row.unchecked) for row in table.rows], unchecked=table.unchecked)


def digest_of(rows: Iterable[tuple[int, Mapping[str, str | None]]]) -> str:
    """Of each row's id and its texts by column, in order."""
    return hashlib.sha256(msgspec.json.encode(list(rows), order="sorted")).hexdigest()


def logged_row(details: Mapping[str, Any], table: str, row_id: int) -> Details | None:
    """From an event's details."""
    rows = details.get("tables", {}).get(table, {}).get("rows") or ()
    return next((row for row in rows if row["id"] == row_id), None)


def _as_read(table: StoredTable) -> Iterator[tuple[int, TableRow, list[str]]]:
    read, blanks = table.proposed_rows, {column.name: NOT_FILLED for column in table.definition.columns}
    return ((each, replace(read[each], cells=blanks | read[each].cells), []) for each in table.proposed_row_ids)


def _as_it_stands(table: StoredTable) -> Iterator[tuple[int, TableRow, list[str]]]:
    for row in rows_numbered(table, table.row_ids):
        unchecked = [name for name, cell in row.cells.items() if cell.unchecked]
        yield row.id, replace(row.read, cells=row.values.cells), unchecked


def _row(row_id: int, cells: Mapping[str, Value], unchecked: Sequence[str]) -> Details:
    return {
        "id": row_id,
        "values": {name: value.text for name, value in cells.items()},
        "blanks": {name: value.blank for name, value in cells.items() if value.blank},
        "unchecked": unchecked,
    }


def _table(rows: Sequence[Details], *, unchecked: bool) -> Details:
    columns = list(rows[0]["values"]) if rows else []
    return {
        "columns": columns,
        "row_count": len(rows),
        "rows": rows if len(rows) * len(columns) <= MOST_CELLS else None,
        "unchecked": unchecked,
        "sha256": digest_of((row["id"], row["values"]) for row in rows),
    }
