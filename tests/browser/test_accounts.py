from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.conftest import PASSWORD


def serious_faults(page):
    violations = Axe().run(page).response["violations"]
    return [(each["id"], each["nodes"][0]["html"]) for each in violations if each["impact"] in ("serious", "critical")]


def type_login(page, username, password):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(password)
    page.keyboard.press("Enter")


def test_an_admin_adds_a_reviewer_who_signs_in_and_changes_their_password(page, new_page, admin):
    page.goto("/users")
    assert not serious_faults(page)
    type_login(page, "admin", PASSWORD)
    page.get_by_role("link", name="Add a user").click()
    page.get_by_label("Username").fill("newcomer")
    page.get_by_label("May decide facts").check()
    assert not serious_faults(page)
    page.get_by_role("button", name="Add the user").click()
    password = page.locator(".shown-once").inner_text()
    page.get_by_role("button", name="New token").click()
    page.get_by_label("What it is for").fill("Nightly feed")
    page.keyboard.press("Enter")
    expect(page.locator(".shown-once")).to_contain_text("errata_")
    assert not serious_faults(page)
    page.get_by_label("Full name").fill("New Reviewer")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("row", name="newcomer")).to_contain_text("New Reviewer")
    expect(page.get_by_role("row", name="newcomer")).to_contain_text("Decides facts")
    assert not serious_faults(page)

    theirs = new_page(color_scheme="dark")
    theirs.goto("/account/password")
    type_login(theirs, "newcomer", password)
    theirs.get_by_label("Current password").fill(password)
    for box in theirs.get_by_label("New password").all():
        box.fill("a phrase of their own")
    assert not serious_faults(theirs)
    theirs.get_by_role("button", name="Change password").click()
    expect(theirs.get_by_text("Your password has been changed")).to_be_visible()
    theirs.goto("/users")
    expect(theirs.get_by_text("Only admins can do this.")).to_be_visible()
    assert not serious_faults(theirs)
