"""What a recall would do to the rest of memory, for the admin to read before ordering it."""

from dataclasses import dataclass

from django.db.models import QuerySet

from memory.facts.assessment import evidence_for
from memory.facts.tracing import twins_elsewhere
from memory.models import Fact, Issuer
from memory.models.facts import RETIRED
from reviewapp.documents.models import Status
from reviewapp.memory_admin.fact_recall import visible_rereadings
from reviewapp.memory_admin.lesson_values import lesson_of
from reviewapp.memory_admin.lookup import all_facts
from reviewapp.memory_admin.models import REOPENED_BY_DEFAULT, Recall, Rereading


@dataclass(frozen=True, slots=True)
class EvidenceLoss:
    """How many of a fact's documents stop counting for it until they are approved again."""

    fact: Fact
    documents: int
    # These too, if the filings that taught the recalled lesson are reopened.
    teaching_documents: int


@dataclass(frozen=True, slots=True)
class Consequences:
    rejected_twins: list[Fact]
    excepted_twins: list[Fact]
    # Those that the excepted twins stop applying to.
    issuers: list[Issuer]
    # Other issuers' and layouts' facts that say the same, which stay in force.
    other_twins: list[Fact]
    evidence_losses: list[EvidenceLoss]


def consequences_of(check: Recall) -> Consequences:
    """By memory as it is now, if every value that the check found to change is taken back."""
    lesson = lesson_of(check.fact, check.only_version)
    facts = all_facts().order_by("pk")
    stopped = [*lesson.to_reject, *([check.fact_id] if check.only_version is None else ())]
    return Consequences(
        list(facts.filter(pk__in=lesson.to_reject)),
        list(facts.filter(pk__in=lesson.to_except)),
        list(Issuer.objects.filter(pk__in=lesson.footprint.named_issuers).order_by("name")),
        list(facts.filter(pk__in=twins_elsewhere(lesson))),
        _evidence_losses(check, facts.exclude(status__in=RETIRED).exclude(pk__in=stopped)),
    )


def _evidence_losses(check: Recall, facts: QuerySet[Fact]) -> list[EvidenceLoss]:
    """Reopening a document withdraws all that it taught, about every field."""
    approved = visible_rereadings(check).filter(document__status=Status.APPROVED)
    changing, teaching = _keys(approved.filter(effect__in=REOPENED_BY_DEFAULT)), _keys(approved.filter(taught=True))
    losses = []
    for fact in facts.filter(pk__in=Fact.objects.filter(findings__filing__key__in=changing | teaching)):
        behind = set(evidence_for(fact).values_list("filing__key", flat=True))
        if behind & (changing | teaching):
            losses.append(EvidenceLoss(fact, len(behind & changing), len(behind & teaching)))
    return losses


def _keys(rereadings: QuerySet[Rereading]) -> set[str]:
    return set(map(str, rereadings.values_list("document", flat=True)))
