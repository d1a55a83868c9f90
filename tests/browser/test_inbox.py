import pytest
from playwright.sync_api import expect

from memory.models import Fact, Policy
from tests.browser.axe import assert_accessible
from tests.documents import Api
from tests.reviewapp.screens.memory.waiting import expired_facts, waiting_playbooks
from tests.team import PRINTED

pytestmark = pytest.mark.usefixtures("word_embedder")

# Longer than the inbox ignores keys for after a stray letter.
AFTER_TYPING_MS = 700


class InboxScreen:
    def __init__(self, page):
        self.page = page
        self.toasts = page.locator("#toasts")
        page.goto("/inbox")

    def line(self, item):
        return self.page.locator(f"#{'fact' if isinstance(item, Fact) else 'playbook'}-{item.pk}")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def decide(self, key):
        with self.page.expect_navigation():
            self.press(key)

    def expect_focus_on(self, item):
        expect(self.line(item).locator(".row-link")).to_be_focused()


@pytest.fixture
def open_inbox(page, sign_in, admin):
    def open_as(user=admin):
        sign_in(page, user)
        return InboxScreen(page)

    return open_as


def statuses(*items):
    return [type(each).objects.get(pk=each.pk).status for each in items]


def test_eight_rules_of_two_lines_are_wholly_visible_on_a_laptop_with_their_actions(page, open_inbox, admin):
    facts = expired_facts(admin, 12)
    inbox = open_inbox()
    for fact in facts[:8]:
        expect(inbox.line(fact)).to_be_in_viewport(ratio=1)
        expect(inbox.line(fact).get_by_role("button", name="Reconfirm")).to_be_in_viewport(ratio=1)
        assert inbox.line(fact).locator(".line-rule").evaluate("rule => rule.scrollHeight <= rule.clientHeight + 1")
    assert_accessible(page)


def test_six_lines_fit_under_the_frozen_notice_however_long_their_rules(open_inbox, admin):
    Policy.objects.create(frozen=True)
    facts = expired_facts(admin, 7, table="Consolidated statements of financial position, continued " * 3)
    expect(open_inbox().line(facts[5])).to_be_in_viewport(ratio=1)


def test_keys_move_open_and_decide_and_the_focus_goes_to_the_next_line(page, open_inbox, admin):
    first, second, third = expired_facts(admin, 3)
    (playbook,) = waiting_playbooks(1)
    inbox = open_inbox()
    inbox.press("j", "ArrowDown", "j", "k")
    inbox.expect_focus_on(second)
    expect(page.get_by_role("heading", name="Confidence")).to_have_count(0)
    inbox.press("Enter")
    expect(inbox.line(second).get_by_role("heading", name="Confidence")).to_be_visible()
    assert_accessible(page)
    inbox.press("Escape")
    expect(page.get_by_role("heading", name="Confidence")).to_have_count(0)

    inbox.decide("a")
    inbox.expect_focus_on(third)
    inbox.press("c")
    page.keyboard.type("a new layout, eXactly")
    inbox.press("Enter")
    inbox.expect_focus_on(third)
    inbox.decide("Shift+X")
    inbox.expect_focus_on(playbook)
    expect(inbox.line(playbook).get_by_role("heading", name="Steps")).to_be_visible()
    inbox.decide("Shift+X")
    inbox.expect_focus_on(first)
    assert statuses(first, second, third, playbook) == ["expired", "active", "decayed", "rejected"]
    assert third.versions.last().reason == "a new layout, eXactly"

    inbox.decide("e")
    expect(page.get_by_role("heading", name="Edit, narrow or widen")).to_be_visible()


def test_no_stray_key_decides(page, open_inbox, admin):
    facts = expired_facts(admin, 2)
    inbox = open_inbox()
    page.evaluate("window.submitted = 0; addEventListener('submit', () => submitted++)")
    inbox.press("a", "Shift+X", "j", "Control+a", "Alt+a")
    page.evaluate("""for (const key of "bad data")
        document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}))""")
    page.wait_for_timeout(AFTER_TYPING_MS)
    page.locator(":focus").dispatch_event("keydown", {"key": "a", "repeat": True})

    inbox.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Approve or reconfirm")
    assert_accessible(page)
    inbox.press("a")
    page.get_by_label("Use single letters as keys").uncheck()
    inbox.press("Escape", "a", "ArrowDown")
    inbox.expect_focus_on(facts[1])
    assert page.evaluate("submitted") == 0
    assert statuses(*facts) == ["expired", "expired"]


