"""Reading, editing, comparing and rolling back playbooks."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from extraction.agent.tools import TOOLS
from memory.issuers.registry import search_issuers
from memory.playbooks.lookup import inherited_plan, plan_for, playbook_of
from memory.playbooks.models import Playbook, PlaybookVersion, VersionStatus
from memory.playbooks.versions import number_in_force
from memory.scopes import Scope
from reviewapp.accounts.roles import Permission
from reviewapp.base.errors import InvalidInputError
from reviewapp.base.text import storable
from reviewapp.catalog.models import OTHER, DocumentType
from reviewapp.memory_admin import playbook_editing
from reviewapp.memory_admin.fact_editing import issuer_named
from reviewapp.screens.playbooks.cards import PlaybookCard, playbook_url, scope_of
from reviewapp.screens.playbooks.forms import PlaybookForm, initial_values
from reviewapp.web import playbook_comparison
from reviewapp.web.form_handling import go_back, refusal_as_form_error, refusal_as_message, seen_version, whole_number
from reviewapp.web.labels import Labels
from reviewapp.web.paging import page_of
from reviewapp.web.permissions import requires, signed_in
from reviewapp.web.playbook_wording import step_in_words

_PAGE_SIZE = 25


@requires(Permission.READ, "GET")
def overview(request: HttpRequest) -> HttpResponse:
    words = storable(request.GET.get("q", "")).strip()
    overrides = Playbook.objects.filter(issuer__in=search_issuers(words)).select_related("issuer")
    if not words:
        # Leave out a playbook with no active or pending version, since it overrides nothing.
        live = PlaybookVersion.objects.filter(status__in=(VersionStatus.ACTIVE, VersionStatus.PENDING))
        overrides = overrides.filter(pk__in=live.values("playbook"))
    page = page_of(request, overrides.order_by("issuer__name", "doc_type"), _PAGE_SIZE)
    types = [playbook_of(Scope(doc_type=each.pk)) for each in DocumentType.objects.exclude(pk=OTHER).order_by("label")]
    context = {
        "types": [(each, plan_for(each.scope)) for each in types],
        "overrides": [(each, plan_for(each.scope)) for each in page],
        "labels": Labels(),
        "page": page,
        "words": words,
        "memory_on": settings.ERRATA_MEMORY,
    }
    return render(request, "playbooks/list.html", context)


@requires(Permission.READ, "GET")
def by_id(request: HttpRequest, playbook_id: int) -> HttpResponse:
    return redirect(playbook_url(get_object_or_404(Playbook, pk=playbook_id)))


@requires(Permission.READ, "GET")
def show(request: HttpRequest, doc_type: str) -> HttpResponse:
    playbook = _playbook(request, doc_type)
    plan, frame = plan_for(playbook.scope), _frame(playbook)
    history = (
        PlaybookVersion.objects.filter(playbook=playbook.pk or 0)
        .select_related("actor", "decided_by")
        .order_by("-number")
    )
    context = {
        "plan": plan,
        "steps": [(step_in_words(step), TOOLS[step.tool].description) for step in plan.steps],
        "settings": playbook_comparison.settings_of(plan),
        "model": settings.ERRATA_LLM_MODEL,
        "card": PlaybookCard(waiting, scope_of(playbook, Labels())) if (waiting := playbook.pending) else None,
        "page": page_of(request, history, _PAGE_SIZE),
    }
    return render(request, "playbooks/show.html", frame | context)


@requires(Permission.ADMINISTER, "GET")
def add_override(request: HttpRequest, doc_type: str) -> HttpResponse:
    playbook = playbook_editing.find_playbook(doc_type, None)
    with refusal_as_message(request):
        issuer = issuer_named(request.GET.get("issuer", ""))
        return redirect(playbook_url(playbook_of(Scope(issuer.pk, doc_type)), "edit"))
    return redirect(playbook_url(playbook))


@requires(Permission.ADMINISTER, "GET", "POST")
def edit(request: HttpRequest, doc_type: str) -> HttpResponse:
    playbook = _playbook(request, doc_type)
    initial = initial_values(plan_for(playbook.scope), playbook.content, number_in_force(playbook))
    form, backtest = PlaybookForm(request.POST or None, initial=initial), None
    with refusal_as_form_error(form):
        if form.is_valid() and "backtest" in request.POST:
            backtest = playbook_editing.preview(playbook, form.content)
        elif form.is_valid():
            reason, version = form.cleaned_data["reason"], form.cleaned_data["version"]
            saved = playbook_editing.edit(
                playbook, form.content, user=signed_in(request), reason=reason, version=version
            )
            messages.success(request, f"Version {saved.number} is in force.")
            return redirect(playbook_url(playbook))
    context = {"form": form, "backtest": backtest, "tools": TOOLS, "inherited": inherited_plan(playbook)}
    return render(request, "playbooks/edit.html", _frame(playbook) | context, status=422 if form.errors else 200)


@requires(Permission.READ, "GET")
def compare(request: HttpRequest, doc_type: str) -> HttpResponse:
    playbook = _playbook(request, doc_type)
    new = whole_number(request.GET.get("to"))
    new = number_in_force(playbook) if new is None else new
    old = whole_number(request.GET.get("from"))
    old = max(new - 1, 0) if old is None else old
    lines = playbook_comparison.compare_versions(playbook, old, new, spell=step_in_words)
    history = list(playbook.versions.order_by("-number")) if playbook.pk else []
    context = {
        "sides": [("from", "From", old), ("to", "To", new)],
        "history": history,
        "lines": lines,
        "differs": any(line.change != "same" for line in lines),
        "backtest": next(
            (playbook_editing.backtest_of(each) for each in history if each.number == new and each.backtest), None
        ),
        "new": new,
    }
    return render(request, "playbooks/compare.html", _frame(playbook) | context)


@requires(Permission.ADMINISTER, "POST")
def roll_back(request: HttpRequest, doc_type: str) -> HttpResponse:
    playbook = _playbook(request, doc_type)
    with refusal_as_message(request):
        if (number := whole_number(request.POST.get("to"))) is None:
            raise InvalidInputError("Choose the version to go back to.")
        reason, version = request.POST.get("reason"), seen_version(request)
        saved = playbook_editing.roll_back(playbook, number, user=signed_in(request), reason=reason, version=version)
        messages.success(request, f"Rolled back. Version {saved.number} is in force.")
    return redirect(playbook_url(playbook))


@requires(Permission.DECIDE_FACTS, "POST")
def decide(request: HttpRequest, version_id: int) -> HttpResponse:
    playbook, decision = playbook_editing.find_version(version_id).playbook, request.POST.get("decision")
    with refusal_as_message(request):
        if decision not in ("approve", "reject"):
            raise InvalidInputError("Approve it or reject it.")
        approved = decision == "approve"
        playbook_editing.decide(
            version_id, approved=approved, user=signed_in(request), reason=request.POST.get("reason")
        )
        messages.success(request, f"{'Approved' if approved else 'Rejected'}: {scope_of(playbook, Labels())}.")
    return go_back(request, playbook_url(playbook))


def _playbook(request: HttpRequest, doc_type: str) -> Playbook:
    issuer = request.GET.get("issuer")
    # An issuer that is not a number becomes 0, which is not found. None would give the type's own playbook.
    return playbook_editing.find_playbook(doc_type, (whole_number(issuer) or 0) if issuer else None)


def _frame(playbook: Playbook) -> dict[str, object]:
    return {"playbook": playbook, "scope": scope_of(playbook, Labels()), "in_force": number_in_force(playbook)}
