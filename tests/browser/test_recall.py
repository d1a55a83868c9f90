from playwright.sync_api import expect

from tests.browser.axe import assert_accessible
from tests.browser.screen import Screen
from tests.reviewapp.memory_admin.recalling import (
    cash_of,
    recall,
    reopened,
    stock,
    teach_stock_as_cash,
    write_cash_fact,
)
from tests.team import amount, own_fact


def test_an_admin_unticks_a_right_value_and_recalls_the_rest(page, sign_in, team, word_embedder):
    teacher, kept, wrong = (teach_stock_as_cash(team, year) for year in (2019, 2020, 2021))
    sign_in(page, team.admin)
    page.goto(f"/memory/facts/{own_fact('cash').pk}/values")
    page.get_by_role("button", name="See which would change").click()
    expect(page.get_by_text("Reading each value again")).to_be_visible()
    team.run_jobs()

    expect(page.get_by_role("button", name="Reject the fact and reopen 2 documents")).to_be_visible()
    page.get_by_label("Reopen all: filings that taught the lesson").check()
    expect(page.get_by_role("button", name="reopen 3 documents")).to_be_visible()
    page.locator(f"input[value='{teacher.pk}']").uncheck()
    page.locator(f"input[value='{kept.pk}']").uncheck()
    page.get_by_label("Reason for the recall").fill("Stock is not cash.")
    assert_accessible(page)
    page.get_by_role("button", name="Reject the fact and reopen 1 document").click()
    expect(page.get_by_text("Past recalls")).to_be_visible()
    team.run_jobs()

    expect(page.get_by_text("1 was kept by choice").first).to_be_visible()
    assert cash_of(teacher, kept, wrong) == [stock(2019), stock(2020), reopened(2021)]
    page.get_by_role("link", name="See each value").click()
    expect(page.get_by_text("Taught the lesson")).to_be_visible()
    assert_accessible(page)


def test_a_recalled_document_opens_on_the_changed_field_with_its_old_value(page, sign_in, team, word_embedder):
    fact = write_cash_fact(team.admin)
    document = team.finish(team.receive(2019))
    recall(team, fact)
    sign_in(page, team.reviewer)

    screen = Screen(page).open(document)

    expect(screen.selected).to_have_id("field-cash")
    expect(screen.selected).to_contain_text(f"Changed from {int(amount('inventory', 2019)):,}")
    expect(screen.selected).to_contain_text("Stock is not cash.")
