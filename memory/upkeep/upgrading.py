"""Assessing what an earlier release stored by today's rules of evidence. Nothing is deleted."""

from collections.abc import Container

from extraction.layout.fixed_words import first_page_phrases
from memory.episodes.finding_strength import set_strength
from memory.facts.assessment import assess
from memory.facts.transactions import short_transaction
from memory.facts.versions import Action, changing, save_version, set_status
from memory.models import Fact, FactStatus, Filing, Finding, Intent, Policy
from memory.models.facts import RETIRED
from memory.shelf import OpenFilings

_ASSESSED = "An upgrade has changed the rules of evidence."


def upgrade_filing(filing: Filing, *, unseen: Container[str]) -> None:
    """Work out its layout and the strength of its findings. `unseen` are the fields that nobody accepted."""
    with OpenFilings() as files:
        if not (opened := files.get(filing)):
            return
        Filing.objects.filter(pk=filing.pk).update(phrases=first_page_phrases(opened.document))
        findings = list(filing.findings.filter(standing=True).select_related("episode"))
        for finding in findings:
            set_strength(finding, opened)
            finding.tests_lesson &= not (finding.episode.intent == Intent.RUN and finding.field in unseen)
    Finding.objects.bulk_update(findings, ["tests_lesson", "typed"])


@short_transaction
def upgrade_fact(fact: Fact) -> None:
    """A fact that no longer earns its place goes to the inbox, or stays there, with the reason."""
    with changing(fact):
        if fact.status in RETIRED:
            return
        known_broken = fact.backtest["broken"]
        assess(fact)
        is_in_use = fact.status in (FactStatus.ACTIVE, FactStatus.PENDING)
        if is_in_use and (objection := _objection(fact, known_broken)):
            set_status(fact, FactStatus.PENDING)
            fact.vouched_for = False
            save_version(fact, Action.SENT_BACK, reason=f"{_ASSESSED} {objection}")
        else:
            save_version(fact, Action.REASSESSED, reason=_ASSESSED)


def _objection(fact: Fact, known_broken: int) -> str | None:
    """A person who approved or wrote the fact knew its old backtest, so only new wrong answers count against it."""
    policy, broken = Policy.current(), fact.backtest["broken"]
    if broken > known_broken:
        return f"It gets {broken} approved {'value' if broken == 1 else 'values'} wrong."
    if fact.authored:
        return None
    if fact.support < policy.documents_to_propose:
        return "Too few of its documents could have gone against it, so it may rest on a coincidence."
    if fact.confidence < policy.pending_from:
        return f"Its confidence is now {fact.confidence:.0%}."
    if fact.status == FactStatus.ACTIVE and not fact.vouched_for and fact.confidence <= policy.active_above:
        return f"Its confidence is now {fact.confidence:.0%}, which is too low to be active without approval."
    return None
