from playwright.sync_api import expect

from extraction.geometry import Box
from reviewapp.catalog.models import DocumentType, SecondReview
from reviewapp.documents import claims
from reviewapp.documents.lookup import get_value
from tests import regions
from tests.browser.axe import assert_accessible
from tests.documents import approve, type_in
from tests.reviewapp.screens.filings import box_of, value_of
from tests.tables import add_table, put_rows, read_as, region, switch, texts

DOUBT = {"doubts": ("Check this figure.",)}


def cell(screen, name):
    return screen.page.locator(f".cell[data-name='{name}']")


def expect_selected(screen, name):
    expect(cell(screen, name)).to_have_attribute("aria-selected", "true")
    expect(cell(screen, name)).to_be_focused()


def test_a_statement_shows_its_sums_and_takes_the_keys_of_a_field(filed, admin, manager, open_screen):
    switch(admin, "balance_sheet")
    document = filed()
    screen = open_screen(document)
    page, heading, details = screen.page, screen.card("balance_sheet"), screen.page.locator("#cell-details")
    screen.select("total_assets")
    screen.press("l")
    expect_selected(screen, "balance_sheet.4.amount")
    expect(heading).to_contain_text("11 rows · 4 totals add up", use_inner_text=True)
    expect(page.locator(".cell[data-part='+']")).to_have_count(3)
    expect(page.locator(".mark-part")).to_have_count(3)
    expect(details).to_contain_text("64,800 in millions")
    assert_accessible(page)

    page.keyboard.type("70bn")
    screen.press("Enter")
    expect(heading).to_contain_text("1 of 4 totals does not add up")
    screen.press("m", "Enter")
    expect(page.locator("#status-line")).to_contain_text("now agree")
    assert value_of(document, "total_assets") == "70000000000"
    screen.press("Control+z", "Control+z")
    expect(page.locator("#flag-count")).to_contain_text("Ready")

    screen.press("Control+Home")
    screen.click(3, box_of(document, 3, "8,415"))
    screen.press("Enter")
    expect(details).to_contain_text("Take the same printed column")
    screen.press("t", "Enter")
    expect(cell(screen, "balance_sheet.4.amount")).to_contain_text("58,320,000,000")
    expect(heading).to_contain_text("· 4 totals add up")
    assert value_of(document, "total_assets") == "58320000000"

    looking = open_screen(document, manager)
    looking.press("}", "ArrowDown", "End", "x", "Enter")
    expect(looking.page.locator("#status-line")).to_contain_text("read-only")
    looking.page.locator("#cell-details").get_by_role("link", name="Lineage").click()
    expect(looking.page).to_have_url(
        f"{page.url.split('/documents')[0]}/audit/lineage/{document.pk}/balance_sheet.1.prior_amount/"
    )


def test_doubts_are_found_on_every_page_of_rows_and_rows_are_added_moved_and_removed(filed, admin, open_screen):
    add_table(admin)
    rows = [region(f"R{n}", n, **(DOUBT if n in (2, 3, 650) else {})) for n in range(1, 701)]
    document = read_as(filed(), *rows, doubts=("The table may go on.",))
    screen = open_screen(document)
    page, count = screen.page, screen.page.locator("#flag-count")
    expect(screen.selected).to_contain_text("The table may go on.")
    expect(count).to_contain_text("4 to check")
    expect(cell(screen, "regions.2.sales")).to_be_visible()

    page.context.set_offline(True)
    screen.press("Enter", "Enter")
    expect(page.locator("#banner")).to_contain_text("That was not done")
    expect(cell(screen, "regions.2.sales")).to_have_attribute("data-state", "flagged")
    page.context.set_offline(False)
    screen.select("regions")
    screen.press("Enter", "Enter")
    expect_selected(screen, "regions.3.sales")
    screen.press("n")
    expect_selected(screen, "regions.650.sales")
    expect(page.locator(".cell")).to_have_count(200)
    screen.approve()
    expect(page.locator("#objection-list")).to_contain_text("Regions (2 cells)")
    screen.press("Escape")
    expect_selected(screen, "regions.650.sales")
    screen.press("a", "Enter")
    expect(count).to_contain_text("Ready")

    screen.press("Control+End", "o", "Enter")
    page.keyboard.type("Zone")
    expect(page.locator("#typed")).to_have_value("Zone")
    screen.press("Enter", "ArrowRight", "x", "Enter", "Alt+ArrowUp", "ArrowDown")
    expect(page.locator("tr[data-row]").last).to_contain_text("R700")
    cell(screen, "regions.699.region").click()
    screen.press("Delete", "ArrowDown", "ArrowDown", "Delete", "Enter")
    expect(cell(screen, "regions.700.region")).to_have_count(0)
    assert texts(document)[-2:] == [("R699", "699"), ("Zone", None)]
    screen.press("Control+z")
    expect(cell(screen, "regions.700.region")).to_be_visible()


