"""Memory as a whole: the freeze, the thresholds, collections, export and import."""

from django.contrib import messages
from django.db.models import Count, Q, Sum
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from memory.embeddings import current_embedder
from memory.facts.confidence import Tally
from memory.models import Collection, Fact, FactStatus, IssuerSummary, Policy
from reviewapp.accounts.roles import Permission
from reviewapp.base.errors import InvalidInputError
from reviewapp.exports.formats import Format
from reviewapp.memory_admin import transfer
from reviewapp.memory_admin.models import Import
from reviewapp.memory_admin.policy import set_policy, switch_collection
from reviewapp.screens.memory.forms.policy import PolicyForm
from reviewapp.web.display import counted
from reviewapp.web.downloads import download
from reviewapp.web.form_handling import go_back, refusal_as_message
from reviewapp.web.permissions import requires, signed_in

_IMPORTS_SHOWN = 5


@requires(Permission.READ, "GET")
def settings(request: HttpRequest) -> HttpResponse:
    return _page(request, PolicyForm(instance=Policy.current()))


@requires(Permission.ADMINISTER, "POST")
def change_thresholds(request: HttpRequest) -> HttpResponse:
    form = PolicyForm(request.POST, instance=Policy.current())
    if not form.is_valid():
        return _page(request, form, status=422)
    with refusal_as_message(request):
        set_policy(form.cleaned_data, user=signed_in(request))
        messages.success(request, f"The thresholds are saved. {_effect_on_active_facts(form)}".strip())
    return redirect("memory:settings")


@requires(Permission.ADMINISTER, "POST")
def freeze(request: HttpRequest) -> HttpResponse:
    frozen = request.POST.get("frozen") == "yes"
    set_policy({"frozen": frozen}, user=signed_in(request))
    messages.success(
        request,
        "Memory is frozen."
        if frozen
        else "Memory is unfrozen. The facts and playbooks that wait are being assessed again.",
    )
    return go_back(request, reverse("memory:settings"))


@requires(Permission.ADMINISTER, "POST")
def switch(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection, enabled = get_object_or_404(Collection, pk=collection_id), request.POST.get("enabled") == "yes"
    switch_collection(collection, enabled=enabled, user=signed_in(request))
    messages.success(request, f"“{collection}” is switched {'on' if enabled else 'off'}.")
    return redirect("memory:settings")


@requires(Permission.ADMINISTER, "GET")
def export(request: HttpRequest) -> StreamingHttpResponse:
    return download(
        transfer.exported(user=signed_in(request), with_episodes="episodes" in request.GET), "memory", Format.JSON
    )


@requires(Permission.ADMINISTER, "POST")
def start_import(request: HttpRequest) -> HttpResponse:
    with refusal_as_message(request):
        file = request.FILES.get("file")
        if file is None:
            raise InvalidInputError("Choose a file to import.")
        transfer.start_import(file, collection=request.POST.get("collection"), user=signed_in(request))
        messages.success(request, "The file is sound. Its facts are being tested, and will wait in the inbox.")
    return redirect("memory:settings")


def _effect_on_active_facts(form: PolicyForm) -> str:
    active = Fact.objects.filter(status=FactStatus.ACTIVE).count()
    if "days_to_live" not in form.changed_data or not active:
        return ""
    return (
        f"{counted(active, 'active fact')} will now expire {counted(form.cleaned_data['days_to_live'], 'day')} after "
        "being last confirmed. Any that are past that go to the inbox."
    )


def _page(request: HttpRequest, form: PolicyForm, status: int = 200) -> HttpResponse:
    imports = list(
        Import.objects.defer("content").select_related("collection", "user").order_by("-pk")[:_IMPORTS_SHOWN]
    )
    collections = Collection.objects.annotate(
        fact_count=Count("facts"), pending=Count("facts", filter=Q(facts__status=FactStatus.PENDING))
    )
    context = {
        "form": form,
        "policy": Policy.current(),
        "confidences": [Tally(each, 0).confidence for each in range(1, 5)],
        "collections": collections.order_by("name"),
        "imports": imports,
        "importing": any(each.finished_at is None for each in imports),
        "archive": IssuerSummary.objects.aggregate(issuers=Count("pk"), episodes=Sum("episode_count", default=0)),
        "embedder": current_embedder(),
    }
    return render(request, "memory/settings.html", context, status=status)
