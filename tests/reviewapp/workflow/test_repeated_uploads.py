from datetime import date

from reviewapp.documents.lookup import get_document
from reviewapp.documents.models import Priority
from reviewapp.workflow import decisions
from reviewapp.workflow.uploads import UploadOptions
from tests.documents import Api, row, type_in


def send(user, content, **options):
    """The receipt, and the document as the answer has it."""
    answer = Api(user).send_file("/documents", content, **options).json()
    return answer["files"][0], answer


def test_a_known_file_gets_what_the_upload_asks_for_and_keeps_the_rest(inbox, reviewer):
    content = inbox.pdf()
    inbox.upload(content)

    receipt, document = send(reviewer, content, priority="urgent", due_on="2031-03-04")
    assert (receipt["is_new"], receipt["status"], receipt["not_applied"]) == (False, "queued", None)
    assert (document["priority"], document["due_on"]) == ("urgent", "2031-03-04")

    receipt, document = send(reviewer, content)
    assert (receipt["not_applied"], document["priority"], document["due_on"]) == (None, "urgent", "2031-03-04")


def test_only_those_who_assign_work_can_put_a_known_file_off(inbox, reviewer, admin):
    content, later = inbox.pdf(), {"priority": "normal", "due_on": "2032-01-01"}
    inbox.upload(content, options=UploadOptions(Priority.URGENT, date(2031, 3, 4)))

    receipt, document = send(reviewer, content, **later)
    assert "priority stays urgent" in receipt["not_applied"]
    assert "keeps its earlier due date" in receipt["not_applied"]
    assert (document["priority"], document["due_on"]) == ("urgent", "2031-03-04")

    receipt, document = send(admin, content, **later)
    assert (receipt["not_applied"], document["priority"], document["due_on"]) == (None, "normal", "2032-01-01")


def test_expected_values_are_checked_at_once_and_spoil_no_open_edit(inbox, reviewer):
    content = inbox.pdf()
    document = inbox.upload(content)
    send(reviewer, content, expected='{"cash": "1"}')
    inbox.run_jobs()
    seen = get_document(document.pk).version

    receipt, _ = send(reviewer, content, priority="high", expected='{"revenue": "2", "ticker": "ABC"}')

    document = get_document(document.pk)
    assert {check.fields for check in document.failed_checks} == {("cash",), ("revenue",)}
    assert (document.priority, receipt["not_applied"]) == (Priority.HIGH, "Its type has no field “Ticker” to compare.")
    type_in(document, "cash", "1", reviewer, version=seen, literal=True)
    assert row(document, "cash").text == "1"


def test_a_dismissed_file_says_why_it_was_not_read_and_takes_no_options(inbox, reviewer):
    content = b"%PDF-1.7 cut off"
    document = inbox.upload(content)
    inbox.run_jobs()
    error = decisions.reject(document.pk, user=reviewer, reason="Broken.").error

    receipt, answer = send(reviewer, content, priority="urgent", due_on="2031-03-04")

    assert (receipt["status"], receipt["error"], answer["priority"]) == ("rejected", error, "normal")
    assert receipt["not_applied"] == "It is already rejected, so it takes no priority or due date."
