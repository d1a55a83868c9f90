"""Which findings a fact governs after a person has changed it."""

from extraction.lessons.kinds import competing_kinds
from extraction.lessons.wordings import wordings_of
from memory.facts.teachers import wordings_taught
from memory.models import Fact, Finding
from memory.scopes import Scope


def findings_teaching(fact: Fact) -> list[Finding]:
    """The findings in its scope that teach one of its wordings, struck out or not."""
    keys = {*wordings_of(fact.lesson), *fact.struck}
    findings = Finding.objects.filter(Scope.of(fact).inside(), field=fact.field, kind=fact.kind, subject=fact.subject)
    findings = findings.filter(standing=True).only("key", "rule").order_by("rank")
    return [each for each in findings if each.key in keys or keys & wordings_taught(each.lesson)]


def govern_findings(fact: Fact) -> None:
    """Link the issuer's rival findings to the fact, so that they are not suggested against what a person decided.

    Findings outside its scope are released, so that their issuers get them as suggestions again.
    """
    scope = Scope.of(fact)
    if scope.inside():
        fact.findings.remove(*fact.findings.exclude(scope.inside()).values_list("pk", flat=True))
    if not scope.is_wide:
        rivals = Finding.objects.filter(field=fact.field, kind__in=competing_kinds(fact.kind), subject=fact.subject)
        fact.findings.add(*rivals.filter(scope.inside()).values_list("pk", flat=True))
