"""The queries behind a brief. Each filters by scope in SQL, so none slows down as memory grows."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import msgspec
from django.db.models import F, QuerySet, TextField, Window
from django.db.models.functions import Cast, RowNumber

from extraction.brief import Advice, Omission, Reach
from extraction.lessons.kinds import LOCATING
from extraction.values import Influence
from memory.advice import advice_from_fact, why_unused
from memory.models import Collection, Fact, Finding, IssuerSummary
from memory.models.facts import BLOCKED, RETIRED
from memory.scopes import Scope, resting

_FINDINGS_A_FIELD = 30


@dataclass(frozen=True, slots=True)
class BriefItem:
    """Advice with what ranks it, or with the reason that it cannot be used."""

    advice: Advice
    key: str
    seen_at: datetime
    support: int
    rank: int = 0
    unused: str | None = None
    fact: Fact | None = None

    def omitted(self, reason: str) -> Omission:
        return Omission(self.advice.influence.sentence, reason, self.advice.influence.fact_id)


class FindingRow(NamedTuple):
    """A finding as a plain row. A brief reads hundreds, and making a model or a lesson of each would be too slow."""

    pk: int
    episode_id: int
    field: str
    doc_type: str
    kind: str
    key: str
    rank: int
    seen_at: datetime
    sentence: str
    rule_json: str
    collection: str | None
    enabled: bool | None


def facts_for(scope: Scope, fields: Sequence[str], collections: Container[str] | None) -> list[BriefItem]:
    facts = scope.covering_facts(carried=True).filter(field__in=fields).exclude(status__in=RETIRED)
    items = []
    for fact in facts.select_related("collection"):
        advice, collection = advice_from_fact(fact, scope), fact.collection or Collection()
        unused = why_unused(fact) or ("This issuer is an exception to the fact." if fact.excepted else None)
        if fact.authored and advice.reach.is_carried:
            unused = "A person gave the fact to another type of document."
        unused = unused or why_filtered(collections, collection.name, collection.enabled)
        items.append(BriefItem(advice, fact.key, fact.updated_at, fact.support, unused=unused, fact=fact))
    return items


def episodes_for(scope: Scope, fields: Sequence[str], collections: Container[str] | None) -> list[BriefItem]:
    """One suggestion for each lesson in the issuer's findings. Documents with no known issuer count as one issuer."""
    findings, governing = _newest_findings(scope, fields), governing_facts(issuer=scope.issuer_id)
    taught: dict[tuple[int, str], set[str]] = defaultdict(set)
    for finding in findings:
        taught[finding.episode_id, finding.field].add(finding.key)
    lessons: dict[tuple[str, str, str, str | None], list[FindingRow]] = defaultdict(list)
    for finding in findings:
        unused = why_filtered(collections, finding.collection or "", finding.enabled is not False)
        unused = unused or why_governed(finding, governing[finding.pk], taught[finding.episode_id, finding.field])
        lessons[finding.field, finding.doc_type, finding.key, unused].append(finding)
    return [suggestion_of(same, scope, unused) for (*_, unused), same in lessons.items()]


def suggestions_from(findings: QuerySet[Finding], scope: Scope, collections: Container[str] | None) -> list[BriefItem]:
    """One for each lesson in other issuers' findings."""
    lessons: dict[tuple[str, str, str], list[FindingRow]] = defaultdict(list)
    for finding in newest_rows(findings):
        if not why_filtered(collections, finding.collection or "", finding.enabled is not False):
            lessons[finding.field, finding.doc_type, finding.key].append(finding)
    # The oldest speaks for the rest, so that one more of the same has no waiting document read again.
    return [suggestion_of(same[::-1], scope, None) for same in lessons.values()]


def _newest_findings(scope: Scope, fields: Sequence[str]) -> list[FindingRow]:
    own = Finding.objects.filter(issuer=scope.issuer_id, layout=None)
    return newest_rows(own.filter(field__in=fields, doc_type__in=scope.related_types))


def newest_rows(findings: QuerySet[Finding]) -> list[FindingRow]:
    rows = findings.filter(~resting(), standing=True, refuted_by=None).annotate(
        age=Window(RowNumber(), partition_by=["field", "doc_type"], order_by=["-seen_at", "rank"]),
        rule_json=Cast("rule", TextField()),
        collection=F("episode__collection__name"),
        enabled=F("episode__collection__enabled"),
    )
    newest = rows.filter(age__lte=_FINDINGS_A_FIELD).order_by("-seen_at", "rank")
    return [FindingRow(*row) for row in newest.values_list(*FindingRow._fields)]


def suggestion_of(same: Sequence[FindingRow], scope: Scope, unused: str | None) -> BriefItem:
    """The findings teach one lesson, and the first speaks for them."""
    first = same[0]
    influence = Influence(first.sentence, suggestion=True, episode_ids=tuple(each.episode_id for each in same))
    reach = Reach.ISSUER if first.doc_type == scope.doc_type else Reach.ISSUER_OTHER_TYPE
    advice = Advice(first.field, msgspec.json.decode(first.rule_json), influence, reach)
    return BriefItem(advice, first.key, first.seen_at, len(same), first.rank, unused)


def summary_for(issuer_id: int | None) -> str:
    return IssuerSummary.objects.filter(issuer=issuer_id).values_list("text", flat=True).first() or ""


def governing_facts(**findings: object) -> dict[int, list[Fact]]:
    """By finding, for those that the filter selects."""
    links = Fact.findings.through.objects.filter(finding__in=Finding.objects.filter(standing=True, **findings))
    pairs = list(links.values_list("finding", "fact"))
    facts = Fact.objects.only(
        "status", "issuer", "doc_type", "layout", "authored", "key", "backtest", "struck"
    ).in_bulk({pk for _, pk in pairs})
    governing = defaultdict(list)
    for finding_id, fact_id in pairs:
        governing[finding_id].append(facts[fact_id])
    return governing


def why_governed(finding: FindingRow, facts: Sequence[Fact], taught_together: Container[str]) -> str | None:
    """Why a finding is not suggested: its fact is used instead, or is blocked and must not return as a suggestion."""
    for fact in facts:
        if finding.key in fact.struck:
            return f"A person struck this wording out of fact {fact.pk}."
        if fact.status in BLOCKED:
            return f"Its lesson is fact {fact.pk}, which is {fact.status}."
        # A second place where the same value was printed is still suggested, in case the fact's own row goes missing.
        is_fallback = finding.kind in LOCATING and fact.key != finding.key and fact.key in taught_together
        if fact.authored or (not Scope.of(fact).is_wide and (why_unused(fact) or not is_fallback)):
            return f"Fact {fact.pk} speaks for it."
    return None


def why_filtered(collections: Container[str] | None, collection: str, enabled: bool) -> str | None:
    if not enabled:
        return f"The collection “{collection}” is switched off."
    if collections is not None and collection not in collections:
        return "Its collection was not asked for."
    return None
