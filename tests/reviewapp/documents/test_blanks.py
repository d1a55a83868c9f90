"""Every output says the same of a blank."""

import json
import re
from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse

from memory.facts import decisions as fact_decisions
from memory.models import Episode, Filing, Intent
from reviewapp.documents.lookup import get_document
from reviewapp.notices.models import Delivery, Endpoint, Topic
from reviewapp.screens.review.timeline import timeline_of
from reviewapp.tallies.models import Tally
from reviewapp.workflow import corrections
from tests.documents import Api, approve, row, type_in
from tests.exporting import by_field, csv_rows, exported, sheet_by_document, xlsx_rows
from tests.team import own_fact, words_of


@pytest.fixture
def document(team):
    """Its backlog was never read, and its income statement has no line for earnings per share."""
    team.add_field("backlog")
    return team.inbox.ready(labels={"eps_diluted": None, "shares": None})


def blank_of(document, name="backlog"):
    return row(document, name).current.blank


def approved_in_history(document):
    return {label: shown for label, shown, _ in timeline_of(get_document(document.pk))[0].values}


def test_a_field_that_was_never_read_is_not_found_on_the_review_screen(document, reviewer, client_for):
    page = client_for(reviewer).get(f"/documents/{document.pk}")
    unread, absent = (page.text.split(f'id="field-{name}"')[1].split("</li>")[0] for name in ("backlog", "eps_diluted"))
    assert [re.search(r'class="field-value[^>]*>([^<]*)', card)[1] for card in (unread, absent)] == [
        "Not found",
        "Not reported",
    ]
    assert ['data-command="blank"' in card for card in (unread, absent)] == [True, False]


def test_an_approval_that_never_looked_leaves_it_not_found_everywhere(document, admin, browsing):
    Endpoint.objects.create(url="https://hooks.example.com/errata", topics=[Topic.APPROVED])
    approve(document, admin)
    wanted = {"backlog": "not_found", "eps_diluted": "not_reported", "revenue": None}

    outputs = [
        Api(admin).ok("GET", f"/documents/{document.pk}")["fields"],
        by_field(json.loads(exported(admin, "json"))["items"]),
        by_field(csv_rows(exported(admin, "csv"))),
    ]
    assert [{name: each[name]["blank"] or None for name in wanted} for each in outputs] == [wanted] * 3
    workbook = exported(admin, "xlsx")
    assert {name: by_field(xlsx_rows(workbook))[name]["blank"].value for name in wanted} == wanted
    summary = dict(zip(*sheet_by_document(workbook), strict=True))
    assert (summary["Backlog"], summary["Not found"], summary["Not reported"]) == (None, "Backlog", "Diluted EPS")
    sent = json.loads(Delivery.objects.get().body)["data"]
    assert (sent["values"]["backlog"], sent["blanks"]) == (None, {name: wanted[name] for name in list(wanted)[:2]})

    in_history = approved_in_history(document)
    assert (in_history["Backlog"], in_history["Diluted EPS"]) == ("Not found", "Not reported")
    for screen in ("/exports/", f"/issuers/{document.issuer_id}"):
        shown = words_of(browsing.get(screen, follow=True))
        assert "Backlog Not found" in shown
        assert "Diluted EPS Not reported" in shown
    for name, said, other in [("backlog", "Not found", "Not reported"), ("eps_diluted", "Not reported", "Not found")]:
        lineage = words_of(browsing.get(reverse("audit:lineage", args=[document.pk, name])))
        assert (said in lineage, other in lineage) == (True, False)


def test_neither_memory_nor_accuracy_counts_a_blank_that_nobody_looked_at(document, admin, run_jobs):
    approve(document, admin)
    run_jobs()
    assert {"backlog", "eps_diluted"} & set(Tally.objects.get().checked) == {"eps_diluted"}
    approved = Filing.objects.get().approved
    assert ("backlog" in approved, approved["eps_diluted"]) == (False, None)


@pytest.mark.parametrize(("method", "suffix", "body"), [("PUT", "", {"value": None}), ("POST", "/accept", {})])
def test_marking_or_accepting_it_says_not_reported_and_is_no_error(
    document, admin, browsing, run_jobs, method, suffix, body
):
    said = Api(admin).ok(method, f"/documents/{document.pk}/fields/backlog{suffix}", body)["fields"]["backlog"]
    assert (said["blank"], said["state"], said["needs_attention"]) == ("not_reported", "accepted", False)
    assert "Not reported" in words_of(browsing.get("/audit/?action=value"))

    approve(document, admin)
    run_jobs()

    assert Filing.objects.get().approved["backlog"] is None
    assert approved_in_history(document)["Backlog"] == "Not reported"
    assert not document.corrections.exists()
    assert not Episode.objects.filter(intent=Intent.CORRECTION).exists()
    assert Tally.objects.get().wrong == []


def test_undoing_the_mark_or_leaving_it_unchecked_takes_the_claim_back(document, reviewer, browsing):
    type_in(document, "backlog", None, reviewer)
    corrections.mark_unchecked(document.pk, "backlog", unchecked=True, user=reviewer)
    assert blank_of(document) == "not_found"
    corrections.undo(document.pk, user=reviewer)
    assert blank_of(document) == "not_reported"
    corrections.undo(document.pk, user=reviewer)
    assert blank_of(document) == "not_found"
    assert "Not reported → Not found" in words_of(browsing.get("/audit/?action=value"))


def test_an_earlier_releases_blanks_keep_only_the_claims_that_its_records_prove(team):
    team.add_field("backlog")
    team.add_field("rent")
    document = team.inbox.ready(labels={"eps_diluted": None, "shares": None})
    corrections.accept(document.pk, ["rent"], user=team.reviewer)
    approve(document, team.reviewer)
    shown, review, filing = row(document, "eps_diluted"), document.reviews.get(), Filing.objects.get()
    for value in (shown.proposed_json, *review.values_json.values()):
        del value["absent"]
    filing.approved["backlog"] = None
    for record in (shown, review, filing):
        record.save()

    import_module("reviewapp.documents.migrations.0009_explain_stored_values").explain_stored_values(apps, None)

    wanted = {"backlog": "not_found", "rent": "not_reported", "eps_diluted": "not_reported"}
    assert {name: blank_of(document, name) for name in wanted} == wanted
    assert {name: document.reviews.get().values[name].blank for name in wanted} == wanted
    assert wanted.keys() & Filing.objects.get().approved.keys() == {"rent", "eps_diluted"}


def test_the_next_filing_shows_that_the_last_did_not_report_it(team, browsing):
    team.finish(team.receive(2019), operating_income=None)
    assert "Last approved Not reported" in words_of(browsing.get(f"/documents/{team.receive(2020).pk}"))


def test_a_lesson_says_not_reported_only_once_it_is_active(team):
    team.finish(team.receive(2019), operating_income=None)
    suggested = team.receive(2020)
    assert blank_of(suggested, "operating_income") == "not_found"

    team.finish(suggested)
    fact = own_fact("operating_income")
    if fact.status != "active":
        fact_decisions.approve(fact, actor=team.admin)

    assert blank_of(team.receive(2021), "operating_income") == "not_reported"
