"""Storing the tables that extraction proposes. Rows keep their ids, and a person's work stands."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import msgspec

from extraction.table_values import TableValue, matching_rows
from extraction.values import TableRow, Value
from reviewapp.documents.models import Document, SecondLook, Stage, StoredCell, StoredTable
from reviewapp.documents.table_checks import index_for_checks
from reviewapp.documents.tables import count_of_rows, new_cell, rows_numbered, save_cells, tables_in_order
from reviewapp.workflow.moved_values import CHANGED, may_have_been_seen, take_reading

_GONE = "Errata read the table again, and no longer finds this row."


def store_tables(document: Document, readings: Mapping[str, TableValue]) -> bool:
    """Gives a locked document each table that is on for its type. Returns whether any shows a change."""
    changed = False
    for table in tables_in_order(document):
        if table.name in readings and not table.held:
            changed |= _take(document, table, readings[table.name])
        elif not table.pk:
            document.read_with, changed = "", True
        changed |= fill_gaps(table)
    return changed


def fill_gaps(table: StoredTable) -> bool:
    """Saves a new table, and flags the cells of a column that was added since its reading. Returns whether any was."""
    columns = [column.name for column in table.definition.columns]
    if table.pk and table.columns == columns:
        return False
    table.columns = columns
    table.save()
    return record_flags(table, table.row_ids)


def record_flags(table: StoredTable, ids: Collection[int]) -> bool:
    """Saves those rows' flagged cells that have no record, so that they are counted. Returns whether there were any."""
    gaps = [cell for row in rows_numbered(table, ids) for cell in row.cells.values() if cell.flagged and not cell.pk]
    save_cells(gaps)
    return bool(gaps)


def follow_proposed_rows(document: Document, table: StoredTable) -> None:
    """Gives a table whose rows nobody has settled the latest reading's, and keeps any that a person has worked on."""
    if not table.follows_memory or table.row_ids == table.proposed_row_ids:
        return
    ids = list(table.proposed_row_ids)
    worked_on = set(table.cells.exclude(changed_by=None).values_list("row", flat=True)).difference(ids)
    for position, row_id in enumerate(table.row_ids):
        if row_id in worked_on:
            ids.insert(position, row_id)
    if ids != table.row_ids:
        look = SecondLook(CHANGED, count_of_rows(table.row_ids)) if may_have_been_seen(document) else None
        table.mark_moved(document, table.second_look or look)
        table.row_ids = ids


def _take(document: Document, table: StoredTable, reading: TableValue) -> bool:
    is_new, old, shown = not table.pk, table.proposed_rows, (table.row_ids, table.proposed)
    ids = _ids_for(table, reading.rows, old)
    rows = {
        row_id: replace(row, parts=tuple((ids[index], sign) for index, sign in row.parts))
        for row_id, row in zip(ids, reading.rows, strict=True)
    }
    own = Value(count_of_rows(ids), confidence=1, doubts=reading.doubts, influences=reading.influences)
    table.proposed_row_ids = ids
    if is_new:
        table.propose(own)
        table.row_ids, table.columns = ids, list(reading.rows[0].cells) if reading.rows else []
    else:
        take_reading(document, table, own)
        follow_proposed_rows(document, table)
    # Its cells follow memory even where its set of rows does not.
    facts = {influence.fact_id for influence in reading.influences if influence.fact_id}
    table.fact_ids = sorted(facts if table.follows_memory else {*facts, *table.fact_ids})
    table.shaped_by_memory |= bool(reading.influences)
    # Undo, or going back to an earlier review, can bring back any row that stood once.
    kept = old.keys() if document.touched else table.row_ids
    rows |= {row_id: _no_longer_found(old[row_id]) for row_id in kept if row_id in old and row_id not in rows}
    cells_differ = any(rows.get(row_id) != old.get(row_id) for row_id in table.row_ids)
    if cells_differ and not is_new:
        table.mark_moved(document, table.second_look)
    cells = _cells_to_save(document, table, old, rows)
    if rows != old:
        table.rows_json = msgspec.to_builtins([rows.get(each + 1) for each in range(max(rows, default=0))])
        index_for_checks(table, rows)
    # After the first review, a table that was switched on or taken back is read once, and then stays.
    table.held = document.stage != Stage.FIRST
    table.save()
    save_cells(cells)
    return is_new or cells_differ or shown != (table.row_ids, table.proposed)


def _ids_for(table: StoredTable, rows: Sequence[TableRow], old: Mapping[int, TableRow]) -> list[int]:
    """A row keeps its id if it has the same key as before or, failing that, a figure in the same place."""
    known = [each for each in dict.fromkeys((*table.proposed_row_ids, *table.row_ids)) if each in old]
    key = table.definition.key
    ids = {index: known[other] for index, other in matching_rows(rows, [old[each] for each in known], key).items()}
    taken = set(ids.values())
    by_figures = {_figures(old[each], key): each for each in known if each not in taken}
    for index, row in enumerate(rows):
        if index not in ids and (figures := _figures(row, key)) and figures in by_figures:
            ids[index] = by_figures.pop(figures)
    return [ids.get(index) or table.new_row_id() for index in range(len(rows))]


def _figures(row: TableRow, key: Sequence[str]) -> frozenset[object]:
    return frozenset(cell.evidence.figure for name, cell in row.cells.items() if cell.evidence and name not in key)


def _no_longer_found(row: TableRow) -> TableRow:
    cells = {name: replace(cell, influences=()).doubted(_GONE) for name, cell in row.cells.items()}
    return replace(row, cells=cells, parts=())


def _cells_to_save(
    document: Document, table: StoredTable, old: Mapping[int, TableRow], rows: Mapping[int, TableRow]
) -> list[StoredCell]:
    """Those that have a record, with the new reading, and those that need one now."""
    stored = {(cell.row, cell.column): cell for cell in table.cells.all()} if table.pk else {}
    cells = []
    for row_id, row in rows.items():
        for column, value in row.cells.items():
            before = old[row_id].cells.get(column) if row_id in old else None
            cell = stored.get((row_id, column))
            if cell is None and (value.needs_attention or before not in (None, value)):
                cell = new_cell(table, row_id, column, before or value)
            if cell and value != (cell.newer or cell.proposed):
                take_reading(document, cell, value)
            elif cell and cell.pk:
                continue
            if cell and (cell.pk or cell.needs_attention):
                cells.append(cell)
    return cells
