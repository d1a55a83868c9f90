"""Approved values as a stream of bytes, in each format."""

from collections.abc import Iterable, Iterator
from enum import StrEnum

import msgspec
from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from reviewapp.errors import TooLargeError
from reviewapp.exports.columns import COLUMNS, cells
from reviewapp.exports.records import Record, approved_values, records
from reviewapp.exports.selection import Selection
from reviewapp.exports.spreadsheets import csv_pieces, xlsx_pieces

# Nothing is sent until a workbook is whole, and a longer silence would outlast many a proxy's patience.
MOST_XLSX_VALUES = 50_000


class Format(StrEnum):
    CSV = "csv"
    XLSX = "xlsx"
    JSON = "json"


CONTENT_TYPES = {
    Format.CSV: "text/csv; charset=utf-8",
    Format.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    Format.JSON: "application/json",
}


def export(selection: Selection, kind: Format) -> Iterator[bytes]:
    """Refuses at once, if at all; the values are read as the bytes are taken."""
    if kind == Format.JSON:
        return _json_pieces(records(selection))
    if kind == Format.XLSX and approved_values(selection)[MOST_XLSX_VALUES:].exists():
        raise TooLargeError(
            f"An XLSX export holds at most {MOST_XLSX_VALUES:,} values. Narrow the filters, or choose CSV or JSON."
        )
    write = xlsx_pieces if kind == Format.XLSX else csv_pieces
    return write(list(COLUMNS), map(cells, records(selection)))


def download(pieces: Iterable[bytes], name: str, kind: Format) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, f"errata-{name}-{timezone.localdate()}.{kind}")
    return StreamingHttpResponse(pieces, CONTENT_TYPES[kind], headers={"Content-Disposition": disposition})


def _json_pieces(items: Iterable[Record]) -> Iterator[bytes]:
    yield b'{"items": ['
    count = 0
    for count, item in enumerate(items, 1):
        yield (b",\n" if count > 1 else b"\n") + msgspec.json.encode(item)
    yield b'\n], "count": %d}\n' % count
