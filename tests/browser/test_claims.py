from playwright.sync_api import expect

from reviewapp.documents.models import Document
from reviewapp.workflow import assignments


def test_a_tab_whose_document_is_reassigned_says_so_keeps_its_draft_and_takes_nothing_back(
    filed, open_screen, reviewer, admin, manager
):
    document = filed()
    screen = open_screen(document)
    page, notices = screen.page, screen.page.locator(".document-messages")
    screen.type_value("cash", "5m")
    screen.press("Enter")
    screen.saved()
    screen.type_value("revenue", "87bn")

    assignments.assign([document.pk], assignee=admin, user=manager)
    expect(notices).to_contain_text("Your claim on this document has ended. It is assigned to admin.")
    expect(page.locator("#status-line")).to_contain_text("unsaved edits are kept")
    with page.expect_response("**/claim") as claimed:
        page.reload()
    assert (claimed.value.status, Document.objects.get().holder) == (409, None)
    expect(screen.wait().page.locator("#typed")).to_have_value("87bn")

    page.get_by_role("button", name="Take it over").click()
    expect(page.locator("#status-line")).to_contain_text("yours to edit")
    screen.press("Enter")
    expect(screen.value("revenue")).to_have_text("87,000,000,000")
    assert Document.objects.get().holder == reviewer


def test_signing_out_in_another_tab_ends_the_claim_and_the_open_tab_says_so(filed, open_screen):
    screen = open_screen(filed())
    page = screen.page
    screen.press("Enter")
    screen.saved()
    screen.type_value("net_income", "9bn")

    other = page.context.new_page()
    other.goto("/")
    other.locator(".topbar summary", has_text="reviewer").click()
    other.get_by_role("button", name="Sign out").click()
    expect(page.locator("#banner")).to_contain_text("You have been signed out")
    expect(page.locator("#typed")).to_have_value("9bn")
    assert Document.objects.get().holder is None
