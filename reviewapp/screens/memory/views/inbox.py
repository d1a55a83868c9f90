"""The facts and playbooks that wait for a decision, and the decisions about facts."""

from dataclasses import dataclass

from django.contrib import messages
from django.core.paginator import Page
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse

from memory.models import Fact, FactStatus, Policy
from memory.models.facts import AWAITING_DECISION
from memory.playbooks.lookup import playbooks_awaiting_decision
from memory.scopes import with_resting
from reviewapp.accounts.roles import Permission
from reviewapp.base.errors import InvalidInputError
from reviewapp.memory_admin import fact_decisions
from reviewapp.memory_admin.lesson_values import count_unrecalled
from reviewapp.memory_admin.lookup import get_fact
from reviewapp.memory_admin.playbook_editing import find_version
from reviewapp.memory_admin.waiting_facts import SOON, awaiting_decision, expiring_soon
from reviewapp.screens.memory.cards import DECISIONS, card_of, decisions_for
from reviewapp.screens.memory.inbox_lines import InboxLine, fact_lines, playbook_lines
from reviewapp.web.display import counted
from reviewapp.web.form_handling import go_back, refusal_as_message, seen_version, whole_number
from reviewapp.web.labels import Labels
from reviewapp.web.paging import page_of
from reviewapp.web.permissions import requires, signed_in

PAGE_SIZE = 50
_MOST_EVIDENCE = 2
_REFUSALS_SHOWN = 3


@dataclass(frozen=True, slots=True)
class InboxTab:
    name: str
    label: str
    facts: QuerySet[Fact]

    @property
    def breaking_nothing(self) -> QuerySet[Fact]:
        """Those due to be reconfirmed whose backtest breaks nothing."""
        return self.facts.filter(status__in=(FactStatus.EXPIRED, FactStatus.ACTIVE), backtest__broken=0)


def _tabs() -> dict[str, InboxTab]:
    # Reverse alphabetical order of status puts suspended facts first, then pending, then expired.
    waiting = awaiting_decision().order_by("-status", "updated_at", "pk")
    tabs = [
        InboxTab("", "All waiting", waiting),
        *(InboxTab(status, status.label, waiting.filter(status=status)) for status in AWAITING_DECISION),
        InboxTab("soon", "Expiring soon", expiring_soon().order_by("expires_at", "pk")),
    ]
    return {tab.name: tab for tab in tabs}


@requires(Permission.READ, "GET")
def inbox(request: HttpRequest) -> HttpResponse:
    tabs = _tabs()
    tab = tabs.get(request.GET.get("show", ""), tabs[""])
    counts = dict(awaiting_decision().values_list("status").annotate(Count("pk")))
    counts |= {"": sum(counts.values()), "soon": expiring_soon().count()}
    playbooks = dict.fromkeys(("", FactStatus.PENDING), playbooks_awaiting_decision().count())
    totals = {name: counts.get(name, 0) + playbooks.get(name, 0) for name in tabs}
    page, policy = page_of(request, [], PAGE_SIZE, count=totals[tab.name]), Policy.current()
    lines = _lines_on(page, tab, counts.get(tab.name, 0), policy)
    context = {
        "tabs": [(each, totals[each.name]) for each in tabs.values()],
        "facts_waiting": totals[""],
        "tab": tab,
        "page": page,
        "lines": lines,
        "labels": Labels(),
        "decisions": decisions_for(*{line.status for line in lines if line.fact}),
        "all_decisions": DECISIONS.values(),
        "breaking_nothing": min(tab.breaking_nothing.count(), fact_decisions.MOST_AT_ONCE),
        "policy": policy,
        "soon": SOON.days,
    }
    return render(request, "memory/inbox/page.html", context)


def _lines_on(page: "Page[InboxLine]", tab: InboxTab, fact_count: int, policy: Policy) -> list[InboxLine]:
    """Playbooks follow the tab's facts, and are paged with them."""
    start, end = (page.number - 1) * PAGE_SIZE, page.end_index()
    facts = with_resting(tab.facts).select_related("issuer", "collection", "layout").defer("embedding")[start:end]
    playbooks = playbooks_awaiting_decision().select_related("playbook__issuer").order_by("created_at", "pk")
    following = playbooks[max(start - fact_count, 0) : max(end - fact_count, 0)]
    return fact_lines(list(facts), policy) + playbook_lines(following, policy)


@requires(Permission.READ, "GET")
def fact_evidence(request: HttpRequest, fact_id: int) -> HttpResponse:
    card = card_of(get_fact(fact_id), most_evidence=_MOST_EVIDENCE)
    return render(request, "memory/inbox/fact_evidence.html", {"card": card})


@requires(Permission.READ, "GET")
def playbook_evidence(request: HttpRequest, version_id: int) -> HttpResponse:
    return render(request, "memory/inbox/playbook_evidence.html", {"version": find_version(version_id)})


@requires(Permission.DECIDE_FACTS, "POST")
def decide(request: HttpRequest, fact_id: int) -> HttpResponse:
    decision = request.POST.get("decision", "")
    with refusal_as_message(request):
        fact = fact_decisions.decide(
            fact_id, decision, user=signed_in(request), reason=request.POST.get("reason"), version=seen_version(request)
        )
        messages.success(request, f"{DECISIONS[decision].done.capitalize()}: {fact.sentence}")
        if count_unrecalled(fact):
            return redirect("memory:fact", fact_id)
    return go_back(request, reverse("memory:fact", args=[fact_id]))


@requires(Permission.DECIDE_FACTS, "POST")
def decide_many(request: HttpRequest) -> HttpResponse:
    decision = request.POST.get("decision", "reconfirm")
    with refusal_as_message(request):
        done = fact_decisions.decide_many(
            _chosen(request), decision, user=signed_in(request), reason=request.POST.get("reason")
        )
        if count := len(done.fact_ids):
            messages.success(request, f"{counted(count, 'fact')} {DECISIONS[decision].done}.")
        if count := len(done.refused):
            told = " ".join(f"Fact {pk}: {why}" for pk, why in list(done.refused.items())[:_REFUSALS_SHOWN])
            messages.warning(request, f"{count} fact{pluralize(count, ' was,s were')} passed over. {told}")
    return go_back(request, reverse("memory:inbox"))


def _chosen(request: HttpRequest) -> dict[int, int | None]:
    """The facts that were ticked, each with the version shown, or else all of a tab's that break nothing."""
    if tab := _tabs().get(request.POST.get("all_breaking_nothing", "no tab")):
        chosen: dict[int, int | None] = dict(
            tab.breaking_nothing.values_list("pk", "version")[: fact_decisions.MOST_AT_ONCE]
        )
    else:
        ticked = (each.partition(":") for each in request.POST.getlist("facts"))
        chosen = {pk: whole_number(version) for key, _, version in ticked if (pk := whole_number(key))}
    if not chosen:
        raise InvalidInputError("Tick the facts to decide first.")
    return chosen
