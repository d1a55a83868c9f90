"""What memory does when a field is renamed, removed or added again."""

from datetime import timedelta

import pytest
from django.core import mail
from django.utils import timezone

from memory.facts import authoring
from memory.facts import decisions as fact_decisions
from memory.models import Episode, Fact, Filing, Finding, Intent
from memory.scopes import Scope
from reviewapp.audit.models import Event
from reviewapp.catalog.lookup import fields_of
from reviewapp.exports.by_document import ByDocument
from reviewapp.exports.filters import ExportFilters
from reviewapp.exports.records import records
from reviewapp.memory_admin.email_digest import send_digest
from reviewapp.memory_admin.policy import set_policy
from reviewapp.memory_admin.waiting_facts import awaiting_decision, expiring_soon
from reviewapp.workflow import decisions
from reviewapp.workflow.type_and_issuer import identify_as
from tests.documents import Api
from tests.team import CAPEX, NEGATIVE, PRINTED, capex_of, words_of

ANNUAL, QUARTERLY = (f"/document-types/{name}_report/fields" for name in ("annual", "quarterly"))


@pytest.fixture
def api(admin):
    return Api(admin)


def remove(team, path=ANNUAL):
    Api(team.admin).ok("DELETE", f"{path}/{CAPEX}")
    team.settled()


def add_again(team):
    Api(team.admin).ok("POST", ANNUAL, {"name": CAPEX, "label": "Capital expenditure", "type": "money"})
    team.settled()


def quarterly_filing(team):
    document = team.next_filing()
    identify_as(document.pk, user=team.reviewer, doc_type="quarterly_report")
    return team.settled(document)


def state_of(fact):
    return Fact.objects.values("status", "version", "support", "confidence", "expires_at").get(pk=fact.pk)


def test_memory_follows_a_new_label_and_keeps_its_history(team, api):
    fact = team.teach_negative_capex()
    history = list(fact.versions.values_list("sentence", flat=True))
    api.ok("PATCH", f"{ANNUAL}/{CAPEX}", {"label": "Investment", "description": "Plant only."})
    team.settled()

    fact.refresh_from_db()
    assert fact.sentence.startswith("Investment ")
    assert list(fact.versions.values_list("sentence", flat=True)) == [*history, fact.sentence]
    assert [each["id"] for each in api.ok("GET", "/facts?q=investment")["items"]] == [fact.pk]
    assert {(each.specs[CAPEX].label, each.specs[CAPEX].description) for each in Filing.objects.all()} == {
        ("Investment", "Plant only.")
    }
    team.teach_negative_capex("Other Corp", filings=1)
    worded = [*Finding.objects.filter(field=CAPEX), *Episode.objects.filter(intent=Intent.CORRECTION)]
    assert {each.sentence.split()[0] for each in [*worded, *Fact.objects.all()]} == {"Investment"}


def test_a_fact_for_every_type_has_the_label_of_each(team, api):
    fact = api.ok("POST", "/facts", {"field": "cash", "rule": {"kind": "absent"}})
    for path, label in ((ANNUAL, "Liquid / Cash"), (QUARTERLY, "Liquid")):
        api.ok("PATCH", f"{path}/cash", {"label": "Liquid"})
        team.settled()
        assert api.ok("GET", f"/facts/{fact['id']}")["sentence"] == f"{label} is not reported."


def test_a_fact_that_moves_to_another_type_takes_its_label(team, api):
    api.ok("PATCH", f"{QUARTERLY}/cash", {"label": "Liquid"})
    written = api.ok("POST", "/facts", {"field": "cash", "doc_type": "annual_report", "rule": {"kind": "absent"}})
    team.settled()
    authoring.rescope(Fact.objects.get(), Scope(doc_type="quarterly_report"), actor=team.admin)
    team.settled()
    assert (written["sentence"], Fact.objects.get().sentence) == ("Cash is not reported.", "Liquid is not reported.")


def test_one_name_keeps_a_definition_on_each_type(api):
    for path, label in ((ANNUAL, "Staff"), (QUARTERLY, "Heads")):
        given = {"name": "staff", "label": label, "type": "count", "description": f"{label} at the end."}
        assert api.ok("POST", path, given).items() >= given.items()
    assert [
        (each.label, each.description) for name in ("annual", "quarterly") for each in fields_of(f"{name}_report")[-1:]
    ] == [
        ("Staff", "Staff at the end."),
        ("Heads", "Heads at the end."),
    ]


