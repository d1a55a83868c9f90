"""What is waiting now, at which stage and with whom, and what is due. It counts by the queue's own lists."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Case, Count, Min, Q, Value, When
from django.utils import timezone

from reviewapp.documents.search import DocumentFilter, conditions_of
from reviewapp.screens.dashboards import cells
from reviewapp.screens.dashboards.cells import ReportCell
from reviewapp.screens.dashboards.report import Column, Report, ReportPanel, Stat, label_column
from reviewapp.screens.dashboards.selected_rows import SelectedRows
from reviewapp.web.display import day
from reviewapp.web.document_lists import NOBODY
from reviewapp.web.links import url_for
from reviewapp.web.worklists import STAGES, WAITING, due_days

# The keys of the queue's lists, in the order in which a document passes through them.
_STAGE_ORDER = ("reading", "failed", "review", "second", "disagreements", "questions")
# The queue's filter for each of the counts.
_COUNTS: dict[str, dict[str, str]] = {
    "waiting": {},
    "overdue": {"overdue": "on"},
    "today": {"due": "today"},
    "week": {"due": "week"},
}
_COLUMNS = (Column("Waiting"), Column("Overdue"), Column("Due today"), Column("This week"), Column("Oldest", "seconds"))


@dataclass(frozen=True, slots=True)
class Pile:
    """One assignee's documents at one stage."""

    stage: str
    assignee_id: int | None
    assignee: str | None
    since: datetime
    # Missing if the document was decided while the page was being counted.
    oldest: UUID | None
    counts: dict[str, int]


def build(selected: SelectedRows) -> Report:
    piles = piles_of(selected)
    return Report(_stats(selected, piles), [_by_stage(selected, piles), workload(selected, piles)])


def piles_of(selected: SelectedRows) -> list[Pile]:
    """Two queries, however many documents and people there are."""
    stage = Case(*(When(conditions_of(each.wanted), then=Value(each.key)) for each in STAGES))
    groups = selected.waiting().values("assignee", "assignee__username", at_stage=stage)
    found: list[Any] = list(
        groups.annotate(
            since=Min("uploaded_at"),
            waiting=Count("*"),
            overdue=Count("pk", filter=conditions_of(DocumentFilter(overdue=True))),
            **{span: Count("pk", filter=Q(due_on__range=due_days(span))) for span in ("today", "week")},
        )
    )
    first = selected.waiting().filter(uploaded_at__in=[row["since"] for row in found]).order_by("-pk")
    oldest = {tuple(key): pk for pk, *key in first.values_list("pk", stage, "assignee", "uploaded_at")}
    return [
        Pile(
            row["at_stage"],
            row["assignee"],
            row["assignee__username"],
            row["since"],
            oldest.get((row["at_stage"], row["assignee"], row["since"])),
            {name: row[name] for name in _COUNTS},
        )
        for row in found
    ]


def workload(selected: SelectedRows, piles: Sequence[Pile]) -> ReportPanel:
    people = sorted({(pile.assignee, pile.assignee_id) for pile in piles}, key=lambda each: (not each[0], each))
    rows = [
        [
            cells.text(name or "Unassigned"),
            *_cells(selected, [pile for pile in piles if pile.assignee_id == pk], assignee=pk or NOBODY),
        ]
        for name, pk in people
    ]
    return ReportPanel(
        "Workload",
        "By assignee. Each count opens the queue, where its documents can be reassigned.",
        [label_column("Assignee"), *_COLUMNS],
        sorted(rows, key=lambda row: -int(str(row[1].raw))),
        empty="No document is waiting.",
    )


def _by_stage(selected: SelectedRows, piles: Sequence[Pile]) -> ReportPanel:
    rows = [
        [
            cells.text(stage.label),
            *_cells(selected, [pile for pile in piles if pile.stage == stage.key], list=stage.key),
        ]
        for stage in sorted(STAGES, key=lambda stage: _STAGE_ORDER.index(stage.key))
    ]
    return ReportPanel(
        "By stage",
        "Each document is at one stage. Disagreements and questions wait for an admin.",
        [label_column("Stage"), *_COLUMNS],
        rows if piles else [],
        empty="No document is waiting.",
    )


def _stats(selected: SelectedRows, piles: Sequence[Pile]) -> list[Stat]:
    waiting, overdue, due_today, due_this_week, oldest = _cells(selected, piles)
    unassigned, unassigned_overdue, *_ = _cells(
        selected, [pile for pile in piles if not pile.assignee], assignee=NOBODY
    )
    today, sunday = due_days("week")
    since = min((pile.since for pile in piles), default=None)
    return [
        Stat(
            "Waiting",
            waiting,
            "at every stage",
            "Documents that are neither approved nor rejected, at this moment.",
        ),
        Stat("Overdue", overdue, f"due before {day(today)}", "Waiting documents whose due date has passed."),
        Stat("Due today", due_today, day(today), "Waiting documents that are due today."),
        Stat(
            "Due this week",
            due_this_week,
            f"today to {day(sunday)}",
            "Waiting documents that are due from today to Sunday. Those that are overdue are not among them.",
        ),
        Stat(
            "Unassigned",
            unassigned,
            f"{unassigned_overdue.text} of them overdue",
            "Waiting documents that are assigned to nobody.",
        ),
        Stat(
            "Oldest",
            oldest,
            f"uploaded on {day(since)}" if since else "nothing is waiting",
            "The time since the upload of the document that has waited longest. It opens that document.",
            "seconds",
        ),
    ]


def _cells(selected: SelectedRows, piles: Sequence[Pile], **narrowed: object) -> list[ReportCell]:
    reviewer = selected.selection.reviewer
    query = {
        "list": WAITING.key,
        "doc_type": selected.doc_type_name,
        "issuer": selected.issuer_id,
        "assignee": reviewer and reviewer.pk,
        **narrowed,
    }
    counts = [
        cells.count(sum(pile.counts[name] for pile in piles), url_for("queue:queue", **query, **more))
        for name, more in _COUNTS.items()
    ]
    return [*counts, _age(min(piles, key=lambda pile: pile.since)) if piles else cells.duration(None)]


def _age(pile: Pile) -> ReportCell:
    seconds = max((timezone.now() - pile.since).total_seconds(), 0)
    return cells.duration(seconds, url_for("review:document", pile.oldest) if pile.oldest else "")
