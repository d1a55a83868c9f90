"""Merging the memory of two issuers that turn out to be one."""

from extraction.text.punctuation import with_full_stop
from memory.episodes.summaries import rebuild_summary
from memory.episodes.type_and_issuer import IDENTITY_FIELDS
from memory.facts.layout_facts import promote_on_layout
from memory.facts.promotion import promote
from memory.facts.transactions import field_lock
from memory.facts.versions import Action, Actor, save_version, set_status
from memory.layouts.placing import describe_layout
from memory.models import (
    Contradiction,
    Episode,
    Fact,
    FactStatus,
    Filing,
    Finding,
    Issuer,
    IssuerSummary,
    Layout,
    WordingUse,
)
from memory.models.facts import RETIRED
from memory.scopes import Scope
from memory.shelf import OpenFilings

# Of two facts for one slot, the one whose status comes first here is kept.
_PREFERENCE = [FactStatus.ACTIVE, FactStatus.EXPIRED, FactStatus.PENDING, FactStatus.CANDIDATE, FactStatus.SUSPENDED]


def merge_memory(*, source: Issuer, target: Issuer, actor: Actor) -> None:
    """`target` takes over everything. Call it in the merge's transaction, and `promote_merged_findings` after."""
    source.names.update(issuer=target)
    source.identifiers.update(issuer=target)
    for fact in source.facts.order_by("field", "pk"):
        with field_lock(fact.field):
            fact.refresh_from_db()
            _move(fact, source, target, actor)
    for model in (Filing, Episode, Finding, Contradiction, WordingUse):
        model.objects.filter(issuer=source).update(issuer=target)
    IssuerSummary.objects.filter(issuer=source).delete()
    rebuild_summary(target.pk)
    for layout in Layout.objects.filter(pk__in=Scope(target.pk).approved_filings().values("layout")).order_by("pk"):
        describe_layout(layout)


def promote_merged_findings(issuer_id: int) -> None:
    """After a merge, one document from each of the two issuers may be enough for a fact."""
    findings = Finding.objects.filter(issuer=issuer_id, standing=True)
    with OpenFilings() as files:
        for finding in findings.order_by("field", "doc_type", "layout", "-seen_at").distinct(
            "field", "doc_type", "layout"
        ):
            field = IDENTITY_FIELDS.get(finding.field) or finding.filing.specs[finding.field]
            if finding.layout_id:
                promote_on_layout(finding.filing, field, files)
            else:
                promote(Scope.of(finding), field, files)


def _move(fact: Fact, source: Issuer, target: Issuer, actor: Actor) -> None:
    reason = with_full_stop(f"{source} was merged into {target}")
    fact.issuer = target
    twin = Scope.of(fact).live_fact(fact.field, fact.kind, fact.subject, fact.collection_id)
    if twin and fact.status not in RETIRED:
        kept, lost = sorted((twin, fact), key=lambda each: (_PREFERENCE.index(FactStatus(each.status)), -each.support))
        kept.findings.add(*lost.findings.all())
        lost.findings.clear()
        set_status(lost, FactStatus.DECAYED)
        save_version(lost, Action.DECAYED, actor=actor, reason=f"{reason} Fact {kept.pk} takes its place.")
        if lost is fact:
            return
    save_version(fact, Action.MOVED, actor=actor, reason=reason)
