"""Filling a field from a line of the grid: the choice of fields, and taking one."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from reviewapp.accounts.roles import Permission
from reviewapp.administration.line_fields import add_field_for
from reviewapp.documents.claims import require_yours
from reviewapp.documents.locking import require_may_review, require_status
from reviewapp.documents.lookup import get_document
from reviewapp.documents.models import Status
from reviewapp.screens.review.views.replies import (
    document_as_seen,
    had_claim,
    json_action,
    panel_reply,
    required_version,
)
from reviewapp.web.display import field_value
from reviewapp.web.permissions import signed_in
from reviewapp.workflow import corrections
from reviewapp.workflow.line_mapping import LineFigure, fields_for, figure_at, value_from


@json_action(Permission.REVIEW)
def offers(request: HttpRequest, document_id: UUID, name: str) -> HttpResponse:
    document = get_document(document_id)
    figure = figure_at(document, name)
    context = {"figure": figure, "offers": fields_for(document, figure)}
    return JsonResponse({"dialog": render_to_string("review/mapping_dialog.html", context, request)})


@json_action(Permission.REVIEW)
def fill(request: HttpRequest, document_id: UUID, name: str) -> HttpResponse:
    cell = request.POST.get("cell", "")
    figure = figure_at(document_as_seen(request, document_id, cell), cell)
    return _filled(request, document_id, name, figure, required_version(request), "Ctrl+Z undoes that.")


@json_action(Permission.ADMINISTER)
def add_field(request: HttpRequest, document_id: UUID, name: str) -> HttpResponse:
    document, user = document_as_seen(request, document_id, name), signed_in(request)
    # What would refuse the value is asked first, so that no field is left behind without it.
    require_status(document, (Status.IN_REVIEW,))
    require_may_review(document, user)
    require_yours(document, user, had_claim=had_claim(request))
    figure = figure_at(document, name)
    field = add_field_for(document, figure, request.POST.get("label", ""), user=user)
    # With no version, because a job may already have read the document for the new field.
    return _filled(request, document_id, field.name, figure, None, "The type now has this field.")


def _filled(
    request: HttpRequest, document_id: UUID, name: str, figure: LineFigure, version: int | None, ending: str
) -> HttpResponse:
    document = get_document(document_id)
    entry = value_from(document, name, figure)
    corrections.correct(document_id, [entry], user=signed_in(request), version=version)
    assert document.doc_type is not None
    field = document.doc_type.specs[name]
    message = f"{field.label} is {field_value(entry.value, field.type)}. {entry.warning or ending}"
    return panel_reply(request, document_id, changed=[name], message=message)
