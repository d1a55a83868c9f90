"""The screens for importing approved values."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRefresh

from reviewapp.accounts.roles import Permission
from reviewapp.base.errors import RefusedError
from reviewapp.history_import import importing
from reviewapp.history_import.models import HistoryImport
from reviewapp.web.form_handling import refusal_as_message
from reviewapp.web.paging import page_of
from reviewapp.web.permissions import requires, signed_in


@requires(Permission.ADMINISTER)
def imports(request: HttpRequest) -> HttpResponse:
    error = ""
    if request.method == "POST":
        error = "Choose a file."
        if file := request.FILES.get("file"):
            try:
                sheet = importing.start_preview(file, name=file.name or "", user=signed_in(request))
                return redirect("history_import:import", sheet.pk)
            except RefusedError as refusal:
                error = str(refusal)
    earlier = HistoryImport.objects.defer("content", "preview_json").select_related("user")[:20]
    return render(request, "history_import/imports.html", {"error": error, "earlier": earlier})


@requires(Permission.ADMINISTER)
def one_import(request: HttpRequest, import_id: int) -> HttpResponse:
    sheet = get_object_or_404(HistoryImport, pk=import_id)
    if request.method == "POST":
        with refusal_as_message(request):
            if "check" in request.POST:
                importing.check_again(sheet, user=signed_in(request))
            else:
                failing = sheet.preview.failing if sheet.preview else []
                ticked = set(request.POST.getlist("despite_objections"))
                confirmed = [each.id for each in failing if str(each.id) in ticked]
                importing.confirm(sheet, user=signed_in(request), despite_objections=confirmed)
        return redirect("history_import:import", sheet.pk)
    if "HX-Request" in request.headers:
        return HttpResponse(status=204) if sheet.is_busy else HttpResponseClientRefresh()
    preview, is_open = sheet.preview, sheet.state in importing.UNCONFIRMED
    context: dict[str, object] = {"sheet": sheet, "is_open": is_open}
    if preview and not sheet.is_busy:
        failing = [each for each in preview.failing if is_open or each.id not in sheet.confirmed]
        context |= {"preview": preview, "failing": failing, "page": page_of(request, preview.passing, 50)}
    return render(request, "history_import/import.html", context)
