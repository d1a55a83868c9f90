from contextlib import suppress
from uuid import UUID

import msgspec

from extraction.agent.shortcuts import Experience, experience_of
from extraction.agent.state import Step
from memory.models import Filing
from memory.playbooks.learning import learn_playbooks, observe
from memory.playbooks.versions import PlaybookConflictError
from reviewapp.documents.models import Document, Run
from reviewapp.documents.originals import open_source
from reviewapp.jobs.registry import job


# A shortcut can wait, so it is learned at low priority, apart from the lessons that fix values.
@job("learn-playbook", queue="background")
def learn_playbook(*, document_id: str) -> None:
    filing = Filing.objects.filter(key=document_id).first()
    run = Run.objects.filter(document=UUID(document_id)).select_related("document").defer("brief").order_by("pk").last()
    if not (filing and run):
        return
    if filing.approved_at:
        observe(filing, _experience(run))
    # If a person has just changed the playbook, the next approval starts from what they made of it.
    with suppress(PlaybookConflictError):
        learn_playbooks(filing.doc_type, filing.issuer_id)


def _experience(run: Run) -> Experience:
    values = (row.current for row in run.document.field_values.filter(unchecked=False))
    pages = {value.evidence.figure.page for value in values if value.evidence}
    return experience_of(msgspec.convert(run.trace, list[Step]), pages_used=pages, scanned=_scanned(run.document))


def _scanned(document: Document) -> tuple[int, ...]:
    """The picture pages of a text file that OCR has read. A scan has too many for a playbook to read them all."""
    if not document.ocr_pages:
        return ()
    with open_source(document) as source:
        return () if source.needs_ocr else source.recognised_pages()
