"""Reading a document a second time, with no memory, to measure what memory adds."""

from uuid import UUID

from extraction.run import extract
from extraction.values import Origin
from reviewapp.catalog.lookup import fields_of
from reviewapp.documents.originals import open_original
from reviewapp.tallies.models import Baseline


def read_unaided(document_id: str) -> None:
    waiting = Baseline.objects.filter(document=UUID(document_id), unaided__isnull=True)
    baseline = waiting.select_related("document").first()
    if baseline is None:
        return
    doc_type = str(baseline.document.doc_type_id)
    with open_original(baseline.document) as source:
        extraction = extract(source, doc_type=doc_type, fields=fields_of(doc_type))
    unaided = {name: value.text for name, value in extraction.values.items()}
    # The model is not asked again: what it found in the run, it would have found without memory.
    by_model = baseline.document.field_values.filter(proposed_json__origin=Origin.MODEL)
    unaided |= dict(by_model.values_list("field", "proposed_text"))
    # A later run, perhaps of another type, has queued a reading of its own.
    waiting.filter(run=baseline.run_id).update(unaided=unaided)
