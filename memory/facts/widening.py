"""Widening a lesson to a document type once enough issuers bear it out."""

from extraction.fields import FieldSpec
from extraction.lessons.keys import lesson_key
from extraction.lessons.learn.merging import consensus
from memory.facts.promotion import Slot, findings_by_slot, propose, reassess
from memory.models import Fact, FactStatus, Finding, Policy
from memory.scopes import Scope, exceptions_to
from memory.shelf import OpenFilings

_RECENT_FINDINGS = 400


def widen(doc_type: str, field: FieldSpec, slots: set[Slot], files: OpenFilings) -> None:
    """`slots` are those that have new evidence. Call it under the field's lock."""
    scope = Scope(doc_type=doc_type)
    for slot, findings in findings_by_slot(scope, field.name, _RECENT_FINDINGS).items():
        if slot in slots:
            _widen_group(scope, field, findings, files)


def _widen_group(scope: Scope, field: FieldSpec, findings: list[Finding], files: OpenFilings) -> None:
    fact = scope.live_fact(field.name, findings[0].kind, findings[0].subject)
    if fact and fact.status == FactStatus.SUSPENDED:
        already_used = set(fact.findings.values_list("pk", flat=True))
        findings = [each for each in findings if each.pk not in already_used]
    elif fact:
        excepted = set(exceptions_to(fact).values_list("issuer", flat=True))
        findings = [each for each in findings if each.issuer_id not in excepted]
    known = fact.lesson if fact and fact.status != FactStatus.SUSPENDED else None
    # A document whose issuer is unknown counts as an issuer of its own.
    taught = [(each.issuer_id or -each.filing_id, each.lesson) for each in findings]
    agreed = consensus(taught, needed=Policy.current().issuers_to_widen, known=known)
    if not agreed:
        return
    evidence, key = [findings[index] for index in agreed.behind], lesson_key(agreed.lesson)
    if fact and known and agreed.continues:
        if not fact.authored:
            fact.findings.add(*evidence)
            reassess(fact, files, "Another issuer bears it out.", reworded=agreed.lesson, key=key)
    elif not fact or fact.status in (FactStatus.CANDIDATE, FactStatus.SUSPENDED):
        if fact:
            fact.findings.clear()
            fact.contradictions.filter(issuer__in={each.issuer_id for each in evidence}).update(is_open=False)
        propose(fact or Fact(**scope.columns), agreed.lesson, key, evidence, field, files)
