"""What the admin chooses, what is on record, and the values that come or change while a recall is made."""

from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.urls import reverse

from reviewapp.audit.models import Event
from reviewapp.catalog.models import DocumentType, SecondReview
from reviewapp.documents.lookup import get_document
from reviewapp.memory_admin import recall_job
from reviewapp.memory_admin.fact_recall import order_recall
from reviewapp.workflow import corrections, decisions
from tests.documents import Api, approve, row, type_in
from tests.reviewapp.memory_admin.recalling import (
    BIRCH,
    cash_of,
    check,
    recall,
    reopened,
    resting,
    stock,
    submit,
    values_page,
    write_cash_fact,
)
from tests.team import amount, own_fact, wide_fact, words_of

pytestmark = pytest.mark.usefixtures("word_embedder")


@pytest.fixture
def fact(team, admin):
    return write_cash_fact(admin)


def test_the_admin_sees_each_value_with_its_evidence_and_keeps_those_that_are_right(team, admin, browsing, fact):
    kept, wrong = team.finish(team.receive(2019)), team.finish(team.receive(2020))
    page = check(team, browsing, fact)
    for document in (kept, wrong):
        assert page.content.decode().count(f'src="/memory/pictures/{document.pk}/') == 2
    assert f"{int(amount('inventory', 2019)):,} {int(amount('cash', 2019)):,}" in words_of(page)

    submit(browsing, fact, page, untick=[kept])
    team.run_jobs()

    assert cash_of(kept, wrong) == [stock(2019), reopened(2020)]
    shown = values_page(browsing, fact)
    assert "1 value rests on this fact now: 1 approved, of which 1 was kept by choice" in shown
    assert Event.objects.get(action="fact.recalled").details["kept"] == [str(kept.pk)]
    [listed] = Api(admin).ok("GET", f"/facts/{fact.pk}/values")["items"]
    assert (listed["document"], listed["rests"], listed["kept"]) == (str(kept.pk), True, True)


def test_a_taught_fields_fact_is_recalled_from_the_one_document_that_it_got_wrong(team, admin, browsing):
    team.add_field("tax")
    _, *shaped = team.teach_tax(*range(2016, 2022))
    fact, wrong = own_fact("tax"), shaped.pop(2)

    submit(browsing, fact, check(team, browsing, fact), untick=shaped)
    team.run_jobs()

    assert [get_document(each.pk).status for each in (*shaped, wrong)] == ["approved"] * 4 + ["in_review"]
    assert row(wrong, "tax").text is None


def test_a_reopened_document_shows_the_previewed_value_flagged_with_its_old_one(team, browsing, client_for, fact):
    document = team.finish(team.receive(2019))
    page = check(team, browsing, fact)
    previewed = fact.recalls.get().rereadings.get().without

    submit(browsing, fact, page)

    assert (team.settled(document).open_flags, row(document, "cash").text) == (1, previewed)
    screen = words_of(client_for(team.reviewer).get(reverse("review:document", args=[document.pk])))
    why = f"The rule behind this value (fact {fact.pk}) was recalled: Stock is not cash."
    assert f"Changed from {int(amount('inventory', 2019)):,}. {why}" in screen


def test_a_value_in_a_document_that_is_being_read_is_taken_back(team, admin, fact):
    document = team.finish(team.receive(2019))
    ordered = order_recall(fact, user=admin, reason="Stock is not cash.")
    decisions.reopen(document.pk, user=admin, reason="Another matter.", reread=["revenue"])

    for _ in range(3):
        recall_job.advance(ordered.pk)

    assert (get_document(document.pk).status, ordered.effects()) == ("queued", {"read_again": 1})
    assert cash_of(team.settled(document)) == [reopened(2019)]


def test_a_choice_of_a_document_that_the_recall_does_not_concern_is_refused_whole(team, admin):
    stranger, fact = str(team.finish(team.receive(2019)).pk), write_cash_fact(admin)
    shaped = str(team.finish(team.receive(2020)).pk)
    for choice in ({"keep": [stranger]}, {"reopen": [stranger]}, {"keep": [shaped], "reopen": [shaped]}):
        assert Api(admin).call("POST", f"/facts/{fact.pk}/recall", {"reason": "No.", **choice}).status_code == 422
    assert (wide_fact("cash").status, fact.recalls.count()) == ("active", 0)


def test_a_recall_stays_on_record_and_true_after_a_roll_back_and_another_check(team, admin, browsing, fact):
    document = team.finish(team.receive(2019))
    recall(team, fact)
    team.finish(document)
    browsing.post(reverse("memory:roll_back", args=[fact.pk, 1]))
    team.finish(team.receive(2020))
    assert "1 value rests on this fact now" in values_page(browsing, fact)

    shown = words_of(check(team, browsing, fact))

    assert f"{admin} recalled it on" in shown
    assert "“Stock is not cash.” 1 document was sent back to review" in shown
    assert "No value rests" not in shown
    [past] = Api(admin).ok("GET", f"/facts/{fact.pk}/recalls")["items"]
    assert (past["ordered_by"], past["reason"]) == (admin.username, "Stock is not cash.")
    [value] = Api(admin).ok("GET", f"/facts/{fact.pk}/recalls/{past['id']}/values")["items"]
    assert (value["value"], value["without"]) == (amount("inventory", 2019), amount("cash", 2019))
    rejected = browsing.post(reverse("memory:decide", args=[fact.pk]), {"decision": "reject"}, follow=True)
    assert "1 approved value still rests on this fact" in words_of(rejected)


