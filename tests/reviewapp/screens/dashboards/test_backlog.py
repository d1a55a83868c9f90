from datetime import UTC, date, datetime, timedelta

import pytest
import time_machine

from reviewapp.documents.models import Document, Stage, Status
from tests.documents import Api
from tests.reviewapp.screens.filings import queries_for

# It is still Tuesday in UTC.
NOW, WEDNESDAY = datetime(2025, 6, 10, 20, tzinfo=UTC), date(2025, 6, 11)


def add_document(name, **fields):
    known = {"status": Status.IN_REVIEW, "doc_type_id": "annual_report"}
    return Document.objects.create(sha256=name, file_name=name, size=1, **known | fields)


def add_backlog(assignee, today):
    """A document at each stage, and two more to review."""
    for name, days, fields in (
        ("queued", None, {"status": Status.QUEUED, "doc_type_id": None}),
        ("failed", -1, {"status": Status.FAILED, "error": "Damaged", "doc_type_id": None}),
        ("late", -3, {"assignee": assignee}),
        ("sunday", 4, {"doc_type_id": "quarterly_report"}),
        ("monday", 5, {}),
        ("second", 0, {"stage": Stage.SECOND, "assignee": assignee}),
        ("disagreement", None, {"stage": Stage.SETTLEMENT}),
        ("question", 1, {"stage": Stage.SECOND, "escalated": True}),
    ):
        add_document(name, due_on=None if days is None else today + timedelta(days), **fields)


@pytest.fixture
def client(manager, reviewer, client_for, settings):
    settings.TIME_ZONE = "Asia/Tokyo"
    with time_machine.travel(NOW.timestamp(), tick=False):
        add_backlog(reviewer, WEDNESDAY)
        add_document("done", status=Status.APPROVED, due_on=WEDNESDAY, uploaded_at=NOW - timedelta(90))
        Document.objects.filter(file_name="failed").update(uploaded_at=NOW - timedelta(9))
        yield client_for(manager)


def test_a_manager_opens_the_dashboards_on_the_backlog_and_its_deadlines(client):
    assert '<a href="/dashboards/backlog"' in client.get("/").text
    report = client.get("/dashboards/backlog").context["report"]

    assert {stat.label: stat.figure.text for stat in report.stats} == {
        "Waiting": "8",
        "Overdue": "2",
        "Due today": "1",
        "Due this week": "3",
        "Unassigned": "6",
        "Oldest": "9 days",
    }
    assert [[cell.raw for cell in row[:5]] for panel in report.panels for row in panel.rows] == [
        ["Being read", 1, 0, 0, 0],
        ["Failed", 1, 1, 0, 0],
        ["To review", 3, 1, 0, 1],
        ["Second review", 1, 0, 1, 1],
        ["Disagreements", 1, 0, 0, 0],
        ["Questions", 1, 0, 0, 1],
        ["Unassigned", 6, 1, 0, 2],
        ["reviewer", 2, 1, 1, 1],
    ]
    assert report.stats[-1].figure.url == f"/documents/{Document.objects.get(file_name='failed').pk}"


def test_the_queues_tabs_count_as_the_backlog_does(client):
    tabs = {tab.label: count for tab, count in client.get("/").context["tabs"]}
    stages = client.get("/dashboards/backlog").context["report"].panels[0].rows
    assert [row[1].raw for row in stages] == [tabs[row[0].text] for row in stages]


def test_the_api_lists_what_is_due_between_two_days(client, manager):
    found = Api(manager).ok("GET", "/documents?status=in_review&due_from=2025-06-11&due_to=2025-06-15")
    assert found["count"] == 3


def test_more_documents_and_people_cost_no_more_queries(client, make_user):
    few = queries_for(client, "/dashboards/backlog")
    for number in range(5):
        add_document(f"more-{number}", assignee=make_user(f"user-{number}"), due_on=WEDNESDAY)
    assert queries_for(client, "/dashboards/backlog") == few
