"""Approved values, or the rows of a table, as a stream of bytes, in each format."""

from collections.abc import Iterable, Iterator
from enum import StrEnum

import msgspec

from reviewapp.base.errors import TooLargeError
from reviewapp.exports.by_document import ByDocument
from reviewapp.exports.columns import COLUMNS, cells
from reviewapp.exports.filters import ExportFilters
from reviewapp.exports.records import approved_values, records
from reviewapp.exports.spreadsheets import Cell, Sheet, csv_pieces, xlsx_pieces
from reviewapp.exports.table_columns import TableLayout
from reviewapp.exports.table_records import ExportedRow, count_rows, table_records

# The limit over HTTP. Nothing is sent until a workbook is complete, and proxies drop a long silence.
MOST_XLSX_VALUES = 50_000
ROWS_OF_A_SHEET = 1_048_576


class Format(StrEnum):
    CSV = "csv"
    XLSX = "xlsx"
    JSON = "json"


def export(filters: ExportFilters, kind: Format, *, over_http: bool = True) -> Iterator[bytes]:
    """Refuses at once, if at all; the values are read as the bytes are taken."""
    if kind == Format.XLSX and (refusal := too_many_for_xlsx(filters, over_http=over_http)):
        raise TooLargeError(refusal)
    if filters.table:
        return _table_pieces(TableLayout(filters.table), table_records(filters, filters.table), kind)
    if kind == Format.JSON:
        return _json_pieces(records(filters))
    if kind == Format.CSV:
        return csv_pieces(list(COLUMNS), map(cells, records(filters)))
    return xlsx_pieces(_sheets(filters))


def too_many_for_xlsx(filters: ExportFilters, *, over_http: bool = True) -> str | None:
    most = MOST_XLSX_VALUES if over_http else ROWS_OF_A_SHEET - 1
    table = filters.table
    if not (count_rows(filters, table) > most if table else approved_values(filters)[most:].exists()):
        return None
    other_way = " The command “errata export” writes up to a million." if over_http else ""
    return (
        f"There are too many {'rows' if table else 'values'} for Excel's format, which is limited to {most:,} here. "
        f"Narrow the filters, or choose CSV or JSON, which have no limit.{other_way}"
    )


def _table_pieces(layout: TableLayout, rows: Iterable[ExportedRow], kind: Format) -> Iterator[bytes]:
    if kind == Format.JSON:
        return _json_pieces(map(layout.item, rows))
    if kind == Format.CSV:
        return csv_pieces(layout.header, map(layout.cells, rows))
    return xlsx_pieces([Sheet("Rows", layout.header, map(layout.cells, rows))])


def _sheets(filters: ExportFilters) -> Iterator[Sheet]:
    by_document = ByDocument()

    def rows() -> Iterator[list[Cell]]:
        for record in records(filters):
            by_document.add(record)
            yield cells(record)

    yield Sheet("Values", list(COLUMNS), rows())
    yield by_document.sheet()


def _json_pieces(items: Iterable[object]) -> Iterator[bytes]:
    yield b'{"items": ['
    count = 0
    for count, item in enumerate(items, 1):
        yield (b",\n" if count > 1 else b"\n") + msgspec.json.encode(item)
    yield b'\n], "count": %d}\n' % count
