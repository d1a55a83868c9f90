"""What a second review compares, who may give or settle it, and what is left of each review afterwards."""

import json

import pytest
from django.urls import reverse

from memory.models import Episode, Issuer
from reviewapp.administration import catalog
from reviewapp.audit.models import Event
from reviewapp.audit.verification import value_faults
from reviewapp.base.errors import ConflictError, InvalidInputError, NotAllowedError
from reviewapp.catalog.models import DocumentType, SecondReview
from reviewapp.documents import claims
from reviewapp.documents.models import Stage, Status
from reviewapp.exports.filters import export_filters
from reviewapp.exports.records import records
from reviewapp.workflow import assignments, corrections, decisions
from reviewapp.workflow.type_and_issuer import identify_as
from tests.documents import Api, approve, row, type_in, values
from tests.team import words_of

CASH = "9350000000"


@pytest.fixture
def second(make_user):
    return make_user("second")


@pytest.fixture
def document(team, second):
    DocumentType.objects.update(second_review=SecondReview.ALWAYS)
    return team.next_filing()


def exported(name):
    return list(records(export_filters({"field": name})))


def disputed(document):
    return sorted(document.field_values.filter(disputed=True).values_list("field", flat=True))


def everything_shown(document, client, user):
    paths = [f"/documents/{document.pk}{each}" for each in ("", "/reviews", "/runs", "/fields/cash/lineage")]
    answers = [Api(user).call("GET", path).json() for path in (*paths, "/audit/events", "/documents", "/issuers")]
    pages = [f"/documents/{document.pk}/panel", f"/documents/{document.pk}/history"]
    queue = client.get("/?list=all").text.partition("<table")[2].partition("</table>")[0]
    return json.dumps(answers) + queue + "".join(client.get(page).text for page in pages)


def test_an_unchecked_mark_is_a_disagreement_and_the_admin_sees_both_notes(team, document, second, client_for):
    corrections.set_note(document.pk, "cash", "The scan is smudged.", user=team.reviewer)
    approve(document, team.reviewer, unchecked=["cash"])
    corrections.set_note(document.pk, "cash", "Looks fine to me.", user=second)
    assert (approve(document, second).stage, disputed(document), exported("cash")) == (Stage.SETTLEMENT, ["cash"], [])

    page = words_of(client_for(team.admin).get(f"/documents/{document.pk}"))
    assert "First review, by reviewer: 9,350,000,000 Unchecked “The scan is smudged.”" in page
    assert "Second review, by second: 9,350,000,000 “Looks fine to me.”" in page

    corrections.mark_unchecked(document.pk, "cash", unchecked=True, user=team.admin)
    approve(document, team.admin)
    [cash] = exported("cash")
    assert (cash.unchecked, cash.note) == (True, "The scan is smudged.\nLooks fine to me.")


def test_reviews_that_agree_keep_the_first_reviewers_mark_and_note(team, document, second):
    corrections.set_note(document.pk, "cash", "The scan is smudged.", user=team.reviewer)
    for user in (team.reviewer, second):
        approve(document, user, unchecked=["cash"])
    assert [(each.unchecked, each.note) for each in exported("cash")] == [(True, "The scan is smudged.")]


def test_a_settled_value_has_the_note_of_the_review_that_was_right(team, document, second):
    for user, typed in ((team.reviewer, "77"), (second, "88")):
        type_in(document, "cash", typed, user, note=f"It is {typed}.")
        approve(document, user)
    corrections.set_note(document.pk, "cash", "It is 88.", user=team.admin)
    assert disputed(document) == ["cash"]
    type_in(document, "cash", "77", team.admin)
    approve(document, team.admin)
    assert exported("cash")[0].note == Episode.objects.get(field="cash", status="admitted").note == "It is 77."


def test_a_blank_that_the_first_reviewer_confirmed_stays_not_reported(team, document, second):
    team.add_field("goodwill")
    corrections.accept(team.settled(document).pk, ["goodwill"], user=team.reviewer)
    for user in (team.reviewer, second):
        approve(document, user)
    assert row(document, "goodwill").current.blank == "not_reported"


@pytest.mark.parametrize("change", [{"issuer": "Birch Inc"}, {"issuer": ""}, {"doc_type": "quarterly_report"}])
def test_a_second_reviewers_type_or_issuer_is_a_disagreement(team, document, second, change):
    approve(document, team.reviewer)
    identify_as(document.pk, user=second, **change)
    approve(team.settled(document), second)

    assert (team.settled(document).stage, exported("cash")) == (Stage.SETTLEMENT, [])
    assert not Episode.objects.filter(status="admitted").exists()
    assert not Event.objects.filter(action="document.approved").exists()
    with pytest.raises(ConflictError, match="the issuer" if "issuer" in change else "the type"):
        approve(document, team.admin)

    identify_as(document.pk, user=team.admin, doc_type="annual_report", issuer="Example Corp")
    corrections.accept(team.settled(document).pk, disputed(document), user=team.admin)
    settled = approve(document, team.admin)
    assert (settled.status, settled.doc_type_id, settled.issuer.name) == ("approved", "annual_report", "Example Corp")


