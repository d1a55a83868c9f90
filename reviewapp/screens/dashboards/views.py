"""The dashboards, their downloads, and the documents behind their figures."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice

from django.db.models import Count, Sum
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils import timezone

from reviewapp.accounts.roles import Permission
from reviewapp.exports.formats import Format
from reviewapp.exports.selection import SelectionForm
from reviewapp.exports.spreadsheets import Cell, csv_pieces
from reviewapp.screens.dashboards.boards import accuracy, backlog, memory_health, repeats, runs, team
from reviewapp.screens.dashboards.charts import draw
from reviewapp.screens.dashboards.counted_documents import counted_documents
from reviewapp.screens.dashboards.drilldown import DRILLDOWNS, DetailsForm, Hits
from reviewapp.screens.dashboards.report import Report
from reviewapp.screens.dashboards.selected_rows import SelectedRows
from reviewapp.tallies.rates import ENOUGH_CASES
from reviewapp.web.downloads import download
from reviewapp.web.paging import page_of
from reviewapp.web.permissions import requires, signed_in

PAGE_SIZE, DOWNLOAD_BATCH = 50, 500
_DOCUMENT_COLUMNS = ("document_id", "issuer", "doc_type", "period_end", "file_name", "status", "uploaded_at")
_REVIEW_COLUMNS = ("decided_on", "first_reviewer", "handling_seconds", "field", "cause", "why_missed", "repeated")


@dataclass(frozen=True, slots=True)
class Board:
    title: str
    build: Callable[[SelectedRows], Report]
    # Filters that do not apply to this board, and are not shown.
    hidden_filters: tuple[str, ...] = ()


BOARDS = {
    "backlog": Board("Backlog", backlog.build, hidden_filters=("since", "until", "field")),
    "repeats": Board("Repeated errors", repeats.build),
    "accuracy": Board("Accuracy", accuracy.build),
    "team": Board("Team", team.build),
    "memory": Board("Memory", memory_health.build, hidden_filters=("reviewer",)),
    "runs": Board("Runs", runs.build, hidden_filters=("field",)),
}


@requires(Permission.READ, "GET")
def board(request: HttpRequest, name: str = "repeats") -> HttpResponseBase:
    if name not in BOARDS:
        raise Http404
    filters = _filters(request, of_waiting=name == "backlog")
    context = {"boards": BOARDS, "name": name, "board": BOARDS[name], "filters": filters, "enough": ENOUGH_CASES}
    context["spans"] = [
        (f"Last {days} days", str(timezone.localdate() - timedelta(days - 1))) for days in (30, 90, 365)
    ]
    if not filters.is_valid():
        return render(request, "dashboards/board.html", context, status=422)
    report = BOARDS[name].build(SelectedRows(filters.selection(), signed_in(request).can(Permission.DECIDE_FACTS)))
    if "csv" in request.GET:
        return _download_panel(report, name, request.GET["csv"])
    panels = [(panel, draw(panel, panel.chart) if panel.chart and panel.rows else None) for panel in report.panels]
    return render(request, "dashboards/board.html", context | {"report": report, "panels": panels})


@requires(Permission.READ, "GET")
def documents(request: HttpRequest, name: str) -> HttpResponseBase:
    filters, details = _filters(request, of_waiting=name == "waiting"), DetailsForm(request.GET)
    if name not in DRILLDOWNS or not details.is_valid():
        raise Http404
    drilldown = DRILLDOWNS[name]
    context = {"drilldown": drilldown, "board": BOARDS[drilldown.board], "filters": filters, "details": details}
    if not filters.is_valid():
        return render(request, "dashboards/drilldown.html", context, status=422)
    selected = SelectedRows(
        filters.selection(), after=details.cleaned_data["after"], before=details.cleaned_data["before"]
    )
    hits = drilldown.find(selected, details.given())
    if "csv" in request.GET:
        rows = _rows(hits, selected, drilldown.listing)
        return download(csv_pieces((*_DOCUMENT_COLUMNS, *_REVIEW_COLUMNS), rows), name, Format.CSV)
    totals = hits.aggregate(documents=Count("*"), counted=Sum("times", default=0))
    page = page_of(request, hits, PAGE_SIZE, count=totals["documents"])
    context |= {
        "page": page,
        "total": totals["counted"],
        "labels": details.labels(selected),
        "documents": counted_documents(list(page), selected, drilldown.listing),
    }
    return render(request, "dashboards/drilldown.html", context)


def _filters(request: HttpRequest, *, of_waiting: bool) -> SelectionForm:
    filters = SelectionForm(request.GET)
    if of_waiting:
        filters.fields["reviewer"].label = "Assignee"
    return filters


def _download_panel(report: Report, name: str, slug: str) -> HttpResponseBase:
    for panel in (report.summary, *report.panels):
        if panel.slug == slug:
            rows = ([cell.raw for cell in row] for row in panel.rows)
            return download(csv_pieces([each.heading for each in panel.columns], rows), f"{name}-{slug}", Format.CSV)
    raise Http404


def _rows(hits: Hits, selected: SelectedRows, listing: str) -> Iterator[list[Cell]]:
    """One for each value that was counted or, where the figure counts documents, for each of those."""
    remaining = iter(hits)
    while batch := list(islice(remaining, DOWNLOAD_BATCH)):
        for counted in counted_documents(batch, selected, listing):
            document, tally = counted.document, counted.tally
            shared: list[Cell] = [
                str(document.pk),
                document.issuer.name if document.issuer else None,
                document.doc_type_id,
                document.period_end,
                document.file_name,
                document.status,
                document.uploaded_at.replace(microsecond=0),
                *((timezone.localdate(tally.at), tally.reviewer.username, tally.desk_seconds) if tally else [None] * 3),
            ]
            for value in counted.values:
                mistake = value.mistake
                diagnosis = (mistake.cause, mistake.miss, mistake.repeated) if mistake else (None,) * 3
                yield [*shared, value.field.name, *diagnosis]
            if not counted.values:
                yield [*shared, *[None] * 4]