@pytest.mark.parametrize("words", ["agreed with the auditor", "a new layout", "Dubious", "easy"])
def test_a_word_that_begins_with_a_key_becomes_the_reason_and_decides_nothing(page, open_inbox, admin, words):
    (fact,) = expired_facts(admin, 1)
    inbox = open_inbox()
    inbox.press("j", words[0] if words[0].islower() else f"Shift+{words[0]}")
    page.keyboard.type(words[1:])
    page.wait_for_timeout(AFTER_TYPING_MS)
    expect(page.get_by_label("Reason for this decision")).to_have_value(words)
    assert statuses(fact) == ["expired"]


def test_ticked_facts_are_decided_together_by_a_key_and_then_enter(page, open_inbox, admin):
    facts = expired_facts(admin, 3)
    inbox = open_inbox()
    inbox.press("j", "Space", "j", "Space", "j", "a")
    expect(page.locator("#bulk").get_by_role("button", name="Reconfirm")).to_be_focused()
    inbox.decide("Enter")
    expect(inbox.toasts).to_contain_text("2 facts reconfirmed")
    inbox.expect_focus_on(facts[2])
    assert statuses(*facts) == ["active", "active", "expired"]


def test_a_line_that_has_changed_is_refused_and_keeps_the_focus(open_inbox, admin):
    changed, _ = expired_facts(admin, 2)
    inbox = open_inbox()
    for decision in ("reconfirm", "expire"):
        Api(admin).ok("POST", f"/facts/{changed.pk}/{decision}")
    inbox.press("j")
    inbox.decide("a")
    expect(inbox.toasts).to_contain_text("This fact has changed")
    inbox.expect_focus_on(changed)
    assert statuses(changed) == ["expired"]


def test_approving_what_breaks_values_takes_a_second_step_by_key_in_bulk_and_on_its_page(page, open_inbox, team):
    fact = team.teach_negative_capex(filings=3)
    team.finish(team.next_filing(), capital_expenditure=PRINTED)
    warning = page.get_by_role("dialog", name="This breaks 1 approved value")
    inbox = open_inbox()
    page.goto(f"/memory/facts/{fact.pk}")
    page.get_by_role("button", name="Approve").click()
    expect(warning).to_be_visible()

    page.goto("/inbox")
    inbox.press("j", "Space", "a", "Enter")
    expect(warning).to_be_visible()
    assert_accessible(page)
    page.goto("/inbox")
    inbox.press("j", "a")
    expect(warning).to_be_visible()
    inbox.press("a", "Enter")
    expect(warning).to_be_hidden()
    inbox.expect_focus_on(fact)
    assert statuses(fact) == ["suspended"]

    inbox.press("a")
    expect(warning).to_be_visible()
    inbox.press("Tab")
    inbox.decide("Enter")
    assert statuses(fact) == ["active"]


def test_a_wording_is_struck_out_from_an_open_line_which_is_then_open_again(page, open_inbox, admin):
    _, fact = expired_facts(admin, 2)
    inbox = open_inbox()
    inbox.press("j", "j", "Enter")
    page.get_by_role("row", name="Liquid funds").get_by_role("link", name="Strike out").click()
    expect(page.get_by_role("heading", name="Strike out this wording?")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Strike it out").click()
    expect(inbox.line(fact).get_by_role("row", name="Liquid funds")).to_contain_text("Struck out")
    inbox.expect_focus_on(fact)
    assert_accessible(page)


def test_a_reader_moves_and_opens_but_has_no_key_that_decides(page, open_inbox, admin, manager):
    (fact,) = expired_facts(admin, 1)
    inbox = open_inbox(manager)
    inbox.press("j", "a", "Shift+X", "c", "e", "Space", "Enter")
    expect(inbox.line(fact).get_by_role("heading", name="Confidence")).to_be_visible()
    assert statuses(fact) == ["expired"]
    assert_accessible(page)