def test_the_second_review_is_blind_to_the_first_reviewers_type_and_issuer(team, document, second, client_for):
    identify_as(document.pk, user=team.reviewer, doc_type="quarterly_report", issuer="Birch Inc")
    approve(team.settled(document), team.reviewer)
    for _ in ("while it is read again", "once it is ready"):
        shown = everything_shown(document, client_for(team.admin), team.admin)
        assert [each for each in ("Birch", "quarterly_report", "Quarterly report") if each in shown] == []
        document = team.settled(document)
    assert (document.doc_type_id, document.issuer.name, document.open_flags) == ("annual_report", "Example Corp", 0)

    identify_as(document.pk, user=second, doc_type="quarterly_report", issuer="BIRCH, Inc.")
    Api(second).ok("GET", f"/documents/{team.settled(document).pk}")
    assert approve(document, second).status == Status.APPROVED


def test_the_first_reviewers_issuer_is_offered_to_the_admin(team, document, second, client_for):
    identify_as(document.pk, user=team.reviewer, issuer="Birch Inc")
    for user in (team.reviewer, second):
        approve(team.settled(document), user)
    page = words_of(client_for(team.admin).get(f"/documents/{document.pk}"))
    assert "First review, by reviewer: Birch Inc" in page
    assert "Not settled" in page

    identify_as(document.pk, user=team.admin, issuer="Birch Inc")
    assert approve(team.settled(document), team.admin).issuer == Issuer.objects.get()


def test_taking_the_first_reviewers_type_brings_their_work_back_for_a_second_look(team, document, second):
    type_in(document, "cash", "77", team.reviewer, note="From the notes.")
    approve(document, team.reviewer)
    identify_as(document.pk, user=second, doc_type="fund_prospectus")
    assert approve(team.settled(document), second).stage == Stage.SETTLEMENT

    identify_as(document.pk, user=team.admin, doc_type="annual_report")
    team.settled()
    cash = row(document, "cash")
    assert (cash.text, cash.note, cash.disputed) == ("77", "From the notes.", True)
    assert document.corrections.standing().get().user == team.reviewer


def test_taking_the_first_reviewers_type_reads_the_values_as_that_type(team, document, second):
    annual = row(document, "revenue").proposed
    approve(document, team.reviewer)
    identify_as(document.pk, user=second, doc_type="quarterly_report")
    assert row(team.settled(document), "revenue").proposed != annual
    approve(document, second)
    identify_as(document.pk, user=team.admin, doc_type="annual_report")
    assert row(team.settled(document), "revenue").proposed == annual


def test_a_second_review_that_was_rejected_resumes_blind(team, document, second, client_for):
    type_in(document, "cash", "7654321", team.reviewer, note="A private thought.")
    approve(document, team.reviewer)
    decisions.reject(document.pk, user=second, reason="Wrong year.")
    browser = client_for(second)
    assert "Wrong year." in browser.get(f"/documents/{document.pk}").text
    assert "7,654,321" not in browser.get(f"/documents/{document.pk}/history").text
    assert "Wrong year." in json.dumps(Api(team.admin).ok("GET", "/audit/events"))

    decisions.retry(document.pk, user=second)
    assert (team.settled(document).stage, claims.take_next(team.reviewer)) == (Stage.SECOND, None)
    shown = everything_shown(document, client_for(team.admin), team.admin)
    assert [each for each in ("7654321", "7,654,321", "private thought") if each in shown] == []
    assert (approve(document, second).stage, disputed(document)) == (Stage.SETTLEMENT, ["cash"])


def test_a_settlement_that_was_rejected_resumes_where_it_stopped(team, document, second):
    for name in ("cash", "revenue"):
        type_in(document, name, "77", team.reviewer)
    for user in (team.reviewer, second):
        approve(document, user)
    corrections.accept(document.pk, ["revenue"], user=team.admin)
    decisions.reject(document.pk, user=team.admin, reason="Wrong year.")
    decisions.retry(document.pk, user=second)
    resumed = team.settled(document)
    assert (resumed.stage, disputed(document), resumed.open_flags) == (Stage.SETTLEMENT, ["cash"], 1)


def test_reopening_a_settled_document_disputes_only_what_changed(team, document, second):
    type_in(document, "cash", "77", team.reviewer, note="From the notes.")
    identify_as(document.pk, user=team.reviewer, issuer="Birch Inc")
    approve(team.settled(document), team.reviewer, unchecked=["total_assets"])
    approve(team.settled(document), second)
    identify_as(document.pk, user=team.admin, issuer="Birch Inc")
    type_in(team.settled(document), "cash", "77", team.admin)
    approve(document, team.admin, unchecked=["total_assets"])
    settled = values(document)

    decisions.reopen(document.pk, user=team.reviewer, reason="Restated.")
    type_in(document, "revenue", "88", team.reviewer)
    approve(document, team.reviewer)
    assert values(team.settled(document)) == settled
    again = approve(document, second)
    assert (disputed(document), again.issuer_disputed) == (["revenue"], False)

    type_in(document, "revenue", "88", team.admin)
    approve(document, team.admin)
    assert values(document) == settled | {"revenue": "88"}
    assert Episode.objects.get(field="cash", status="admitted").note == "From the notes."
    assert list(value_faults()) == []


