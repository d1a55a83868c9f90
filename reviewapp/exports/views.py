"""The export screen."""

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_GET

from reviewapp.accounts.permissions import Permission, requires
from reviewapp.errors import TooLargeError
from reviewapp.exports.formats import Format, download, export
from reviewapp.exports.records import approved_documents, first_records
from reviewapp.exports.selection import SelectionForm

PREVIEW_ROWS = 14


@requires(Permission.READ)
@require_GET
def form(request: HttpRequest) -> HttpResponseBase:
    """Previews the selection or, given a format, downloads it."""
    filters = SelectionForm(request.GET)
    context: dict[str, object] = {"filters": filters}
    if not filters.is_valid():
        return render(request, "exports/form.html", context, status=422)
    selection, status = filters.selection(), 200
    if (kind := request.GET.get("format")) in list(Format):
        try:
            return download(export(selection, Format(kind)), "values", Format(kind))
        except TooLargeError as refusal:
            context["refusal"], status = str(refusal), refusal.status
    context["documents"] = approved_documents(selection).count()
    context["preview"] = first_records(selection, PREVIEW_ROWS)
    return render(request, "exports/form.html", context, status=status)
