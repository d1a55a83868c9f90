import io

from django.core.management import call_command
from playwright.sync_api import expect

from reviewapp.demo.models import Demo
from reviewapp.demo.story import story_filings
from tests.browser.axe import assert_accessible
from tests.browser.screen import Screen


def test_a_newcomer_who_follows_the_hint_sees_the_next_filing_come_out_right(page, sign_in, admin, run_jobs):
    call_command("demo", story_only=True, stdout=io.StringIO())
    run_jobs()
    demo = Demo.objects.get()
    earlier, later = (f"{int(filing.truth['revenue']):,}" for filing in story_filings(demo.started_at.year))
    sign_in(page, admin)
    page.goto("/")
    assert_accessible(page)

    page.get_by_role("link", name="Quillfeather's earlier report").click()
    screen = Screen(page).wait()
    expect(screen.value("revenue")).to_have_text(earlier.removesuffix(",000"))
    expect(page.locator("#demo-hint")).to_contain_text("for the next scale")
    screen.press("s", "Enter")
    screen.saved()
    expect(screen.value("net_income")).to_contain_text(",000")
    screen.press("t", "Enter")
    expect(screen.value("revenue")).to_have_text(earlier)
    screen.approve()
    page.wait_for_url(f"**/{demo.second_id}*")
    expect(page.locator("#toasts")).to_contain_text("learning from your corrections")
    expect(page.locator("#status-line")).to_contain_text("being read again")
    run_jobs()
    expect(screen.value("revenue")).to_have_text(later)
    expect(page.locator("#status-line")).to_contain_text("Changed: Revenue")
    expect(screen.card("revenue")).to_contain_text("printed in thousands")
    expect(page.locator("#demo-hint")).to_contain_text("for all of its lines")
    screen.press("Enter")
    expect(page.get_by_text("Amount of Revenue")).to_be_visible()
    screen.press("w", "Enter")
    expect(page.locator(".flag-count")).to_have_text("2 to check")
    screen.press("n", "Enter")
    expect(page.locator(".flag-count")).to_have_text("1 to check")
    screen.press("Enter")
    expect(page.locator(".flag-count")).to_have_count(0)

    page.goto("/")
    expect(page.locator("#demo-hint")).to_contain_text("now a lesson")
    page.get_by_label("Dismiss the hint").click()
    page.reload()
    expect(page.locator("#demo-hint")).to_have_count(0)
