"""What the review workflow tells memory, in the transaction of each change. Slow work is only queued here."""

from dataclasses import replace
from datetime import timedelta

from django.conf import settings

from extraction.values import Value
from memory import recording
from memory.episodes.notes import noted_corrections, record_findings_for_note_lessons
from memory.models import Filing, Issuer
from memory.playbooks.versions import merge_playbooks
from memory.upkeep.merging import merge_memory
from reviewapp.accounts.models import User
from reviewapp.documents.models import Correction, Document, FieldState, FieldValue, Status
from reviewapp.jobs.queue import enqueue
from reviewapp.learning.columns import checked_columns
from reviewapp.learning.memory_records import change_of, document_info, source_of

# Diagnosis starts this long after a save, so that it does not compete for a processor with the save's response.
_AFTER_THE_REPLY = timedelta(milliseconds=150)


def correction_saved(correction: Correction) -> None:
    recording.record_correction(document_info(correction.document), change_of(correction))
    _learn_from(correction.document, delay=_AFTER_THE_REPLY)


def correction_undone(correction: Correction) -> None:
    recording.undo_correction(source_of(correction))


def identity_corrected(document: Document, user: User | None) -> None:
    recording.record_identity(document_info(document), reviewer=user.get_username() if user else "")


def document_approved(document: Document) -> None:
    # A guess that only an override passed over teaches nothing.
    checked = [row for row in document.field_values.filter(unchecked=False, formula="") if not row.entered_doubts]
    corrections, columns = document.corrections.standing().select_related("user"), checked_columns(document)
    filing = recording.admit(
        document_info(document),
        proposed={row.field_id: _as_proposed(row) for row in checked} | columns.proposed,
        accepted={row.field_id for row in checked if row.is_reviewed and not row.current.unreadable} | columns.accepted,
        changes=[*map(change_of, corrections), *columns.changes],
        reviewer=document.decided_by.get_username() if document.decided_by else "",
    )
    if settings.ERRATA_LLM_MODEL and settings.ERRATA_MEMORY:
        record_findings_for_note_lessons(filing)
        for episode in noted_corrections(filing):
            enqueue("read-note", episode_id=episode.pk)
    _learn_playbook_from(filing)
    _learn_from(document)


def document_withdrawn(document: Document) -> None:
    rejected = document.status == Status.REJECTED
    filing = recording.withdraw(document_info(document), rejected=rejected)
    if not rejected:
        _learn_playbook_from(filing)
    _learn_from(document)


def issuers_merged(*, source: Issuer, target: Issuer, user: User) -> None:
    merge_memory(source=source, target=target, actor=user)
    merge_playbooks(source=source, target=target, actor=user)
    enqueue("pool-evidence", issuer_id=target.pk)


def _as_proposed(row: FieldValue) -> Value:
    """An answer that was accepted with other words marked teaches those words, as an accepted suggestion does."""
    is_marked = row.spec.handler.is_answer and row.state == FieldState.ACCEPTED and row.current.evidence
    if not is_marked or row.current.evidence == row.proposed.evidence:
        return row.proposed
    influences = tuple(replace(each, suggestion=True) for each in row.proposed.influences)
    return replace(row.proposed, evidence=row.current.evidence, searched=None, influences=influences)


def _learn_from(document: Document, *, delay: timedelta | None = None) -> None:
    enqueue("learn", delay=delay, document_id=str(document.pk))


def _learn_playbook_from(filing: Filing) -> None:
    if settings.ERRATA_MEMORY and filing.single_fields:
        enqueue("learn-playbook", document_id=filing.key)
