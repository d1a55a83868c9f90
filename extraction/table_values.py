"""A table of values as it was read, how its rows are matched, and one of its columns as a single value for memory."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from extraction.fields import FieldSpec, FieldType, TableSpec
from extraction.text.equality import text_key
from extraction.values import Blank, Influence, TableRow, Value, as_amount

MOST_ROWS = 5000
# A column's text words this many rows, and has only a hash of the rest, because memory keeps many copies of it.
WORDED_ROWS = 100
_THE_REST = re.compile(r"; and ([0-9,]+) more \([0-9a-f]{16}\)$")
# The keys of the key's cells, and the row's rank among those that have the same.
RowKey = tuple[tuple[str, ...], int]


@dataclass(frozen=True, slots=True)
class TableValue:
    """Rows are in printed order. `doubts` say that rows may be missing or too many; a cell has its own."""

    rows: tuple[TableRow, ...] = ()
    doubts: tuple[str, ...] = ()

    @property
    def influences(self) -> tuple[Influence, ...]:
        cells = (cell for row in self.rows for cell in row.cells.values())
        return tuple(dict.fromkeys(influence for cell in cells for influence in cell.influences))


def row_keys(rows: Iterable[TableRow], key: Sequence[str]) -> list[RowKey]:
    """No two are equal: a statement may print "Other" several times."""
    seen: Counter[tuple[str, ...]] = Counter()
    keys = []
    for row in rows:
        name = tuple(text_key(row.text(column) or "") for column in key)
        keys.append((name, seen[name]))
        seen[name] += 1
    return keys


def matching_rows(rows: Sequence[TableRow], others: Sequence[TableRow], key: Sequence[str]) -> dict[int, int]:
    """For each of `rows` that has one, the index of the row of `others` with the same key."""
    theirs = {each: index for index, each in enumerate(row_keys(others, key))}
    return {index: theirs[each] for index, each in enumerate(row_keys(rows, key)) if each in theirs}


def row_name(row: TableRow, key: Sequence[str]) -> str:
    return " · ".join(filter(None, map(row.text, key)))


def column_value(column: FieldSpec, rows: Sequence[TableRow]) -> Value:
    """A column as memory sees it. `rows` has the cells; `text` only words them, for comparing and for people.

    `column` is one of `TableSpec.column_fields`. The value has the doubts and influences of all its cells.
    """
    table, name = column.table, column.column_name
    assert table is not None
    kept = tuple(row.only((*table.key, name)) for row in rows)
    cells = [row.cells[name] for row in kept if name in row.cells]
    has_text = any(cell.text is not None for cell in cells)
    return Value(
        _joined([_worded(row, table, name) for row in kept]) if has_text else None,
        evidence=next((cell.evidence for cell in cells if cell.evidence), None),
        confidence=min((cell.confidence for cell in cells), default=0),
        doubts=tuple(dict.fromkeys(doubt for cell in cells for doubt in cell.doubts)),
        influences=tuple(dict.fromkeys(influence for cell in cells for influence in cell.influences)),
        absent=bool(cells) and all(cell.blank == Blank.NOT_REPORTED for cell in cells),
        rows=kept,
    )


def column_cells_in(column: FieldSpec, text: str | None) -> list[tuple[str, str | None]]:
    """Each row's name, if the column's text gives it, and its cell. Only for showing: a cell may hold the marks too."""
    is_named = column.table and not column.table.built_in and column.column_name not in column.table.key
    cells = []
    for worded in _THE_REST.sub("", text).split("; ") if text else ():
        split = worded.partition if column.type == FieldType.TEXT else worded.rpartition
        name, _, cell = split(": ") if is_named else ("", "", worded)
        cells.append((name, None if cell == "none" else cell))
    return cells


def count_rows_in(text: str) -> int:
    """From a column's text, for showing."""
    rest = _THE_REST.search(text)
    return WORDED_ROWS + int(rest[1].replace(",", "")) if rest else text.count("; ") + 1


def _joined(worded: Sequence[str]) -> str:
    if rest := worded[WORDED_ROWS:]:
        hashed = hashlib.blake2b(repr(list(map(text_key, rest))).encode(), digest_size=8).hexdigest()
        worded = [*worded[:WORDED_ROWS], f"and {len(rest):,} more ({hashed})"]
    return "; ".join(worded)


def amounts_in(text: str | None) -> list[Decimal]:
    """The amounts in the text of a column of numbers."""
    amounts = (as_amount(each.rpartition(": ")[2]) for each in (text or "").split("; "))
    return [amount for amount in amounts if amount is not None]


def _worded(row: TableRow, table: TableSpec, name: str) -> str:
    """A built-in table's rows are named by built-in knowledge, so their names are no part of another column."""
    text = row.text(name) or "none"
    return text if table.built_in or name in table.key else f"{row_name(row, table.key)}: {text}"