def test_an_approval_by_one_reviewer_is_hidden_from_a_later_second_review(team, second):
    document = team.finish(team.next_filing(), cash="77")
    DocumentType.objects.update(second_review=SecondReview.ALWAYS)
    decisions.reopen(document.pk, user=team.reviewer, reason="Check it twice.")
    approve(document, team.reviewer)
    assert values(document)["cash"] == CASH


def test_a_second_review_cannot_be_assigned_to_its_first_reviewer(team, document, second):
    other = team.next_filing()
    approve(document, team.reviewer)
    with pytest.raises(InvalidInputError, match="someone else's"):
        assignments.assign([other.pk, document.pk], assignee=team.reviewer, user=team.admin)
    body = {"documents": [str(document.pk)], "assignee": "reviewer"}
    assert Api(team.admin).call("POST", "/queue/assign", body).status_code == 422
    assert not team.reviewer.assigned_documents.exists()
    assert assignments.assign([document.pk], assignee=second, user=team.admin) == 1


@pytest.mark.parametrize("own", [0, 1], ids=["first", "second"])
def test_an_admin_settles_their_own_review_only_if_there_is_no_other(team, document, make_user, own):
    other = make_user("other", role="admin")
    reviewers = [team.reviewer]
    reviewers.insert(own, team.admin)
    type_in(document, "cash", "77", reviewers[0])
    for user in reviewers:
        approve(document, user)

    assert claims.take_next(team.admin) is None
    for refused in (lambda: claims.claim(document.pk, user=team.admin), lambda: approve(document, team.admin)):
        with pytest.raises(NotAllowedError, match="another admin"):
            refused()
    for assignee in (team.admin, team.reviewer):
        with pytest.raises(InvalidInputError, match="admin"):
            assignments.assign([document.pk], assignee=assignee, user=other)

    other.is_active = False
    other.save()
    assert claims.take_next(team.admin) == document
    assert approve(document, team.admin, unchecked=["cash"]).status == Status.APPROVED


def test_the_only_two_admins_may_settle_the_reviews_that_they_gave(team, document, make_user):
    type_in(document, "cash", "77", team.admin)
    for user in (team.admin, make_user("other", role="admin")):
        approve(document, user)
    assert claims.take_next(team.admin) == document


def test_someone_who_works_alone_gives_both_reviews(inbox, reviewer):
    DocumentType.objects.update(second_review=SecondReview.ALWAYS)
    document = approve(inbox.ready(), reviewer)
    assert (document.stage, claims.take_next(reviewer)) == (Stage.SECOND, document)
    assert approve(document, reviewer).status == Status.APPROVED


def test_all_three_reviews_are_in_the_history_the_log_and_the_lineage(team, document, second, client_for):
    for user, typed in ((team.reviewer, "111"), (second, "222"), (team.admin, "333")):
        type_in(document, "total_assets", typed, user, note=f"Note {typed}.")
        decisions.approve(document.pk, user=user, override_reason=f"Reason {typed}.")
    browser, path = client_for(team.admin), f"/documents/{document.pk}"

    history, log = words_of(browser.get(f"{path}/history")), words_of(browser.get(reverse("audit:log")))
    lineage = words_of(browser.get(reverse("audit:lineage", args=[document.pk, "total_assets"])))
    for typed in ("111", "222", "333"):
        assert all(f"“Note {typed}.”" in page and f"Reason {typed}." in page for page in (history, log, lineage))
    assert "Second review differed from the first" in history
    assert "Settled and approved" in history
    for page in (log, lineage):
        assert "222 “Note 222.”, against the first review's 111 “Note 111.”" in page
        assert "Disagreement settled, and document approved" in page

    reviews = Api(team.admin).ok("GET", f"{path}/fields/total_assets/lineage")["reviews"]
    assert [(each["stage"], each["user"], each["value"], each["reason"]) for each in reviews] == [
        ("first", "reviewer", "111", "Reason 111."),
        ("second", "second", "222", "Reason 222."),
        ("settlement", "admin", "333", "Reason 333."),
    ]


def test_only_values_that_both_reviews_had_count_as_rechecked(team, document, second):
    approve(document, team.reviewer)
    catalog.remove_field(document.doc_type, row(document, "cash").field, user=team.admin)
    approve(document, second)
    tally = team.settled(document).tally
    assert len(tally.rechecked) == document.reviews.earliest("id").rechecked == 11
