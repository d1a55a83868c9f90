"""Widening a lesson to a document type once enough issuers bear it out."""

from collections import Counter, defaultdict

from extraction.fields import FieldSpec
from extraction.lessons.keys import lesson_key
from extraction.lessons.kinds import Kind, Lesson
from extraction.lessons.learn.merging import Consensus, consensus
from extraction.lessons.wordings import without_wordings, wordings_of
from memory.facts.promotion import Slot, by_slot, propose, reassess, usable_findings
from memory.facts.teachers import wordings_taught
from memory.facts.transactions import field_lock, short_transaction
from memory.models import Fact, FactStatus, Finding, Policy
from memory.scopes import Scope, exceptions_to
from memory.shelf import OpenFilings
from memory.trust.support import supporting

_ISSUERS_A_WORDING, _FINDINGS_AN_ISSUER = 20, 10


@short_transaction
def widen(doc_type: str, field: FieldSpec, slots: set[Slot], files: OpenFilings) -> None:
    """`slots` are those that have new evidence."""
    scope = Scope(doc_type=doc_type)
    with field_lock(field.name):
        for slot, findings in _newest_of_each_wording(scope, field.name).items():
            if slot in slots:
                _widen_group(scope, field, findings, files)


def findings_agreeing_with(fact: Fact) -> list[Finding]:
    """The evidence that widening would give a wide fact today, as far as it is for the wordings that the fact has."""
    findings = _newest_of_each_wording(Scope.of(fact), fact.field)[fact.kind, fact.subject]
    findings = without_exceptions(findings, fact)
    if fact.layout_id:
        return [each for each in findings if each.key == fact.key]
    agreed = _consensus(findings, fact.lesson)
    behind = [findings[index] for index in agreed.behind] if agreed and agreed.continues else []
    if fact.kind not in (Kind.ROW, Kind.ANCHOR, Kind.PHRASE, Kind.CLASS):
        return behind
    keys = wordings_of(fact.lesson).keys()
    return [each for each in behind if keys & wordings_taught(each.lesson)]


def _newest_of_each_wording(scope: Scope, field: str) -> dict[Slot, list[Finding]]:
    """Every wording, however old, with its newest issuers. More of them would only slow learning as memory grows."""
    findings = usable_findings(scope, field)
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    chosen = []
    for pk, key, issuer_id, filing_id in findings.values_list("pk", "key", "issuer", "filing"):
        seen, issuer = counts[key], issuer_id or -filing_id
        if (issuer in seen or len(seen) < _ISSUERS_A_WORDING) and seen[issuer] < _FINDINGS_AN_ISSUER:
            seen[issuer] += 1
            chosen.append(pk)
    return by_slot(findings.filter(pk__in=chosen))


def _widen_group(scope: Scope, field: FieldSpec, findings: list[Finding], files: OpenFilings) -> None:
    fact = scope.live_fact(field.name, findings[0].kind, findings[0].subject)
    if fact and fact.status == FactStatus.SUSPENDED:
        already_used = set(fact.findings.values_list("pk", flat=True))
        findings = [each for each in findings if each.pk not in already_used]
    elif fact:
        findings = without_exceptions(findings, fact)
    known = fact.lesson if fact and fact.status != FactStatus.SUSPENDED else None
    agreed, struck = _consensus(findings, known), fact.struck if fact else []
    # These are linked to the fact only so that they are not suggested.
    silenced = [each for each in findings if each.key in struck]
    if fact:
        fact.findings.add(*silenced)
    if not agreed or not (lesson := without_wordings(agreed.lesson, struck)):
        return
    behind = [findings[index] for index in agreed.behind]
    evidence, key = [each for each in behind if wordings_taught(each.lesson).isdisjoint(struck)], lesson_key(lesson)
    if not evidence:
        return
    if fact and known and agreed.continues:
        if not fact.authored:
            fact.findings.add(*evidence)
            reassess(fact, files, "Another issuer bears it out.", reworded=lesson, key=key)
    elif _is_tested(evidence) and (not fact or fact.status in (FactStatus.CANDIDATE, FactStatus.SUSPENDED)):
        if fact:
            fact.findings.set(silenced)
            fact.contradictions.filter(issuer__in={each.issuer_id for each in evidence}).update(is_open=False)
        propose(fact or Fact(**scope.columns), lesson, key, evidence, field, files)


def _is_tested(evidence: list[Finding]) -> bool:
    """Whether enough issuers' documents could have gone against the lesson."""
    tests = [each for each in evidence if each.tests_lesson]
    issuers = {each.issuer_id or -each.filing_id for each in tests}
    return min(len(issuers), len(supporting(tests))) >= Policy.current().issuers_to_widen


def without_exceptions(findings: list[Finding], fact: Fact) -> list[Finding]:
    excepted = set(exceptions_to(fact).values_list("issuer", flat=True))
    return [each for each in findings if each.issuer_id not in excepted]


def _consensus(findings: list[Finding], known: Lesson | None) -> Consensus | None:
    # A document whose issuer is unknown counts as an issuer of its own.
    taught = [(each.issuer_id or -each.filing_id, each.lesson) for each in findings]
    return consensus(taught, needed=Policy.current().issuers_to_widen, known=known)
