import csv
import io
import json
import re
from unittest.mock import ANY

import pytest
from django.db import connection
from django.urls import reverse

from reviewapp.administration import catalog, users
from reviewapp.audit.log import record
from reviewapp.audit.models import Link
from reviewapp.catalog.lookup import document_type_named
from reviewapp.catalog.models import DocumentType, Field, SecondReview
from reviewapp.memory_admin.policy import set_policy
from reviewapp.screens.audit import views
from tests.documents import Api, approve, type_in


@pytest.fixture
def document(inbox, reviewer):
    document = type_in(inbox.ready(), "cash", "5,120m", reviewer, note="Naïve “quotes” \\ and <b>tags</b>")
    approve(document, reviewer)
    # Runs the deferred trigger that chains the events, as a commit would.
    with connection.cursor() as cursor:
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
    return document


def test_the_log_is_filtered_and_shows_peoples_text_as_text(document, manager, client_for):
    page = client_for(manager).get("/audit/?action=value&actor=REVIEWER").content.decode()
    assert "&lt;b&gt;tags&lt;/b&gt;" in page
    assert "Document uploaded" not in page
    assert Api(manager).ok("GET", "/audit/events?action=document&until=2000-01-01")["count"] == 0
    assert Api(manager).ok("GET", "/audit/events?action=document&until=9999-12-31")["count"] == 3


def test_what_errata_did_itself_is_found_by_the_name_that_the_log_shows(document, manager, client_for):
    api = Api(manager)
    events = client_for(manager).get("/audit/?actor=Errata").context["events"]
    assert events and {event.actor for event in events} == {None}
    assert api.ok("GET", "/audit/events?actor=errata")["count"] == len(events)


def test_the_log_says_that_events_are_held_back_and_nothing_about_them(inbox, reviewer, manager, client_for):
    DocumentType.objects.update(second_review=SecondReview.ALWAYS)
    corrected = approve(type_in(inbox.ready(), "cash", "5,120m", reviewer), reviewer)
    untouched = approve(inbox.ready(), reviewer)
    get = client_for(manager).get

    for document in (corrected, untouched):
        page = get("/audit/", {"action": "value", "subject_type": "document", "subject_id": document.pk}).text
        assert "The events of 1 document are held back" in page
        assert "No events" not in page and "5,120" not in page
    assert "The events of 2 documents are held back" in get("/audit/").text
    assert "held back" not in get("/audit/?action=webhook").text


def test_the_log_names_things_as_the_screens_do(document, admin, reviewer, manager, client_for):
    users.update(reviewer, actor=admin, role="manager")
    set_policy({"active_above": 0.95}, user=admin)
    catalog.update_field(
        document_type_named("annual_report"),
        Field.objects.get(name="cash"),
        label="Liquid funds",
        description="",
        user=admin,
    )

    lines = {line.what: line for line in client_for(manager).get("/audit/").context["events"]}

    assert {what: (lines[what].subject.name, lines[what].details[:2]) for what in list(lines)[:3]} == {
        "Field changed": ("Liquid funds / Cash", [("type", "Annual report"), ("description", ANY)]),
        "Memory settings changed": ("Memory", [("active above", "90% → 95%")]),
        "User changed": ("reviewer", [("role", "reviewer → manager")]),
    }
    assert lines["Field changed"].details[2] == ("label", "Cash → Liquid funds")
    assert lines["Value corrected"].details[:2] == [("", "Liquid funds"), ("value", "9,350,000,000 → 5,120,000,000")]


def test_one_subjects_log_downloads_whole_with_its_digests(document, manager, client_for, monkeypatch):
    monkeypatch.setattr(views, "DOWNLOAD_BATCH", 3)
    record(manager, "user.changed", manager)
    response = client_for(manager).get(f"/audit/?subject_type=document&subject_id={document.pk}&csv=1")

    rows = list(csv.DictReader(io.StringIO(b"".join(response.streaming_content).decode("utf-8-sig"))))

    assert [row["digest"] for row in rows] == [link.digest for link in Link.objects.order_by("-position")[1:]]
    assert json.loads(rows[1]["details"])["note"] == "Naïve “quotes” \\ and <b>tags</b>"
    assert "No events" in client_for(manager).get("/audit/?subject_type=document&subject_id=nonsense").text


def test_a_user_from_an_earlier_release_who_is_called_errata_is_told_from_the_program(inbox, make_user, browsing):
    document = type_in(inbox.ready(), "cash", "5,120m", make_user("Errata"))

    def actors(**filters):
        return set(re.findall(r">(Errata[^<]*)</td>", browsing.get("/audit/", filters).text))

    assert actors() == {"Errata", "Errata (user)"}
    assert actors(actor="Errata (user)") == {"Errata (user)"}
    assert "by Errata (user)" in browsing.get(reverse("audit:lineage", args=[document.pk, "cash"])).text
