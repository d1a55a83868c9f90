import pytest
from django.urls import reverse

from reviewapp.base.errors import ConflictError, NotAllowedError
from reviewapp.documents import claims
from reviewapp.documents.models import Status
from reviewapp.workflow import decisions, questions
from tests.documents import Api, approve
from tests.team import words_of


@pytest.fixture
def document(team):
    return questions.escalate(team.next_filing().pk, user=team.reviewer, question="Group or company?")


def test_a_question_takes_its_document_out_of_the_queue(team, document, client_for):
    browser = client_for(team.admin)
    assert [len(browser.get(f"/?list={name}").context["documents"]) for name in ("review", "questions")] == [0, 1]
    assert (claims.take_next(team.reviewer), claims.take_next(team.admin)) == (None, None)


def test_nobody_approves_a_document_until_its_question_is_answered(team, document, client_for):
    browser, path = client_for(team.admin), f"/documents/{document.pk}"
    assert "On hold" in words_of(browser.get(path))
    assert browser.post(f"{path}/approve", {"version": document.version, "reason": "Hurry."}).status_code == 409
    assert Api(team.reviewer).call("POST", f"{path}/approve", {"override_reason": "Hurry."}).status_code == 409
    with pytest.raises(ConflictError, match="open question"):
        approve(document, team.admin, reviewed_elsewhere=True)

    questions.answer(document.pk, user=team.admin, text="Group.")
    assert approve(document, team.reviewer).status == Status.APPROVED


def test_only_whoever_asked_withdraws_a_question(team, document, make_user, client_for):
    colleague, path = make_user("colleague"), f"/documents/{document.pk}"
    with pytest.raises(NotAllowedError):
        questions.withdraw(document.pk, user=colleague)
    questions.escalate(document.pk, user=colleague, question="Which year?")
    assert Api(colleague).ok("POST", f"{path}/withdraw-question")["escalated"]

    browser, withdraw = client_for(team.reviewer), reverse("review:withdraw_question", args=[document.pk])
    assert withdraw in browser.get(path).text
    browser.post(withdraw)
    assert words_of(browser.get(f"{path}/history")).count("Question withdrawn") == 2
    assert claims.take_next(team.reviewer) == document
    assert approve(document, team.reviewer).status == Status.APPROVED


def test_rejecting_and_returning_a_document_does_not_get_round_its_question(team, document):
    decisions.reject(document.pk, user=team.reviewer, reason="Unsure.")
    decisions.retry(document.pk, user=team.reviewer)
    with pytest.raises(ConflictError, match="open question"):
        approve(team.settled(document), team.reviewer)
