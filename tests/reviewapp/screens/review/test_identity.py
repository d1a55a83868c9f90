from datetime import date

from reviewapp.administration import catalog
from reviewapp.demo.invoices import BRAMBLECOTE, invoice
from reviewapp.documents.models import Document
from tests.documents import Api
from tests.reviewapp.screens.filings import post
from tests.team import words_of


def test_a_document_of_no_known_type_asks_for_one_until_it_is_confirmed_or_approved(team, client_for, manager):
    catalog.add_type(name="bill", label="Bill", user=team.admin)
    catalog.add_type(name="memo", label="Memo", user=team.admin)
    one, other = (team.inbox.upload(invoice(BRAMBLECOTE, date(2030, 1, day)).content) for day in (1, 2))
    team.settled()
    Document.objects.update(remarks=[{"kind": "memory", "text": "It is like a memo.", "doc_type": "memo"}])
    api, browser = Api(team.reviewer), client_for(team.reviewer)

    screen = words_of(browser.get(f"/documents/{one.pk}"))
    assert "It is like a memo. Memo↵ Bill1 Annual report2" in screen
    assert ("Needs a type" in screen, "Ready" in screen, "new type" in screen) == (True, False, False)
    assert "takeType" not in client_for(manager).get(f"/documents/{one.pk}").text
    queue = words_of(browser.get("/?flagged=on"))
    assert (queue.count("Needs a type"), "Needs a type2" in queue, "No flags" in queue) == (3, True, False)
    listed = api.ok("GET", "/documents?needs_type=true")["items"]
    assert [(each["needs_type"], each["needs_attention"]) for each in listed] == [(True, True)] * 2

    assert api.ok("PATCH", f"/documents/{one.pk}", {"issuer": BRAMBLECOTE.name})["status"] == "queued"
    assert team.settled(one).needs_type
    confirmed = api.ok("PATCH", f"/documents/{one.pk}", {"doc_type": "other"})
    approved = api.ok("POST", f"/documents/{other.pk}/approve")
    assert (confirmed["needs_attention"], approved["needs_type"], approved["status"]) == (False, False, "approved")
    assert "Confirmed as of no known type" in words_of(browser.get(f"/documents/{one.pk}/history"))
    assert "Needs a type" not in words_of(browser.get("/"))


def test_a_form_that_is_given_only_a_type_still_asks_who_sent_it(team, client_for):
    catalog.add_type(name="bill", label="Bill", user=team.admin)
    document = team.settled(team.inbox.upload(invoice(BRAMBLECOTE, date(2030, 1, 1)).content))
    browser = client_for(team.reviewer)
    post(browser, document, "identify", doc_type="bill", issuer="", shown_issuer="")
    assert "Who sent this?" in browser.get(f"/documents/{team.settled(document).pk}").text
