"""Exports for programs."""

from datetime import date

from django.http import HttpRequest, StreamingHttpResponse
from ninja import Field, Query, Router, Schema

from reviewapp.exports.filters import export_filters
from reviewapp.exports.formats import Format, export
from reviewapp.web.downloads import download

router = Router(tags=["Exports"])


class ExportQuery(Schema):
    since: date | None = Field(None, description="Approved on this day or later.")
    until: date | None = Field(None, description="Approved on this day or earlier.")
    doc_type: list[str] = Field([], description="Any of these types.")
    issuer: list[str] = Field([], description="Any of these, each by a name, an alias or a former name.")
    field: list[str] = Field([], description="Any of these fields or, in a table, columns.")
    reviewer: list[str] = Field([], description="Approved, at any stage, by any of these usernames.")


@router.get("/exports/values.csv", response={200: None})
def export_csv(request: HttpRequest, query: Query[ExportQuery]) -> StreamingHttpResponse:
    """Approved values, a row each, with their evidence and the fact versions behind them."""
    return _values(query, Format.CSV)


@router.get("/exports/values.xlsx", response={200: None})
def export_xlsx(request: HttpRequest, query: Query[ExportQuery]) -> StreamingHttpResponse:
    """The same rows in a workbook, with numbers, dates and text typed as such."""
    return _values(query, Format.XLSX)


@router.get("/exports/values.json", response={200: None})
def export_json(request: HttpRequest, query: Query[ExportQuery]) -> StreamingHttpResponse:
    """The same values, exactly as stored and with every box of evidence. The list is not paged."""
    return _values(query, Format.JSON)


@router.get("/exports/tables/{table}.csv", response={200: None})
def export_table_csv(request: HttpRequest, table: str, query: Query[ExportQuery]) -> StreamingHttpResponse:
    """A line for each approved row of a table, under the columns' names, with its document and issuer."""
    return _values(query, Format.CSV, table)


@router.get("/exports/tables/{table}.xlsx", response={200: None})
def export_table_xlsx(request: HttpRequest, table: str, query: Query[ExportQuery]) -> StreamingHttpResponse:
    """The same rows in a workbook, with numbers, dates and text typed as such."""
    return _values(query, Format.XLSX, table)


@router.get("/exports/tables/{table}.json", response={200: None})
def export_table_json(request: HttpRequest, table: str, query: Query[ExportQuery]) -> StreamingHttpResponse:
    """The same rows, exactly as stored and with each cell's evidence. The list is not paged."""
    return _values(query, Format.JSON, table)


def _values(query: ExportQuery, kind: Format, table: str | None = None) -> StreamingHttpResponse:
    return download(export(export_filters(query.model_dump(), table), kind), table or "values", kind)
