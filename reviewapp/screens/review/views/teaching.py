"""Teaching a table by dragging a box round it: the dialog that names its columns, and taking its rows."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from extraction.lessons.dragging import Layout
from extraction.lessons.table_parts import Direction
from reviewapp.accounts.roles import Permission
from reviewapp.documents.lookup import get_document, get_table
from reviewapp.screens.review.unsaved_edits import Pick, decoded
from reviewapp.screens.review.views.replies import json_action, panel_reply, required_version
from reviewapp.web.display import counted
from reviewapp.web.permissions import signed_in
from reviewapp.workflow.dragged_tables import Taken, layouts_in, take_rows

_WORDING = {
    Direction.DOWN: "printed row",
    Direction.ACROSS: "printed column",
    Direction.BLOCKS: "block of rows",
    Direction.FIGURES: "figure",
}


@json_action(Permission.REVIEW)
def dragged(request: HttpRequest, document_id: UUID, name: str) -> HttpResponse:
    document, place = get_document(document_id), request.POST.get("place", "")
    table, pick = get_table(document, name), decoded(place, Pick)
    layouts = layouts_in(document, table, pick.page, pick.box)
    context = {"table": table, "place": place, "layouts": list(map(_shown, layouts))}
    # A box that has only some of the columns is taken to add to the table.
    context["extends"] = len(layouts[0].guess) < len(table.definition.columns)
    return JsonResponse({"dialog": render_to_string("review/teach_dialog.html", context)})


@json_action(Permission.REVIEW)
def teach(request: HttpRequest, document_id: UUID, name: str) -> HttpResponse:
    taken = decoded(request.POST.get("taken", ""), Taken)
    _, count = take_rows(document_id, name, taken, user=signed_in(request), version=required_version(request))
    message = f"Took {counted(count, 'row')}. Ctrl+Z undoes that."
    return panel_reply(request, document_id, changed=[name], select=name, message=message)


def _shown(layout: Layout) -> dict[str, object]:
    names = {index: name for name, index in layout.guess.items()}
    rows = zip(*(column.cells for column in layout.columns), strict=True)
    return {
        "direction": layout.direction,
        "wording": _WORDING[layout.direction],
        "columns": [(column.heading, names.get(index)) for index, column in enumerate(layout.columns)],
        "rows": [(index in layout.totals, cells) for index, cells in enumerate(rows)],
    }
