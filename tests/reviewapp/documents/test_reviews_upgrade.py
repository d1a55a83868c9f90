"""Documents that an earlier release left in the middle of their reviews."""

from importlib import import_module

import pytest
from django.apps import apps

from reviewapp.catalog.models import DocumentType, SecondReview
from reviewapp.documents.lookup import get_document
from reviewapp.documents.models import Document, Edit, Review, Stage, Status
from reviewapp.workflow import corrections, decisions, questions
from reviewapp.workflow.type_and_issuer import identify_as
from tests.documents import approve, row, type_in


@pytest.fixture
def second(make_user):
    return make_user("second")


@pytest.fixture
def document(team, second):
    """After its first review."""
    DocumentType.objects.update(second_review=SecondReview.ALWAYS)
    document = team.next_filing()
    type_in(document, "cash", "77", team.reviewer, note="From the notes.")
    return approve(document, team.reviewer, unchecked=["revenue"])


def upgrade():
    """First takes away what earlier releases did not store."""
    Review.objects.update(doc_type="", issuer="", notes={})
    Edit.objects.update(user=None)
    Document.objects.update(second_reviewer=None, doc_type_disputed=False, issuer_disputed=False)
    import_module("reviewapp.documents.migrations.0007_fill_whole_reviews").fill_whole_reviews(apps, None)


def test_a_second_review_carries_on_with_its_undo_and_the_first_reviewers_note(team, document, second):
    Document.objects.update(assignee=team.reviewer)
    for typed in ("77", "88"):
        type_in(document, "cash", typed, second)
    upgrade()
    assert corrections.undo(document.pk, user=second)[0].assignee is None
    assert approve(document, second, unchecked=["revenue"]).status == Status.APPROVED
    assert row(document, "cash").note == "From the notes."


def test_a_settlement_gains_the_differences_that_were_not_compared(team, document, second):
    identify_as(document.pk, user=second, issuer="Birch Inc")
    approve(team.settled(document), second)
    corrections.accept(document.pk, ["cash"], user=team.admin)
    document.field_values.update(disputed=False)
    upgrade()

    upgraded = get_document(document.pk)
    assert [review.issuer for review in document.reviews.order_by("id")] == ["Example Corp", "Birch Inc"]
    assert (upgraded.issuer_disputed, upgraded.doc_type_disputed, upgraded.second_reviewer) == (True, False, second)
    assert document.field_values.get(disputed=True).field_id == "revenue"
    identify_as(document.pk, user=team.admin, issuer="Birch Inc")
    assert approve(document, team.admin, unchecked=["revenue"]).status == Status.APPROVED


def test_a_rejected_second_review_can_resume_without_the_question_that_it_dropped(team, document, second):
    questions.escalate(document.pk, user=second, question="Which year?")
    decisions.reject(document.pk, user=second, reason="Wrong year.")
    Document.objects.update(stage=Stage.FIRST, first_reviewer=None)
    upgrade()
    decisions.retry(document.pk, user=second)
    resumed = team.settled(document)
    assert (resumed.stage, resumed.first_reviewer, resumed.escalated) == (Stage.SECOND, team.reviewer, False)
