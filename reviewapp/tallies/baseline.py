"""Keeping a run's baseline beside what it offered, to measure what memory added. An upgrade changes neither."""

from uuid import UUID

from django.conf import settings

from extraction.run import extract
from extraction.values import Origin
from reviewapp.catalog.lookup import read_fields_of
from reviewapp.documents.originals import open_original
from reviewapp.tallies.models import Baseline


def complete_baseline(document_id: str) -> None:
    waiting = Baseline.objects.filter(document=UUID(document_id), unaided__isnull=True)
    baseline = waiting.select_related("document").first()
    if baseline is None:
        return
    doc_type = str(baseline.document.doc_type_id)
    with open_original(baseline.document) as source:
        # With its guesses from labels, which are no gain of memory's.
        reading = extract(source, doc_type=doc_type, fields=read_fields_of(doc_type))
    # The model is not asked again: what it found in the run, it would have found without memory.
    by_model = baseline.document.field_values.filter(proposed_json__origin=Origin.MODEL)
    answered = dict(by_model.values_list("field", "proposed_text"))
    texts = {name: value.text for name, value in reading.values.items()} | answered
    for_model = [name for name in reading.for_model if name not in answered] if settings.ERRATA_LLM_MODEL else []
    # A later run, perhaps of another type, has queued a reading of its own.
    waiting.filter(run=baseline.run_id).update(unaided=texts, for_model=for_model)
