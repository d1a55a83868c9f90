"""The facts that wait for a decision, and the decisions."""

from dataclasses import dataclass

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from memory.models import Fact, FactStatus, Policy
from memory.models.facts import AWAITING_DECISION
from memory.playbooks.lookup import playbooks_awaiting_decision
from reviewapp.accounts.roles import Permission
from reviewapp.base.errors import InvalidInputError
from reviewapp.memory_admin import fact_decisions
from reviewapp.memory_admin.fact_recall import count_unrecalled
from reviewapp.memory_admin.waiting import SOON, awaiting_decision, expiring_soon
from reviewapp.screens.memory.cards import DECISIONS, cards_of, decisions_for
from reviewapp.web.form_handling import go_back, seen_version, telling_refusals, whole_number
from reviewapp.web.permissions import requires, signed_in

PAGE_SIZE = 20
_EXHIBITS = 2
_REFUSALS_TOLD = 3


@dataclass(frozen=True, slots=True)
class Tab:
    name: str
    label: str
    facts: QuerySet[Fact]
    statuses: tuple[str, ...]

    @property
    def harmless(self) -> QuerySet[Fact]:
        """Those due to be reconfirmed whose backtest breaks nothing."""
        return self.facts.filter(status__in=(FactStatus.EXPIRED, FactStatus.ACTIVE), backtest__broken=0)


def _tabs() -> dict[str, Tab]:
    # By status, backwards: suspended facts come first, then pending, then the routine of expired ones.
    waiting = awaiting_decision().order_by("-status", "updated_at", "pk")
    tabs = [
        Tab("", "All waiting", waiting, AWAITING_DECISION),
        *(Tab(status, status.label, waiting.filter(status=status), (status,)) for status in AWAITING_DECISION),
        Tab("soon", "Expiring soon", expiring_soon().order_by("expires_at", "pk"), (FactStatus.ACTIVE,)),
    ]
    return {tab.name: tab for tab in tabs}


@requires(Permission.READ)
@require_GET
def inbox(request: HttpRequest) -> HttpResponse:
    tabs = _tabs()
    tab = tabs.get(request.GET.get("show", ""), tabs[""])
    facts = tab.facts.select_related("issuer", "collection").defer("embedding")
    counts = dict(awaiting_decision().values_list("status").annotate(Count("pk")))
    counts |= {"": sum(counts.values()), "soon": expiring_soon().count()}
    paginator = Paginator(facts, PAGE_SIZE)
    paginator.count = counts.get(tab.name, 0)
    page = paginator.get_page(request.GET.get("page"))
    playbooks = dict.fromkeys(("", FactStatus.PENDING), playbooks_awaiting_decision().count())
    context = {
        "tabs": [(each, counts.get(each.name, 0) + playbooks.get(each.name, 0)) for each in tabs.values()],
        "playbooks_waiting": playbooks.get(tab.name, 0),
        "facts_waiting": counts[""] + playbooks[""],
        "tab": tab,
        "page": page,
        "cards": cards_of(page, exhibits=_EXHIBITS),
        "decisions": decisions_for(*{fact.status for fact in page}),
        "all_decisions": DECISIONS.values(),
        "harmless": min(tab.harmless.count(), fact_decisions.MOST_AT_ONCE),
        "policy": Policy.current(),
        "soon": SOON.days,
    }
    return render(request, "memory/inbox.html", context)


@requires(Permission.DECIDE_FACTS)
@require_POST
def decide(request: HttpRequest, fact_id: int) -> HttpResponse:
    decision = request.POST.get("decision", "")
    with telling_refusals(request):
        fact = fact_decisions.decide(
            fact_id, decision, user=signed_in(request), reason=request.POST.get("reason"), version=seen_version(request)
        )
        messages.success(request, f"{DECISIONS[decision].done.capitalize()}: {fact.sentence}")
        if count_unrecalled(fact):
            return redirect("memory:fact", fact_id)
    return go_back(request, reverse("memory:fact", args=[fact_id]))


@requires(Permission.DECIDE_FACTS)
@require_POST
def decide_many(request: HttpRequest) -> HttpResponse:
    decision = request.POST.get("decision", "reconfirm")
    with telling_refusals(request):
        done = fact_decisions.decide_many(
            _chosen(request), decision, user=signed_in(request), reason=request.POST.get("reason")
        )
        if count := len(done.fact_ids):
            messages.success(request, f"{count} fact{pluralize(count)} {DECISIONS[decision].done}.")
        if count := len(done.refused):
            told = " ".join(f"Fact {pk}: {why}" for pk, why in list(done.refused.items())[:_REFUSALS_TOLD])
            messages.warning(request, f"{count} fact{pluralize(count, ' was,s were')} passed over. {told}")
    return go_back(request, reverse("memory:inbox"))


def _chosen(request: HttpRequest) -> dict[int, int | None]:
    """The facts that were ticked, each with the version shown, or else all of a tab's that break nothing."""
    if tab := _tabs().get(request.POST.get("all_harmless", "no tab")):
        chosen: dict[int, int | None] = dict(tab.harmless.values_list("pk", "version")[: fact_decisions.MOST_AT_ONCE])
    else:
        ticked = (each.partition(":") for each in request.POST.getlist("facts"))
        chosen = {pk: whole_number(version) for key, _, version in ticked if (pk := whole_number(key))}
    if not chosen:
        raise InvalidInputError("Tick the facts to decide first.")
    return chosen
