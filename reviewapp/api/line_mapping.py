"""Filling a field from a table's line."""

from django.http import HttpRequest
from ninja import Field, Router, Schema

from reviewapp.accounts.roles import Permission
from reviewapp.api.access import Token, caller
from reviewapp.api.schemas import DocumentOut, Versioned
from reviewapp.documents.locking import require_current
from reviewapp.documents.lookup import get_document
from reviewapp.workflow import corrections
from reviewapp.workflow.line_mapping import fields_for, figure_at, value_from

router = Router(tags=["Tables"], auth=Token(Permission.REVIEW))


class FromCellIn(Versioned):
    cell: str = Field(description="As `table.row.column`. A cell that names its row stands for the row's first figure.")


class FieldOffersOut(Schema):
    fields: list[str]


@router.get("/documents/{id}/cells/{name}/likely-fields", response=FieldOffersOut)
def list_likely_fields(request: HttpRequest, id: str, name: str) -> FieldOffersOut:
    """The fields that this cell could fill: the likeliest by label first, and blank ones before filled."""
    document = get_document(id)
    return FieldOffersOut(fields=[each.field.name for each in fields_for(document, figure_at(document, name))])


@router.post("/documents/{id}/fields/{name}/from-cell", response=DocumentOut)
def fill_from_cell(request: HttpRequest, id: str, name: str, body: FromCellIn) -> DocumentOut:
    """Captures the figure that the cell was read from."""
    document = get_document(id)
    if body.version is not None:
        require_current(document, body.version, [body.cell.partition(".")[0]])
    entry = value_from(document, name, figure_at(document, body.cell))
    answer = DocumentOut.of(corrections.correct(id, [entry], user=caller(request), version=body.version))
    answer.warning = entry.warning or None
    return answer
