"""Rolling a fact back, striking out a wording and making an exception. A GET shows the backtest, and a POST does it."""

from collections.abc import Mapping

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from extraction.text.punctuation import with_full_stop
from memory.facts.backtest import Backtest
from memory.facts.striking import struck_records
from memory.models import Fact
from memory.scopes import Scope
from memory.trust.records import wording_records
from reviewapp.accounts.roles import Permission
from reviewapp.memory_admin import fact_editing
from reviewapp.memory_admin.lookup import get_fact
from reviewapp.memory_admin.second_review_filter import blind_documents
from reviewapp.screens.memory.backtests import shown_backtest
from reviewapp.screens.memory.version_changes import restored_differences
from reviewapp.screens.memory.views.facts import frame_of
from reviewapp.web.form_handling import go_back, refusal_as_message, seen_version
from reviewapp.web.labels import Labels
from reviewapp.web.permissions import requires, signed_in


@requires(Permission.DECIDE_FACTS, "GET", "POST")
def roll_back(request: HttpRequest, fact_id: int, number: int) -> HttpResponse:
    fact = get_fact(fact_id)
    with refusal_as_message(request):
        if request.method == "GET":
            backtest = fact_editing.backtest_roll_back(fact, number)
            then = get_object_or_404(fact.versions, number=number)
            differences = restored_differences(fact.versions.latest("number"), then, Labels())
            details: dict[str, object] = {"number": number, "differences": differences}
            return _preview(request, "roll_back", fact, backtest, details, Scope.of(then))
        changed = fact_editing.roll_back(
            fact, number, user=signed_in(request), reason=request.POST.get("reason"), version=seen_version(request)
        )
        messages.success(request, f"Rolled back. Version {changed.version} says what version {number} did.")
    return redirect("memory:versions", fact_id)


@requires(Permission.DECIDE_FACTS, "GET", "POST")
def strike_wording(request: HttpRequest, fact_id: int, key: str, *, struck: bool) -> HttpResponse:
    fact = get_fact(fact_id)
    with refusal_as_message(request):
        if request.method == "GET":
            backtest = fact_editing.backtest_striking(fact, key, struck=struck)
            records = wording_records(fact) if struck else struck_records(fact)
            details = {"struck": struck, "wordings": [each for each in records if each.key == key]}
            return _preview(request, "wording", fact, backtest, details, Scope.of(fact))
        user, reason = signed_in(request), request.POST.get("reason")
        fact_editing.strike_wording(fact, key, struck=struck, user=user, reason=reason, version=seen_version(request))
        messages.success(request, f"The wording is {'struck out' if struck else 'restored'}.")
    return go_back(request, reverse("memory:fact", args=[fact_id]))


@requires(Permission.DECIDE_FACTS, "GET", "POST")
def set_exception(request: HttpRequest, fact_id: int) -> HttpResponse:
    fact, given = get_fact(fact_id), request.POST or request.GET
    excepted = "lift" not in given
    with refusal_as_message(request):
        issuer = fact_editing.issuer_named(given.get("issuer", ""))
        if request.method == "GET":
            backtest = fact_editing.backtest_exception(fact, issuer, excepted=excepted)
            details = {"issuer": issuer, "excepted": excepted}
            return _preview(request, "exception", fact, backtest, details, Scope(issuer.pk))
        fact_editing.set_exception(fact, issuer, excepted=excepted, user=signed_in(request), reason=given.get("reason"))
        messages.success(
            request, f"The fact {'no longer' if excepted else 'again'} applies to {with_full_stop(str(issuer))}"
        )
    return redirect("memory:fact", fact_id)


def _preview(
    request: HttpRequest, change: str, fact: Fact, backtest: Backtest, details: Mapping[str, object], scope: Scope
) -> HttpResponse:
    shown = shown_backtest(backtest, fact.field, blind_documents(), scope=scope)
    return render(request, f"memory/change/{change}.html", {**frame_of(fact), **details, "backtest": shown})
