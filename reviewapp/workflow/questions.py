"""A reviewer's question to the admins, and its answer."""

from uuid import UUID

from django.utils import timezone

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Permission
from reviewapp.audit.log import record
from reviewapp.base.errors import ConflictError
from reviewapp.base.text import required_text
from reviewapp.documents.locking import changing, drop_claim, reviewing
from reviewapp.documents.models import Document, Question, Status


def escalate(document_id: UUID | str, *, user: User, question: str, version: int | None = None) -> Document:
    """The document leaves the reviewers' queue until an admin answers."""
    question = required_text(question, what="question")
    with reviewing(document_id, user=user, version=version) as document:
        Question.objects.create(document=document, asked_by=user, text=question, stage=document.stage)
        document.escalated, document.assignee = True, None
        drop_claim(document)
        record(user, "document.escalated", document, question=question)
    return document


def answer(document_id: UUID | str, *, user: User, text: str) -> Document:
    """Answers the open questions, and hands the document back to whoever asked last, if they still review."""
    text = required_text(text, what="answer")
    with changing(document_id, statuses=(Status.IN_REVIEW,), version=None) as document:
        unanswered = document.questions.filter(answered_at=None)
        latest = unanswered.last()
        if latest is None:
            raise ConflictError("This document has no open question.")
        unanswered.update(answered_by=user, answered_at=timezone.now(), answer=text)
        asker = latest.asked_by
        document.escalated = False
        document.assignee = asker if asker.can(Permission.REVIEW) else None
        if document.claimed_by_id == user.pk:
            drop_claim(document)
        record(user, "document.answered", document, answer=text)
    return document
