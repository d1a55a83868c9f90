"""The export screen."""

from contextlib import suppress
from itertools import islice

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import render

from reviewapp.accounts.roles import Permission
from reviewapp.base.errors import TooLargeError
from reviewapp.documents.models import CellName
from reviewapp.exports.filters import ExportFilters, ExportForm, exportable_table, exportable_tables
from reviewapp.exports.formats import Format, export, too_many_for_xlsx
from reviewapp.exports.records import approved_documents, first_records
from reviewapp.exports.table_records import approved_tables, count_rows, table_records
from reviewapp.web.downloads import download
from reviewapp.web.permissions import requires

PREVIEW_ROWS = 14


@requires(Permission.READ, "GET")
def form(request: HttpRequest) -> HttpResponseBase:
    """Previews the selection or, given a format, downloads it."""
    table = exportable_table(name) if (name := request.GET.get("table")) else None
    filters = ExportForm(request.GET, table)
    context: dict[str, object] = {
        "filters": filters,
        "tables": exportable_tables().values(),
        "kept": {"table": name} if table else {},
    }
    if not filters.is_valid():
        return render(request, "exports/form.html", context, status=422)
    selection, kind = filters.filters(), request.GET.get("format")
    if kind in list(Format):
        with suppress(TooLargeError):  # the preview says why
            return download(export(selection, Format(kind)), name or "values", Format(kind))
    context |= {**_preview(selection), "too_many_for_xlsx": too_many_for_xlsx(selection)}
    return render(request, "exports/form.html", context, status=413 if kind == Format.XLSX else 200)


def _preview(selection: ExportFilters) -> dict[str, object]:
    if (table := selection.table) is None:
        return {"documents": approved_documents(selection).count(), "preview": first_records(selection, PREVIEW_ROWS)}
    rows = islice(table_records(selection, table), PREVIEW_ROWS)
    return {
        "table": table,
        "documents": approved_tables(selection, table).count(),
        "row_count": count_rows(selection, table),
        "preview": [
            (row, [(CellName(table.name, row.row_id, each.name), row.cells.get(each.name)) for each in table.columns])
            for row in rows
        ],
    }
