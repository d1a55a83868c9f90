"""What the review workflow tells the dashboards, inside its own transactions."""

from memory.models import Issuer
from reviewapp.documents.models import Document, ReviewOutcome, Run
from reviewapp.jobs.queue import enqueue
from reviewapp.tallies.columns import offered_tables
from reviewapp.tallies.mistakes import mark_repeats
from reviewapp.tallies.models import Baseline, ColumnTally, Mistake, RunTally, Tally


def run_finished(run: Run) -> None:
    document = run.document
    RunTally.objects.create(
        run=run,
        document=document,
        at=run.finished_at,
        doc_type=str(document.doc_type_id),
        issuer_id=document.issuer_id,
        steps=run.steps,
        seconds=run.seconds,
        tokens=run.tokens,
        cost=run.cost,
    )
    # The baseline is kept from before the first approval, so that reading a reopened document again cannot improve its
    # figures.
    if not document.reviews.filter(outcome=ReviewOutcome.APPROVED).exists():
        _keep_baseline(document, run)


def document_decided(document: Document) -> None:
    """Called on a final approval, a rejection, a reopening or a retry."""
    # A person may have corrected the issuer since the document was read.
    RunTally.objects.filter(document=document).update(issuer=document.issuer_id)
    enqueue("tally", document_id=str(document.pk))


def issuers_merged(target: Issuer) -> None:
    """Call it once the other issuer's documents have moved to `target`."""
    Tally.objects.filter(document__issuer=target).update(issuer=target)
    Mistake.objects.filter(tally__document__issuer=target).update(issuer=target)
    ColumnTally.objects.filter(tally__document__issuer=target).update(issuer=target)
    RunTally.objects.filter(document__issuer=target).update(issuer=target)
    mark_repeats(target.pk)


def _keep_baseline(document: Document, run: Run) -> None:
    rows = list(document.field_values.filter(formula="").values_list("field", "proposed_text", "shaped_by_memory"))
    offered = {name: text for name, text, _ in rows}
    shaped = any(by_memory for *_, by_memory in rows) or run.brief.get("playbook") is not None
    earlier = Baseline.objects.filter(document=document).values_list("offered_tables", flat=True).first()
    tables = offered_tables(document, earlier or {})
    Baseline(
        document=document, run=run, offered=offered, offered_tables=tables, unaided=None if shaped else offered
    ).save()
    if shaped:
        enqueue("read-unaided", document_id=str(document.pk))
