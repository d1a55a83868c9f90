from playwright.sync_api import expect

from reviewapp.catalog.models import DocumentType, SecondReview
from reviewapp.workflow import corrections
from reviewapp.workflow.type_and_issuer import identify_as
from tests.browser.axe import assert_accessible
from tests.documents import approve, row, type_in


def test_the_undo_key_stops_at_a_colleagues_value(team, open_screen):
    document = team.next_filing()
    type_in(document, "cash", "77", team.admin)
    type_in(document, "cash", "88", team.reviewer)
    screen = open_screen(document)

    screen.press("Control+z")
    expect(screen.value("cash")).to_have_text("77")
    screen.press("Control+z")
    expect(screen.page.get_by_text("There is nothing of yours to undo")).to_be_visible()
    assert row(document, "cash").text == "77"


def test_an_admin_settles_the_issuer_with_a_click_and_keeps_a_mark_with_its_key(team, open_screen, make_user):
    DocumentType.objects.update(second_review=SecondReview.ALWAYS)
    document, second = team.next_filing(), make_user("second")
    corrections.set_note(document.pk, "cash", "The scan is smudged.", user=team.reviewer)
    approve(document, team.reviewer, unchecked=["cash"])
    identify_as(document.pk, user=second, issuer="Birch Inc")
    approve(team.settled(document), second)
    screen = open_screen(document, team.admin)
    expect(screen.selected).to_contain_text("The scan is smudged.")
    assert_accessible(screen.page)

    screen.press("v", "Enter")
    expect(screen.page.locator("#flag-count")).to_contain_text("Not settled")
    screen.page.get_by_role("button", name="Take this issuer: Birch Inc").click()
    expect(screen.page.locator("#flag-count")).to_contain_text("Ready")
    screen.wait().approve()

    expect(screen.page.locator("#toasts")).to_contain_text("Approved Birch Inc")
    assert row(document, "cash").unchecked
