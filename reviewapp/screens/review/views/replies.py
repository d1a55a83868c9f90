"""How the review screen's script is answered: a new panel, a place to go, or a refusal in words."""

from collections.abc import Callable, Collection
from functools import wraps
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.urls import reverse

from reviewapp.accounts.roles import Permission
from reviewapp.base.errors import ConflictError, InvalidInputError, RefusedError
from reviewapp.documents.claims import require_yours
from reviewapp.documents.locking import StaleVersionError, require_current
from reviewapp.documents.lookup import get_document
from reviewapp.documents.models import CellName, Document
from reviewapp.documents.tables import Row, rows_of
from reviewapp.screens.review.cards import FieldCard
from reviewapp.screens.review.grid import cell_card, grid_row
from reviewapp.screens.review.panel import FieldPanel, panel_of
from reviewapp.web.permissions import requires, signed_in

_View = Callable[..., HttpResponse]
STALE = "This document changed while you had it open, so that was not done. It now shows the latest values."


def panel_reply(
    request: HttpRequest,
    document_id: UUID,
    *,
    status: int = 200,
    changed: Collection[str] | None = None,
    **extra: object,
) -> JsonResponse:
    """The panel has no cells. `changed` names all that a write changed, so that the grid need not be fetched again."""
    panel = panel_of(get_document(document_id), signed_in(request), had_claim=had_claim(request))
    html = render_to_string("review/panel.html", {"panel": panel, "document": panel.document}, request)
    if changed is not None:
        extra["grid"] = _grid_changes(panel, changed)
    return JsonResponse({"panel": html, "version": panel.document.version, **extra}, status=status)


def _grid_changes(panel: FieldPanel, changed: Collection[str]) -> dict[str, object]:
    """One cell comes with its row and its details. After any other change to a table, the script asks for its page."""
    names = {name.partition(".")[0] for name in changed}
    tables = [card.table for card in panel.tables if card.table.name in names]
    cell = CellName.parse(next(iter(changed))) if tables and len(changed) == 1 else None
    if cell is None or cell.row not in tables[0].row_ids:
        return {"outdated": [table.name for table in tables]}
    [row] = rows_of(tables[0], [cell.row])
    fields = [card.row for card in panel.cards]
    links = {card.row.name: card.link.name for card in panel.cards if card.link}
    card = cell_card(panel.document, row, cell.column, fields, links, panel.reviews, editable=panel.editable)
    return {
        "outdated": [],
        "row": render_to_string("review/grid_row.html", {"row": grid_row(tables[0], row, panel.reviews)}),
        "details": {str(cell): details_html(panel.document, row, card, editable=panel.editable)},
    }


def details_html(document: Document, row: Row, card: FieldCard, *, editable: bool) -> str:
    context = {"document": document, "card": card, "read": row.read, "editable": editable}
    return render_to_string("review/cell_details.html", context)


def go_to(document: Document | None) -> JsonResponse:
    """To a document's page, or else to the queue."""
    return JsonResponse({"location": document_or_queue_url(document)})


def document_or_queue_url(document: Document | None) -> str:
    return reverse("review:document", args=[document.pk]) if document else reverse("queue:queue")


def required_version(request: HttpRequest) -> int:
    try:
        return int(request.POST["version"])
    except (KeyError, ValueError):
        raise InvalidInputError("The document's version is missing. Reload the page.") from None


def document_as_seen(request: HttpRequest, document_id: UUID, name: str) -> Document:
    """For a write that looks at a value before it takes the lock. A row that has gone is then a conflict."""
    document = get_document(document_id)
    require_current(document, required_version(request), [name.partition(".")[0]])
    return document


def had_claim(request: HttpRequest) -> bool:
    """The review screen says with each request whether its tab has held the claim, as `claimed`."""
    return (request.POST or request.GET).get("claimed") == "true"


def json_action(permission: Permission, *, needs_claim: bool = True) -> Callable[[_View], _View]:
    """Guards a POST on one document. A conflict is answered with the document as it now stands."""

    def guard(view: _View) -> _View:
        @requires(permission, "POST")
        @wraps(view)
        def answered(request: HttpRequest, document_id: UUID, **arguments: Any) -> HttpResponse:
            try:
                if needs_claim and "claimed" in request.POST:
                    require_yours(get_document(document_id), signed_in(request), had_claim=had_claim(request))
                return view(request, document_id, **arguments)
            except StaleVersionError:
                return panel_reply(request, document_id, status=409, refusal=STALE, stale=True)
            except ConflictError as conflict:
                return panel_reply(request, document_id, status=409, refusal=str(conflict), stale=False)
            except RefusedError as refusal:
                return JsonResponse({"refusal": str(refusal)}, status=refusal.status)

        return answered

    return guard
