"""A team's template, set up as a new user would. An action is a click, a key chord, a paste or a typed text."""

from playwright.sync_api import expect

from reviewapp.catalog.models import TypeField
from tests.browser.axe import assert_accessible
from tests.browser.screen import Screen
from tests.documents import values
from tests.tables import switch

TEMPLATE = """Borrower:
Borrower name
Registration number
Sector\t\tIndustry | Retail | Services
Is it audited?
Statement date
Number of employees
Income:
Sales
Cost of sales
Gross profit\t\t\tSales - Cost of sales
Wages
Rent
Interest expense
Profit before tax
Position:
Cash at bank
Trade receivables
Goods
Land and buildings
Trade payables
Bank debt
Loan:
Loan amount
Interest rate
Start date
Maturity date
Term in months
Guarantor
"""


def arrangement(doc_type):
    groups = {}
    for each in TypeField.objects.filter(doc_type=doc_type):
        groups.setdefault(each.group, []).append(each.field_id)
    return groups


def test_a_template_of_25_fields_takes_seven_actions_and_is_regrouped_by_key_and_mouse(page, sign_in, admin):
    sign_in(page, admin)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto("/fields")
    page.evaluate("text => navigator.clipboard.writeText(text)", TEMPLATE)
    months = page.get_by_label("Type of value of Term in months")

    page.get_by_role("button", name="Add a document type").click()
    page.keyboard.type("Loan application")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Paste or type the fields")).to_be_focused()
    page.keyboard.press("ControlOrMeta+v")
    expect(months).to_contain_text("Text (a guess)")
    assert_accessible(page)
    # Opening the list and choosing from it are two actions.
    months.select_option("count")
    page.get_by_role("button", name="Add 25 fields").click()

    expect(page.get_by_text("Added 25 fields.")).to_be_visible()
    added = TypeField.objects.filter(doc_type="loan_application")
    assert [each.spec.type for each in added] == [
        *("text", "text", "choice", "boolean", "date", "count"),
        *["money"] * 14,
        *("percent", "date", "date", "count", "text"),
    ]
    assert added.get(field="gross_profit").formula == "sales - cost_of_sales"
    assert [len(each) for each in arrangement("loan_application").values()] == [6, 7, 6, 6]

    page.get_by_role("link", name="Change the fields").click()
    page.get_by_role("link", name="Group and reorder").click()
    expect(page.get_by_role("checkbox", name="Borrower name")).to_be_focused()
    for key in ("Alt+ArrowDown", "ArrowDown", "ArrowDown", "h", *"Audit", "Alt+ArrowDown"):
        page.keyboard.press(key)
    page.get_by_role("checkbox", name="Start date").click()
    page.get_by_role("checkbox", name="Term in months").click(modifiers=["Shift"])
    page.get_by_text("Move the ticked fields to").click()
    assert_accessible(page)
    page.get_by_role("button", name="A new group").click()
    page.keyboard.type("Dates")
    page.locator("label", has_text="Guarantor").drag_to(
        page.locator("label", has_text="Loan amount"), target_position={"x": 60, "y": 2}
    )
    page.keyboard.press("Control+Enter")

    expect(page.get_by_text("The groups and the order are saved.")).to_be_visible()
    groups = arrangement("loan_application")
    assert list(groups) == ["Borrower", "Income", "Audit", "Position", "Loan", "Dates"]
    assert groups["Borrower"] == ["registration_number", "borrower_name", "sector"]
    assert groups["Loan"] == ["guarantor", "loan_amount", "interest_rate"]
    assert groups["Dates"] == ["start_date", "maturity_date", "term_in_months"]


def test_fields_stand_under_headings_and_are_filled_from_a_statements_lines(page, sign_in, team, tmp_path):
    switch(team.admin, "balance_sheet")
    sign_in(page, team.admin)
    page.goto("/fields/types/annual_report/list")
    (path := tmp_path / "ours.csv").write_text("Field;Type;Group\nGoods;colour;Ours\nCash;;Ours\nFunds;money;More\n")
    page.get_by_label("Or upload them").set_input_files(path)
    expect(page.locator(".notice.danger").last).to_contain_text("Line 2: “colour” is not a type of value")
    page.get_by_label("Type of value of Goods").select_option("money")
    page.get_by_role("button", name="Check again").click()
    page.get_by_role("button", name="Add 2 fields").click()
    expect(page.get_by_text("Added 2 fields, and moved 1")).to_be_visible()

    document = team.next_filing()
    screen, dialog = Screen(page).open(document), page.locator("#mapping-dialog")
    expect(page.locator(".card-group")).to_have_text(["Ours", "More"])
    screen.select("funds")
    screen.press("ArrowUp")
    expect(screen.card("cash").locator(".field-line")).to_be_focused()
    screen.press("l", "ArrowDown", "@")
    expect(dialog.locator("[aria-selected=true]")).to_contain_text("Goods")
    assert_accessible(page)
    screen.press("Enter")
    expect(page.locator("#status-line")).to_contain_text("Goods is 5,120,000,000")

    screen.press("ArrowDown", "Home", "@")
    page.keyboard.type("Machines")
    expect(dialog.get_by_role("option")).to_have_text(["A new field from this line: Machines"])
    screen.press("Enter")
    expect(dialog.get_by_role("alert")).to_contain_text("Choose with the arrow keys")
    screen.press("ArrowDown", "Enter")
    expect(page.locator(".cell[data-name='balance_sheet.3.line']")).to_be_focused()
    assert values(document)["machines"] == "50330000000"
