"""Loading a document's tables, and their rows and cells."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import msgspec
from django.db import connection
from django.db.models import Count, Func, JSONField, Q
from django.db.models.expressions import RawSQL

from extraction.fields import TableSpec
from extraction.values import TableRow, Value
from reviewapp.catalog.models import TypeTable
from reviewapp.documents.models import Document, ReviewedRow, ReviewedTable, StoredCell, StoredTable

NOT_YET_READ = Value(doubts=("This table was switched on after the document was read.",))
NOT_FILLED = Value(doubts=("Nothing has been read or entered for this cell.",))
_BATCH = 2000
# More rows than this are loaded with the whole table.
_FEW_ROWS = 500
_CELL_COLUMNS = [each.attname for each in StoredCell._meta.concrete_fields if not each.primary_key]
# Raw SQL, because one save may have tens of thousands of cells, and the ORM would hold the lock many times as long.
_SAVE_CELLS = """
    INSERT INTO {table} ({columns}) SELECT {columns} FROM jsonb_populate_recordset(NULL::{table}, %s::jsonb)
    ON CONFLICT (table_id, "row", "column") DO UPDATE SET ({columns}) = ({given})
""".format(
    table=StoredCell._meta.db_table,
    columns=", ".join(f'"{name}"' for name in _CELL_COLUMNS),
    given=", ".join(f'excluded."{name}"' for name in _CELL_COLUMNS),
)


@dataclass(frozen=True, slots=True)
class Row:
    """A row as it stands. `read` is as Errata read it, with ids for `parts`, and has no cells if a person added it."""

    id: int
    cells: dict[str, StoredCell]
    read: TableRow

    @property
    def values(self) -> TableRow:
        return TableRow({name: cell.current for name, cell in self.cells.items()})


@dataclass(frozen=True, slots=True)
class OpenCells:
    """How many of a table's cells need attention, how many of those are disputed, and the rows that they are in."""

    flagged: int = 0
    disputed: int = 0
    rows: frozenset[int] = frozenset()


def tables_in_order(document: Document) -> list[StoredTable]:
    """Every table that is switched on for its type, without loading any cell. One not yet read is unsaved."""
    specs = document.doc_type.table_specs if document.doc_type else []
    stored = {table.name: table for table in document.tables.all()} if specs else {}
    tables = [stored.get(spec.name) or unread_table(document, spec) for spec in specs]
    for table, spec in zip(tables, specs, strict=True):
        table.definition = spec
    return tables


def with_definitions(tables: Iterable[StoredTable]) -> Iterator[StoredTable]:
    """Whether they are switched on or off, as memory needs them. Leaves out any that its document's type lacks."""
    specs: dict[str | None, dict[str, TableSpec]] = {}
    for table in tables:
        if (doc_type := table.document.doc_type_id) not in specs:
            defined = TypeTable.objects.filter(doc_type=doc_type).prefetch_related("columns")
            specs[doc_type] = {each.name: each.spec for each in defined}
        if spec := specs[doc_type].get(table.name):
            table.definition = spec
            yield table


def unread_table(document: Document, spec: TableSpec) -> StoredTable:
    table = StoredTable(document=document, name=spec.name, unchecked=document.decided_at is not None)
    table.propose(NOT_YET_READ)
    return table


def rows_of(table: StoredTable, ids: Collection[int] | None = None) -> list[Row]:
    """Those rows or else the whole table, for showing. Where the table is unchecked, so is each cell."""
    rows = rows_numbered(table, table.row_ids if ids is None else ids)
    for cell in (cell for row in rows for cell in row.cells.values()):
        cell.unchecked |= table.unchecked
    return rows


def rows_numbered(table: StoredTable, ids: Collection[int]) -> list[Row]:
    """A cell that has no record is made from the reading, unsaved."""
    if not ids:
        return []
    is_few = len(ids) <= _FEW_ROWS and "rows_json" in table.get_deferred_fields()
    read = _read_only(table, ids) if is_few else table.proposed_rows
    records = table.cells.filter(Q(row__in=ids) if is_few else Q()) if table.pk else ()
    stored = {(cell.row, cell.column): cell for cell in records}
    return [_row(table, each, read.get(each, TableRow({})), stored) for each in ids]


def as_reviewed_table(table: StoredTable) -> ReviewedTable:
    rows = (
        ReviewedRow(
            row.id,
            {name: replace(cell.current, runners_up=()) for name, cell in row.cells.items()},
            tuple(name for name, cell in row.cells.items() if cell.unchecked),
            {name: cell.note for name, cell in row.cells.items() if cell.note},
        )
        for row in rows_numbered(table, table.row_ids)
    )
    return ReviewedTable(table.definition.key, tuple(rows), table.unchecked, table.note)


def count_of_rows(rows: Sequence[object]) -> str:
    return "1 row" if len(rows) == 1 else f"{len(rows):,} rows"


def new_cell(table: StoredTable, row: int, column: str, value: Value | None = None) -> StoredCell:
    cell = StoredCell(table=table, row=row, column=column)
    cell.propose(value or NOT_FILLED)
    return cell


def save_cells(cells: Iterable[StoredCell]) -> None:
    """A new cell does not learn its record's id."""
    records = [
        {name: getattr(cell, name) for name in _CELL_COLUMNS}
        | {"table_id": cell.table.pk, "is_open": cell.needs_attention}
        for cell in cells
    ]
    for start in range(0, len(records), _BATCH):
        with connection.cursor() as cursor:
            cursor.execute(_SAVE_CELLS, [msgspec.json.encode(records[start : start + _BATCH]).decode()])


def open_cells(tables: Collection[StoredTable]) -> dict[str, OpenCells]:
    """By table. Cells of removed rows do not count, nor those of a column that only an earlier type had."""
    shown = Q(pk__in=[])
    for table in (each for each in tables if each.pk and not each.unchecked):
        shown |= Q(table=table, column__in=[column.name for column in table.definition.columns])
    found = StoredCell.objects.filter(shown)
    by_row = found.filter(is_open=True).values_list("table", "row")
    rows = list(by_row.annotate(flags=Count("pk"), disputes=Count("pk", filter=Q(disputed=True))))
    counts = {}
    for table in tables:
        ids = set(table.row_ids)
        own = {row: (flagged, disputed) for pk, row, flagged, disputed in rows if pk == table.pk and row in ids}
        flagged, disputed = (sum(each[index] for each in own.values()) for index in (0, 1))
        counts[table.name] = OpenCells(flagged, disputed, frozenset(own))
    return counts


def _read_only(table: StoredTable, ids: Collection[int]) -> dict[int, TableRow]:
    """One path for them all, since PostgreSQL unpacks the whole column for each. It skips those past the end."""
    ids = sorted(ids)
    path = RawSQL("%s::jsonpath", [f"${[each - 1 for each in ids]}"])
    picked = Func("rows_json", path, function="jsonb_path_query_array", output_field=JSONField())
    rows = StoredTable.objects.filter(pk=table.pk).values_list(picked, flat=True).get()
    return {each: msgspec.convert(row, TableRow) for each, row in zip(ids, rows, strict=False) if row}


def _row(table: StoredTable, row_id: int, read: TableRow, stored: Mapping[tuple[int, str], StoredCell]) -> Row:
    cells = {}
    for name in (column.name for column in table.definition.columns):
        if (cell := stored.get((row_id, name))) is None:
            cell = new_cell(table, row_id, name, read.cells.get(name))
            # The column was added after the document was decided.
            cell.unchecked = name not in read.cells and table.document.decided_at is not None
        cell.figure_type, cells[name] = read.figure_type, cell
    return Row(row_id, cells, read)
