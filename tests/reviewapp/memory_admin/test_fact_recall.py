import pytest
from django.urls import reverse

from memory.models import Episode
from reviewapp.documents.lookup import get_document
from reviewapp.workflow.corrections import accept
from tests.documents import Api, row, type_in
from tests.team import CAPEX, NEGATIVE, PRINTED, capex_of, words_of

pytestmark = pytest.mark.usefixtures("word_embedder")


def test_a_recall_sends_back_just_the_documents_whose_value_would_change(team, admin, browsing):
    api = Api(admin)
    rule = {"kind": "row", "sightings": [{"label": "Inventories"}]}
    fact_id = api.ok("POST", "/facts", {"field": "cash", "rule": rule})["id"]
    wrong = team.finish(team.next_filing("First Inc"))
    same = team.finish(team.next_filing("Second Inc", figures={"inventory": 9350}))
    begun, corrected = team.next_filing("Third Inc"), team.next_filing("Fourth Inc")
    accept(begun.pk, ["cash"], user=team.reviewer)
    type_in(corrected, "cash", "7", team.reviewer)
    page = reverse("memory:values", args=[fact_id])

    browsing.post(reverse("memory:check_values", args=[fact_id]))
    assert "0 of 4" in words_of(browsing.get(page))
    team.run_jobs()
    assert "2 of 4 values would change" in words_of(browsing.get(page))
    effects = {each["document"]: each["effect"] for each in api.ok("GET", f"/facts/{fact_id}/values")["items"]}
    assert [effects[str(each.pk)] for each in (wrong, same, begun, corrected)] == [
        "changes",
        "same",
        "changes",
        "corrected",
    ]
    assert (api.ok("GET", f"/facts/{fact_id}")["status"], get_document(wrong.pk).status) == ("active", "approved")

    browsing.post(reverse("memory:recall", args=[fact_id]), {"reason": "Stock is not cash."})
    team.run_jobs()

    assert api.ok("GET", f"/facts/{fact_id}")["status"] == "rejected"
    assert [(get_document(each.pk).status, row(each, "cash").text) for each in (wrong, same, begun, corrected)] == [
        ("in_review", "9350000000"),
        ("approved", "9350000000"),
        ("in_review", "9350000000"),
        ("in_review", "7"),
    ]
    assert "Stock is not cash." in wrong.reviews.get().reopened_because
    shown = words_of(browsing.get(f"{page}?show=changes"))
    assert "1 document was sent back to review. 1 that had not been approved was read again." in shown
    assert "first-2012.pdf First Inc 5,120,000,000 9,350,000,000" in shown


def test_a_recalled_facts_own_episodes_do_not_bring_its_value_back(team, admin):
    fact, api = team.teach_negative_capex(filings=3), Api(admin)
    shaped = team.finish(team.next_filing())
    assert capex_of(shaped) == (NEGATIVE, False)
    assert api.call("POST", f"/facts/{fact.pk}/recall", {}).status_code == 422
    api.ok("POST", f"/facts/{fact.pk}/recall", {"reason": "We record it positive."})
    assert api.call("POST", f"/facts/{fact.pk}/values/check").status_code == 409
    team.run_jobs()
    assert row(shaped, CAPEX).text == PRINTED
    assert api.ok("GET", f"/facts/{fact.pk}/recall")["effects"] == {"sent_back": 3}


def test_links_lead_from_a_run_to_its_fact_version_episodes_documents_and_issuer(team, browsing):
    fact = team.teach_negative_capex()
    document, episode = team.next_filing(), Episode.objects.get(field=CAPEX)
    version = reverse("memory:version", args=[fact.pk, fact.version])
    episode_page = reverse("memory:episode", args=[episode.pk])
    links = [
        (reverse("memory:run", args=[document.pk]), version),
        (version, episode_page),
        (episode_page, reverse("review:document", args=[episode.filing.key])),
        (episode_page, reverse("issuers:issuer", args=[fact.issuer_id])),
        (episode_page, reverse("memory:fact", args=[fact.pk])),
        (f"/memory/facts/{fact.pk}/values?version={fact.version}", reverse("review:document", args=[document.pk])),
    ]
    for page, target in links:
        assert f'href="{target}' in browsing.get(page).content.decode(), (page, target)
    assert "example-2014.pdf" in words_of(browsing.get(episode_page)).partition("Values that it suggested")[2]


def test_a_run_says_what_was_left_out_and_why(team, admin, browsing):
    fact = team.teach_negative_capex()
    Api(admin).ok("POST", f"/facts/{fact.pk}/reject")
    shown = words_of(browsing.get(reverse("memory:run", args=[team.next_filing().pk])))
    assert f"Its lesson is fact {fact.pk}, which is rejected." in shown
