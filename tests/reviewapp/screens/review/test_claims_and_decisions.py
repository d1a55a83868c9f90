import pytest

from reviewapp.catalog.models import DocumentType, SecondReview
from reviewapp.documents.models import Stage, Status
from tests.reviewapp.screens.filings import address, post, save, value_of


@pytest.fixture
def reviewed_once(filed, as_reviewer):
    DocumentType.objects.update(second_review=SecondReview.ALWAYS)
    document = filed()
    save(as_reviewer, document, "revenue", kind="typed", text="77760m", note="A telling note")
    post(as_reviewer, document, "approve", reason="A telling reason")
    return document


def test_nothing_of_the_first_review_reaches_the_second(reviewed_once, make_user, client_for):
    second = client_for(make_user("second"))
    correction = reviewed_once.corrections.get()
    routes = [("document",), ("panel",), ("history",), ("lesson", correction.pk)]

    shown = "".join(second.get(address(reviewed_once, *route)).text for route in routes)

    assert "Second review" in shown
    assert "telling" not in shown
    assert "→ 77,760" not in shown
    assert 'data-text="77760000000"' not in shown


def test_the_first_reviewer_cannot_be_the_second(reviewed_once, as_reviewer, admin):
    screen = as_reviewer.get(address(reviewed_once))

    assert not screen.context["panel"].editable
    assert "must be someone else" in screen.text
    assert post(as_reviewer, reviewed_once, "accept", "revenue").status_code == 403


def test_an_admin_settles_a_disagreement_by_choosing_a_side(reviewed_once, make_user, client_for, admin):
    post(client_for(make_user("second")), reviewed_once, "approve")
    settler = client_for(admin)
    [card] = [card for card in settler.get(address(reviewed_once)).context["panel"].cards if card.row.disputed]
    assert [(choice.source, choice.value.text) for choice in card.choices[:2]] == [
        ("First review, by reviewer", "77760000000"),
        ("Second review, by second", "86400000000"),
    ]
    assert post(settler, reviewed_once, "approve", reason="Hurry").status_code == 409

    save(settler, reviewed_once, "revenue", kind="chosen", text="77760000000")
    post(settler, reviewed_once, "approve", reason="Checked")

    reviewed_once.refresh_from_db()
    assert (reviewed_once.status, reviewed_once.stage) == (Status.APPROVED, Stage.FIRST)
    assert value_of(reviewed_once, "revenue") == "77760000000"


def test_a_question_goes_to_the_admins_and_returns_with_its_answer(filed, as_reviewer, client_for, admin):
    document = filed()
    post(as_reviewer, document, "escalate", question="Gross or net?")
    answerer = client_for(admin)
    assert list(answerer.get("/?list=questions").context["documents"]) == [document]
    assert post(as_reviewer, document, "answer", answer="Myself").status_code == 403

    post(answerer, document, "answer", answer="Always net")

    assert list(as_reviewer.get("/?list=mine").context["documents"]) == [document]
    assert "Always net" in as_reviewer.get(address(document)).text


def test_reopening_needs_a_reason_and_keeps_the_approval_on_record(filed, as_reviewer):
    document = filed()
    post(as_reviewer, document, "approve")
    assert post(as_reviewer, document, "reopen", reason=" ").status_code == 422

    post(as_reviewer, document, "reopen", reason="Restated since")
    save(as_reviewer, document, "revenue", kind="blank")

    assert "Restated since" in as_reviewer.get(address(document)).text
    events = as_reviewer.get(address(document, "history")).context["events"]
    assert [event.text for event in events[:3]] == ["Revenue: 86,400,000,000 → Not reported", "Reopened", "Approved"]
    assert ("Revenue", "86,400,000,000", "") in events[2].values


def test_skipping_goes_through_the_queue_once(filed, as_reviewer):
    first, second = filed(), filed(issuer="Second Ltd")
    assert as_reviewer.post("/documents/next").url == address(first)

    assert post(as_reviewer, first, "skip").json()["location"] == address(second)
    assert post(as_reviewer, second, "skip").json()["location"] == "/"
    assert as_reviewer.post("/documents/next").url == address(first)


def test_review_next_says_why_it_opens_nothing(filed, as_reviewer, make_user, client_for):
    assert "Nothing is ready" in as_reviewer.post("/documents/next", follow=True).text

    post(client_for(make_user("colleague")), filed(), "claim")

    assert "for someone else" in as_reviewer.post("/documents/next", follow=True).text


def test_correcting_type_and_issuer_reads_the_document_again(filed, as_reviewer, run_jobs):
    document = filed()
    post(as_reviewer, document, "identify", doc_type="other", issuer="Someone Else plc")
    assert "Waiting to be read" in as_reviewer.get(address(document)).text

    run_jobs()

    assert as_reviewer.get(address(document), headers={"HX-Trigger": "reading"})["HX-Refresh"] == "true"
    screen = as_reviewer.get(address(document)).text
    assert "Someone Else plc" in screen
    assert "No values to check" in screen


def test_a_manager_reads_documents_and_changes_nothing(filed, client_for, manager):
    document, reader = filed(), client_for(manager)

    screen = reader.get(address(document))

    assert "86,400,000,000" in screen.text
    assert 'data-command="approve"' not in screen.text
    assert reader.get(address(document, "image", 2))["Content-Type"] == "image/webp"
    assert {post(reader, document, route).status_code for route in ("approve", "claim", "undo", "retry")} == {403}
