import json
import re
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone
from playwright.sync_api import expect

from memory.models import Episode, Fact
from reviewapp.jobs.queue import enqueue
from tests.browser.axe import assert_accessible
from tests.team import CAPEX, NEGATIVE, PRINTED, capex_of


@pytest.fixture
def team(page, sign_in, team, word_embedder):
    sign_in(page, team.admin)
    return team


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name).first.click()


def told(page, words):
    expect(page.locator("#toasts")).to_contain_text(words)


def test_each_step_of_a_facts_life_changes_the_next_extraction(page, team, sign_in, admin):
    fact = team.teach_negative_capex()
    assert capex_of(team.next_filing()) == (NEGATIVE, True)

    page.goto("/")
    follow(page, re.compile(r"Inbox \d waiting"))
    card = page.get_by_role("article", name=fact.sentence)
    expect(card).to_contain_text("Pending")
    press(page, fact.sentence)
    expect(card.get_by_role("img").first).not_to_have_js_property("naturalWidth", 0)
    assert_accessible(page)
    card.get_by_label("Reason").fill("Our house style.")
    card.get_by_label("Reason").press("Enter")
    press(page, "Approve")
    told(page, "Approved")
    expect(card).to_be_hidden()
    follow(page, "Suspended")
    expect(page.get_by_role("heading", name="No fact is suspended")).to_be_visible()
    assert_accessible(page)
    assert capex_of(team.next_filing()) == (NEGATIVE, False)

    with time_machine.travel(timezone.now() + timedelta(days=91)):
        enqueue("expire-facts")
        assert capex_of(team.next_filing()) == (NEGATIVE, True)

        sign_in(page, admin)
        page.goto("/inbox")
        expect(card).to_contain_text("It expired on")
        page.get_by_label("Select all on this page").check()
        assert_accessible(page)
        page.locator("#bulk").get_by_role("button", name="Reconfirm").click()
        told(page, "1 fact reconfirmed")
        assert capex_of(team.next_filing()) == (NEGATIVE, False)

        follow(page, "Memory")
        assert_accessible(page)
        follow(page, fact.sentence)
        assert_accessible(page)
        press(page, "Decay")
        told(page, "Decayed")
        assert capex_of(team.next_filing()) == (PRINTED, False)

        follow(page, "History")
        expect(page.locator(".timeline > li")).to_contain_text(
            ["Decayed by admin", "Reconfirmed by admin", "Expired by Errata", "Our house style.", "Proposed by Errata"]
        )
        assert_accessible(page)
        follow(page, "Roll back to this version 2")
        expect(page.get_by_role("heading", name="Backtest, compared with memory as it is today")).to_be_visible()
        assert_accessible(page)
        page.get_by_label("Reason").press("Enter")
        told(page, "Rolled back")


def test_a_fact_is_written_after_its_backtest_and_then_recalled(page, team):
    team.finish(team.next_filing(), capital_expenditure=NEGATIVE)
    for address in ("/memory/episodes", f"/memory/episodes/{Episode.objects.get(field=CAPEX).pk}"):
        page.goto(address)
        assert_accessible(page)

    page.goto("/memory/facts/new")
    page.get_by_label("Field").select_option(label="Cash")
    page.get_by_label("The fact says").select_option(label="Which sign to record")
    page.get_by_label("Always as negative").check()
    page.get_by_label("Issuer", exact=True).press_sequentially("exa")
    expect(page.locator("#issuer-names option")).to_have_attribute("value", "Example Corp")
    page.get_by_label("Issuer", exact=True).fill("")
    press(page, "Test on approved documents")
    expect(page.get_by_text("It would change 1 value that reviewers approved")).to_be_visible()
    assert not Fact.objects.exists()
    assert_accessible(page)
    press(page, "Save and activate")
    told(page, "The fact is active")
    assert_accessible(page)

    document = team.finish(team.next_filing())
    follow(page, "Values it shaped")
    press(page, "See which would change")
    expect(page.get_by_text("Reading each value again")).to_be_visible()
    team.run_jobs()
    page.get_by_label("Reason for the recall").fill("Cash is never negative.")
    assert_accessible(page)
    press(page, "Reject the fact and reopen 1 document")
    told(page, "sent back to review")
    team.run_jobs()
    expect(page.get_by_text("1 document was sent back to review")).to_be_visible()
    assert document.field_values.get(field="cash").text == "9350000000"

    page.goto(f"/memory/runs/{document.pk}")
    expect(page.get_by_role("heading", name="Left out")).to_be_visible()
    assert_accessible(page)


def test_enter_in_why_saves_an_edit_and_enter_in_the_rule_tests_it_again(page, team):
    fact = team.teach_negative_capex()
    page.goto(f"/memory/facts/{fact.pk}/edit")
    page.get_by_label("Issuer", exact=True).fill("")
    for _ in range(2):
        with page.expect_navigation():
            page.get_by_label("Issuer", exact=True).press("Enter")
    assert Fact.objects.get(pk=fact.pk).version == fact.version
    page.get_by_label("Reason").fill("House style.")
    page.get_by_label("Reason").press("Enter")
    told(page, "Saved as version")
    assert (fact.versions.last().action, fact.versions.last().reason) == ("widened", "House style.")

    page.get_by_label("Reason for this fact").press("Enter")
    expect(page.locator("[name=decision]").first).to_be_focused()
    assert fact.versions.last().action == "widened"


def test_an_admin_adds_a_type_and_a_field_and_moves_memory_through_a_file(page, team, tmp_path):
    page.goto("/fields")
    assert_accessible(page)
    press(page, "Add a document type")
    page.get_by_role("dialog").get_by_label("Name").fill("Earnings release")
    press(page, "Add the type")
    page.get_by_role("link", name="one at a time").click()
    press(page, "Add a field")
    page.get_by_role("dialog").get_by_label("Name").fill("Revenue")
    page.get_by_label("Type of value", exact=True).select_option(label="Date")
    press(page, "Add the field")
    expect(page.get_by_role("dialog")).to_contain_text("already exists")
    assert_accessible(page)
    page.get_by_role("dialog").get_by_label("Name").fill("Release date")
    press(page, "Add the field")
    expect(page.get_by_role("row", name="Release date")).to_contain_text("Date")

    page.goto("/memory/settings")
    with page.expect_download() as download:
        press(page, "Export memory")
    memory = json.loads(download.value.path().read_bytes())
    rule = {"kind": "anchor", "anchors": [{"before": "For release on"}]}
    memory["facts"] = [{"field": "release_date", "rule": rule, "issuer": None, "doc_type": None, "status": "active"}]
    (tmp_path / "london.json").write_text(json.dumps(memory))
    page.get_by_label("A file exported from Errata").set_input_files(tmp_path / "london.json")
    press(page, "Import memory")
    told(page, "The file is sound")
    team.run_jobs()
    expect(page.locator("#collections")).to_contain_text("london.json added 1 fact")
    assert_accessible(page)
