"""Claiming, releasing and skipping a document, and opening the next."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse

from reviewapp.accounts.roles import Permission
from reviewapp.documents import claims
from reviewapp.documents.models import Document, Status
from reviewapp.documents.reading_queue import hurry_refresh
from reviewapp.screens.review.panel import rows_of
from reviewapp.screens.review.views.replies import document_or_queue_url, go_to, had_claim, json_action
from reviewapp.web.permissions import requires, signed_in

_SKIPPED = "skipped_documents"
_MOST_SKIPPED = 200
_MOST_PRELOADED = 6


def next_after(request: HttpRequest, document: Document) -> Document | None:
    return claims.take_next(signed_in(request), skipping=[document.pk, *_skipped(request)])


@requires(Permission.REVIEW, "POST")
def take_next(request: HttpRequest) -> HttpResponse:
    """Starting from the queue makes skipped documents available again."""
    request.session.pop(_SKIPPED, None)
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
    following = claims.take_next(user, skipping=_skipped(request))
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
    following = claims.peek_next(signed_in(request), skipping=[document_id, *_skipped(request)])
    if following is None:
        return JsonResponse({"images": []})
    hurry_refresh(following)
    rows = sorted(rows_of(following), key=lambda row: not row.needs_attention)
    pages = dict.fromkeys(evidence.figure.page for row in rows if (evidence := row.current.evidence)) or [1]
    images = [reverse("review:image", args=[following.pk, page]) for page in pages]
    return JsonResponse({"images": images[:_MOST_PRELOADED], "outline": reverse("review:outline", args=[following.pk])})


def _skipped(request: HttpRequest) -> list[UUID]:
    return [UUID(each) for each in request.session.get(_SKIPPED, [])]
