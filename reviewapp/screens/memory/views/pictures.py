"""Serving pictures of evidence."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import cache_control

from extraction.errors import UnreadableFileError
from extraction.geometry import Box
from reviewapp.accounts.roles import Permission
from reviewapp.documents.models import Document
from reviewapp.documents.originals import open_original
from reviewapp.web.evidence_pictures import MOST_BOXES, draw
from reviewapp.web.permissions import requires

_DAY_SECONDS = 24 * 3600


@requires(Permission.READ, "GET")
@cache_control(private=True, max_age=_DAY_SECONDS, immutable=True)
def picture(request: HttpRequest, document_id: UUID, number: int) -> HttpResponse:
    document = get_object_or_404(Document, pk=document_id, page_count__gte=number)
    marks, near, notes = (
        [_box(text) for text in request.GET.getlist(name)[:MOST_BOXES]] for name in ("mark", "near", "note")
    )
    if not marks:
        raise Http404
    try:
        with open_original(document) as source:
            return HttpResponse(draw(source.image(number), marks, near, *notes[:1]), content_type="image/webp")
    except (UnreadableFileError, IndexError, OSError) as error:
        raise Http404 from error


def _box(text: str) -> Box:
    try:
        box = Box(*map(float, text.split(",")))
    except (TypeError, ValueError) as error:
        raise Http404 from error
    if not (0 <= box.left <= box.right <= 1 and 0 <= box.top <= box.bottom <= 1):
        raise Http404
    return box
