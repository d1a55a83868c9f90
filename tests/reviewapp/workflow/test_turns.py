"""Which documents get a second review, and whose turn that and a settlement are."""

from importlib import import_module

import pytest
from django.apps import apps

from reviewapp.accounts.models import User
from reviewapp.administration import users
from reviewapp.base.errors import NotAllowedError
from reviewapp.catalog.models import DocumentType, SecondReview
from reviewapp.documents import claims
from reviewapp.documents.models import Document, Stage, Status
from reviewapp.workflow import assignments, corrections, decisions, questions
from reviewapp.workflow.type_and_issuer import identify_as
from tests.documents import approve, type_in


def review_twice(name):
    DocumentType.objects.filter(name=name).update(second_review=SecondReview.ALWAYS)


@pytest.fixture
def document(team):
    review_twice("annual_report")
    return team.next_filing()


def retyped_and_approved(team, document, doc_type):
    identify_as(document.pk, user=team.reviewer, doc_type=doc_type)
    return approve(team.settled(document), team.reviewer)


def test_a_change_of_type_does_not_skip_the_second_review(team, document):
    assert retyped_and_approved(team, document, "quarterly_report").stage == Stage.SECOND


def test_nor_does_it_after_a_reopening(team):
    document = retyped_and_approved(team, team.next_filing(), "quarterly_report")
    review_twice("quarterly_report")
    decisions.reopen(document.pk, user=team.reviewer, reason="It is annual.")
    assert retyped_and_approved(team, document, "annual_report").stage == Stage.SECOND


def test_a_type_that_was_chosen_and_taken_back_asks_for_no_second_review(team):
    review_twice("quarterly_report")
    document = team.next_filing()
    identify_as(document.pk, user=team.reviewer, doc_type="quarterly_report")
    assert retyped_and_approved(team, team.settled(document), "annual_report").status == Status.APPROVED


@pytest.mark.parametrize(
    "work",
    [
        lambda document, user: type_in(document, "cash", "77", user),
        lambda document, user: corrections.accept(document.pk, ["cash"], user=user),
        lambda document, user: identify_as(document.pk, user=user, issuer="Birch Inc"),
    ],
    ids=["corrected", "accepted", "changed the issuer"],
)
def test_whoever_worked_on_the_first_review_does_not_give_the_second(team, document, make_user, work):
    helper = make_user("helper")
    work(document, helper)
    approve(team.settled(document), team.reviewer)
    team.settled()

    with pytest.raises(NotAllowedError, match="worked on the first review"):
        approve(document, helper)
    assert (claims.take_next(helper), claims.take_next(team.admin)) == (None, document)


def test_with_no_one_else_the_second_review_is_for_whoever_did_not_sign_the_first(team, document):
    type_in(document, "cash", "77", team.admin)
    approve(document, team.reviewer)
    assert (claims.take_next(team.reviewer), claims.take_next(team.admin)) == (None, document)


def test_an_admin_who_worked_on_either_review_leaves_the_settlement_to_another(team, document, make_user):
    second, other = make_user("second"), make_user("other", role="admin")
    approve(document, team.reviewer)
    type_in(document, "cash", "77", team.admin)
    approve(document, second)

    with pytest.raises(NotAllowedError, match="another admin"):
        approve(document, team.admin, unchecked=["cash"])
    assert (claims.take_next(team.admin), claims.take_next(other)) == (None, document)


def test_work_before_a_reopening_bars_nobody(team, document):
    for user in (team.reviewer, team.admin):
        type_in(document, "cash", "77", user)
        approve(document, user)
    decisions.reopen(document.pk, user=team.admin, reason="Restated.")
    users.create(User(username="third", role="reviewer"), actor=team.admin)
    approve(document, team.admin)
    assert claims.take_next(team.reviewer) == document


def test_an_upgrade_finds_who_worked_on_the_reviews_that_are_over(team, document, make_user):
    helper, second = make_user("helper"), make_user("second")
    type_in(document, "cash", "77", helper)
    approve(document, team.reviewer)
    type_in(document, "cash", "77", second)
    Document.objects.update(earlier_editors=[])
    import_module("reviewapp.documents.migrations.0010_earlier_editors").name_earlier_editors(apps, None)
    assert (claims.take_next(helper), claims.take_next(second)) == (None, document)


def test_a_second_review_goes_back_to_everyone_when_its_assignee_is_no_longer_alone(inbox, reviewer):
    review_twice("annual_report")
    document = approve(inbox.ready(), reviewer)
    assignments.assign([document.pk], assignee=reviewer, user=None)
    users.create(newcomer := User(username="newcomer", role="reviewer"), actor=None)
    assert claims.take_next(newcomer) == document


@pytest.mark.parametrize("asked", [False, True], ids=["assigned", "answered"])
def test_a_settlement_does_not_stay_with_someone_who_is_no_longer_an_admin(team, document, make_user, asked):
    second, other = make_user("second"), make_user("other", role="admin")
    type_in(document, "cash", "77", team.reviewer)
    for user in (team.reviewer, second):
        approve(document, user)
    assignments.assign([document.pk], assignee=other, user=team.admin)
    if asked:
        questions.escalate(document.pk, user=other, question="Which year?")
    users.update(other, actor=team.admin, role="reviewer")
    if asked:
        questions.answer(document.pk, user=team.admin, text="The later one.")
    assert claims.take_next(team.admin) == document


def test_deactivating_a_user_ends_their_claims(team, document):
    claims.claim(document.pk, user=team.reviewer)
    users.update(team.reviewer, actor=team.admin, is_active=False)
    assert claims.take_next(team.admin) == document
