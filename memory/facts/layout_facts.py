"""Promoting the lessons of a form's layout, and letting each approved form decide between rival lessons."""

from collections import defaultdict

from extraction.brief import Reach
from extraction.fields import FieldSpec
from extraction.lessons.apply_lesson import find_value
from extraction.lessons.kinds import FOR_FORMS
from memory.facts.promotion import merged_for, promote, propose, reassess, usable_findings
from memory.facts.transactions import field_lock, short_transaction
from memory.facts.versions import Action, save_version, set_status
from memory.facts.widening import without_exceptions
from memory.models import Fact, FactStatus, Filing, Finding, Policy
from memory.models.facts import RETIRED
from memory.scopes import Scope, exceptions_to
from memory.shelf import OpenFiling, OpenFilings
from memory.trust.support import supporting

_RECENT_FINDINGS = 120


def decide_between_rivals(opened: OpenFiling, spec: FieldSpec) -> set[str]:
    """Any sender's finding is refuted if it is wrong on this form, while a rival from its own document is right.

    Returns the keys that lost. A lesson with no such rival may be how its sender's forms differ, and so stands.
    """
    filing, approved = opened.filing, opened.filing.approved.get(spec.name)
    on_layout = Finding.objects.filter(layout=filing.layout_id, field=spec.name, standing=True, refuted_by=None)
    newest = list(on_layout.exclude(filing=filing).order_by("-seen_at").only("key", "rule")[:_RECENT_FINDINGS])
    lessons = {each.key: each for each in reversed(newest)}
    if approved is None or len(lessons) < 2:
        return set()
    results = {
        key: find_value(opened.index, spec, each.lesson, Reach.LAYOUT, opened.baseline(spec.name))
        for key, each in lessons.items()
    }
    right = {key for key, result in results.items() if result and spec.handler.same(result.value.text, approved)}
    wrong = {key for key, result in results.items() if result and result.sure and key not in right}
    lost = on_layout.filter(key__in=wrong, episode__in=on_layout.filter(key__in=right).values("episode"))
    keys = set(lost.values_list("key", flat=True))
    lost.update(refuted_by=filing)
    return keys


def promote_on_layout(filing: Filing, field: FieldSpec, files: OpenFilings) -> None:
    """The layout's fact comes first. The sender gets a fact of its own only where that one does not serve it."""
    fact = _promote_for_all(Scope(None, filing.doc_type, filing.layout_id), field, files)
    if filing.issuer_id and fact:
        is_excepted = exceptions_to(fact).filter(issuer=filing.issuer_id).exists()
        if is_excepted or not filing.findings.filter(field=field.name, key=fact.key, standing=True).exists():
            promote(Scope.of(filing), field, files)


@short_transaction
def _promote_for_all(scope: Scope, field: FieldSpec, files: OpenFilings) -> Fact | None:
    """A layout has one learned fact for a field, whether that is a label or a region."""
    with field_lock(field.name):
        live = (scope.live_fact(field.name, kind, "") for kind in sorted(FOR_FORMS))
        fact = next(filter(None, live), None)
        if fact and fact.authored and fact.status != FactStatus.SUSPENDED:
            return fact
        by_key = _evidence_by_key(scope, field, fact)
        best = max(by_key, key=lambda key: _strength(by_key[key]), default=None)
        if fact and fact.status != FactStatus.SUSPENDED and fact.key in by_key:
            is_outdone = best and _strength(by_key[best])[:2] > _strength(by_key[fact.key])[:2]
            if not is_outdone or fact.status not in (FactStatus.CANDIDATE, FactStatus.PENDING):
                fact.findings.add(*_with_rivals(by_key[fact.key]))
                reassess(fact, files, "Another document bears it out.", reworded=merged_for(fact, by_key[fact.key]))
                return fact
        if best and len(supporting(by_key[best])) >= Policy.current().documents_to_propose:
            return _replace(fact, scope, by_key[best], field, files)
        if fact:
            reassess(fact, files, "A rival lesson fitted where this one did not.")
        return None if not fact or fact.status in RETIRED else fact


def _evidence_by_key(scope: Scope, field: FieldSpec, fact: Fact | None) -> dict[str, list[Finding]]:
    """Without what a suspended fact has used up, and without a fact's exceptions."""
    findings = list(usable_findings(scope, field.name)[:_RECENT_FINDINGS])
    if fact and fact.status == FactStatus.SUSPENDED:
        used = set(fact.findings.values_list("pk", flat=True))
        findings = [each for each in findings if each.pk not in used]
    elif fact:
        findings = without_exceptions(findings, fact)
    by_key = defaultdict(list)
    for finding in findings:
        by_key[finding.key].append(finding)
    return by_key


def _with_rivals(evidence: list[Finding]) -> list[Finding]:
    """A fact governs the other explanations of its values too, or they would give them again once it is rejected."""
    same = Finding.objects.filter(layout=evidence[0].layout_id, field=evidence[0].field, standing=True)
    return list(same.filter(episode__in=[each.episode_id for each in evidence]).only("pk"))


def _strength(findings: list[Finding]) -> tuple[int, int, float]:
    """Its senders, its documents, and how well it explained their values."""
    issuers = {each.issuer_id or -each.filing_id for each in findings}
    return len(issuers), len(findings), -sum(each.rank for each in findings) / len(findings)


def _replace(
    old: Fact | None, scope: Scope, evidence: list[Finding], field: FieldSpec, files: OpenFilings
) -> Fact | None:
    if (held := scope.live_fact(field.name, evidence[0].kind, "")) and held != old:
        return held
    fact = old if old and old.kind == evidence[0].kind else Fact(**scope.columns)
    if not (lesson := merged_for(fact, evidence)):
        return old
    if old:
        old.findings.clear()
        old.contradictions.exclude(episode=None).update(is_open=False)
    if old and old is not fact:
        set_status(old, FactStatus.DECAYED)
        save_version(old, Action.DECAYED, reason="Another kind of lesson fits this layout better.")
    propose(fact, lesson, evidence[0].key, _with_rivals(evidence), field, files)
    return fact
