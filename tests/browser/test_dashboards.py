import csv

import pytest
from playwright.sync_api import expect

from reviewapp.screens.dashboards.views import BOARDS
from tests.browser.axe import assert_accessible
from tests.reviewapp.screens.dashboards.counted_by_hand import History

CUT_OFF = "panels => panels.filter(each => each.scrollWidth > each.clientWidth).map(each => each.id)"


@pytest.fixture
def history(tmp_path, transactional_db):
    return History(tmp_path)


def test_a_manager_follows_a_point_on_the_chart_down_to_the_value(history, page, sign_in, manager):
    sign_in(page, manager)
    page.set_viewport_size({"width": 1280, "height": 720})
    for path in (*(f"/dashboards/{name}" for name in BOARDS), "/exports/"):
        page.goto(path)
        for summary in page.locator(".panel summary").all():
            summary.click()
        # Otherwise axe takes a link that has scrolled under the top bar for one that crowds the bar's own links.
        page.evaluate("scrollTo(0, 0)")
        assert_accessible(page)
        assert page.locator(".panel").evaluate_all(CUT_OFF) == []

    page.get_by_label("Field").select_option(label="Revenue")
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        assert [row["field"] for row in csv.DictReader(file)] == ["revenue"] * 7

    page.get_by_role("link", name="Dashboards").click()
    expect(page.locator(".stat").nth(1)).to_contain_text("Overdue")
    page.get_by_role("link", name="Repeated errors").click()
    page.get_by_label("Issuer", exact=True).fill("Acme")
    page.keyboard.press("Enter")
    expect(page.locator(".stat").first).to_contain_text("2 of 48 values checked")
    page.locator("svg a", has_text="Jan 2025 · Repeated errors: 4.2% (1 of 24").locator("circle").click()

    expect(page.get_by_role("heading", level=1)).to_have_text("Repeated errors")
    expect(page.get_by_label("Issuer", exact=True)).to_have_value("Acme Corp")
    expect(page.locator("tbody tr")).to_have_count(1)
    expect(page.locator("tbody tr")).to_contain_text("Wrong row · No lesson")
    assert_accessible(page)
    page.get_by_role("link", name="Capital expenditure").click()
    expect(page.locator(".field-card.selected")).to_contain_text("4,260,000,000")
