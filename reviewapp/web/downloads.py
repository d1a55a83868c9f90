"""Responses that are saved as a file."""

from collections.abc import Iterable

from django.http import FileResponse, StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from reviewapp.base.errors import NotFoundError
from reviewapp.documents.models import Document
from reviewapp.exports.formats import Format

CONTENT_TYPES = {
    Format.CSV: "text/csv; charset=utf-8",
    Format.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    Format.JSON: "application/json",
}


def download(pieces: Iterable[bytes], name: str, kind: Format) -> StreamingHttpResponse:
    """Sends each piece as soon as it is written."""
    disposition = content_disposition_header(True, f"errata-{name}-{timezone.localdate()}.{kind}")
    return StreamingHttpResponse(pieces, CONTENT_TYPES[kind], headers={"Content-Disposition": disposition})


def original_file(document: Document, content_type: str | None = None) -> FileResponse:
    """By default, the content type follows the file's name."""
    try:
        content = document.file.open("rb")
    except FileNotFoundError as error:
        raise NotFoundError("The stored file is missing.") from error
    return FileResponse(content, as_attachment=True, filename=document.file_name, content_type=content_type)
