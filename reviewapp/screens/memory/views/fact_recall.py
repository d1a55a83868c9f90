"""The values that a fact shaped, and the fact recall that takes it back from them."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from reviewapp.accounts.roles import Permission
from reviewapp.documents.models import FieldValue
from reviewapp.memory_admin import fact_recall
from reviewapp.memory_admin.lookup import get_fact
from reviewapp.memory_admin.models import Effect, Recall
from reviewapp.screens.memory.views.facts import frame_of
from reviewapp.web.form_handling import refusal_as_message, seen_version, whole_number
from reviewapp.web.paging import page_of
from reviewapp.web.permissions import requires, signed_in

_PAGE_SIZE = 50


@requires(Permission.READ, "GET")
def values(request: HttpRequest, fact_id: int) -> HttpResponse:
    fact = get_fact(fact_id)
    recall = Recall.objects.filter(fact=fact).select_related("ordered_by").first()
    context = frame_of(fact) | {"recall": recall, "in_force": fact_recall.values_in_force(fact).count()}
    if recall:
        counts = recall.effects()
        context |= {"counts": counts, "done": sum(counts.values())}
    if recall and request.GET.get("show") == "changes":
        changes = fact_recall.visible_rereadings(fact).filter(effect__in=(Effect.CHANGES, Effect.SENT_BACK))
        page = page_of(request, changes.select_related("document__issuer").order_by("pk"), _PAGE_SIZE)
        return render(request, "memory/recall/values.html", context | {"page": page, "only_changes": True})
    shaped = fact_recall.shaped_values(fact).select_related("document__issuer").order_by("-pk")
    if version := whole_number(request.GET.get("version")):
        shaped = shaped.filter(proposed_json__influences__contains=[{"fact_id": fact.pk, "fact_version": version}])
    values_page = page_of(request, shaped, _PAGE_SIZE)
    rereadings = fact_recall.visible_rereadings(fact).filter(document__in=[row.document_id for row in values_page])
    reread = {each.document_id: each for each in rereadings}
    rows = [(row, _version_behind(row, fact.pk), reread.get(row.document_id)) for row in values_page]
    context |= {"page": values_page, "rows": rows, "only_version": version}
    return render(request, "memory/recall/values.html", context)


@requires(Permission.DECIDE_FACTS, "POST")
def check(request: HttpRequest, fact_id: int) -> HttpResponse:
    fact = get_fact(fact_id)
    with refusal_as_message(request):
        fact_recall.start_check(fact)
    return redirect("memory:values", fact_id)


@requires(Permission.DECIDE_FACTS, "POST")
def order(request: HttpRequest, fact_id: int) -> HttpResponse:
    fact = get_fact(fact_id)
    with refusal_as_message(request):
        fact_recall.order_recall(
            fact,
            user=signed_in(request),
            reason=request.POST.get("reason"),
            version=seen_version(request),
        )
        messages.success(request, "The fact is no longer used, and its documents are being sent back to review.")
    return redirect("memory:values", fact_id)


def _version_behind(row: FieldValue, fact_id: int) -> int | None:
    return next((each.fact_version for each in row.proposed.influences if each.fact_id == fact_id), None)