def test_screens_and_exports_take_the_label_of_the_documents_type(team, api, browsing):
    api.ok("PATCH", f"{ANNUAL}/cash", {"label": "Liquid funds", "description": "At the bank."})
    annual, quarterly = team.finish(team.next_filing(), cash="7"), team.finish(quarterly_filing(team), cash="8")

    for document, label in ((annual, "Liquid funds"), (quarterly, "Cash")):
        page = browsing.get(f"/documents/{document.pk}", follow=True)
        assert f'data-label="{label}"' in page.text
        assert ("At the bank." in page.text) == (document == annual)
    exported, sheet = [each for each in records(ExportFilters()) if each.field == "cash"], ByDocument()
    for each in exported:
        sheet.add(each)
    assert [each.label for each in exported] == ["Liquid funds", "Cash"]
    assert "Liquid funds / Cash" in sheet.sheet().header
    for path in ("/dashboards/", "/dashboards/accuracy", "/dashboards/documents/corrections"):
        shown = words_of(browsing.get(path, {"doc_type": "annual_report"}, follow=True))
        assert "Liquid funds" in shown.replace("Liquid funds / Cash", ""), path


def test_the_facts_of_a_removed_field_rest_and_resume_as_they_were(team, api, browsing, settings):
    settings.ERRATA_EMAIL, team.admin.email = True, "admin@example.com"
    team.admin.save()
    fact, waiting = team.teach_negative_capex(), quarterly_filing(team)
    before = state_of(fact)
    assert capex_of(waiting) == (NEGATIVE, True)
    remove(team)

    send_digest()
    assert (list(awaiting_decision()), mail.outbox) == ([], [])
    assert capex_of(quarterly_filing(team))[0] == PRINTED
    assert "It rests, because its field was removed" in words_of(browsing.get(f"/memory/facts/{fact.pk}"))
    assert ">Resting</span>" in browsing.get("/memory").text
    assert [each["resting"] for each in api.ok("GET", "/facts?status=resting")["items"]] == [True]
    assert api.ok("GET", "/facts?status=pending")["items"] == []
    set_policy({"pending_from": 0.01, "active_above": 0.02}, user=team.admin)
    team.settled()

    add_again(team)
    assert (state_of(fact), list(awaiting_decision())) == (before, [fact])
    assert capex_of(team.next_filing()) == (NEGATIVE, True)


def test_a_resting_fact_does_not_expire_and_keeps_the_time_that_it_had_left(team, time_machine):
    fact = fact_decisions.approve(team.teach_negative_capex(), actor=team.admin)
    expires_at = fact.expires_at
    remove(team)
    time_machine.move_to(timezone.now() + timedelta(days=100, hours=1))
    assert (fact_decisions.expire_overdue(), list(expiring_soon())) == (0, [])

    add_again(team)
    assert (state_of(fact)["status"], state_of(fact)["expires_at"]) == ("active", expires_at + timedelta(days=100))
    set_policy({"days_to_live": 30}, user=team.admin)
    team.settled()
    assert state_of(fact)["expires_at"] == expires_at + timedelta(days=40)


def test_a_fact_for_every_type_rests_only_when_no_type_has_its_field(team, api):
    fact = api.ok("POST", "/facts", {"field": CAPEX, "rule": {"kind": "absent"}})
    for path, rests in ((ANNUAL, False), (QUARTERLY, True)):
        remove(team, path)
        assert api.ok("GET", f"/facts/{fact['id']}")["resting"] is rests
    add_again(team)
    assert not api.ok("GET", f"/facts/{fact['id']}")["resting"]


def test_a_resting_fact_sends_no_notice(team):
    fact = fact_decisions.approve(team.teach_negative_capex(), actor=team.admin)
    remove(team)
    notices = Event.objects.filter(action="fact.awaiting_decision")
    sent = notices.count()
    fact_decisions.expire(fact, actor=team.admin)
    assert notices.count() == sent


@pytest.mark.parametrize("approved_again", [True, False])
def test_a_fact_keeps_the_evidence_of_documents_that_were_approved_again_while_it_rested(team, approved_again):
    fact = team.teach_negative_capex()
    before, documents = state_of(fact), list(fact.issuer.documents.all())
    remove(team)
    for document in documents:
        decisions.reopen(document.pk, user=team.admin, reason="Revenue is wrong.")
        team.finish(document) if approved_again else team.settled()
    assert state_of(fact) == before

    add_again(team)
    assert Finding.objects.filter(field=CAPEX, standing=True).exists() == approved_again
    assert state_of(fact) == before if approved_again else state_of(fact)["status"] == "decayed"
