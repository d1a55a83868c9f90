"""Reviewing a type's samples one after another, each read with what the one before it taught."""

from contextlib import suppress
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRedirect

from reviewapp.accounts.roles import Permission
from reviewapp.base.errors import RefusedError
from reviewapp.catalog.models import DocumentType
from reviewapp.documents import claims
from reviewapp.documents.models import Document, Stage, Status
from reviewapp.documents.models.document import QUEUE_ORDER
from reviewapp.documents.reading_queue import enqueue_refresh, is_pending_for
from reviewapp.screens.review.views.claims import skipped, start_round
from reviewapp.web.permissions import requires, signed_in


@requires(Permission.REVIEW, "POST")
def start(request: HttpRequest, name: str) -> HttpResponse:
    start_round(request, sampled_type=get_object_or_404(DocumentType, name=name).name)
    url = _take(request, name, [])
    if url == reverse("onboarding:guide", args=[name]):
        messages.info(request, "No sample is waiting for you.")
    return redirect(url)


@requires(Permission.REVIEW, "GET", "POST")
@never_cache
def following(request: HttpRequest, name: str, after: UUID) -> HttpResponse:
    """A page that polls until memory has learned from `after` and the next sample has followed.

    Only then is that sample claimed, because memory leaves the issuer of a claimed document alone.
    """
    skipping = [after, *skipped(request)]
    if request.method != "POST":
        response = render(request, "review/next_sample.html")
        # The page is gone in a moment, so its messages are kept for the next.
        messages.get_messages(request).used = False  # type: ignore[union-attr]
        return response
    if not request.headers.get("HX-Request"):
        return redirect(_take(request, name, skipping))
    sample, refreshed = claims.peek_next(signed_in(request), skipping=skipping, doc_type=name), ""
    if sample and not is_pending_for(after, "learn"):
        refreshed = str(sample.pk)
        if request.POST.get("refreshed") != refreshed:
            enqueue_refresh(sample.pk, now=True)
    if sample and (not refreshed or is_pending_for(sample.pk, "refresh-now")):
        return render(request, "review/sample_poll.html", {"refreshed": refreshed})
    if sample:
        # Another reviewer may have taken it meanwhile.
        with suppress(RefusedError):
            claims.claim(sample.pk, user=signed_in(request))
            return HttpResponseClientRedirect(reverse("review:document", args=[sample.pk]))
    return HttpResponseClientRedirect(_take(request, name, skipping))


def _take(request: HttpRequest, doc_type: str, skipping: list[UUID]) -> str:
    """The next sample's address, or else the guide's. One that is still being read will do: its page waits for it."""
    unread = Document.objects.filter(
        doc_type=doc_type, status__in=(Status.QUEUED, Status.EXTRACTING), stage=Stage.FIRST
    )
    sample = claims.take_next(signed_in(request), skipping=skipping, doc_type=doc_type)
    sample = sample or unread.exclude(pk__in=skipping).order_by(*QUEUE_ORDER).first()
    return reverse("review:document", args=[sample.pk]) if sample else reverse("onboarding:guide", args=[doc_type])
