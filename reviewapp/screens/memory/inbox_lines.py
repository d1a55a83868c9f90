"""The inbox's lines. A page of them takes the same few queries however many there are."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.urls import reverse

from extraction.playbook import default_plan
from memory.models import Fact, Issuer, Policy
from memory.playbooks.models import PlaybookVersion
from reviewapp.screens.memory.cards import DecisionButton, decisions_for
from reviewapp.screens.memory.status_text import status_texts, why_pending
from reviewapp.web.playbook_wording import steps_in_short

_PLAYBOOK_DECISIONS = (
    DecisionButton("approve", "approved", "Take these steps from now on."),
    DecisionButton("reject", "rejected", "Keep the present steps."),
)


@dataclass(frozen=True, slots=True)
class InboxLine:
    """A fact, or else a version of a playbook, that waits."""

    html_id: str
    status: str
    sentence: str
    issuer: Issuer | None
    doc_type: str
    why: str
    confidence: float | None
    fixed: int
    broken: int
    decisions: Sequence[DecisionButton]
    evidence_url: str
    decide_url: str
    fact: Fact | None = None


def fact_lines(facts: Sequence[Fact], policy: Policy) -> list[InboxLine]:
    texts = status_texts(facts, policy)
    return [
        InboxLine(
            html_id=f"fact-{fact.pk}",
            status=fact.status,
            sentence=fact.sentence,
            issuer=fact.issuer,
            doc_type=fact.doc_type,
            why=texts[fact.pk].why,
            confidence=fact.confidence,
            fixed=fact.backtest["fixed"],
            broken=fact.backtest["broken"],
            decisions=decisions_for(fact.status),
            evidence_url=reverse("memory:fact_evidence", args=[fact.pk]),
            decide_url=reverse("memory:decide", args=[fact.pk]),
            fact=fact,
        )
        for fact in facts
    ]


def playbook_lines(versions: Iterable[PlaybookVersion], policy: Policy) -> list[InboxLine]:
    return [_playbook_line(version, policy) for version in versions]


def _playbook_line(version: PlaybookVersion, policy: Policy) -> InboxLine:
    fixed, broken = (version.backtest.get(count, 0) for count in ("fixed", "broken"))
    return InboxLine(
        html_id=f"playbook-{version.pk}",
        status=version.status,
        # Beside the default steps, because the present ones would cost a query for each line.
        sentence=steps_in_short(version.content.steps, instead_of=default_plan(version.playbook.doc_type).steps),
        issuer=version.playbook.issuer,
        doc_type=version.playbook.doc_type,
        why=why_pending(confidence=version.confidence or 0, broken=broken, policy=policy),
        confidence=version.confidence,
        fixed=fixed,
        broken=broken,
        decisions=_PLAYBOOK_DECISIONS,
        evidence_url=reverse("memory:playbook_evidence", args=[version.pk]),
        decide_url=reverse("playbooks:decide", args=[version.pk]),
    )
