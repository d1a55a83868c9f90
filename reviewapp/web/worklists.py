"""The queue's tabs, and the filters that narrow them."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any

from django import forms
from django.db.models import Count
from django.utils import timezone

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.catalog.models import DocumentType
from reviewapp.documents.models import UNDECIDED, Document, Priority, Stage, Status
from reviewapp.documents.search import DocumentFilter, find_documents
from reviewapp.web.document_lists import NOBODY

_IN_REVIEW = DocumentFilter(statuses=[Status.IN_REVIEW])
_UNQUESTIONED = replace(_IN_REVIEW, without_question=True)


@dataclass(frozen=True, slots=True)
class Worklist:
    key: str
    label: str
    wanted: DocumentFilter
    empty_text: str
    tone: str = ""
    # For lists that most teams never fill.
    hidden_when_empty: bool = False


# Every undecided document is in exactly one of these. The backlog dashboard counts by them too.
STAGES = (
    Worklist(
        "review",
        "To review",
        replace(_UNQUESTIONED, stage=Stage.FIRST),
        "Documents wait here for their first review, once they have been read.",
    ),
    Worklist(
        "second",
        "Second review",
        replace(_UNQUESTIONED, stage=Stage.SECOND),
        "Documents that need a second reviewer wait here.",
        "info",
        hidden_when_empty=True,
    ),
    Worklist(
        "questions",
        "Questions",
        replace(_IN_REVIEW, escalated=True),
        "Documents that a reviewer asked about wait here for an admin.",
        "warn",
        hidden_when_empty=True,
    ),
    Worklist(
        "disagreements",
        "Disagreements",
        replace(_UNQUESTIONED, stage=Stage.SETTLEMENT),
        "Documents whose two reviews differ wait here for an admin.",
        "warn",
        hidden_when_empty=True,
    ),
    Worklist(
        "reading",
        "Being read",
        DocumentFilter(statuses=[Status.QUEUED, Status.EXTRACTING]),
        "Every upload has been read.",
        "info",
        hidden_when_empty=True,
    ),
    Worklist(
        "failed",
        "Failed",
        DocumentFilter(statuses=[Status.FAILED]),
        "Files that cannot be read are listed here.",
        "danger",
    ),
)
WAITING = Worklist("waiting", "All waiting", DocumentFilter(statuses=UNDECIDED), "Every document has been decided.")


def worklists_for(user: User) -> list[Worklist]:
    """The first is the default."""
    return [
        STAGES[0],
        Worklist(
            "mine",
            "Assigned to me",
            replace(_IN_REVIEW, assignee_id=user.pk),
            "Documents that are assigned to you, or return to you with an answer, wait here.",
            "info",
            hidden_when_empty=True,
        ),
        Worklist(
            "untyped",
            "Needs a type",
            replace(_IN_REVIEW, needs_type=True),
            "Documents of no known type wait here, until somebody gives them one.",
            "warn",
            hidden_when_empty=True,
        ),
        *STAGES[1:],
        WAITING,
        Worklist("approved", "Approved", _having(Status.APPROVED), "Approved documents are listed here."),
        Worklist("rejected", "Rejected", _having(Status.REJECTED), "Rejected documents are listed here."),
        Worklist("all", "All", DocumentFilter(), "Every uploaded document is listed here."),
    ]


def counts_of(worklists: list[Worklist]) -> dict[str, int]:
    """How many documents each holds, by its key."""
    by_status = dict(Document.objects.values_list("status").annotate(count=Count("*")).order_by())

    def count(wanted: DocumentFilter) -> int:
        total: int = sum(by_status.get(status, 0) for status in wanted.statuses or Status.values)
        narrowed = wanted != DocumentFilter(statuses=wanted.statuses)
        return find_documents(wanted).count() if narrowed and total else total

    to_review, *later = STAGES
    counts = {worklist.key: count(worklist.wanted) for worklist in worklists if worklist is not to_review}
    # It is by far the longest stage, so it is counted as what the others leave.
    return counts | {to_review.key: counts[WAITING.key] - sum(counts[stage.key] for stage in later)}


def due_days(span: str) -> tuple[date, date]:
    """The first and last day of "today", or of "week", which runs from today to Sunday."""
    today = timezone.localdate()
    return today, today + timedelta(days=6 - today.weekday() if span == "week" else 0)


def reviewers() -> list[User]:
    return list(User.objects.filter(is_active=True, role__in=[Role.REVIEWER, Role.ADMIN]))


class QueueFilterForm(forms.Form):
    q = forms.CharField(required=False, max_length=200)
    doc_type = forms.ChoiceField(required=False, label="Type")
    assignee = forms.ChoiceField(required=False)
    priority = forms.TypedChoiceField(
        required=False, coerce=int, empty_value=None, choices=[("", "Any priority"), *reversed(Priority.choices)]
    )
    issuer = forms.IntegerField(required=False, min_value=1, max_value=2**63 - 1)
    flagged = forms.BooleanField(required=False)
    overdue = forms.BooleanField(required=False)
    due = forms.ChoiceField(
        required=False, choices=[("", "Any due date"), ("today", "Due today"), ("week", "Due this week")]
    )

    def __init__(self, data: Any, people: list[User]) -> None:
        super().__init__(data)
        self._offer("doc_type", [("", "Any type"), *DocumentType.objects.values_list("name", "label")])
        named = [(str(person.pk), person.get_username()) for person in people]
        self._offer("assignee", [("", "Any assignee"), (NOBODY, "Unassigned"), *named])

    def narrow(self, wanted: DocumentFilter) -> DocumentFilter:
        """A filter that is not valid is left out, and the page says so."""
        self.is_valid()
        chosen = self.cleaned_data
        assignee = chosen.get("assignee") or ""
        due_from, due_to = due_days(chosen["due"]) if chosen.get("due") else (None, None)
        return replace(
            wanted,
            text=chosen.get("q", ""),
            doc_type=chosen.get("doc_type") or None,
            issuer_id=chosen.get("issuer"),
            assignee_id=wanted.assignee_id or (int(assignee) if assignee.isdigit() else None),
            unassigned=assignee == NOBODY,
            priority=chosen.get("priority"),
            flagged=chosen.get("flagged", False),
            overdue=chosen.get("overdue", False),
            due_from=due_from,
            due_to=due_to,
        )

    def _offer(self, name: str, choices: list[tuple[str, str]]) -> None:
        self.fields[name] = forms.ChoiceField(required=False, label=self.fields[name].label, choices=choices)


def _having(status: Status) -> DocumentFilter:
    return DocumentFilter(statuses=[status])
