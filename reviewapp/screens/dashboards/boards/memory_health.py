"""The state of memory's facts, and how they fare in use."""

from collections import Counter
from collections.abc import Mapping, Sequence

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from memory.models import Contradiction, Fact, FactStatus, Use
from memory.models.facts import AWAITING_DECISION
from reviewapp.exports.selection import matching
from reviewapp.memory_admin.waiting import SOON, expiring_soon
from reviewapp.screens.dashboards.rates import Rate
from reviewapp.screens.dashboards.report import (
    Cell,
    Chart,
    Column,
    Panel,
    Report,
    Stat,
    count,
    label_column,
    out_of,
    share,
    words,
)
from reviewapp.screens.dashboards.selected_rows import Scope, address
from reviewapp.web.display import day

MOST_SHOWN = 10
_FACT_COLUMNS = (label_column("Fact"), label_column("For"))


def uses(scope: Scope) -> QuerySet[Use]:
    chosen = scope.selection
    wanted = matching(
        filing__issuer=chosen.issuer,
        filing__doc_type=chosen.doc_type and chosen.doc_type.name,
        fact__field=chosen.field and chosen.field.name,
    )
    return Use.objects.filter(wanted, chosen.during("filing__approved_at"))


def contradictions(scope: Scope) -> QuerySet[Contradiction]:
    chosen = scope.selection
    wanted = matching(
        issuer=chosen.issuer,
        episode__doc_type=chosen.doc_type and chosen.doc_type.name,
        fact__field=chosen.field and chosen.field.name,
    )
    return Contradiction.objects.filter(wanted, chosen.during("created_at")).exclude(episode=None)


def build(scope: Scope) -> Report:
    states = Counter(dict(_facts(scope).values_list("status").annotate(Count("pk"))))
    expiring = expiring_soon().filter(matching(**_filters(scope)))
    panels = [_by_state(scope, states), _expiring(expiring), _most_used(scope), _most_contradicted(scope)]
    return Report(_stats(scope, states, expiring.count()), panels)


def _filters(scope: Scope) -> dict[str, object]:
    chosen = scope.selection
    return {
        "issuer": chosen.issuer and chosen.issuer.pk,
        "doc_type": chosen.doc_type and chosen.doc_type.name,
        "field": chosen.field and chosen.field.name,
    }


def _facts(scope: Scope) -> QuerySet[Fact]:
    return Fact.objects.filter(matching(**_filters(scope))).exclude(collection__enabled=False)


def _search(scope: Scope, status: str) -> str:
    return address("memory:search", status=status, **_filters(scope))


def _stats(scope: Scope, states: Mapping[str, int], expiring: int) -> list[Stat]:
    kept = Rate(**uses(scope).aggregate(part=Count("pk", filter=Q(kept=True)), whole=Count("*")))
    return [
        Stat(
            "Active facts",
            count(states[FactStatus.ACTIVE], _search(scope, FactStatus.ACTIVE)),
            f"of {sum(states.values()):,} in all",
            "Facts that fill values without a flag. States are as of now, so the dates do not apply; a type or an "
            "issuer selects the facts that are scoped to it. Collections that are switched off are left out.",
        ),
        Stat(
            "Awaiting a decision",
            count(sum(states[status] for status in AWAITING_DECISION), address("memory:inbox")),
            ", ".join(f"{states[status]:,} {status.value}" for status in AWAITING_DECISION),
            "Facts in the admins' inbox. Until they are decided, pending and expired facts only suggest values, and "
            "suspended ones do nothing.",
        ),
        Stat(
            "Expiring soon",
            count(expiring, address("memory:inbox", show="soon")),
            f"within {SOON.days} days",
            "Active facts that will soon need reconfirming.",
        ),
        Stat(
            "Uses that stood",
            share(kept, scope.link("overruled")),
            f"{out_of(kept)} uses",
            "A use is one fact shaping one value of an approved document. It stood if the reviewer left the value.",
            "%",
        ),
    ]


def _by_state(scope: Scope, states: Mapping[str, int]) -> Panel:
    rows = [[words(status.label), count(states[status], _search(scope, status))] for status in FactStatus]
    return Panel(
        "Facts by state",
        "As of now.",
        [label_column("State"), Column("Facts")],
        rows if any(states.values()) else [],
        Chart("bar", ("Facts",), ("memory",)),
        empty="There is no fact yet. A lesson becomes one when enough approved documents bear it out.",
    )


def _described(fact: Fact) -> Sequence[Cell]:
    reach = fact.issuer.name if fact.issuer else "Every issuer"
    return words(fact.sentence, address("memory:fact", fact.pk)), words(reach)


def _loaded(facts: QuerySet[Fact]) -> QuerySet[Fact]:
    return facts.select_related("issuer").only("sentence", "status", "expires_at", "issuer__name")


def _expiring(facts: QuerySet[Fact]) -> Panel:
    soonest = _loaded(facts).order_by("expires_at", "pk")[:MOST_SHOWN]
    return Panel(
        "Expiring soon",
        f"The first {MOST_SHOWN} of the active facts that run out within {SOON.days} days.",
        [*_FACT_COLUMNS, Column("Expires")],
        [[*_described(fact), Cell(day(fact.expires_at), timezone.localdate(fact.expires_at))] for fact in soonest],
        empty=f"No active fact expires within {SOON.days} days.",
    )


def _most_used(scope: Scope) -> Panel:
    counted = uses(scope).values_list("fact").annotate(times=Count("*"), overruled=Count("pk", filter=Q(kept=False)))
    top = list(counted.order_by("-times", "fact")[:MOST_SHOWN])
    facts = _loaded(Fact.objects.all()).in_bulk([pk for pk, *_ in top])
    return Panel(
        "Most used",
        "Facts by the number of approved values that they shaped.",
        [*_FACT_COLUMNS, Column("Uses"), Column("Overruled")],
        [
            [
                *_described(facts[pk]),
                count(times, scope.link("shaped", fact=pk)),
                count(overruled, scope.link("overruled", fact=pk)),
            ]
            for pk, times, overruled in top
        ],
        wide=True,
        empty="No fact has shaped an approved value.",
    )


def _most_contradicted(scope: Scope) -> Panel:
    counted = contradictions(scope).values_list("fact").annotate(times=Count("*"))
    top = list(counted.order_by("-times", "fact")[:MOST_SHOWN])
    facts = _loaded(Fact.objects.all()).in_bulk([pk for pk, _ in top])
    return Panel(
        "Most contradicted",
        "Facts by the number of corrections that went against them.",
        [*_FACT_COLUMNS, label_column("State"), Column("Times")],
        [
            [
                *_described(facts[pk]),
                words(facts[pk].get_status_display()),
                count(times, scope.link("contradicted", fact=pk)),
            ]
            for pk, times in top
        ],
        wide=True,
        empty="No reviewer has contradicted a fact.",
    )
