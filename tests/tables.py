"""Tables on made-up filings: defining one, giving it a reading, and changing it as a reviewer."""

from django.db import transaction

from extraction.fields import FieldSpec, FieldType
from extraction.geometry import Box, Spot
from extraction.table_values import TableValue
from extraction.values import Evidence, TableRow, Value
from reviewapp.administration import tables
from reviewapp.catalog.models import DocumentType, TypeTable
from reviewapp.demo.team import ADMIN, run_due_jobs, staff
from reviewapp.documents.locking import lock, save_next_version
from reviewapp.documents.lookup import get_document, get_table
from reviewapp.documents.models import Document, Status
from reviewapp.documents.tables import rows_of
from reviewapp.workflow import decisions
from reviewapp.workflow.extracted_values import store_proposals
from reviewapp.workflow.table_rows import CellEdit, RowEdit, TypedCell, set_rows, with_evidence
from tests.documents import approve, type_in

REGIONS = "regions"
COLUMNS = (FieldSpec("region", "Region", FieldType.TEXT), FieldSpec("sales", "Sales", FieldType.MONEY))


def add_table(admin, name=REGIONS, columns=COLUMNS, doc_type="annual_report"):
    """Its first column is its key."""
    doc_type, label = DocumentType.objects.get(name=doc_type), name.capitalize()
    return tables.add_table(doc_type, name=name, label=label, columns=columns, key=[columns[0].name], user=admin)


def switch(admin, name, *, on=True, doc_type="annual_report"):
    table = TypeTable.objects.get(doc_type=doc_type, name=name)
    tables.update_table(table, label=table.label, enabled=on, user=admin)


def region(name, sales, line=0, parts=(), **details):
    """A row as read. Rows on the same `line` have their figure in the same place."""
    spot = Spot(1, Box(0.5, 0.5 + line / 10**4, 0.6, 0.5 + (line + 0.5) / 10**4), str(sales))
    evidence = Evidence(spot) if line else None
    return TableRow({"region": Value(name), "sales": Value(str(sales), evidence=evidence, **details)}, parts=parts)


@transaction.atomic
def read_as(document, *rows, doubts=(), name=REGIONS):
    """As if a refresh had read these rows."""
    locked = lock(document.pk)
    if store_proposals(locked, {}, {name: TableValue(rows, doubts)}):
        save_next_version(locked, is_refresh=True)
    return get_document(document.pk)


def table_rows(document, name=REGIONS):
    return rows_of(get_table(get_document(document.pk), name))


def texts(document, name=REGIONS):
    return [tuple(cell.text for cell in row.cells.values()) for row in table_rows(document, name)]


def put_rows(document, user, *rows, name=REGIONS, complete=True, page=None):
    """Each row is the id of one that stays as it is, or the texts of a new one's cells."""
    document = get_document(document.pk)
    columns = [column.name for column in get_table(document, name).definition.columns]

    def edit(row):
        if isinstance(row, int):
            return RowEdit(row)
        typed = (CellEdit(typed=TypedCell(text, page)) for text in row)
        return RowEdit(None, dict(zip(columns, typed, strict=False)))

    edits = with_evidence(document, name, list(map(edit, rows)), version=document.version)
    return set_rows(document.pk, name, edits, complete=complete, user=user, version=document.version)[1]


def amend_share_classes():
    """For `tests.pinned.make`: gives the demo's approved prospectus a corrected cell and an added row."""
    document, admin = Document.objects.get(doc_type="fund_prospectus", status=Status.APPROVED), staff(ADMIN)
    decisions.reopen(document.pk, user=admin, reason="A supplement changes a fee and adds a class.")
    rows = table_rows(document, "share_classes")
    type_in(document, rows[1].cells["distribution_fee"].name, "0.75", admin, literal=True)
    added = (rows[0].cells["fund_name"].text, "R6", "ZZTRX", None, "0.62")
    put_rows(document, admin, *(row.id for row in rows), added, name="share_classes")
    approve(document, admin)
    run_due_jobs()
