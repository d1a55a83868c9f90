"""The list of forms' layouts, and the page of one."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from extraction.geometry import Box
from reviewapp.accounts.roles import Permission
from reviewapp.base.text import storable
from reviewapp.memory_admin import layouts
from reviewapp.web.evidence_pictures import picture_of
from reviewapp.web.form_handling import refusal_as_message
from reviewapp.web.labels import Labels
from reviewapp.web.paging import page_of
from reviewapp.web.permissions import requires, signed_in

_LAYOUTS_A_PAGE, _DOCUMENTS_A_PAGE, _MOST_SENDERS = 24, 15, 15


@requires(Permission.READ, "GET")
def list_layouts(request: HttpRequest) -> HttpResponse:
    doc_type = storable(request.GET.get("doc_type", ""))
    page = page_of(request, layouts.listed_layouts(doc_type), _LAYOUTS_A_PAGE)
    context = {"page": page, "summaries": layouts.summaries_of(page), "labels": Labels(), "doc_type": doc_type}
    return render(request, "layouts/list.html", context | {"latest": layouts.LATEST})


@requires(Permission.READ, "GET")
def show(request: HttpRequest, layout_id: int) -> HttpResponse:
    layout = layouts.get_layout(layout_id)
    (summary,) = layouts.summaries_of([layout])
    places = layouts.places_in(summary.example)
    context = {
        "layout": layout,
        "summary": summary,
        "latest": layouts.LATEST,
        "labels": Labels(layout.doc_type),
        "marked": [
            (each.field, _rectangle(each.evidence.figure.box)) for each in places if each.evidence.figure.page == 1
        ],
        "elsewhere": [(e.field, picture_of(summary.example, e.evidence)) for e in places if e.evidence.figure.page > 1],
        "facts": layouts.facts_of(layout),
        "suggestions": layouts.suggestions_of(layout),
        "senders": layouts.senders_of(layout)[:_MOST_SENDERS],
        "more_senders": max(summary.senders - _MOST_SENDERS, 0),
        "page": page_of(request, layouts.filings_of(layout), _DOCUMENTS_A_PAGE, count=summary.documents),
    }
    return render(request, "layouts/show.html", context)


@requires(Permission.ADMINISTER, "POST")
def rename(request: HttpRequest, layout_id: int) -> HttpResponse:
    layout = layouts.get_layout(layout_id)
    with refusal_as_message(request):
        layouts.rename_layout(layout, request.POST.get("name", ""), user=signed_in(request))
        messages.success(request, "The layout is renamed.")
    return redirect("layouts:show", layout_id)


def _rectangle(box: Box) -> dict[str, str]:
    """In SVG's terms."""
    sides = {"x": box.left, "y": box.top, "width": box.right - box.left, "height": box.bottom - box.top}
    return {name: f"{share:.2%}" for name, share in sides.items()}
