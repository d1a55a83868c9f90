"""Counting a fact's uses and contradictions by the rule that it had at the time."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Aggregate, Count, Q, QuerySet

from extraction.lessons.sentences import describe
from memory.models import Fact, FactVersion
from memory.scopes import is_resting, with_resting


@dataclass(frozen=True, slots=True)
class CountedRule:
    fact: Fact
    # The first version that had the rule.
    first: FactVersion
    counts: Counter[str] = field(default_factory=Counter)

    @property
    def is_current(self) -> bool:
        return bool(self.first.rule == self.fact.rule)

    @property
    def sentence(self) -> str:
        return describe(self.first.lesson, self.fact.field_label)

    @property
    def state(self) -> str:
        if not self.is_current:
            return "Replaced"
        return "Resting" if is_resting(self.fact) else self.fact.get_status_display()

    @property
    def filters(self) -> dict[str, int]:
        return {"fact": self.fact.pk, "version": self.first.number}


def count_by_rule(rows: QuerySet[Any], most_facts: int, **more: Aggregate) -> list[CountedRule]:
    """The rules of the facts that have the most rows, with "times" for their number. Each row has a `version`."""
    totals = rows.values_list("fact").annotate(times=Count("*")).order_by("-times", "fact")
    top = [pk for pk, _ in totals[:most_facts]]
    facts = with_resting(Fact.objects.select_related("issuer").defer("embedding", "backtest")).in_bulk(top)
    rules: dict[tuple[int, str], CountedRule] = {}
    by_version = {}
    for version in FactVersion.objects.filter(fact__in=top).only("fact", "number", "rule"):
        rule = rules.setdefault((version.fact_id, repr(version.rule)), CountedRule(facts[version.fact_id], version))
        by_version[version.fact_id, version.number] = rule
    for counts in rows.filter(fact__in=top).values("fact", "version").annotate(times=Count("*"), **more):
        if counted := by_version.get((counts.pop("fact"), counts.pop("version"))):
            counted.counts.update(counts)
    return sorted((each for each in rules.values() if each.counts), key=lambda each: -each.counts["times"])


def with_rule_of(fact_id: int, number: int) -> Q:
    """A filter for the rows about any version that has the same rule as this one."""
    versions = FactVersion.objects.filter(fact=fact_id)
    return Q(version__in=versions.filter(rule__in=versions.filter(number=number).values("rule")).values("number"))
