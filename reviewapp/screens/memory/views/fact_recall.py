"""The values that a fact shaped, and calling them back."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST

from reviewapp.accounts.roles import Permission
from reviewapp.documents.models import FieldValue
from reviewapp.memory_admin import fact_recall
from reviewapp.memory_admin.models import Effect, Recall
from reviewapp.screens.memory.views.facts import fact_or_404, frame_of
from reviewapp.web.form_handling import seen_version, telling_refusals, whole_number
from reviewapp.web.permissions import requires, signed_in

_PAGE_SIZE = 50


@requires(Permission.READ)
@require_GET
def values(request: HttpRequest, fact_id: int) -> HttpResponse:
    fact = fact_or_404(fact_id)
    recall = Recall.objects.filter(fact=fact).select_related("ordered_by").first()
    context = frame_of(fact) | {"recall": recall, "in_force": fact_recall.values_in_force(fact).count()}
    if recall:
        counts = recall.effects()
        context |= {"counts": counts, "done": sum(counts.values())}
    if recall and request.GET.get("show") == "changes":
        changes = recall.rereadings.filter(effect__in=(Effect.CHANGES, Effect.SENT_BACK)).order_by("pk")
        page = Paginator(changes.select_related("document__issuer"), _PAGE_SIZE).get_page(request.GET.get("page"))
        return render(request, "memory/fact/values.html", context | {"page": page, "only_changes": True})
    shaped = fact_recall.shaped_values(fact).select_related("document__issuer").order_by("-pk")
    if version := whole_number(request.GET.get("version")):
        shaped = shaped.filter(proposed_json__influences__contains=[{"fact_id": fact.pk, "fact_version": version}])
    values_page = Paginator(shaped, _PAGE_SIZE).get_page(request.GET.get("page"))
    rereadings = fact_recall.visible_rereadings(fact).filter(document__in=[row.document_id for row in values_page])
    reread = {each.document_id: each for each in rereadings}
    rows = [(row, _version_behind(row, fact.pk), reread.get(row.document_id)) for row in values_page]
    context |= {"page": values_page, "rows": rows, "only_version": version}
    return render(request, "memory/fact/values.html", context)


@requires(Permission.DECIDE_FACTS)
@require_POST
def check(request: HttpRequest, fact_id: int) -> HttpResponse:
    with telling_refusals(request):
        fact_recall.start_check(fact_or_404(fact_id))
    return redirect("memory:values", fact_id)


@requires(Permission.DECIDE_FACTS)
@require_POST
def order(request: HttpRequest, fact_id: int) -> HttpResponse:
    with telling_refusals(request):
        fact_recall.order_recall(
            fact_or_404(fact_id),
            user=signed_in(request),
            reason=request.POST.get("reason"),
            version=seen_version(request),
        )
        messages.success(request, "The fact is no longer used, and its documents are being sent back to review.")
    return redirect("memory:values", fact_id)


def _version_behind(row: FieldValue, fact_id: int) -> int | None:
    return next((each.fact_version for each in row.proposed.influences if each.fact_id == fact_id), None)
