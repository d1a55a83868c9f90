"""A document's pages and its original file."""

from django.http import FileResponse, HttpRequest, HttpResponse
from ninja import Field, Query, Router, Schema

from extraction.pages import TextSource
from reviewapp.accounts.roles import Permission
from reviewapp.api.access import Token
from reviewapp.api.schemas import Paged, SpotOut
from reviewapp.documents.lookup import get_document, require_page
from reviewapp.documents.models import Document
from reviewapp.documents.originals import open_original
from reviewapp.documents.reading_queue import request_page_reading
from reviewapp.web.downloads import original_file

router = Router(tags=["Pages"])


class WordOut(Schema):
    text: str
    box: list[float]


class PageOut(Schema):
    width: float = Field(description="In points, as displayed.")
    height: float
    source: TextSource
    words: list[WordOut]


class SearchQuery(Schema):
    q: str = Field(min_length=1, max_length=300)


@router.get("/documents/{id}/pages/{n}", response=PageOut)
def read_page(request: HttpRequest, id: str, n: int) -> PageOut:
    with open_original(_document_with_page(id, n)) as source:
        return PageOut.model_validate(source.page(n))


@router.get("/documents/{id}/pages/{n}/image", response={200: None})
def read_page_image(request: HttpRequest, id: str, n: int) -> HttpResponse:
    """The page as WebP."""
    with open_original(_document_with_page(id, n)) as source:
        return HttpResponse(source.image(n), content_type="image/webp")


@router.post("/documents/{id}/pages/{n}/ocr", auth=Token(Permission.REVIEW), response={202: None})
def recognise_page(request: HttpRequest, id: str, n: int) -> HttpResponse:
    """Queues OCR of a page whose `source` is `unreadable`."""
    request_page_reading(_document_with_page(id, n), n)
    return HttpResponse(status=202)


@router.get("/documents/{id}/search", response=Paged[SpotOut])
def search_pages(request: HttpRequest, id: str, query: Query[SearchQuery]) -> Paged[SpotOut]:
    """The first 200 places that print the text."""
    with open_original(_document_with_page(id, 1)) as source:
        spots = [SpotOut.model_validate(spot) for spot in source.search(query.q)]
    return Paged(items=spots, count=len(spots))


@router.get("/documents/{id}/file", response={200: None})
def download_original(request: HttpRequest, id: str) -> FileResponse:
    """The file exactly as it was uploaded."""
    return original_file(get_document(id), "application/octet-stream")


def _document_with_page(document_id: str, number: int) -> Document:
    document = get_document(document_id)
    require_page(document, number)
    return document
