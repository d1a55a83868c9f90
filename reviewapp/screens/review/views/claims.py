"""Claiming, releasing and skipping a document, and opening the next."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from reviewapp.accounts.roles import Permission
from reviewapp.catalog.models import DocumentType
from reviewapp.documents import claims
from reviewapp.documents.models import Document, Status
from reviewapp.documents.models.document import QUEUE_ORDER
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
    """The next document, or else the queue. After a sample, the next sample, or else its type's guide."""
    skipping = [document.pk, *_skipped(request)]
    if doc_type := _sampled_type(request, document.pk):
        return JsonResponse({"location": _next_sample_url(request, doc_type, skipping)})
    return go_to(claims.take_next(signed_in(request), skipping=skipping))


@requires(Permission.REVIEW, "POST")
def review_samples(request: HttpRequest, name: str) -> HttpResponse:
    request.session.pop(_SKIPPED, None)
    request.session[_SAMPLED] = get_object_or_404(DocumentType, name=name).name
    url = _next_sample_url(request, name, [])
    if url == reverse("onboarding:guide", args=[name]):
        messages.info(request, "No sample is waiting for you.")
    return redirect(url)


@requires(Permission.REVIEW, "POST")
def take_next(request: HttpRequest) -> HttpResponse:
    """Starting from the queue makes skipped documents available again."""
    request.session.pop(_SKIPPED, None)
    request.session.pop(_SAMPLED, None)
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
    if doc_type := _sampled_type(request, document_id):
        return JsonResponse({"location": _next_sample_url(request, doc_type, _skipped(request))})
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
    following = claims.peek_next(
        signed_in(request), skipping=[document_id, *_skipped(request)], doc_type=_sampled_type(request, document_id)
    )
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


def _next_sample_url(request: HttpRequest, doc_type: str, skipping: list[UUID]) -> str:
    """A sample that is still being read will do, since its page opens it when it is ready."""
    unread = Document.objects.filter(doc_type=doc_type, status__in=(Status.QUEUED, Status.EXTRACTING), ready_at=None)
    sample = claims.take_next(signed_in(request), skipping=skipping, doc_type=doc_type)
    sample = sample or unread.order_by(*QUEUE_ORDER).first()
    return reverse("review:document", args=[sample.pk]) if sample else reverse("onboarding:guide", args=[doc_type])


def _skipped(request: HttpRequest) -> list[UUID]:
    return [UUID(each) for each in request.session.get(_SKIPPED, [])]
