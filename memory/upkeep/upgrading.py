"""Assessing what an earlier release stored by today's rules of evidence. Nothing is deleted."""

from collections.abc import Container, Mapping
from dataclasses import replace

from django.db import transaction

from extraction.brief import Reach
from extraction.layout.fixed_words import first_page_phrases
from extraction.lessons.apply_lesson import find_value
from extraction.lessons.kinds import Kind
from extraction.lessons.wordings import wordings_of
from extraction.values import Influence, Value
from memory.episodes.finding_strength import set_strength
from memory.facts.assessment import assess
from memory.facts.transactions import short_transaction
from memory.facts.versions import Action, changing, save_version, set_status
from memory.models import Fact, FactStatus, FactVersion, Filing, Finding, Policy
from memory.models.facts import RETIRED
from memory.shelf import OpenFiling, OpenFilings
from memory.trust.records import record_wording_uses, what_was_kept

_ASSESSED = "An upgrade has changed the rules of evidence."


def upgrade_filing(filing: Filing, proposed: Mapping[str, Value], accepted: Container[str]) -> None:
    """Work out its layout, the strength of its findings, and which wordings gave the values that were proposed."""
    with OpenFilings() as files:
        if not (opened := files.get(filing)):
            return
        phrases = first_page_phrases(opened.document)
        worded = {
            name: replace(value, influences=tuple(_with_wording(each, opened, name) for each in value.influences))
            for name, value in proposed.items()
            if name in filing.approved and name in filing.specs
        }
        with transaction.atomic():
            # A document that has been reopened meanwhile is recorded afresh when it is approved.
            if not Filing.objects.filter(pk=filing.pk, approved_at=filing.approved_at).update(phrases=phrases):
                return
            record_wording_uses(filing, worded, what_was_kept(filing, worded, accepted))
        findings = list(filing.findings.filter(standing=True).select_related("episode"))
        for finding in findings:
            set_strength(finding, opened)
    Finding.objects.bulk_update(findings, ["tests_lesson", "typed"])


@short_transaction
def upgrade_fact(fact: Fact) -> None:
    """A fact that no longer earns its place goes to the inbox, or stays there, with the reason."""
    with changing(fact):
        if fact.status in RETIRED or fact.versions.filter(reason__startswith=_ASSESSED, actor=None).exists():
            return
        assess(fact)
        is_in_use = fact.status in (FactStatus.ACTIVE, FactStatus.PENDING)
        if is_in_use and (objection := _objection(fact)):
            set_status(fact, FactStatus.PENDING)
            fact.vouched_for = False
            save_version(fact, Action.SENT_BACK, reason=f"{_ASSESSED} {objection}")
        else:
            save_version(fact, Action.REASSESSED, reason=_ASSESSED)


def _objection(fact: Fact) -> str | None:
    """A person who approved or wrote the fact saw its backtest then, so only new wrong answers count against it."""
    policy, broken = Policy.current(), fact.backtest["broken"]
    seen = fact.versions.exclude(actor=None).last()
    if broken > (seen.backtest["broken"] if seen else 0):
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


def _with_wording(influence: Influence, opened: OpenFiling, field: str) -> Influence:
    """Of a lesson with several wordings, it is the one that finds the value today."""
    version = FactVersion.objects.filter(fact=influence.fact_id, number=influence.fact_version or 0).first()
    taught = Finding.objects.filter(episode__in=influence.episode_ids, field=field, sentence=influence.sentence)
    if influence.wording or not (source := version or taught.first()) or source.lesson.kind == Kind.GUIDANCE:
        return influence
    first, *others = wordings_of(source.lesson)
    if not others:
        return replace(influence, wording=first)
    reach = Reach.ISSUER if version and version.issuer_pk else Reach.DOC_TYPE
    found = find_value(opened.index, opened.filing.specs[field], source.lesson, reach, opened.baseline(field))
    return replace(influence, wording=found.wording if found else first)