def test_a_cells_draft_outlives_a_reload_a_colleagues_change_and_its_row(filed, admin, reviewer, open_screen):
    add_table(admin)
    document = read_as(filed(), region("North", 10), region("South", 20))
    screen = open_screen(document)
    page, error = screen.page, screen.page.locator("#editor-error")
    screen.press("}")
    for name, typed in (("regions.1.sales", "11"), ("regions.2.sales", "22")):
        cell(screen, name).click()
        page.keyboard.type(typed)
    claims.release(document.pk, user=reviewer)
    type_in(document, "regions.1.sales", "15", admin)
    put_rows(document, admin, 1)

    page.reload()
    screen.wait().press("Enter")
    expect(error).to_contain_text("Sales of North was changed elsewhere since you began this edit: its value is now 15")
    screen.save_over_the_conflict()
    expect(cell(screen, "regions.1.sales")).to_contain_text("11")

    screen.approve()
    expect(error).to_contain_text("This row was removed")
    expect(page.locator("#typed")).to_have_value("22")
    expect(page.locator("#cell-details")).to_contain_text("Sales of South")
    screen.press("Escape")
    screen.saved()
    assert texts(document) == [("North", "11")]


def test_a_second_review_is_blind_and_an_admin_settles_cells_and_rows_by_key(team, open_screen, make_user):
    add_table(team.admin)
    DocumentType.objects.update(second_review=SecondReview.ALWAYS)
    document, second = read_as(team.next_filing(), region("North", 10), region("South", 20)), make_user("second")
    type_in(document, "regions.1.sales", "777", team.reviewer)
    put_rows(document, team.reviewer, 1, ("West", "5"), 2)
    approve(document, team.reviewer)
    blind = open_screen(document, second)
    blind.press("}")
    cell(blind, "regions.1.sales").click()
    expect(blind.page.locator("#cell-details")).to_contain_text("Accept")
    assert not any(text in blind.page.locator("#panel").inner_html() for text in ("West", ">777", '"777'))
    put_rows(document, second, 1, 2, ("East", "6"))
    approve(document, second)

    screen = open_screen(document, team.admin)
    expect(screen.selected).to_contain_text("Only the first West Only the second East", use_inner_text=True)
    assert_accessible(screen.page)
    screen.press("3", "Enter")
    expect(screen.page.locator("#flag-count")).to_contain_text("1 to settle")
    screen.press("n")
    expect(screen.page.locator("#cell-details")).to_contain_text("777 First review", use_inner_text=True)
    screen.press("1", "Enter")
    expect(screen.page.locator("#flag-count")).to_contain_text("Ready")
    assert texts(document) == [("North", "777"), ("West", "5"), ("South", "20"), ("East", "6")]


def test_a_table_that_is_taught_by_dragging_is_filled_in_the_next_filing(team, open_screen):
    add_table(team.admin)
    document = regions.receive(team, 2020)
    screen = open_screen(document)
    page, dialog = screen.page, screen.page.locator("#teach-dialog")
    expect(page.locator("#grid")).to_contain_text("To teach this table")
    screen.press("g", "6", "Enter")
    page.wait_for_timeout(700)
    screen.press("d")
    screen.drag(6, Box(0.06, 0.05, 0.95, 0.19))
    expect(dialog.get_by_role("checkbox", name="Take Total")).not_to_be_checked()
    expect(dialog.get_by_role("combobox", name="2020")).to_have_value("sales")
    assert_accessible(page, "#teach-dialog")
    screen.press("Enter")
    expect(page.locator("#flag-count")).to_contain_text("Ready")
    assert texts(document) == regions.wanted(2020)
    assert get_value(team.settled(document), "regions.2.sales").current.evidence.row.text == "Europe"
    screen.approve()
    expect(page.locator("#toasts")).to_contain_text("Memory is learning")

    names = ("Americas", "Africa", "Europe", "Asia")
    team.run_jobs()
    following = regions.receive(team, 2021, names)
    screen.open(following)
    expect(page.locator("tr[data-row] .key")).to_contain_text(names)
    assert texts(following) == regions.wanted(2021, names)
    screen.press("n")
    expect(page.locator("#cell-details")).to_contain_text("Remembered")
