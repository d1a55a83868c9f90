"""Claiming, releasing and skipping a document, and opening the next."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse

from reviewapp.accounts.roles import Permission
from reviewapp.documents import claims
from reviewapp.documents.lookup import get_document
from reviewapp.documents.models import Document, Status
from reviewapp.documents.reading_queue import hurry_refresh
from reviewapp.screens.review.panel import rows_of
from reviewapp.screens.review.views.replies import document_or_queue_url, go_to, had_claim, json_action
from reviewapp.web.permissions import requires, signed_in

_SKIPPED = "skipped_documents"
# The type whose samples are being reviewed, one after another.
_SAMPLED = "sampled_type"
_MOST_SKIPPED = 200
_MOST_PRELOADED = 6


def go_to_next(request: HttpRequest, document: Document) -> JsonResponse:
    """To the next document, or else the queue. A sample is followed by another of its type."""
    if doc_type := _sampled_type(request, document.pk):
        return JsonResponse({"location": reverse("review:next_sample", args=[doc_type, document.pk])})
    return go_to(claims.take_next(signed_in(request), skipping=[document.pk, *skipped(request)]))


def start_round(request: HttpRequest, *, sampled_type: str | None) -> None:
    """Makes skipped documents available again."""
    request.session.pop(_SKIPPED, None)
    request.session[_SAMPLED] = sampled_type


@requires(Permission.REVIEW, "POST")
def take_next(request: HttpRequest) -> HttpResponse:
    start_round(request, sampled_type=None)
    document = claims.take_next(signed_in(request))
    if document is None:
        others = Document.objects.filter(status=Status.IN_REVIEW).exists()
        messages.info(
            request, "What is left is for someone else to review." if others else "Nothing is ready for review."
        )
    return redirect(document_or_queue_url(document))


@json_action(Permission.REVIEW, needs_claim=False)
def skip(request: HttpRequest, document_id: UUID) -> HttpResponse:
    user = signed_in(request)
    claims.release(document_id, user=user)
    request.session[_SKIPPED] = [*request.session.get(_SKIPPED, []), str(document_id)][-_MOST_SKIPPED:]
    if _sampled_type(request, document_id):
        return go_to_next(request, get_document(document_id))
    following = claims.take_next(user, skipping=skipped(request))
    if following is None:
        messages.info(request, "That was the last document waiting for you.")
    return go_to(following)


@json_action(Permission.REVIEW, needs_claim=False)
def claim(request: HttpRequest, document_id: UUID) -> HttpResponse:
    """An open page calls this every half minute."""
    take_over = "take_over" in request.POST
    document = claims.claim(document_id, user=signed_in(request), renew=had_claim(request), take_over=take_over)
    return JsonResponse({"version": document.version})


@json_action(Permission.REVIEW, needs_claim=False)
def release(request: HttpRequest, document_id: UUID) -> HttpResponse:
    claims.release(document_id, user=signed_in(request))
    return JsonResponse({})


@requires(Permission.REVIEW, "GET")
def upcoming(request: HttpRequest, document_id: UUID) -> HttpResponse:
    """What the browser can fetch now, so that the next document opens at once."""
    skipping, doc_type = [document_id, *skipped(request)], _sampled_type(request, document_id)
    following = claims.peek_next(signed_in(request), skipping=skipping, doc_type=doc_type)
    if following is None:
        return JsonResponse({"images": []})
    hurry_refresh(following)
    rows = sorted(rows_of(following), key=lambda row: not row.needs_attention)
    pages = dict.fromkeys(evidence.figure.page for row in rows if (evidence := row.current.evidence)) or [1]
    images = [reverse("review:image", args=[following.pk, page]) for page in pages]
    return JsonResponse({"images": images[:_MOST_PRELOADED], "outline": reverse("review:outline", args=[following.pk])})


def _sampled_type(request: HttpRequest, document_id: UUID) -> str | None:
    """None unless this document is one of the samples."""
    name: str | None = request.session.get(_SAMPLED)
    return name if name and Document.objects.filter(pk=document_id, doc_type=name).exists() else None


def skipped(request: HttpRequest) -> list[UUID]:
    return [UUID(each) for each in request.session.get(_SKIPPED, [])]
