from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from memory.issuers.registry import find_or_create_issuer
from reviewapp.documents.models import Document, Priority, Status
from reviewapp.screens.queue import views
from reviewapp.workflow import decisions
from tests.documents import Api, approve
from tests.filings import write_filing
from tests.reviewapp.screens.filings import queries_for


@pytest.fixture
def waiting(db):
    def make(name, **fields):
        known = {"status": Status.IN_REVIEW, "doc_type_id": "annual_report"}
        return Document.objects.create(sha256=name, file_name=name, size=1, **known | fields)

    return make


def names(response):
    return [document.file_name for document in response.context["documents"]]


def test_the_queue_is_in_working_order_and_each_filter_narrows_it(waiting, as_reviewer, reviewer):
    waiting("plain", issuer=find_or_create_issuer("Société Générale SA"))
    waiting("late", due_on=date(2020, 1, 1), assignee=reviewer)
    waiting("urgent", priority=Priority.URGENT, open_flags=2, doc_type_id="quarterly_report")
    waiting("done", status=Status.APPROVED)

    assert names(as_reviewer.get("/")) == ["urgent", "late", "plain"]
    for query, expected in {
        "q=societe": ["plain"],
        "doc_type=quarterly_report": ["urgent"],
        f"assignee={reviewer.pk}": ["late"],
        "assignee=nobody": ["urgent", "plain"],
        "priority=0": ["late", "plain"],
        "flagged=on": ["urgent"],
        "overdue=on": ["late"],
        "list=mine": ["late"],
        "list=approved": ["done"],
        "list=all&q=DON": ["done"],
    }.items():
        assert names(as_reviewer.get(f"/?{query}")) == expected, query


def test_a_filter_that_makes_no_sense_is_left_out_and_named(waiting, as_reviewer):
    waiting("plain")

    page = as_reviewer.get("/", {"doc_type": "gone", "issuer": "9" * 30, "q": "\0", "page": "x", "list": "?"})

    assert names(page) == ["plain"]
    assert "The type filter was left out" in page.text


def test_a_full_page_costs_as_few_queries_as_a_short_one(waiting, as_reviewer, reviewer):
    waiting("first")
    short = queries_for(as_reviewer, "/")
    for number in range(60):
        waiting(str(number), issuer=find_or_create_issuer(f"Issuer {number}"), assignee=reviewer)

    assert queries_for(as_reviewer, "/") == short


def test_a_manager_reassigns_the_ticked_documents_or_all_that_match(waiting, client_for, manager, reviewer, make_user):
    ticked, done = waiting("ticked"), waiting("done", status=Status.APPROVED)
    waiting("left")
    assigner, colleague = client_for(manager), make_user("colleague")

    fields = {"change": "assignee", "assignee": reviewer.pk, "documents": [ticked.pk, done.pk]}
    assert (
        "1 document assigned to reviewer. 1 already decided"
        in assigner.post("/documents/change", fields, follow=True).text
    )
    everything = {"change": "assignee", "assignee": colleague.pk, "everything": "on"}
    assigner.post(f"/documents/change?assignee={reviewer.pk}", everything)

    assert dict(Document.objects.values_list("file_name", "assignee")) == {
        "ticked": colleague.pk,
        "done": None,
        "left": None,
    }


def test_a_bulk_change_that_cannot_be_meant_changes_nothing(waiting, client_for, manager, as_reviewer, monkeypatch):
    waiting("one"), waiting("two")
    change = {"change": "priority", "priority": Priority.HIGH, "everything": "on"}
    assigner = client_for(manager)

    assert as_reviewer.post("/documents/change", change).status_code == 403
    assert "no longer valid" in assigner.post("/documents/change?doc_type=gone", change, follow=True).text
    assert "Tick the documents" in assigner.post("/documents/change", change | {"everything": ""}, follow=True).text
    monkeypatch.setattr(views, "MOST_AT_ONCE", 1)
    assert "At most 1 documents" in assigner.post("/documents/change", change, follow=True).text
    assert not Document.objects.exclude(priority=Priority.NORMAL).exists()


def test_an_upload_carries_its_options_and_a_repeat_is_named(as_reviewer, tmp_path):
    content = write_filing(tmp_path / "a.pdf").read_bytes()
    options = {
        "priority": 2,
        "due_on": "2030-01-31",
        "expected_field": ["revenue", "cash"],
        "expected_value": ["1.2bn", ""],
    }

    def send(**fields):
        return as_reviewer.post("/documents/upload", {"file": SimpleUploadedFile("<b>.pdf", content), **fields})

    assert "is not a number" in send(expected_field="revenue", expected_value="lots").json()["refusal"]
    assert "&lt;b&gt;.pdf" in send(**options).json()["rows"]
    assert "Already uploaded" in send().json()["rows"]
    document = Document.objects.get()
    assert (document.priority, document.due_on, document.expected) == (2, date(2030, 1, 31), {"revenue": "1200000000"})


def test_the_search_finds_an_exported_id_or_hash_in_whichever_list(waiting, as_reviewer, reviewer):
    digest = "5f3a" * 16
    done = waiting(digest, status=Status.APPROVED)
    Document.objects.update(file_name="done")
    waiting("other")

    for query in (f"q={done.pk}", f"q= {digest.upper()} ", f"list=all&q={digest[:8]}", f"list=all&q={done.pk!s:.13}"):
        assert names(as_reviewer.get(f"/?{query}")) == ["done"], query
    assert names(as_reviewer.get("/?list=all&q=5f3a")) == []
    assert [each["id"] for each in Api(reviewer).ok("GET", f"/documents?q={digest}")["items"]] == [str(done.pk)]


def test_a_receipt_tells_a_known_documents_real_state(as_reviewer, inbox, reviewer):
    broken, approved, rejected = b"%PDF-1.7 cut off", inbox.pdf(), inbox.pdf()
    documents = [inbox.upload(content) for content in (broken, approved, rejected)]
    inbox.run_jobs()
    approve(documents[1], reviewer)
    for document in documents[::2]:
        decisions.reject(document.pk, user=reviewer, reason="Not wanted.")

    for content, state in {broken: "refused", approved: "approved", rejected: "rejected"}.items():
        fields = {"file": SimpleUploadedFile("again.pdf", content), "priority": 2}
        rows = as_reviewer.post("/documents/upload", fields).json()["rows"]
        assert f'data-state="{state}"' in rows
        assert "so it takes no priority" in rows
