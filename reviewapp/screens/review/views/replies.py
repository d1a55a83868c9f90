"""How the review screen's script is answered: a new panel, a place to go, or a refusal in words."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.urls import reverse

from reviewapp.accounts.roles import Permission
from reviewapp.base.errors import ConflictError, InvalidInputError, RefusedError
from reviewapp.documents.claims import require_yours
from reviewapp.documents.locking import StaleVersionError
from reviewapp.documents.lookup import get_document
from reviewapp.documents.models import Document
from reviewapp.screens.review.panel import panel_of
from reviewapp.web.permissions import requires, signed_in

_View = Callable[..., HttpResponse]
STALE = "This document changed while you had it open, so that was not done. It now shows the latest values."


def panel_reply(request: HttpRequest, document_id: UUID, *, status: int = 200, **extra: object) -> JsonResponse:
    panel = panel_of(get_document(document_id), signed_in(request), had_claim=had_claim(request))
    html = render_to_string("review/panel.html", {"panel": panel, "document": panel.document}, request)
    return JsonResponse({"panel": html, **extra}, status=status)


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
