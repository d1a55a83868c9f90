from playwright.sync_api import expect

from tests.browser.axe import assert_accessible
from tests.documents import Inbox, approve


def test_an_admin_imports_history_and_follows_a_value_back_to_its_page(page, sign_in, admin, run_jobs, tmp_path):
    document = Inbox(tmp_path, admin, run_jobs).ready("report.pdf")
    (sheet := tmp_path / "values.csv").write_text("File;Cash\nreport.pdf;5.120.000.000\n")
    sign_in(page, admin)

    page.goto("/imports/")
    assert_accessible(page)
    page.get_by_label("A CSV or XLSX file").set_input_files(sheet)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("row", name="report.pdf")).to_contain_text("9,350,000,000 → 5,120,000,000")
    assert_accessible(page)
    page.get_by_role("button", name="Import all").click()
    expect(page.get_by_text("You can leave this page")).to_be_visible()
    run_jobs()
    expect(page.get_by_text("Documents approved: 1")).to_be_visible(timeout=20_000)

    page.goto("/audit/")
    expect(page.get_by_role("row", name="History imported")).to_contain_text("values.csv")
    assert_accessible(page)
    page.goto(f"/audit/lineage/{document.pk}/cash/")
    expect(page.get_by_role("main")).to_contain_text("Inventories")
    assert_accessible(page)


def test_an_admin_adds_a_webhook_and_sees_its_messages(page, sign_in, admin, run_jobs, tmp_path, live_server):
    document = Inbox(tmp_path, admin, run_jobs).ready()
    sign_in(page, admin)

    page.goto("/notices/webhooks/")
    page.get_by_label("Address", exact=True).fill(f"{live_server.url}/healthz/web")
    page.get_by_role("button", name="Add webhook").click()
    expect(page.get_by_text("is an internal address")).to_be_visible()
    assert_accessible(page)
    page.get_by_label("Allow an internal address").check()
    page.get_by_role("button", name="Add webhook").click()
    expect(page.get_by_text("Nothing sent yet")).to_be_visible()

    approve(document, admin)
    page.reload()
    expect(page.get_by_role("row").filter(has_text="document.approved")).to_contain_text("Pending")
    assert_accessible(page)
