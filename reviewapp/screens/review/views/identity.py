"""Saying what a document is, and whose."""

from uuid import UUID

from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse

from memory.episodes.type_and_issuer import ISSUER
from reviewapp.accounts.roles import Permission
from reviewapp.administration.catalog import add_type_called
from reviewapp.documents.lookup import get_document
from reviewapp.screens.review.unsaved_edits import Pick, decoded
from reviewapp.screens.review.views.replies import go_to, json_action, required_version
from reviewapp.web.permissions import signed_in
from reviewapp.workflow import type_and_issuer
from reviewapp.workflow.entered_values import value_at


@json_action(Permission.REVIEW)
def identify(request: HttpRequest, document_id: UUID) -> HttpResponse:
    """The dialog sends the name that it showed. Only a name that was edited there respells the issuer."""
    issuer = " ".join(request.POST["issuer"].split()) if "issuer" in request.POST else None
    if not issuer and request.POST.get("shown_issuer") == "":
        # A box that was left empty does not say that the document has no issuer.
        issuer = None
    document = type_and_issuer.identify_as(
        document_id,
        user=signed_in(request),
        doc_type=request.POST.get("doc_type") or None,
        issuer=issuer,
        respell=issuer != request.POST.get("shown_issuer", issuer),
        version=required_version(request),
    )
    return go_to(document)


@json_action(Permission.REVIEW)
def printed_name(request: HttpRequest, document_id: UUID) -> HttpResponse:
    """The words at a click, for the dialog that corrects the issuer."""
    pick = decoded(request.POST.get("place", ""), Pick)
    return JsonResponse({"name": value_at(get_document(document_id), ISSUER, pick.page, [pick.box]).text})


@json_action(Permission.ADMINISTER)
def new_type(request: HttpRequest, document_id: UUID) -> HttpResponse:
    """The document becomes the type's first sample."""
    user = signed_in(request)
    with transaction.atomic():
        added = add_type_called(request.POST.get("label", ""), user=user)
        type_and_issuer.identify_as(document_id, user=user, doc_type=added.name, version=required_version(request))
    return JsonResponse({"location": reverse("onboarding:guide", args=[added.name])})
