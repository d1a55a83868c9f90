"""A document's page: the review screen or, until the document has been read, its progress or failure."""

from collections.abc import Sequence
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRefresh

from extraction.errors import UnreadableFileError
from reviewapp.accounts.roles import Permission
from reviewapp.catalog.models import DocumentType
from reviewapp.documents.clickable_figures import rotation_of
from reviewapp.documents.locking import require_status
from reviewapp.documents.lookup import get_document
from reviewapp.documents.models import Document, Status
from reviewapp.documents.openings import note_opened
from reviewapp.documents.originals import open_original
from reviewapp.documents.reading_queue import hurry_refresh, is_due_for_rereading
from reviewapp.screens.review.cards import FieldCard
from reviewapp.screens.review.learned import learned_from
from reviewapp.screens.review.panel import panel_of
from reviewapp.screens.review.timeline import timeline_of
from reviewapp.screens.review.views.replies import panel_reply
from reviewapp.web.form_handling import refusal_as_message
from reviewapp.web.permissions import requires, signed_in
from reviewapp.workflow import decisions


@requires(Permission.READ, "GET")
@never_cache
def document(request: HttpRequest, document_id: UUID) -> HttpResponse:
    shown = get_document(document_id)
    if request.headers.get("HX-Trigger") == "reading":
        if not shown.is_busy:
            return HttpResponseClientRefresh()
        return render(request, "review/progress.html", {"document": shown})
    if shown.is_busy or shown.status == Status.FAILED or not shown.page_count:
        return render(request, "review/unread.html", {"document": shown})
    note_opened([shown], signed_in(request))
    hurry_refresh(shown)
    panel = panel_of(shown, signed_in(request))
    context = {"document": shown, "panel": panel, "doc_types": DocumentType.objects.all()}
    return render(request, "review/screen.html", context | _pages(shown, panel.cards))


@requires(Permission.READ, "GET")
@never_cache
def fields(request: HttpRequest, document_id: UUID) -> HttpResponse:
    note_opened([get_document(document_id)], signed_in(request))
    return panel_reply(request, document_id)


@requires(Permission.READ, "GET")
@never_cache
def version(request: HttpRequest, document_id: UUID) -> HttpResponse:
    """An open page polls this, because the fields that nobody has touched follow memory."""
    columns = ("version", "refreshes", "status", "issuer", "claimed_by")
    shown = get_object_or_404(Document.objects.only(*columns), pk=document_id)
    rereading = "rereading" in request.GET and is_due_for_rereading(shown)
    state = {"version": shown.version, "edited": shown.edited_version, "rereading": rereading}
    return JsonResponse(state | {"claimed": shown.claimed_by_id == request.user.pk})


@requires(Permission.READ, "GET")
def history(request: HttpRequest, document_id: UUID) -> HttpResponse:
    shown = get_document(document_id)
    return render(request, "review/history.html", {"document": shown, "events": timeline_of(shown)})


@requires(Permission.READ, "GET")
def lesson(request: HttpRequest, document_id: UUID, correction_id: int) -> HttpResponse:
    """What a correction taught. Empty once the correction no longer stands, which also keeps a second review blind."""
    shown = get_object_or_404(Document.objects.only("status"), pk=document_id)
    lessons = learned_from(list(shown.corrections.standing().filter(pk=correction_id)))
    if not lessons:
        return HttpResponse()
    return render(request, "review/lesson.html", {"document": shown, "lesson": lessons[0]})


@requires(Permission.REVIEW, "POST")
def retry(request: HttpRequest, document_id: UUID) -> HttpResponse:
    with refusal_as_message(request):
        decisions.retry(document_id, user=signed_in(request), password=request.POST.get("password"))
    return redirect("review:document", document_id)


@requires(Permission.REVIEW, "POST")
def dismiss(request: HttpRequest, document_id: UUID) -> HttpResponse:
    """Rejects a failed document, for the reason that it failed."""
    failed = get_document(document_id)
    with refusal_as_message(request):
        require_status(failed, (Status.FAILED,))
        decisions.reject(document_id, user=signed_in(request), reason=failed.error, version=failed.version)
        messages.success(request, f"Moved {failed.file_name} to the rejected documents.")
        return redirect(reverse("queue:queue", query={"list": "failed"}))
    return redirect("review:document", document_id)


def _pages(shown: Document, cards: Sequence[FieldCard]) -> dict[str, object]:
    """Every page's size. Those with evidence also say how far they must be rotated to read upright."""
    cited = {card.value.evidence.figure.page for card in cards if card.value.evidence}
    try:
        with open_original(shown) as source:
            rotations = {number: rotation_of(source, number) for number in cited}
            sizes = enumerate(source.sizes(), 1)
            return {
                "sizes": [(round(width), round(height), rotations.get(number, 0)) for number, (width, height) in sizes]
            }
    except UnreadableFileError as error:
        return {"unreadable": str(error)}
    except FileNotFoundError:
        return {"unreadable": "The stored file is missing. An admin can restore it from a backup."}
