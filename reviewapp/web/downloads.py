"""Sending a file to the browser as it is written."""

from collections.abc import Iterable

from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from reviewapp.exports.formats import Format

CONTENT_TYPES = {
    Format.CSV: "text/csv; charset=utf-8",
    Format.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    Format.JSON: "application/json",
}


def download(pieces: Iterable[bytes], name: str, kind: Format) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, f"errata-{name}-{timezone.localdate()}.{kind}")
    return StreamingHttpResponse(pieces, CONTENT_TYPES[kind], headers={"Content-Disposition": disposition})
