"""One run of the agent on a stored document: resumed if it can be, and checkpointed after each step."""

import msgspec
from django.conf import settings

from extraction.agent.state import RunState, Step
from extraction.brief import Brief
from extraction.llm.messages import Model, digest
from extraction.pdf.document import PdfDocument, Progress
from extraction.run import Extraction, extract
from memory import hooks
from reviewapp.agent import checkpoints
from reviewapp.agent.model_calls import CachedModel, earlier_answers, keep_answers
from reviewapp.agent.models import Transcript
from reviewapp.catalog.lookup import fields_of, tables_of
from reviewapp.documents.checking import remembered_filings
from reviewapp.documents.models import Document, Run
from reviewapp.documents.originals import keep_ocr


def run_agent(
    document: Document, source: PdfDocument, brief: Brief, *, model: Model, progress: Progress
) -> tuple[Extraction, float]:
    """Returns the result, and the seconds that earlier attempts spent. `model` is used only if one is configured."""
    doc_type, fields, history = str(document.doc_type_id), fields_of(document.doc_type_id), remembered_filings(document)
    inputs = digest((doc_type, fields, brief, history, settings.ERRATA_LLM_MODEL))
    resume = checkpoints.load(document.pk, inputs)
    seconds_before = sum(step.seconds for step in resume.trace) if resume else 0.0
    if resume is None:
        hooks.on_run_start.notify(str(document.pk), brief)

    def after_step(step: Step, state: RunState) -> None:
        keep_ocr(document, source)
        checkpoints.save(document.pk, inputs, state)
        hooks.after_step.notify(str(document.pk), step.tool)

    extraction = extract(
        source,
        doc_type=doc_type,
        fields=fields,
        tables=tables_of(doc_type),
        brief=brief,
        history=history,
        progress=progress,
        after_step=after_step,
        resume=resume,
        model=CachedModel(document.pk, model) if settings.ERRATA_LLM_MODEL else None,
        answers=earlier_answers(document.pk) if settings.ERRATA_LLM_MODEL else {},
    )
    keep_answers(document.pk, extraction.answers)
    return extraction, seconds_before


def keep_transcript(run: Run, extraction: Extraction) -> None:
    if extraction.calls:
        Transcript.objects.create(run=run, content=msgspec.json.encode(extraction.calls))
