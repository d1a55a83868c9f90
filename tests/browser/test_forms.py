"""Every form acts once, and Enter in an input does what that input is for."""

from datetime import date

from playwright.sync_api import expect

from memory.playbooks.models import PlaybookVersion
from reviewapp.accounts.models import ApiToken, User
from reviewapp.administration import catalog, tokens
from reviewapp.audit.models import Event
from reviewapp.catalog.models import DocumentType
from reviewapp.documents.models import Priority
from reviewapp.workflow import assignments


def lose_the_first_answer(page, address):
    """The server acts on the first POST, but the page stays, as it does while an answer is on its way."""

    def send_unanswered(route):
        route.fetch(max_redirects=0)
        page.context.clear_cookies(name="errata_shown_once")
        route.fulfill(status=204)

    page.route(address, send_unanswered, times=1)
    return page.expect_response(address)


def test_a_double_click_or_a_double_enter_acts_once_and_shows_the_secret(page, sign_in, admin):
    sign_in(page, admin)
    page.goto("/users/new")
    page.get_by_label("Username").fill("newcomer")
    page.get_by_label("May decide facts").press("Enter")
    page.get_by_role("button", name="Add the user").dblclick(delay=20)
    password = page.locator(".shown-once").inner_text()
    assert User.objects.get(username="newcomer").check_password(password)

    # A slower double click's second half lands on the page that the first half led to.
    page.get_by_role("button", name="Reset password").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(page.locator("dialog[open]")).to_have_count(0)

    page.get_by_role("button", name="New token").click()
    page.get_by_label("What it is for").fill("Nightly feed")
    with lose_the_first_answer(page, "**/tokens"):
        page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator(".shown-once")).to_contain_text("errata_")
    assert ApiToken.objects.get().digest == tokens.digest_of(page.locator(".shown-once").inner_text())


def test_a_form_that_the_back_button_shows_again_is_a_new_action(page, sign_in, admin):
    sign_in(page, admin)
    page.goto("/account/tokens")
    page.get_by_role("button", name="New token").click()
    page.get_by_label("What it is for").fill("Nightly feed")
    with lose_the_first_answer(page, "**/users/*/tokens"):
        page.keyboard.press("Enter")

    # Playwright switches off the cache that brings a page back as it was left. This is all that such a page hears.
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    page.keyboard.press("Enter")

    expect(page.get_by_role("row", name="Nightly feed")).to_have_count(2)


def test_enter_in_the_queue_does_what_its_input_is_for(filed, page, sign_in, admin, reviewer):
    document = filed()
    assignments.assign([document.pk], assignee=reviewer, user=admin)
    sign_in(page, admin)
    page.goto("/")

    page.get_by_label("Select every document").check()
    page.keyboard.press("Enter")
    page.get_by_label("New due date").fill("2031-03-04")
    page.get_by_label("New due date").press("Enter")
    expect(page.locator("#toasts")).to_contain_text("1 document due on 4 Mar 2031")
    page.get_by_label("Select every document").check()
    page.get_by_label("New priority").select_option(label="High")
    page.get_by_label("New priority").press("Enter")
    expect(page.locator("#toasts")).to_contain_text("set to high priority")

    document.refresh_from_db()
    assert (document.assignee, document.due_on, document.priority) == (reviewer, date(2031, 3, 4), Priority.HIGH)
    assert Event.objects.filter(action="document.assigned").count() == 1


def test_enter_saves_a_type_applies_filters_and_tests_or_saves_a_playbook(team, page, sign_in, admin):
    team.finish(team.receive(2020))
    catalog.add_type(name="memo", label="Memo", user=admin)
    sign_in(page, admin)

    page.goto("/fields/types/memo")
    page.locator("#id_type-label").fill("Board memo")
    page.keyboard.press("Enter")
    expect(page.locator("#toasts")).to_contain_text("Saved")
    assert DocumentType.objects.get(name="memo").label == "Board memo"

    page.goto("/exports/")
    page.get_by_label("From", exact=True).fill("2199-01-01")
    page.get_by_label("From", exact=True).press("Enter")
    expect(page.get_by_text("No approved value matches")).to_be_visible()

    page.goto("/playbooks/types/annual_report/edit")
    page.locator("[name=max_steps]").fill("7")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Backtest, not yet saved")).to_be_visible()
    page.locator("[name=reason]").fill("Fewer steps")
    page.keyboard.press("Enter")
    expect(page.locator("#toasts")).to_contain_text("is in force")
    assert PlaybookVersion.objects.filter(reason="Fewer steps").count() == 1
