"""Learning playbooks from approved runs, and what follows a change to one."""

from contextlib import suppress
from uuid import UUID

import msgspec

from extraction.agent.playbook_syntax import write_step
from extraction.agent.shorter_steps import Experience, experience_of
from extraction.agent.state import Step
from extraction.layout.marks import is_form
from memory.facts.versions import Actor
from memory.models import Filing
from memory.playbooks.learning import learn_playbooks, observe
from memory.playbooks.models import PlaybookVersion, VersionStatus
from memory.playbooks.versions import PlaybookConflictError
from memory.scopes import Scope
from reviewapp.accounts.models import User
from reviewapp.audit.log import record
from reviewapp.documents.models import Document, Run
from reviewapp.documents.originals import open_original
from reviewapp.documents.reading_queue import refresh_waiting


def playbook_changed(action: str, version: PlaybookVersion, actor: Actor, reason: str) -> None:
    playbook, content = version.playbook, version.content
    record(
        actor if isinstance(actor, User) else None,
        f"playbook.{action}",
        playbook,
        version=version.number,
        status=version.status,
        doc_type=playbook.doc_type,
        issuer=playbook.issuer.name if playbook.issuer else None,
        steps=[write_step(step) for step in content.steps],
        **{name: each for name, each in version.content_json.items() if name not in ("steps", "learned") and each},
        reason=reason,
    )
    if version.status == VersionStatus.ACTIVE:
        refresh_waiting(issuer_id=playbook.issuer_id, doc_type=playbook.doc_type)


def learn_playbook(*, document_id: str) -> None:
    filing = Filing.objects.filter(key=document_id).first()
    run = Run.objects.filter(document=UUID(document_id)).select_related("document").defer("brief").order_by("pk").last()
    if not (filing and run):
        return
    # Lessons read a form, so a backtest would take longer than any shorter playbook could save.
    if is_form(filing.first_page) and not _scanned(run.document):
        return
    if filing.approved_at:
        observe(filing, _experience(run))
    # A conflict means that a person has just changed the playbook. The next approval learns from their version.
    with suppress(PlaybookConflictError):
        learn_playbooks(Scope.of(filing).on_any_layout)


def _experience(run: Run) -> Experience:
    values = (row.current for row in run.document.field_values.filter(unchecked=False))
    pages = {value.evidence.figure.page for value in values if value.evidence}
    return experience_of(msgspec.convert(run.trace, list[Step]), pages_used=pages, scanned=_scanned(run.document))


def _scanned(document: Document) -> tuple[int, ...]:
    """The scanned pages that OCR read in a text PDF. None for a wholly scanned file, which has too many to read all."""
    if not document.ocr_pages:
        return ()
    with open_original(document) as source:
        return () if source.needs_ocr else source.recognised_pages()
