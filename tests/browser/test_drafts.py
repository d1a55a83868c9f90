from playwright.sync_api import expect

from reviewapp.documents import claims
from reviewapp.documents.models import Document, Status
from reviewapp.workflow import corrections
from tests.browser.axe import assert_accessible
from tests.browser.screen import Screen
from tests.documents import row, type_in
from tests.reviewapp.screens.filings import value_of


def another_tab(screen, document):
    return Screen(screen.page.context.new_page()).open(document)


def test_a_draft_whose_field_a_colleague_has_changed_is_a_conflict_even_after_a_reload(
    filed, open_screen, reviewer, admin
):
    document = filed()
    screen = open_screen(document)
    page, error = screen.page, screen.page.locator("#editor-error")
    screen.type_value("revenue", "87bn")
    screen.select("cash")
    screen.press("c")
    page.locator("#note").fill("Mine")
    page.context.set_offline(True)
    screen.select("revenue")
    screen.press("Enter")
    expect(page.locator("#banner")).to_contain_text("cannot be reached")
    claims.release(document.pk, user=reviewer)
    type_in(document, "revenue", "90bn", admin)
    for name in ("revenue", "cash"):
        corrections.set_note(document.pk, name, "Restated", user=admin)

    page.context.set_offline(False)
    page.reload()
    screen.wait().press("Enter", "Enter")
    expect(error).to_contain_text("its value is now 90,000,000,000, and its note is now “Restated”")
    expect(page.locator("#typed")).to_have_value("87bn")
    assert value_of(document, "revenue") == "90000000000"
    screen.save_over_the_conflict()
    expect(screen.value("revenue")).to_have_text("87,000,000,000")
    assert row(document, "revenue").note == ""

    screen.select("cash")
    screen.press("Enter")
    expect(error).to_contain_text("its note is now “Restated”. Your edit was not saved")
    assert row(document, "cash").note == "Restated"


def test_an_edit_begun_while_ones_own_save_is_under_way_is_no_conflict(filed, open_screen):
    screen = open_screen(filed())
    held = []
    screen.page.route("**/fields/cash/save", lambda route: held.append(route), times=1)
    screen.type_value("cash", "5m")
    screen.press("Enter")
    screen.type_value("cash", "6m")
    expect(screen.preview).to_contain_text("Saves as 6,000,000")

    held[0].continue_()
    expect(screen.value("cash")).to_have_text("5,000,000")
    screen.press("Enter")

    expect(screen.value("cash")).to_have_text("6,000,000")


def test_a_draft_belongs_to_its_tab_and_outlives_it(filed, open_screen):
    document = filed()
    first = open_screen(document)
    first.type_value("revenue", "222m")
    second = another_tab(first, document)
    expect(second.card("revenue").locator(".unsaved")).to_be_hidden()
    second.type_value("revenue", "111m")
    second.press("Enter")
    second.saved()

    first.page.reload()
    expect(first.wait().page.locator("#typed")).to_have_value("222m")
    expect(first.page.locator("#editor-error")).to_contain_text("its value is now 111,000,000")

    first.page.close()
    third = another_tab(second, document)
    expect(third.page.locator("#typed")).to_have_value("222m")
    third.press("Escape")
    third.page.close()
    another_tab(second, document).saved()


def test_a_draft_that_an_earlier_release_stored_comes_back_and_replaces_nothing_unasked(filed, open_screen, reviewer):
    document = filed()
    screen = open_screen(document)
    stored = [f"drafts:{reviewer.pk}:{document.pk}", '{"revenue": {"kind": "typed", "text": "87bn"}}']
    screen.page.evaluate("entry => localStorage.setItem(...entry)", stored)

    screen.open(document).press("Enter")
    screen.save_over_the_conflict()

    expect(screen.value("revenue")).to_have_text("87,000,000,000")


def test_every_way_of_leaving_asks_about_an_unsaved_edit(filed, open_screen):
    document, following = filed(), filed(issuer="Following Ltd")
    screen = open_screen(document)
    page, dialog = screen.page, screen.page.locator("#unsaved-dialog")
    screen.type_value("revenue", "87bn")

    def stays():
        expect(dialog).to_be_visible()
        expect(dialog).to_contain_text("Not saved: Revenue")
        screen.press("Enter")
        expect(screen.card("revenue").locator(".field-line")).to_be_focused()
        expect(page.locator("#typed")).to_have_value("87bn")

    for key in (">", "Shift+X", "q", "i"):
        screen.select("cash")
        screen.press(key, "Enter")
        stays()
    page.get_by_role("link", name="Queue").click()
    assert_accessible(page, "#unsaved-dialog")
    stays()
    page.locator(".topbar summary", has_text="reviewer").click()
    page.get_by_role("button", name="Sign out").click()
    stays()
    assert Document.objects.get(pk=document.pk).holder is not None

    screen.press(">", "Enter")
    dialog.get_by_role("button", name="Keep for later").click()
    page.wait_for_url(f"/documents/{following.pk}")
    expect(screen.open(document).page.locator("#typed")).to_have_value("87bn")
    page.get_by_role("link", name="Queue").click()
    dialog.get_by_role("button", name="Discard").click()
    page.wait_for_url("/")
    expect(screen.open(document).card("revenue").locator(".unsaved")).to_be_hidden()
    assert (value_of(document, "revenue"), Document.objects.get(pk=document.pk).status) == (
        "86400000000",
        Status.IN_REVIEW,
    )


def test_offline_a_mark_is_kept_and_what_cannot_be_kept_is_refused(filed, open_screen):
    document = filed()
    screen = open_screen(document)
    page = screen.page
    page.context.set_offline(True)

    screen.select("revenue")
    screen.press("Enter")
    expect(page.locator("#banner")).to_contain_text("That was not done. Errata cannot be reached")
    expect(screen.card("revenue")).to_have_attribute("data-state", "untouched")
    for name, key in [("revenue", "v"), ("cash", "f")]:
        screen.select(name)
        screen.press(key, "Enter")
        expect(screen.card(name).locator(".unsaved")).to_be_visible()

    page.context.set_offline(False)
    page.reload()
    expect(screen.wait().preview).to_have_text("Marks it as unchecked")
    screen.press("Enter")
    screen.select("cash")
    screen.press("Enter")
    screen.saved()
    assert (row(document, "revenue").unchecked, value_of(document, "cash")) == (True, "-9350000000")
