"""Learning from a form that was approved before there were layouts. It adds findings and facts, and changes none."""

from django.db.models import Q

from extraction.lessons.kinds import FOR_FORMS
from memory.episodes.diagnosis import diagnose_filing
from memory.episodes.findings import record_findings
from memory.facts.layout_facts import decide_between_rivals, promote_on_layout
from memory.learning import place
from memory.models import EpisodeStatus, Filing, Intent, Layout
from memory.models.facts import BLOCKED
from memory.scopes import resting
from memory.shelf import OpenFilings


def upgrade_form(filing: Filing) -> None:
    """Safe to repeat. Its corrections contradict no fact again, as the facts may be newer than they are."""
    with OpenFilings() as files:
        place(filing, files)
        if not (filing.approved_at and filing.layout_id and (opened := files.get(filing))):
            return
        turned_down = _turned_down(filing)
        corrections = filing.episodes.filter(intent=Intent.CORRECTION, status=EpisodeStatus.ADMITTED)
        corrections.exclude(field__in=turned_down).update(diagnosed_at=None, embedding=None, embedding_model="")
        diagnose_filing(filing, files)
        if record_findings(filing, files, lambda each: each.kind in FOR_FORMS and each.field not in turned_down):
            for spec in filing.single_fields:
                decide_between_rivals(opened, spec)


def promote_layout(layout: Layout) -> None:
    """Once every form has its layout, so that a lesson of the first few is backtested on the latest too."""
    findings = layout.findings.filter(~resting(), standing=True, refuted_by=None, rank=0, facts=None)
    newest = findings.order_by("field", "issuer", "-seen_at").distinct("field", "issuer")
    with OpenFilings() as files:
        for pk in list(newest.values_list("pk", flat=True)):
            # Most senders' findings go to the layout's fact at its first promotion.
            if finding := findings.filter(pk=pk).select_related("filing").first():
                promote_on_layout(finding.filing, finding.filing.specs[finding.field], files)


def _turned_down(filing: Filing) -> set[str]:
    """The fields whose lesson from this form was stopped, recalled or overruled. It must not return as a label."""
    findings = filing.findings.filter(standing=True)
    unrefuted = findings.filter(refuted_by=None).values("field")
    is_stopped = Q(facts__status__in=BLOCKED) | Q(refuted_by=filing) | ~Q(field__in=unrefuted)
    stopped = findings.filter(is_stopped).values_list("field", flat=True)
    linked = findings.values_list("field", "key", "facts__struck")
    return {*stopped, *(field for field, key, struck in linked if key in (struck or ()))}
