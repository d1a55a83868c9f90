"""Looking up one document, its values and its pages."""

from collections import defaultdict
from collections.abc import Collection
from uuid import UUID

from extraction.fields import FieldSpec
from extraction.values import Value
from reviewapp.base.errors import ConflictError, NotFoundError
from reviewapp.base.text import storable
from reviewapp.catalog.lookup import fields_of
from reviewapp.documents.locking import one_of
from reviewapp.documents.models import CellName, Document, FieldValue, StoredCell, StoredTable, StoredValue
from reviewapp.documents.tables import rows_numbered, tables_in_order

NOT_YET_READ = Value(doubts=("This field was added after the document was read.",))


def get_document(document_id: UUID | str) -> Document:
    documents = Document.objects.select_related("issuer", "doc_type").defer("witnesses", "classification")
    return one_of(documents, document_id)


def values_in_order(document: Document, fields: list[FieldSpec] | None = None) -> list[tuple[FieldSpec, FieldValue]]:
    """Every field of the document's type. One that it has no value for yet gets an unsaved, flagged blank."""
    rows = {row.field_id: row for row in document.field_values.all()}
    fields = fields_of(document.doc_type_id) if fields is None else fields
    return [(field, rows.get(field.name) or blank_value(document, field.name)) for field in fields]


def get_value(document: Document, name: str) -> StoredValue:
    """A field's, a cell's or a table's own, by its name."""
    if not CellName.parse(name) and (row := document.field_values.filter(field=storable(name)).first()):
        return row
    return values_named([name], (), tables_in_order(document))[name]


def get_table(document: Document, name: str) -> StoredTable:
    if table := next((each for each in tables_in_order(document) if each.name == name), None):
        return table
    raise NotFoundError(f"This document has no table “{storable(name)[:80]}” that is switched on.")


def values_named(
    names: Collection[str], fields: Collection[FieldValue], tables: Collection[StoredTable]
) -> dict[str, StoredValue]:
    """Among `fields`, `tables` and the tables' cells. Only the named cells' rows are loaded."""
    known: dict[str, StoredValue] = {each.name: each for each in (*tables, *fields)}
    rows = defaultdict(set)
    for cell in filter(None, map(CellName.parse, names)):
        rows[cell.table].add(cell.row)
    for table in tables:
        for row in rows_numbered(table, rows[table.name].intersection(table.row_ids)):
            known |= {cell.name: cell for cell in row.cells.values()}
    if unknown := [name for name in names if name not in known]:
        raise no_such_field(unknown[0])
    return {name: known[name] for name in names}


def column_cells(document: Document, name: str) -> list[StoredCell]:
    """The cells of a column that is named as in memory, "table.column"."""
    table_name, _, column = name.partition(".")
    table = get_table(document, table_name)
    if not table.definition.column(column):
        raise no_such_field(name)
    return [row.cells[column] for row in rows_numbered(table, table.row_ids)]


def no_such_field(name: str) -> NotFoundError:
    what = "cell" if CellName.parse(name) else "field"
    return NotFoundError(f"This document has no {what} “{storable(name)[:80]}”.")


def require_page(document: Document, number: int) -> None:
    if document.page_count is None:
        raise ConflictError(document.error or "The document has not been read yet.")
    if not 1 <= number <= document.page_count:
        raise NotFoundError(f"There is no page {number}: the document has {document.page_count}.")


def blank_value(document: Document, name: str, formula: str = "") -> FieldValue:
    """An unsaved row for a field that was added after the document was read."""
    row = FieldValue(document=document, field_id=name, formula=formula)
    row.propose(NOT_YET_READ)
    row.unchecked = document.decided_at is not None
    return row
