import pytest
from playwright.sync_api import expect

from memory.facts import decisions as facts
from reviewapp.administration import catalog
from reviewapp.documents.lookup import get_document
from reviewapp.workflow import decisions
from reviewapp.workflow.type_and_issuer import identify_as
from tests.browser.axe import assert_accessible
from tests.documents import approve, row
from tests.team import CAPEX


@pytest.fixture
def fact(team):
    return facts.approve(team.teach_negative_capex(), actor=team.admin)


def reject(team, fact):
    facts.reject(fact, actor=team.admin)
    team.settled()


def test_an_open_screen_shows_a_changed_value_and_keeps_typing_drafts_and_undo(team, fact, open_screen):
    document = team.next_filing()
    screen = open_screen(document)
    screen.select("revenue")
    screen.press("Enter")
    screen.saved()
    screen.type_value("net_income", "5m")
    screen.type_value("cash", "12")

    reject(team, fact)
    expect(screen.page.locator("#status-line")).to_contain_text("Changed: Capital expenditure")
    expect(screen.card(CAPEX)).to_have_attribute("data-state", "flagged")
    screen.page.keyboard.type("3m")
    screen.press("Enter")
    expect(screen.value("cash")).to_have_text("123,000,000")
    expect(screen.card("net_income").locator(".unsaved")).to_be_visible()

    screen.press("Control+z", "Control+z")
    expect(screen.card("revenue")).to_have_attribute("data-state", "untouched")
    screen.select(CAPEX)
    expect(screen.selected).to_contain_text("Changed from −4,260,000,000.")
    assert_accessible(screen.page)


def test_before_the_screen_hears_of_a_change_only_that_field_is_refused(team, fact, open_screen):
    document = team.next_filing()
    screen = open_screen(document)
    screen.page.route("**/version*", lambda route: route.abort())
    reject(team, fact)
    held = []
    screen.page.route("**/fields/cash/save", lambda route: held.append(route))

    screen.type_value("cash", "123m")
    with screen.page.expect_request("**/fields/cash/save"):
        screen.press("Enter")
    screen.select(CAPEX)
    screen.press("Enter")
    held[0].continue_()

    expect(screen.value("cash")).to_have_text("123,000,000")
    screen.saved()
    expect(screen.card(CAPEX)).to_have_attribute("data-state", "flagged")
    assert row(document, CAPEX).state == "untouched"


def test_an_override_that_was_written_before_a_change_does_not_cover_it(team, fact, open_screen):
    document = team.next_filing(figures={"total_assets": 1})
    screen = open_screen(document)
    screen.approve()
    screen.page.keyboard.type("The filing itself does not add up.")
    reject(team, fact)
    expect(screen.card(CAPEX)).to_have_attribute("data-state", "flagged")

    screen.press("Enter")
    expect(screen.page.locator("#approve-dialog .error")).to_contain_text("changed while you had it open")
    expect(screen.page.locator("#objection-list")).to_contain_text("Capital expenditure")
    expect(screen.page.locator("#approve-dialog textarea")).to_have_value("The filing itself does not add up.")
    assert get_document(document.pk).status == "in_review"


def test_a_document_that_was_reopened_for_a_field_opens_on_it(team, fact, open_screen):
    document = approve(team.next_filing(figures={"total_assets": 1}), team.reviewer)
    facts.reject(fact, actor=team.admin)
    decisions.reopen(document.pk, user=team.admin, reason="Outflows are positive after all.", reread=[CAPEX])
    screen = open_screen(team.settled(document))
    expect(screen.selected).to_contain_text("Changed from −4,260,000,000. Outflows are positive after all.")
    assert_accessible(screen.page)


def test_a_suggested_type_is_taken_with_one_click(team, open_screen):
    catalog.add_type(name="statutory", label="Statutory accounts", user=team.admin)
    team.teach_thousands(2019)
    first, waiting = team.unscaled(2020), team.unscaled(2021)
    identify_as(first.pk, user=team.reviewer, doc_type="statutory")
    team.finish(team.settled(first))
    screen = open_screen(waiting)
    assert_accessible(screen.page)

    screen.page.get_by_role("button", name="Change the type").click()
    expect(screen.page.locator("#reading")).to_be_visible()
    assert team.settled(waiting).doc_type_id == "statutory"
