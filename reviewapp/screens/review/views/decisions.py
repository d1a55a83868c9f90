"""Ending, reopening or handing on a review."""

from uuid import UUID

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize

from extraction.text.punctuation import with_full_stop
from reviewapp.accounts.roles import Permission
from reviewapp.documents.models import Document, FieldState, Stage, Status
from reviewapp.screens.review.learned import learned_from
from reviewapp.screens.review.views.claims import go_to_next
from reviewapp.screens.review.views.replies import go_to, json_action, required_version
from reviewapp.web.display import document_title
from reviewapp.web.form_handling import refusal_as_message
from reviewapp.web.permissions import requires, signed_in
from reviewapp.workflow import decisions, questions


@json_action(Permission.REVIEW)
def approve(request: HttpRequest, document_id: UUID) -> HttpResponse:
    document = decisions.approve(
        document_id,
        user=signed_in(request),
        override_reason=request.POST.get("reason"),
        version=required_version(request),
    )
    messages.success(request, _approval_message(document))
    return go_to_next(request, document)


@json_action(Permission.REVIEW)
def reject(request: HttpRequest, document_id: UUID) -> HttpResponse:
    reason = request.POST.get("reason", "")
    document = decisions.reject(document_id, user=signed_in(request), reason=reason, version=required_version(request))
    messages.success(request, f"Rejected {with_full_stop(document_title(document))}")
    return go_to_next(request, document)


@json_action(Permission.REVIEW)
def reopen(request: HttpRequest, document_id: UUID) -> HttpResponse:
    reason = request.POST.get("reason", "")
    return go_to(
        decisions.reopen(document_id, user=signed_in(request), reason=reason, version=required_version(request))
    )


@json_action(Permission.REVIEW)
def escalate(request: HttpRequest, document_id: UUID) -> HttpResponse:
    question = request.POST.get("question", "")
    document = questions.escalate(
        document_id, user=signed_in(request), question=question, version=required_version(request)
    )
    messages.success(
        request, f"Asked an admin about {with_full_stop(document_title(document))} It returns to you with the answer."
    )
    return go_to_next(request, document)


@json_action(Permission.ADMINISTER, needs_claim=False)
def answer(request: HttpRequest, document_id: UUID) -> HttpResponse:
    document = questions.answer(document_id, user=signed_in(request), text=request.POST.get("answer", ""))
    messages.success(request, f"Answered. {document_title(document)} is back with {document.assignee or 'the team'}.")
    return go_to(None)


@requires(Permission.REVIEW, "POST")
def withdraw_question(request: HttpRequest, document_id: UUID) -> HttpResponse:
    with refusal_as_message(request):
        questions.withdraw(document_id, user=signed_in(request))
    return redirect("review:document", document_id)


def _approval_message(document: Document) -> str:
    title = document_title(document)
    if document.status != Status.APPROVED:
        if document.stage == Stage.SECOND:
            return f"Your review of {title} is recorded. It now goes to a second reviewer."
        return f"Your review of {title} differs from the first, so an admin will settle it."
    lessons = learned_from(list(document.corrections.standing().order_by("id")))
    rules = [lesson.sentence for lesson in lessons if lesson.is_rule]
    if not rules:
        pending = any(lesson.sentence is None for lesson in lessons)
        pending |= document.tables.filter(Q(rows_edited=True) | Q(cells__state=FieldState.CORRECTED)).exists()
        return f"Approved {with_full_stop(title)}{' Memory is learning from your corrections.' if pending else ''}"
    others = f" (and {len(rules) - 1} more lesson{pluralize(len(rules) - 1)})" if len(rules) > 1 else ""
    return f"Approved {with_full_stop(title)} Learned: {rules[0]}{others}"
