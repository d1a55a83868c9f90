from playwright.sync_api import expect

from reviewapp.documents.originals import open_original
from tests.filings import Sheet
from tests.reviewapp.screens.filings import box_of, value_of

UNSCALED = Sheet("Summary", ["2024", "2023"], [("Spending", "3,333", "11"), ("Other", "77", "12")])


def show_page(screen, number):
    screen.page.locator(f".page-view[data-page='{number}']").evaluate("page => page.scrollIntoView()")


def test_a_guessed_scale_is_never_ready_and_one_key_offers_the_others(filed, open_screen):
    document = filed(extra_pages=[UNSCALED])
    screen = open_screen(document)
    screen.select("capital_expenditure")
    show_page(screen, 5)

    screen.click(5, box_of(document, 5, "3,333"))
    expect(screen.preview).to_contain_text("The scale is a guess")
    expect(screen.preview).to_contain_text("scale from page")
    expect(screen.page.get_by_text("Ready")).to_be_hidden()
    screen.press("Enter")
    expect(screen.card("capital_expenditure")).to_have_attribute("data-state", "flagged")
    screen.click(5, box_of(document, 5, "3,333"))
    screen.press("Shift+S")
    expect(screen.preview).to_contain_text("Saves as 3,333,000 ")
    screen.press("Enter")

    expect(screen.card("capital_expenditure")).to_have_attribute("data-state", "corrected")
    assert value_of(document, "capital_expenditure") == "3333000"


def test_a_click_on_a_date_and_enter_at_once_saves_the_date(filed, open_screen):
    document = filed(cover_lines=["Signed on March 5, 2025 in Leeds"])
    with open_original(document) as source:
        box = next(word.box for word in source.page(1).words if word.text == "March")
    screen = open_screen(document)
    screen.select("period_end")
    show_page(screen, 1)

    screen.click(1, box)
    screen.press("Enter")

    expect(screen.value("period_end")).to_have_text("5 Mar 2025")
