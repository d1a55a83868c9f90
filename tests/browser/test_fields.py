from playwright.sync_api import expect

from tests.browser.axe import assert_accessible
from tests.documents import type_in, values
from tests.team import CAPEX


def test_a_field_is_removed_after_a_question_and_brought_back_with_what_was_typed(page, sign_in, team):
    team.teach_negative_capex()
    waiting = type_in(team.next_filing(), CAPEX, "77", team.reviewer)
    sign_in(page, team.admin)
    page.goto("/fields/types/annual_report")

    page.get_by_role("button", name="Edit Capital expenditure").click()
    page.get_by_role("link", name="Remove from this type").click()
    expect(page.get_by_role("dialog")).to_contain_text("1 value entered")
    expect(page.get_by_role("link", name="Cancel")).to_be_focused()
    assert_accessible(page)
    assert CAPEX in values(waiting)

    page.get_by_role("button", name="Remove the field").click()
    expect(page.get_by_role("heading", name="Removed fields")).to_be_visible()
    assert_accessible(page)
    assert CAPEX not in values(waiting)

    page.get_by_role("button", name="Bring back Capital expenditure").click()
    expect(page.get_by_text("“Capital expenditure” is back")).to_be_visible()
    assert values(waiting)[CAPEX] == "77"