def test_a_check_of_a_rule_that_has_since_changed_is_not_offered(team, admin, browsing, fact):
    team.finish(team.receive(2019))
    assert "would change" in words_of(check(team, browsing, fact))
    Api(admin).ok("POST", f"/facts/{fact.pk}/expire")
    assert "and reopen" not in values_page(browsing, fact)


def test_a_value_whose_file_is_unreadable_is_reopened_unless_the_admin_keeps_it(
    team, browsing, fact, settings, tmp_path
):
    kept, lost = team.finish(team.receive(2019)), team.finish(team.receive(2020))
    settings.ERRATA_CACHE_DIR = tmp_path / "empty"
    for each in (kept, lost):
        Path(default_storage.path(each.file.name)).write_bytes(b"Damaged.")
    page = check(team, browsing, fact)
    assert "2 could not be read again" in words_of(page)

    submit(browsing, fact, page, untick=[kept])
    team.run_jobs()

    assert [get_document(each.pk).status == "approved" for each in (kept, lost)] == [True, False]
    assert "No value rests" not in values_page(browsing, fact)


def test_a_value_that_stays_the_same_rests_on_the_fact_that_then_gives_it(team, admin):
    equal = {"inventory": 777, "total_assets": 777}
    other = write_cash_fact(admin, "Total assets")
    fact = write_cash_fact(admin, doc_type="annual_report")
    document = team.finish(team.receive(2019, extra=equal))
    assert (resting(fact), resting(other)) == ({document.pk}, set())

    assert recall(team, fact)["effects"] == {"same": 1}
    assert (resting(fact), resting(other)) == (set(), {document.pk})

    recall(team, other)
    assert cash_of(document) == [reopened(2019)]


def test_a_document_that_is_approved_between_the_check_and_the_order_is_reopened(team, browsing, fact):
    seen = team.finish(team.receive(2019))
    page = check(team, browsing, fact)
    late = team.finish(team.receive(2020))

    submit(browsing, fact, page, untick=[seen])
    team.run_jobs()

    assert cash_of(seen, late) == [stock(2019), reopened(2020)]


def test_a_document_that_is_approved_while_the_job_runs_is_reopened(team, admin, fact):
    document = team.receive(2019)
    corrections.accept(document.pk, ["cash"], user=team.reviewer)
    ordered = order_recall(fact, user=admin, reason="Stock is not cash.")
    for _ in range(2):
        recall_job.advance(ordered.pk)

    team.finish(document)

    assert cash_of(document) == [reopened(2019)]


def test_a_value_that_outlasts_the_recall_in_a_rejected_document_is_taken_back_when_approved(team, fact):
    document = team.receive(2019)
    corrections.accept(document.pk, ["cash"], user=team.reviewer)
    decisions.reject(document.pk, user=team.reviewer, reason="A draft.")
    recall(team, fact)

    decisions.retry(document.pk, user=team.reviewer)
    team.finish(team.settled(document))

    assert cash_of(document) == [reopened(2019)]


def test_undoing_a_correction_does_not_leave_the_recalled_value_approved(team, fact):
    document = team.receive(2019)
    type_in(document, "cash", "7", team.reviewer)
    recall(team, fact)

    corrections.undo(document.pk, user=team.reviewer)
    team.finish(document)

    assert row(document, "cash").text == amount("cash", 2019)


def test_a_recall_stops_if_the_fact_is_rolled_back_before_it_has_run(team, admin, browsing, fact):
    document = team.finish(team.receive(2019))
    order_recall(fact, user=admin, reason="Stock is not cash.")

    browsing.post(reverse("memory:roll_back", args=[fact.pk, 1]))
    team.run_jobs()

    assert cash_of(document) == [stock(2019)]
    assert "It stopped before the end" in values_page(browsing, fact)


def test_a_value_in_second_review_is_taken_back_and_nothing_of_its_first_review_is_shown(team, admin, browsing, fact):
    DocumentType.objects.update(second_review=SecondReview.ALWAYS)
    document = team.receive(2019, BIRCH)
    type_in(document, "cash", "7654321", team.reviewer, literal=True)
    check(team, browsing, fact)
    approve(document, team.reviewer)
    api = Api(admin)
    assert [each["effect"] for each in api.ok("GET", f"/facts/{fact.pk}/values")["items"]] == [None]

    ended = recall(team, fact)

    assert (ended["effects"], cash_of(document)) == ({"read_again": 1}, [reopened(2019)])
    assert get_document(document.pk).stage == "second"
    assert api.ok("GET", f"/facts/{fact.pk}/recalls/{ended['id']}/values")["items"] == []


def test_a_reviewer_can_read_a_check_but_not_choose_or_order(team, browsing, client_for, fact):
    team.finish(team.receive(2019))
    page, reviewer = check(team, browsing, fact), client_for(team.reviewer)

    shown = reviewer.get(reverse("memory:values", args=[fact.pk]))

    assert "Approved values that would change" in words_of(shown)
    assert 'type="checkbox"' not in shown.content.decode()
    assert submit(reviewer, fact, page).status_code == 403
