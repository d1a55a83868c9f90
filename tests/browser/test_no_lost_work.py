from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from reviewapp.documents.models import Document
from tests.browser.screen import Screen
from tests.conftest import PASSWORD
from tests.reviewapp.screens.filings import value_of


def test_the_second_of_two_tabs_sees_the_conflict_and_keeps_its_text(filed, open_screen):
    document = filed()
    first = open_screen(document)
    second = Screen(first.page.context.new_page()).open(document)
    second.type_value("revenue", "222m")
    first.type_value("revenue", "111m")

    first.press("Enter")
    first.saved()
    second.press("Enter")

    expect(second.page.locator("#editor-error")).to_contain_text("changed elsewhere")
    expect(second.page.locator("#typed")).to_have_value("222m")
    expect(second.value("revenue")).to_have_text("111,000,000")
    assert value_of(document, "revenue") == "111000000"

    second.save_over_the_conflict()
    expect(second.value("revenue")).to_have_text("222,000,000")


def test_edits_made_offline_show_as_unsaved_and_come_back_after_a_reload(filed, open_screen):
    document = filed()
    screen = open_screen(document)
    screen.page.context.set_offline(True)

    screen.type_value("revenue", "87bn")
    screen.press("Enter")
    expect(screen.page.locator("#banner")).to_contain_text("cannot be reached")
    screen.select("cash")
    screen.press("x", "Enter")
    expect(screen.page.locator("#saving")).to_have_text("2 unsaved")

    screen.page.context.set_offline(False)
    screen.page.reload()
    screen.wait().approve()
    expect(screen.page.locator("#status-line")).to_contain_text("Revenue has an unsaved edit")
    expect(screen.page.locator("#typed")).to_have_value("87bn")
    expect(screen.card("cash").get_by_text("Unsaved")).to_be_visible()
    screen.press("Enter")
    screen.select("cash")
    screen.press("Enter")
    screen.saved()
    assert (value_of(document, "revenue"), value_of(document, "cash")) == ("87000000000", None)


def test_an_edit_outlives_the_sign_in(filed, open_screen):
    document = filed()
    screen = open_screen(document)
    page = screen.page
    screen.type_value("revenue", "87bn")
    Session.objects.all().delete()

    screen.press("Enter")
    expect(page.locator("#banner")).to_contain_text("signed out")
    expect(screen.card("revenue").get_by_text("Unsaved")).to_be_visible()
    page.reload()
    page.get_by_label("Username").fill("reviewer")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")

    screen.wait().press("Enter")
    expect(screen.value("revenue")).to_have_text("87,000,000,000")


def test_a_closed_browser_holds_its_claim_until_it_lapses_and_the_work_is_kept(filed, open_screen, make_user):
    document = filed()
    gone = open_screen(document)
    gone.type_value("revenue", "87bn")
    gone.press("Enter")
    gone.saved()
    gone.page.close()

    screen = open_screen(document, make_user("colleague"))
    expect(screen.page.locator(".document-messages")).to_contain_text("reviewer is reviewing this document")
    screen.press("x")
    expect(screen.page.locator("#status-line")).to_contain_text("read-only")

    Document.objects.update(claimed_until=timezone.now())
    screen.page.goto("/")
    screen.page.get_by_role("button", name="Review next").click()
    expect(screen.wait().value("revenue")).to_have_text("87,000,000,000")
    assert Document.objects.get().holder.username == "colleague"


def test_leaving_by_a_link_frees_the_document(filed, open_screen):
    screen = open_screen(filed())
    screen.press("Enter")
    screen.saved()
    assert Document.objects.get().holder is not None

    screen.page.get_by_role("link", name="Queue").click()

    expect(screen.page.locator(".documents")).to_be_visible()
    screen.page.reload()
    expect(screen.page.locator(".documents")).not_to_contain_text("reviewing")
