"""Sharing out the work: claims, assignments and questions."""

from datetime import date, datetime
from typing import Self
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Router, Schema
from ninja.pagination import paginate

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Permission
from reviewapp.api.access import Token, caller
from reviewapp.api.schemas import DocumentOut, Paged, Paging, PriorityName, Versioned, priority_named, username
from reviewapp.base.errors import InvalidInputError, NotFoundError
from reviewapp.base.text import storable
from reviewapp.catalog.lookup import document_type_named
from reviewapp.documents import claims
from reviewapp.documents.lookup import get_document
from reviewapp.documents.models import Question
from reviewapp.workflow import assignments, questions
from reviewapp.workflow.second_review import visible_questions

router = Router(tags=["Work"], auth=Token(Permission.REVIEW))


class AssignmentIn(Schema):
    """Only the keys that are sent change."""

    documents: list[UUID] = Field(min_length=1, max_length=1000)
    assignee: str | None = Field(None, description="A user's name, or null for nobody.")
    priority: PriorityName = "normal"
    due_on: date | None = None


class ChangedOut(Schema):
    changed: int


class QuestionIn(Versioned):
    question: str


class AnswerIn(Schema):
    answer: str


class QuestionOut(Schema):
    question: str
    asked_by: str
    asked_at: datetime
    answer: str | None
    answered_by: str | None
    withdrawn_at: datetime | None

    @classmethod
    def of(cls, question: Question) -> Self:
        return cls(
            question=question.text,
            asked_by=question.asked_by.get_username(),
            asked_at=question.asked_at,
            answer=question.answer or None,
            answered_by=username(question.answered_by),
            withdrawn_at=question.withdrawn_at,
        )


@router.post("/queue/next", response=DocumentOut)
def take_next_document(request: HttpRequest, doc_type: str | None = None) -> DocumentOut:
    """Claims the most pressing document, of any type or of that one. 404 when none is waiting."""
    if document := claims.take_next(caller(request), doc_type=doc_type and document_type_named(doc_type).name):
        return DocumentOut.opened_by(caller(request), document)
    raise NotFoundError("No document is waiting for you.")


@router.post("/queue/assign", auth=Token(Permission.ASSIGN), response=ChangedOut)
def assign_documents(request: HttpRequest, body: AssignmentIn) -> ChangedOut:
    """Approved and rejected documents are passed over."""
    user, sent, changed = caller(request), body.model_fields_set, 0
    with transaction.atomic():
        if "assignee" in sent:
            changed = assignments.assign(body.documents, assignee=_user_named(body.assignee), user=user)
        if "priority" in sent:
            changed = assignments.set_priority(body.documents, priority=priority_named(body.priority), user=user)
        if "due_on" in sent:
            changed = assignments.set_due_date(body.documents, due_on=body.due_on, user=user)
    return ChangedOut(changed=changed)


@router.post("/documents/{id}/claim", response=DocumentOut)
def claim_document(request: HttpRequest, id: str, renew: bool = False, take_over: bool = False) -> DocumentOut:
    """A claim lapses five minutes after its holder's last claim or write.

    With `renew`, it is refused if your claim has ended. A document that is assigned to someone else needs `take_over`.
    """
    document = claims.claim(id, user=caller(request), renew=renew, take_over=take_over)
    return DocumentOut.opened_by(caller(request), document)


@router.post("/documents/{id}/release", response=DocumentOut)
def release_document(request: HttpRequest, id: str) -> DocumentOut:
    claims.release(id, user=caller(request))
    return DocumentOut.opened_by(caller(request), get_document(id))


@router.post("/documents/{id}/escalate", response=DocumentOut)
def escalate_document(request: HttpRequest, id: str, body: QuestionIn) -> DocumentOut:
    return DocumentOut.opened_by(
        caller(request), questions.escalate(id, user=caller(request), question=body.question, version=body.version)
    )


@router.post("/documents/{id}/answer", auth=Token(Permission.ADMINISTER), response=DocumentOut)
def answer_question(request: HttpRequest, id: str, body: AnswerIn) -> DocumentOut:
    return DocumentOut.opened_by(caller(request), questions.answer(id, user=caller(request), text=body.answer))


@router.post("/documents/{id}/withdraw-question", response=DocumentOut)
def withdraw_question(request: HttpRequest, id: str) -> DocumentOut:
    """Withdraws the caller's own open questions."""
    return DocumentOut.opened_by(caller(request), questions.withdraw(id, user=caller(request)))


@router.get("/documents/{id}/questions", auth=Token(), response=Paged[QuestionOut])
@paginate(Paging, each=QuestionOut.of)
def list_questions(request: HttpRequest, id: str) -> QuerySet[Question]:
    return visible_questions(get_document(id)).select_related("asked_by", "answered_by")


def _user_named(name: str | None) -> User | None:
    if name is None:
        return None
    if user := User.objects.filter(username__iexact=storable(name)).first():
        return user
    raise InvalidInputError(f"There is no user “{name[:80]}”.")
