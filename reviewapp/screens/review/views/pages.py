"""What the viewer asks for: pictures of pages, the figures on them, matches and statements."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

import msgspec
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import cache_control

from extraction.errors import UnreadableFileError
from extraction.pdf.document import PdfDocument
from reviewapp.accounts.roles import Permission
from reviewapp.documents.clickable_figures import targets_on
from reviewapp.documents.models import Document
from reviewapp.documents.originals import open_original
from reviewapp.documents.reading_queue import request_page_reading
from reviewapp.screens.review.outline import statement_pages
from reviewapp.web.downloads import original_file
from reviewapp.web.permissions import requires

_DAY_SECONDS = 24 * 3600
_LONGEST_QUERY = 200


@requires(Permission.READ, "GET")
@cache_control(private=True, max_age=_DAY_SECONDS, immutable=True)
def image(request: HttpRequest, document_id: UUID, number: int) -> HttpResponse:
    with _opened(_stored_file(document_id), number) as source:
        return HttpResponse(source.image(number, scale=4 if "sharp" in request.GET else 2), content_type="image/webp")


@requires(Permission.READ, "GET")
def figures(request: HttpRequest, document_id: UUID, number: int) -> HttpResponse:
    with _opened(_stored_file(document_id), number) as source:
        found = msgspec.to_builtins(targets_on(source, number))
        return JsonResponse({"figures": found, "unread": number in source.unreadable_pages()})


@requires(Permission.REVIEW, "POST")
def read(request: HttpRequest, document_id: UUID, number: int) -> HttpResponse:
    """Starts text recognition on a scanned page that extraction passed over."""
    document = _stored_file(document_id)
    with _opened(document, number) as source:
        if number in source.unreadable_pages():
            request_page_reading(document, number)
    return JsonResponse({})


@requires(Permission.READ, "GET")
def search(request: HttpRequest, document_id: UUID) -> HttpResponse:
    with _opened(_stored_file(document_id)) as source:
        spots = source.search(request.GET.get("q", "")[:_LONGEST_QUERY])
        unread = len(source.unreadable_pages())
    return JsonResponse({"found": [{"page": spot.page, "box": spot.box} for spot in spots], "unread": unread})


@requires(Permission.READ, "GET")
@cache_control(private=True, max_age=600)
def outline(request: HttpRequest, document_id: UUID) -> HttpResponse:
    document = _stored_file(document_id)
    with _opened(document) as source:
        statements = statement_pages(document, source)
    return render(request, "review/outline.html", {"statements": statements})


@requires(Permission.READ, "GET")
def original(request: HttpRequest, document_id: UUID) -> FileResponse:
    return original_file(_stored_file(document_id))


def _stored_file(document_id: UUID) -> Document:
    stored = Document.objects.only("sha256", "file", "file_name", "password", "page_count", "ocr_pages", "doc_type")
    return get_object_or_404(stored, pk=document_id)


@contextmanager
def _opened(document: Document, page: int = 1) -> Iterator[PdfDocument]:
    if not 1 <= page <= (document.page_count or 0):
        raise Http404("There is no such page.")
    try:
        with open_original(document) as source:
            yield source
    except (UnreadableFileError, FileNotFoundError) as error:
        raise Http404("That page cannot be read.") from error
