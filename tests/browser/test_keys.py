from playwright.sync_api import expect

from reviewapp.documents.models import Document, Status
from tests.reviewapp.screens.filings import value_of

WORDS = ["aud", "usd", "Acme", "12", "eur", "chf", "inr", "gbp", "hkd", "jpy", "sek", "rub", "june 30", "net", "x ray"]
WORDS += ["Xerox", "SEK", "quarter", "-5", "0.25", "1,234", "> 5", "tax", "five", "very", "AA+"]
# Long enough for the next character to count as a key of its own.
SLOW_MS = 700
# A second press or click, which lands on the next document as it opens.
PRESS_AGAIN = """addEventListener("DOMContentLoaded", () => {
    for (const ctrlKey of [false, true])
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ctrlKey, bubbles: true }));
    document.querySelector("[data-command=approve]").click();
})"""


def test_typing_on_a_field_starts_its_value_and_does_nothing_else(filed, open_screen):
    document = filed()
    screen = open_screen(document)
    page, typed = screen.page, screen.page.locator("#typed")
    screen.type_value("cash", "5m")
    screen.press("Enter")
    screen.saved()
    version = Document.objects.get().version

    quick = [(name, word, 0) for name in ("currency", "revenue") for word in WORDS]
    slow = [("currency", "aud", SLOW_MS), ("currency", "cad", SLOW_MS), ("revenue", "usd", SLOW_MS)]
    for name, word, delay in [*quick, *slow, ("revenue", "195", SLOW_MS)]:
        screen.select(name)
        for character in word:
            page.keyboard.press(f"Shift+{character}" if character.isupper() else character, delay=delay)
        expect(screen.card(name).locator("#typed:focus")).to_have_value(word)
        screen.press("Escape")
        expect(typed).to_be_hidden()

    expect(page.locator("#zoom-level")).to_have_text("Fit")
    screen.saved()
    assert Document.objects.get().version == version

    screen.select("currency")
    page.keyboard.type("aud\n")
    expect(screen.value("currency")).to_have_text("AUD")
    assert (Document.objects.get().status, value_of(document, "cash")) == (Status.IN_REVIEW, "5000000")


def test_a_letter_that_would_save_says_so_and_a_stray_one_loses_no_edit(filed, open_screen):
    document = filed()
    screen = open_screen(document)
    status = screen.page.locator("#status-line")
    screen.select("revenue")

    screen.press("x")
    expect(status).to_contain_text("Press Enter to mark Revenue as not reported")
    screen.press("ArrowDown", "ArrowUp", "s")
    expect(screen.preview).to_contain_text("Saves as 86,400,000,000,000")
    screen.select("revenue")
    screen.press("a")
    expect(status).to_contain_text("Ctrl+Enter approves")
    screen.press("Escape")

    expect(screen.preview).to_contain_text("Saves as 86,400,000,000,000")

    screen.type_value("cash", "5m")
    screen.select("cash")
    screen.page.keyboard.type("sek")
    screen.press("Escape")
    expect(screen.page.locator("#typed")).to_have_value("5m")
    assert not Document.objects.get().touched


def test_x_turns_not_found_into_not_reported(filed, open_screen):
    screen = open_screen(filed(labels={"cash": None}))
    expect(screen.value("cash")).to_have_text("Not found")
    screen.select("cash")
    screen.press("x", "Enter")
    expect(screen.value("cash")).to_have_text("Not reported")


def test_a_key_that_is_held_or_comes_twice_approves_nothing_unseen(filed, open_screen):
    document, following = filed(), filed(issuer="Following Ltd")
    screen = open_screen(document)
    page = screen.page
    screen.select("capital_expenditure")
    screen.press(*["Enter"] * 8)
    for _ in range(8):
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    screen.saved()
    assert not Document.objects.filter(status=Status.APPROVED).exists()

    page.add_init_script(PRESS_AGAIN)
    screen.approve()
    page.wait_for_url(f"/documents/{following.pk}")
    screen.wait().type_value("cash", "5m")
    screen.press("Enter")

    expect(screen.value("cash")).to_have_text("5,000,000")
    assert Document.objects.get(status=Status.APPROVED) == document
    assert not following.field_values.filter(state="accepted").exists()
