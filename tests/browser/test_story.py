"""The whole loop, against a real `errata serve` with its worker."""

import base64
import re
from datetime import date

import pytest
from playwright.sync_api import expect

from tests.browser.screen import Screen
from tests.filings import write_filing

DROP = """files => {
    const dataTransfer = new DataTransfer();
    for (const [name, content] of files) {
        dataTransfer.items.add(new File([Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0))], name));
    }
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


@pytest.fixture
def newcomer(browser, instance):
    password = instance.run("adduser", "newcomer", "--role", "reviewer").stdout.split()[-1]
    context = browser.new_context(base_url=instance.url, viewport={"width": 1366, "height": 768})
    page = context.new_page()
    page.goto("/")
    page.get_by_label("Username").fill("newcomer")
    page.get_by_label("Password").fill(password)
    page.keyboard.press("Enter")
    page.wait_for_url("/")
    yield page
    context.close()


def drop(page, *paths):
    page.evaluate(DROP, [[path.name, base64.b64encode(path.read_bytes()).decode()] for path in paths])


def test_one_correction_makes_the_issuers_next_filing_right(newcomer, tmp_path):
    page, screen = newcomer, Screen(newcomer)
    # Nothing in these filings says that their figures are in thousands.
    unscaled = {"issuer": "Quillon Looms Inc", "scale_note": ""}
    first = write_filing(tmp_path / "first.pdf", period_end=date(2023, 12, 31), **unscaled)
    second = write_filing(tmp_path / "second.pdf", figures={"revenue": 91250}, prior={}, **unscaled)
    cut_off = tmp_path / "cut-off.pdf"
    cut_off.write_bytes(first.read_bytes()[:900])

    drop(page, cut_off, first)
    expect(page.locator("#upload-counts")).to_have_text("1 ready · 1 not read", timeout=60_000)
    expect(page.locator("#receipts li", has_text="cut-off.pdf")).to_contain_text(re.compile("cut (off|short)"))
    page.locator("#receipts").get_by_role("link", name="Review").click()

    screen.wait().select("revenue")
    expect(screen.value("revenue")).to_have_text("86,400")
    expect(page.locator(".page-view[data-page='2'][data-state=loaded] .mark-figure")).to_be_in_viewport()
    screen.press("s")
    expect(screen.preview).to_contain_text("Saves as 86,400,000")
    screen.press("c")
    page.keyboard.type("They report in thousands")
    screen.press("Enter")
    expect(screen.card("revenue").locator(".lesson")).to_contain_text("thousands", timeout=60_000)
    screen.press("t", "Enter")
    expect(screen.value("net_income")).to_have_text("8,600,000")
    for name in ("total_assets", "operating_cash_flow"):
        screen.select(name)
        screen.press("s", "Enter", "t", "Enter")
        screen.saved()
    expect(screen.value("capital_expenditure")).to_have_text("4,260,000")
    screen.press("n")
    for _ in range(page.locator("[data-state=flagged]").count()):
        screen.press("Enter")
    screen.approve()
    expect(page.locator("#toasts")).to_contain_text("Approved Quillon Looms Inc, 31 Dec 2023")

    page.goto("/")
    drop(page, second)
    page.locator("#receipts").get_by_role("link", name="Review").click(timeout=60_000)
    expect(screen.wait().value("revenue")).to_have_text("91,250,000", timeout=60_000)
    screen.select("revenue")
    expect(screen.card("revenue").locator(".remark.memory")).to_contain_text(re.compile("Remembered.*thousands"))
