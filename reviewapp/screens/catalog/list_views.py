"""Adding a list of fields to a type, and downloading its list."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from reviewapp.accounts.roles import Permission
from reviewapp.base.errors import RefusedError
from reviewapp.exports.formats import Format
from reviewapp.field_lists.plan import ListPlan, add_list, plan_list
from reviewapp.field_lists.reading import pasted_list, uploaded_list
from reviewapp.field_lists.writing import list_pieces
from reviewapp.screens.catalog.forms import VALUE_TYPES
from reviewapp.screens.catalog.views import type_named
from reviewapp.web.display import counted
from reviewapp.web.downloads import download
from reviewapp.web.form_handling import go_back
from reviewapp.web.permissions import requires, signed_in


@requires(Permission.ADMINISTER, "GET", "POST")
def field_list(request: HttpRequest, name: str) -> HttpResponse:
    """A POST comes from catalog/list_form.html. It is answered with a preview, unless it can `add` the list."""
    doc_type = type_named(name)
    if request.method != "POST":
        return render(request, "catalog/list.html", {"doc_type": doc_type})
    file, text = request.FILES.get("file"), request.POST.get("text", "")
    types = {
        key.removeprefix("type of "): request.POST.get(key, "") for key in request.POST if key.startswith("type of ")
    }
    context: dict[str, object] = {"value_types": VALUE_TYPES, "file": file}
    try:
        if file is not None or text.strip():
            listed = pasted_list(text) if file is None else uploaded_list(file)
            context["plan"] = plan = plan_list(doc_type, listed, types)
            if "add" in request.POST and not plan.problems:
                messages.success(request, _summary(add_list(doc_type, listed, types, user=signed_in(request))))
                return HttpResponseClientRedirect(go_back(request, reverse("catalog:type", args=[name]))["Location"])
    except RefusedError as refusal:
        context["refusal"] = str(refusal)
    return render(request, "catalog/list_preview.html", context)


@requires(Permission.ADMINISTER, "GET")
def download_list(request: HttpRequest, name: str, kind: Format) -> StreamingHttpResponse:
    return download(list_pieces(type_named(name), kind), f"{name}-fields", kind)


def _summary(plan: ListPlan) -> str:
    return f"Added {counted(plan.added, 'field')}{f', and moved {plan.moved} to another group' if plan.moved else ''}."
