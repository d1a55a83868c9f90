"""The state of memory's facts, and how they fare in use."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Count, IntegerField, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from memory.models import Contradiction, Fact, FactStatus, FactVersion, Use
from memory.models.facts import AWAITING_DECISION
from memory.playbooks.lookup import playbooks_awaiting_decision
from memory.scopes import resting_facts
from reviewapp.base.queries import matching, on_days
from reviewapp.memory_admin.lookup import EXPIRING, RESTING, WAITING
from reviewapp.memory_admin.waiting_facts import SOON, expiring_soon
from reviewapp.screens.dashboards import cells
from reviewapp.screens.dashboards.cells import ReportCell
from reviewapp.screens.dashboards.counted_rules import CountedRule, count_by_rule
from reviewapp.screens.dashboards.report import Chart, Column, Report, ReportPanel, Stat, label_column
from reviewapp.screens.dashboards.selected_rows import SelectedRows
from reviewapp.tallies.rates import Rate
from reviewapp.web.display import counted, day
from reviewapp.web.links import url_for

MOST_SHOWN = 10
_FACT_COLUMNS = (label_column("Fact"), label_column("For"))


def uses(selected: SelectedRows) -> QuerySet[Use]:
    wanted = matching(
        filing__issuer=selected.issuer_id, filing__doc_type=selected.doc_type_name, fact__field=selected.field_name
    )
    return Use.objects.filter(
        wanted, on_days("filing__approved_at", selected.selection.since, selected.selection.until)
    )


def contradictions(selected: SelectedRows) -> QuerySet[Any]:
    """Like a use, each has the `version` of its fact that it is about."""
    wanted = matching(
        issuer=selected.issuer_id, episode__doc_type=selected.doc_type_name, fact__field=selected.field_name
    )
    found = Contradiction.objects.filter(
        wanted, on_days("created_at", selected.selection.since, selected.selection.until)
    )
    in_force = FactVersion.objects.filter(fact=OuterRef("fact"), created_at__lt=OuterRef("created_at"))
    return found.exclude(episode=None).annotate(
        version=Coalesce(in_force.order_by("-number").values("number")[:1], 1, output_field=IntegerField())
    )


def build(selected: SelectedRows) -> Report:
    rests = resting_facts()
    states = Counter(dict(_facts(selected).filter(~rests).values_list("status").annotate(Count("pk"))))
    states[RESTING] = _facts(selected).filter(rests).count()
    expiring = expiring_soon().filter(matching(**_filters(selected)))
    panels = [_by_state(selected, states), _expiring(expiring), _most_used(selected), _most_contradicted(selected)]
    return Report(_stats(selected, states, expiring.count()), panels)


def _filters(selected: SelectedRows) -> dict[str, object]:
    return {"issuer": selected.issuer_id, "doc_type": selected.doc_type_name, "field": selected.field_name}


def _facts(selected: SelectedRows) -> QuerySet[Fact]:
    return Fact.objects.filter(matching(**_filters(selected))).exclude(collection__enabled=False)


def _search(selected: SelectedRows, status: str) -> str:
    return url_for("memory:search", status=status, on="yes", **_filters(selected))


def _stats(selected: SelectedRows, states: Mapping[str, int], expiring: int) -> list[Stat]:
    kept = Rate(**uses(selected).aggregate(part=Count("pk", filter=Q(kept=True)), whole=Count("*")))
    # The inbox has no filters, so with any of them set the facts are opened in the search.
    is_narrowed = any(_filters(selected).values())
    playbooks = 0 if is_narrowed else playbooks_awaiting_decision().count()
    waiting = [f"{states[status]:,} {status.value}" for status in AWAITING_DECISION]
    return [
        Stat(
            "Active facts",
            cells.count(states[FactStatus.ACTIVE], _search(selected, FactStatus.ACTIVE)),
            f"of {sum(states.values()):,} in all",
            "Facts that can fill values with no flag. States are as of now, so the dates do not apply; a type or an "
            "issuer selects the facts that are scoped to it. Collections that are switched off are left out.",
        ),
        Stat(
            "Awaiting a decision",
            cells.count(
                sum(states[status] for status in AWAITING_DECISION) + playbooks,
                _search(selected, WAITING) if is_narrowed else url_for("memory:inbox"),
            ),
            ", ".join([*waiting, counted(playbooks, "playbook")] if playbooks else waiting),
            "Facts and playbooks in the admins' inbox; with a type, an issuer or a field chosen, only facts. Until "
            "they are decided, pending and expired facts only suggest values, and suspended ones do nothing.",
        ),
        Stat(
            "Expiring soon",
            cells.count(expiring, _search(selected, EXPIRING) if is_narrowed else url_for("memory:inbox", show="soon")),
            f"within {SOON.days} days",
            "Active facts that will soon need reconfirming.",
        ),
        Stat(
            "Uses that stood",
            cells.share(kept, selected.link("stood")),
            f"{kept.basis} uses",
            "A use is one fact shaping one value of an approved document. It stood if the reviewer left the value.",
            "%",
        ),
    ]


def _by_state(selected: SelectedRows, states: Mapping[str, int]) -> ReportPanel:
    shown = [*FactStatus.values, RESTING] if states[RESTING] else FactStatus.values
    rows = [[cells.text(each.capitalize()), cells.count(states[each], _search(selected, each))] for each in shown]
    return ReportPanel(
        "Facts by state",
        "As of now.",
        [label_column("State"), Column("Facts")],
        rows if any(states.values()) else [],
        Chart("bar", {"Facts": "memory"}),
        empty="There is no fact yet. A lesson becomes one when enough approved documents bear it out.",
    )


def _fact_cells(fact: Fact) -> Sequence[ReportCell]:
    reach = fact.issuer.name if fact.issuer else "Every issuer"
    reach += f" · {fact.layout}" if fact.layout else ""
    return cells.text(fact.sentence, url_for("memory:fact", fact.pk)), cells.text(reach)


def _for_listing(facts: QuerySet[Fact]) -> QuerySet[Fact]:
    shown = ("sentence", "status", "expires_at", "issuer__name", "layout__name")
    return facts.select_related("issuer", "layout").only(*shown)


def _expiring(facts: QuerySet[Fact]) -> ReportPanel:
    soonest = _for_listing(facts).order_by("expires_at", "pk")[:MOST_SHOWN]
    return ReportPanel(
        "Expiring soon",
        f"The first {MOST_SHOWN} of the active facts that run out within {SOON.days} days.",
        [*_FACT_COLUMNS, Column("Expires")],
        [
            [*_fact_cells(fact), ReportCell(day(fact.expires_at), timezone.localdate(fact.expires_at))]
            for fact in soonest
        ],
        empty=f"No active fact expires within {SOON.days} days.",
    )


def _rule_cells(rule: CountedRule) -> Sequence[ReportCell]:
    sentence, reach = _fact_cells(rule.fact)
    if rule.is_current:
        return sentence, reach
    return cells.text(
        f"Earlier rule: {rule.sentence}", url_for("memory:version", rule.fact.pk, rule.first.number)
    ), reach


def _most_used(selected: SelectedRows) -> ReportPanel:
    rules = count_by_rule(uses(selected), MOST_SHOWN, overruled=Count("pk", filter=Q(kept=False)))
    return ReportPanel(
        "Most used",
        "Facts by the number of approved values that they shaped. Each rule that a fact has had is counted apart.",
        [*_FACT_COLUMNS, Column("Uses"), Column("Overruled")],
        [
            [
                *_rule_cells(rule),
                cells.count(rule.counts["times"], selected.link("shaped", **rule.filters)),
                cells.count(rule.counts["overruled"], selected.link("overruled", **rule.filters)),
            ]
            for rule in rules
        ],
        wide=True,
        empty="No fact has shaped an approved value.",
    )


def _most_contradicted(selected: SelectedRows) -> ReportPanel:
    return ReportPanel(
        "Most contradicted",
        "Facts by the number of corrections that went against them. Each rule that a fact has had is counted apart.",
        [*_FACT_COLUMNS, label_column("State"), Column("Times")],
        [
            [
                *_rule_cells(rule),
                cells.text(rule.state),
                cells.count(rule.counts["times"], selected.link("contradicted", **rule.filters)),
            ]
            for rule in count_by_rule(contradictions(selected), MOST_SHOWN)
        ],
        wide=True,
        empty="No reviewer has contradicted a fact.",
    )
