from datetime import date

import pytest

from reviewapp.catalog.models import DocumentType
from reviewapp.demo import scenes
from reviewapp.demo.invoices import BRAMBLECOTE, TYPE, invoice
from reviewapp.documents.models import Document
from reviewapp.tallies.first_pass import first_pass_of
from reviewapp.tallies.models import Tally
from reviewapp.workflow import decisions
from reviewapp.workflow.uploads import UploadOptions
from tests.documents import Api, row, type_in
from tests.reviewapp.screens.filings import post
from tests.team import words_of

GUIDE = f"/fields/types/{TYPE}/guide"


@pytest.fixture
def freight(team):
    scenes.type_added(None)


def sample(team, day):
    filing = invoice(BRAMBLECOTE, date(2030, 1, day))
    return team.inbox.upload(filing.content, options=UploadOptions(doc_type=TYPE, issuer=BRAMBLECOTE.name)), filing


def test_reviewing_goes_from_sample_to_sample_and_a_second_review_shows_nothing(team, freight, client_for, manager):
    browser = client_for(team.reviewer)
    report = team.next_filing()
    (first, filing), (second, _) = sample(team, 1), sample(team, 2)
    assert "0 of 2 approved, and 2 being read" in words_of(browser.get(GUIDE))
    assert browser.post(f"/documents/samples/{TYPE}").url == f"/documents/{first.pk}"
    team.settled()
    assert "Review the samples" not in words_of(client_for(manager).get(GUIDE))
    assert Api(team.reviewer).ok("POST", f"/queue/next?doc_type={TYPE}")["id"] == str(first.pk)

    assert browser.post(post(browser, first, "skip").json()["location"]).url == f"/documents/{second.pk}"
    assert browser.post(post(browser, second, "reject", reason="A copy.").json()["location"]).url == GUIDE
    assert browser.post("/documents/next").url == f"/documents/{report.pk}"

    team.finish(team.settled(first), **filing.truth)
    assert "1 of 1 approved" in (guide := words_of(browser.get(GUIDE)))
    assert "All fields" in guide
    DocumentType.objects.update(second_review="always")
    decisions.reopen(first.pk, user=team.admin, reason="Look again.")
    assert decisions.approve(first.pk, user=team.reviewer).stage == "second"
    guide = words_of(browser.get(GUIDE))
    assert ("The rest wait for someone else" in guide, "All fields" in guide) == (True, False)
    assert browser.get("/fields/types/annual_report/guide").status_code == 404


def test_the_next_sample_opens_only_once_it_has_what_the_last_one_taught(team, freight, client_for):
    browser = client_for(team.reviewer)
    (first, filing), (second, following) = sample(team, 1), sample(team, 2)
    team.settled()
    browser.post(f"/documents/samples/{TYPE}")
    type_in(first, "invoice_date", filing.truth["invoice_date"], team.reviewer)
    waiting = post(browser, first, "approve", reason="Enough.").json()["location"]

    def poll(**sent):
        return browser.post(waiting, sent, headers={"HX-Request": "true"}).get("HX-Redirect")

    assert poll() is None
    team.run_jobs("learning")
    assert poll() is poll(refreshed=second.pk) is None
    team.settled()
    assert poll(refreshed=second.pk) == f"/documents/{second.pk}"
    day = row(second, "invoice_date")
    assert (day.text, day.second_look) == (following.truth["invoice_date"], None)


def test_each_field_shows_its_first_and_latest_samples_and_a_hint_if_it_is_not_learning(team, freight, browsing):
    for number in range(1, 21):
        document = Document.objects.create(sha256=number, size=1, status="approved", doc_type_id=TYPE)
        document.field_values.create(field_id="freight_charge", proposed_json={}, flagged=False, shaped_by_memory=False)
        wrong = ["consignee", *["amount_due"] * (number < 3)]
        counted = {"checked": ["amount_due", "consignee"], "wrong": wrong, "standing": "approved"}
        Tally.objects.create(document=document, at=document.uploaded_at, doc_type=TYPE, reviewer=team.admin, **counted)

    found = Api(team.reviewer).ok("GET", f"/document-types/{TYPE}/first-pass")

    assert [each.number for each in first_pass_of(TYPE).samples] == [*range(1, 6), *range(14, 21)]
    assert found["fields"]["amount_due"] == {
        "outcomes": ["corrected"] * 2 + ["right"] * 10,
        "early": {"part": 3, "whole": 5},
        "lately": {"part": 5, "whole": 5},
        "hint": None,
    }
    guide = words_of(browsing.get(GUIDE))
    assert "Consignee. It still needs correcting" in guide
    assert "Freight charge. No review has given it a value" in guide
    assert "30% 3 of 10 50% 5 of 10" in guide
    assert found["fields"]["invoice_date"]["hint"] is None
