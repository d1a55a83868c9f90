"""A table's grid: its pages of rows, a cell's details, and what is done to whole rows and columns."""

from enum import StrEnum
from typing import TypeVar
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from reviewapp.accounts.roles import Permission
from reviewapp.base.errors import ConflictError, InvalidInputError
from reviewapp.documents.lookup import get_document, get_table, no_such_field
from reviewapp.documents.models import CellName
from reviewapp.documents.table_checks import linked_cells
from reviewapp.documents.tables import rows_of
from reviewapp.screens.review import panel
from reviewapp.screens.review.choices import disagreeing_reviews
from reviewapp.screens.review.grid import cell_card, grid_page
from reviewapp.screens.review.table_cards import pages_with
from reviewapp.screens.review.views.replies import (
    details_html,
    document_as_seen,
    had_claim,
    json_action,
    panel_reply,
    required_version,
)
from reviewapp.web.display import counted
from reviewapp.web.permissions import requires, signed_in
from reviewapp.workflow import corrections
from reviewapp.workflow.row_changes import RowChange, RowsToKeep, changed_rows, settled_rows
from reviewapp.workflow.table_rows import set_rows

_LONGEST_NUMBER = 9
_Choice = TypeVar("_Choice", bound=StrEnum)


@requires(Permission.READ, "GET")
@never_cache
def rows(request: HttpRequest, document_id: UUID, name: str) -> HttpResponse:
    """The page that has `cell` or, failing that, the one numbered `page`."""
    document = get_document(document_id)
    table, wanted, asked = (
        get_table(document, name),
        CellName.parse(request.GET.get("cell", "")),
        request.GET.get("page", ""),
    )
    number = int(asked) if asked.isdecimal() and len(asked) <= _LONGEST_NUMBER else 1
    number = next(iter(pages_with(table, [wanted.row] if wanted else [])), number)
    page = grid_page(table, number, disagreeing_reviews(document))
    return render(request, "review/grid.html", {"document": document, "page": page})


@requires(Permission.READ, "GET")
@never_cache
def cell(request: HttpRequest, document_id: UUID, name: str) -> HttpResponse:
    document, place = get_document(document_id), CellName.parse(name)
    table = get_table(document, place.table if place else "")
    if not (place and place.row in table.row_ids and table.definition.column(place.column)):
        raise no_such_field(name)
    [row], fields = rows_of(table, [place.row]), panel.rows_of(document)
    links = {field: str(each) for field, each in linked_cells([table], fields).items()}
    editable, _ = panel.may_edit(document, signed_in(request), had_claim=had_claim(request))
    card = cell_card(document, row, place.column, fields, links, disagreeing_reviews(document), editable=editable)
    return JsonResponse({"details": details_html(document, row, card, editable=editable)})


@json_action(Permission.REVIEW)
def change_rows(request: HttpRequest, document_id: UUID, name: str) -> HttpResponse:
    """Adds, removes or moves the row of `cell`."""
    table = get_table(document_as_seen(request, document_id, name), name)
    change, at = _choice(request, "change", RowChange), CellName.parse(request.POST.get("cell", ""))
    edits, position = changed_rows(table, change, at.row if at else None)
    _, ids = set_rows(
        document_id, name, edits, complete=False, user=signed_in(request), version=required_version(request)
    )
    column = at.column if at and change != RowChange.ADD else table.definition.key[0]
    message = "Removed the row. Ctrl+Z brings it back." if change == RowChange.REMOVE else None
    # A moved row keeps the selection by itself, which may have gone on since.
    is_moved = change in (RowChange.UP, RowChange.DOWN)
    select = None if is_moved else str(CellName(name, ids[position], column)) if ids else name
    return panel_reply(request, document_id, changed=[name], select=select, message=message)


@json_action(Permission.REVIEW)
def accept_flagged(request: HttpRequest, document_id: UUID, name: str) -> HttpResponse:
    """In `column`, or else in the whole table. What two reviews dispute is settled cell by cell."""
    table, column = get_table(document_as_seen(request, document_id, name), name), request.POST.get("column")
    standing, columns = set(table.row_ids), [column] if column else [each.name for each in table.definition.columns]
    flagged = table.cells.filter(is_open=True, disputed=False) if table.pk and not table.unchecked else ()
    names = [each.name for each in flagged if each.row in standing and each.column in columns]
    if not names:
        raise InvalidInputError(f"This {'column' if column else 'table'} has no flagged cells to accept.")
    corrections.accept(document_id, names, user=signed_in(request), version=required_version(request))
    return panel_reply(request, document_id, changed=names, message=f"Accepted {counted(len(names), 'cell')}.")


@json_action(Permission.REVIEW)
def settle(request: HttpRequest, document_id: UUID, name: str) -> HttpResponse:
    document = document_as_seen(request, document_id, name)
    table, reviews = get_table(document, name), disagreeing_reviews(document)
    if not (reviews and table.disputed and name in reviews[0].differences):
        raise ConflictError("The rows of this table are not in dispute.")
    edits = settled_rows(table, reviews[0].differences[name], _choice(request, "keep", RowsToKeep))
    set_rows(document_id, name, edits, complete=True, user=signed_in(request), version=required_version(request))
    return panel_reply(request, document_id, changed=[name])


def _choice(request: HttpRequest, name: str, among: type[_Choice]) -> _Choice:
    try:
        return among(request.POST.get(name, ""))
    except ValueError:
        raise InvalidInputError(f"“{name}” must be one of {', '.join(among)}.") from None
