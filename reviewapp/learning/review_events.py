"""What the review workflow tells memory, and asks of it. Slow work is only queued here."""

from datetime import timedelta

from django.conf import settings

from extraction.brief import Brief
from extraction.classify import Classification
from extraction.pages import Document as Source
from memory import hooks, recording
from memory.brief.cover import apply_identity_lessons
from memory.models import Issuer
from memory.playbooks.versions import merge_playbooks
from memory.recall import Request, recall
from memory.upkeep.merging import merge_memory
from reviewapp.accounts.models import User
from reviewapp.catalog.lookup import fields_of
from reviewapp.documents.models import Correction, Document, Status
from reviewapp.jobs.queue import enqueue
from reviewapp.learning.conversions import change_of, document_info, source_of

# Diagnosis would otherwise compete for a processor with the reply to the save that caused it.
_AFTER_THE_REPLY = timedelta(milliseconds=150)


def identify(source: Source, classification: Classification) -> Classification:
    return apply_identity_lessons(classification) if settings.ERRATA_MEMORY else classification


def brief_for(document: Document, source: Source) -> Brief:
    if not (settings.ERRATA_MEMORY and (fields := fields_of(document.doc_type_id))):
        return Brief()
    title = (document.classification or {}).get("title") or ""
    about = f"{title} {' '.join(field.label for field in fields)}"
    return recall(Request(str(document.doc_type_id), [field.name for field in fields], document.issuer_id, about))


def run_started(document: Document, brief: Brief) -> None:
    for listener in hooks.on_run_start:
        listener(str(document.pk), brief)


def step_finished(document: Document, tool: str) -> None:
    for listener in hooks.after_step:
        listener(str(document.pk), tool)


def correction_saved(correction: Correction) -> None:
    recording.record_correction(document_info(correction.document), change_of(correction))
    _learn_from(correction.document, delay=_AFTER_THE_REPLY)


def correction_undone(correction: Correction) -> None:
    recording.undo_correction(source_of(correction))


def identity_corrected(document: Document, user: User) -> None:
    recording.record_identity(document_info(document), reviewer=user.get_username())


def document_approved(document: Document) -> None:
    recording.admit(
        document_info(document),
        proposed={row.field_id: row.proposed for row in document.field_values.filter(unchecked=False)},
        changes=[change_of(each) for each in document.corrections.standing().select_related("user")],
        reviewer=document.decided_by.get_username() if document.decided_by else "",
    )
    _learn_from(document)


def document_withdrawn(document: Document) -> None:
    recording.withdraw(document_info(document), rejected=document.status == Status.REJECTED)
    _learn_from(document)


def issuers_merged(*, source: Issuer, target: Issuer, user: User) -> None:
    merge_memory(source=source, target=target, actor=user)
    merge_playbooks(source=source, target=target, actor=user)
    enqueue("pool-evidence", key=str(target.pk), issuer_id=target.pk)


def _learn_from(document: Document, *, delay: timedelta | None = None) -> None:
    enqueue("learn", key=str(document.pk), delay=delay, document_id=str(document.pk))
