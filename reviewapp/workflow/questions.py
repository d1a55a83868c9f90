"""A reviewer's question to the admins, and its answer."""

from uuid import UUID

from django.utils import timezone

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Permission
from reviewapp.audit.log import record
from reviewapp.base.errors import ConflictError, NotAllowedError
from reviewapp.base.text import required_text
from reviewapp.documents.locking import changing, drop_claim, reviewing
from reviewapp.documents.models import Document, Question, Status
from reviewapp.documents.turns import why_barred
from reviewapp.workflow.second_review import visible_questions

_NONE_OPEN = "This document has no open question."


def escalate(document_id: UUID | str, *, user: User, question: str, version: int | None = None) -> Document:
    """The document leaves the queue, and cannot be approved, until the question is answered or withdrawn."""
    question = required_text(question, what="question")
    with reviewing(document_id, user=user, version=version) as document:
        Question.objects.create(document=document, asked_by=user, text=question, stage=document.stage)
        document.escalated, document.assignee = True, None
        drop_claim(document)
        record(user, "document.escalated", document, question=question)
    return document


def answer(document_id: UUID | str, *, user: User, text: str) -> Document:
    """Answers the open questions, and hands the document back to whoever asked last, if it is still for them."""
    text = required_text(text, what="answer")
    with changing(document_id, statuses=(Status.IN_REVIEW,), version=None) as document:
        unanswered = document.questions.open()
        latest = unanswered.last()
        if latest is None:
            raise ConflictError(_NONE_OPEN)
        unanswered.update(answered_by=user, answered_at=timezone.now(), answer=text)
        asker = latest.asked_by
        document.escalated = False
        document.assignee = asker if asker.can(Permission.REVIEW) and not why_barred(document, asker) else None
        if document.claimed_by_id == user.pk:
            drop_claim(document)
        record(user, "document.answered", document, answer=text)
    return document


def withdraw(document_id: UUID | str, *, user: User) -> Document:
    """Withdraws the user's own open questions. Anyone else's still hold the document."""
    with changing(document_id, statuses=(Status.IN_REVIEW,), version=None) as document:
        if not document.escalated:
            raise ConflictError(_NONE_OPEN)
        own = list(document.questions.open().filter(asked_by=user))
        if not own:
            raise NotAllowedError("Only whoever asked a question can withdraw it. An admin can answer it.")
        for question in own:
            question.withdrawn_by, question.withdrawn_at = user, timezone.now()
            question.save()
            record(user, "document.question_withdrawn", document, question=question.text)
        document.escalated = document.questions.open().exists()
    return document


def current_questions(document: Document) -> list[Question]:
    """The open ones or, if there are none, the last one that was answered."""
    asked = list(visible_questions(document).filter(withdrawn_at=None).select_related("asked_by", "answered_by"))
    return [question for question in asked if not question.answered_at] or asked[-1:]
