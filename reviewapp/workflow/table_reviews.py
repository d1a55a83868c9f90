"""What happens to a locked document's tables as it moves from one stage of review to the next."""

from collections.abc import Collection

import msgspec
from django.db.models import Q

from extraction.text.equality import same_text
from extraction.values import Origin
from reviewapp.catalog.models import TypeTable
from reviewapp.documents.lookup import values_named
from reviewapp.documents.models import Document, FieldState, Review, ReviewedRow, StoredCell, StoredTable
from reviewapp.documents.table_differences import TableDifference
from reviewapp.documents.tables import rows_numbered, save_cells, tables_in_order
from reviewapp.workflow.extracted_tables import fill_gaps
from reviewapp.workflow.review_records import joined_notes


def start_again(document: Document, first: Review, approval: Review | None, *, read_again: bool) -> None:
    """Takes the first review out of each table, back to the latest reading or to the `approval` that was reopened."""
    tables, approved = tables_in_order(document), approval.tables if approval else {}
    kept = [table for table in tables if table.pk and (table.name in approved or not read_again)]
    # Those of the first reviewer's type alone wait out of sight, since a settlement may choose that type.
    hidden = list(document.tables.filter(name__in=first.tables_json.keys() - {table.name for table in tables}))
    document.tables.exclude(pk__in=[table.pk for table in (*kept, *hidden)]).delete()
    for table in hidden:
        _clear(table, hold=False)
        table.save()
    for table in kept:
        _clear(table, hold=not read_again)
        if approval and table.name in approved:
            _restore(table, approval)
        fill_gaps(table)


def restore_those_reviewed_once(document: Document, first: Review, second: Review) -> None:
    """A table that the second review lacked gets the first's work back. If it returns, the admin must settle it."""
    names = first.tables_json.keys() - second.tables_json.keys()
    specs = {each.name: each.spec for each in TypeTable.objects.filter(doc_type=first.doc_type, name__in=names)}
    for table in document.tables.filter(name__in=specs):
        table.definition = specs[table.name]
        _clear(table, hold=True)
        _restore(table, first)
        table.disputed = True
        fill_gaps(table)


def dispute(document: Document, names: Collection[str]) -> None:
    tables = tables_in_order(document)
    of_tables = [name for name in names if name.partition(".")[0] in {table.name for table in tables}]
    values = values_named(of_tables, (), tables).values()
    for value in values:
        value.disputed = True
        if isinstance(value, StoredTable):
            value.save()
    save_cells(value for value in values if isinstance(value, StoredCell))


def combine_notes(document: Document, first: Review, second: Review) -> None:
    """A cell keeps the first review's note too, if it has the first review's value."""
    firsts, seconds = first.tables, second.tables
    for table in tables_in_order(document):
        if table.name not in firsts.keys() & seconds.keys():
            continue
        table.note = joined_notes(firsts[table.name].note, table.note)
        table.save()
        theirs = TableDifference(table.name, firsts[table.name], seconds[table.name]).counterparts
        noted = []
        for row in rows_numbered(table, [each for each in table.row_ids if each in theirs and theirs[each].notes]):
            for column, note in theirs[row.id].notes.items():
                if same_text((cell := row.cells[column]).text, theirs[row.id].cells[column].text):
                    cell.note = joined_notes(note, cell.note)
                    noted.append(cell)
        save_cells(noted)


def set_aside_switched_off(document: Document) -> None:
    """An approval does not cover a table that is switched off. One that somebody worked on is kept, as unchecked."""
    off = document.tables.exclude(name__in=[table.name for table in tables_in_order(document)])
    worked_on = off.filter(Q(held=True) | Q(changed_by__isnull=False) | Q(cells__changed_by__isnull=False))
    off.exclude(pk__in=worked_on.values("pk")).delete()
    off.update(unchecked=True, disputed=False)


def _clear(table: StoredTable, *, hold: bool) -> None:
    """Back to the latest reading. The caller saves it."""
    table.cells.all().delete()
    table.reset()
    if table.newer and not table.held:
        table.propose(table.newer)
    table.row_ids, table.rows_edited, table.columns, table.held = table.proposed_row_ids, False, [], hold


def _restore(table: StoredTable, approval: Review) -> None:
    approved = approval.tables[table.name]
    table.row_ids, table.unchecked, table.note = [row.id for row in approved.rows], approved.unchecked, approved.note
    table.rows_edited = table.row_ids != table.proposed_row_ids
    cells = []
    for row, as_approved in zip(rows_numbered(table, table.row_ids), approved.rows, strict=True):
        cells += [cell for cell in row.cells.values() if _restore_cell(cell, as_approved, approval)]
    save_cells(cells)


def _restore_cell(cell: StoredCell, row: ReviewedRow, approval: Review) -> bool:
    """Returns whether the approval had changed it."""
    value = row.cells.get(cell.column)
    cell.unchecked, cell.note = cell.column in row.unchecked, row.notes.get(cell.column, "")
    if value and value.origin == Origin.REVIEWER and value.text != cell.proposed_text:
        cell.state, cell.corrected_json, cell.text = FieldState.CORRECTED, msgspec.to_builtins(value), value.text
        cell.changed_by_id, cell.changed_at = approval.user_id, approval.finished_at
    return bool(cell.unchecked or cell.note or cell.corrected_json)
