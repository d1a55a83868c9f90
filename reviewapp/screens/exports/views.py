"""The export screen."""

from contextlib import suppress

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import render

from reviewapp.accounts.roles import Permission
from reviewapp.base.errors import TooLargeError
from reviewapp.exports.filters import ExportFilters, ExportForm
from reviewapp.exports.formats import Format, export, too_many_for_xlsx
from reviewapp.exports.records import approved_documents, first_records
from reviewapp.web.downloads import download
from reviewapp.web.permissions import requires

PREVIEW_ROWS = 14


@requires(Permission.READ, "GET")
def form(request: HttpRequest) -> HttpResponseBase:
    """Previews the selection or, given a format, downloads it."""
    filters = ExportForm(request.GET)
    context: dict[str, object] = {"filters": filters}
    if not filters.is_valid():
        return render(request, "exports/form.html", context, status=422)
    selection, kind = ExportFilters(**filters.cleaned_data), request.GET.get("format")
    if kind in list(Format):
        with suppress(TooLargeError):  # the preview says why
            return download(export(selection, Format(kind)), "values", Format(kind))
    context |= {
        "documents": approved_documents(selection).count(),
        "preview": first_records(selection, PREVIEW_ROWS),
        "too_many_for_xlsx": too_many_for_xlsx(selection),
    }
    return render(request, "exports/form.html", context, status=413 if kind == Format.XLSX else 200)
