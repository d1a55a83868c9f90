from playwright.sync_api import expect

from reviewapp.workflow.rereading import take_back
from tests.reviewapp.workflow.test_formula_values import define


def test_a_formula_follows_a_save_and_leads_to_its_terms(inbox, admin, open_screen):
    define(admin, "costs", "revenue - operating_income")
    define(admin, "cover", "costs / cash")
    document = inbox.ready()
    take_back(document.pk, "operating_income", user=admin, reason="Look again.")
    inbox.run_jobs()
    screen = open_screen(document)
    page = screen.page

    screen.select("costs")
    expect(screen.selected).to_contain_text("Revenue - Operating income")
    expect(screen.selected).to_have_attribute("data-state", "waiting")
    expect(page.locator("#flag-count")).to_contain_text("1 to check")
    page.keyboard.type("12")
    expect(page.get_by_text("This value is worked out by its formula.")).to_be_visible()
    expect(page.locator("#editor")).to_be_hidden()
    screen.press("Escape", "l")
    expect(screen.selected).to_have_id("field-operating_income")

    screen.type_value("operating_income", "8600000000")
    screen.press("Enter")
    expect(screen.value("costs")).to_have_text("77,800,000,000")
    expect(screen.card("cover")).to_have_attribute("data-state", "untouched")
    screen.select("cover")
    screen.selected.get_by_role("button", name="Costs").click()
    expect(screen.selected).to_have_id("field-costs")
