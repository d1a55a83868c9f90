"""How a document was read: the brief that memory gave, and the steps that followed."""

from uuid import UUID

import msgspec
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from extraction.agent.state import Step
from extraction.agent.tools import ACTIVITIES, ASK_MODEL, GUESS
from extraction.brief import Brief, Reach
from extraction.run import plan_of
from memory.models import Policy
from memory.playbooks.models import PlaybookVersion
from reviewapp.accounts.roles import Permission
from reviewapp.agent.models import Transcript
from reviewapp.base.text import replace_words
from reviewapp.documents.models import Document, Run
from reviewapp.web.form_handling import whole_number
from reviewapp.web.labels import Labels
from reviewapp.web.permissions import requires
from reviewapp.workflow.second_review import visible_runs

_MOST_RUNS = 20
_NAMING_FIELDS = ("reconcile", "apply_memory", GUESS, ASK_MODEL)
_REACHES = {
    Reach.ISSUER: "This issuer",
    Reach.ISSUER_OTHER_TYPE: "This issuer's other reports",
    Reach.LAYOUT: "This layout",
    Reach.OTHER_LAYOUT: "Another layout",
    Reach.DOC_TYPE: "This document type",
    Reach.EVERYWHERE: "Everywhere",
    Reach.OTHER_TYPE: "A related document type",
}


@requires(Permission.READ, "GET")
def run(request: HttpRequest, document_id: UUID) -> HttpResponse:
    document = get_object_or_404(Document.objects.select_related("issuer", "doc_type"), pk=document_id)
    runs, wanted = visible_runs(document), whole_number(request.GET.get("run"))
    shown = get_object_or_404(runs, pk=wanted) if wanted else runs.first()
    context: dict[str, object] = {
        "document": document,
        "run": shown,
        "runs": runs.only("finished_at", "document")[:_MOST_RUNS],
    }
    return render(request, "memory/run/page.html", context | (_contents(shown) if shown else {}))


def _contents(shown: Run) -> dict[str, object]:
    brief, steps = msgspec.convert(shown.brief, Brief), msgspec.convert(shown.trace, list[Step])
    plan = plan_of(brief, str(shown.document.doc_type_id))
    labels = Labels(shown.document.doc_type_id)
    return {
        "labels": labels,
        "procedure": plan.procedure,
        "playbooks": PlaybookVersion.objects.filter(pk__in=plan.version_ids).select_related("playbook"),
        "calls": Transcript.calls_of(shown),
        "brief": brief,
        "advice": sorted(brief.advice, key=lambda each: each.field),
        "reaches": _REACHES,
        "budget": Policy.current().token_budget,
        "steps": [(ACTIVITIES.get(step.tool, step.tool), _summary(step, labels), step) for step in steps],
        "longest": max((step.seconds for step in steps), default=0) or 1,
    }


def _summary(step: Step, labels: Labels) -> str:
    """With labels in place of the fields' API labels."""
    summary = f"{step.parameters['fields']}: {step.summary}" if "fields" in step.parameters else step.summary
    return replace_words(summary, labels.fields) if step.tool in _NAMING_FIELDS else summary
