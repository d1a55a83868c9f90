import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.axe import assert_accessible
from tests.scripted_model import MODEL, ScriptedModel, calls, knows, points
from tests.team import figures


@pytest.fixture
def model(settings):
    with ScriptedModel() as running:
        settings.ERRATA_LLM_MODEL, settings.ERRATA_LLM_API_BASE = MODEL, running.url
        yield running


def test_an_admin_approves_edits_compares_and_rolls_back_a_playbook(page, sign_in, admin, team, model):
    team.add_field("tax")
    finds = knows(points("tax", 2, f"{figures(2020)['tax']:,}"))
    score = calls("score_rule", {"reasoning": "Both filings print the charge in this row.", "score": 0.8})
    model.otherwise = lambda sent: score if sent.tools == ["score_rule"] else finds(sent)
    first, _ = (team.finish(team.receive(year)) for year in (2020, 2021))
    sign_in(page, admin)

    page.goto(reverse("memory:run", args=[first.pk]))
    page.get_by_text("Find tax").click()
    expect(page.locator(".call[open]")).to_contain_text("Provision for income taxes")
    assert_accessible(page)

    page.goto("/inbox")
    page.get_by_role("button", name="Tax is the row").click()
    expect(page.get_by_text("which caps the confidence")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Approve playbook").click()
    expect(page.get_by_role("button", name="Approve playbook")).to_have_count(0)

    page.goto("/playbooks/")
    assert_accessible(page)
    page.get_by_role("link", name="Alder Corp").click()
    page.get_by_role("link", name="Edit").click()
    steps = page.get_by_label("Steps", exact=True)
    learned = steps.input_value()
    steps.fill("guess")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("There is no tool “guess”")).to_be_visible()
    steps.fill(learned.replace("apply_memory", "reconcile\napply_memory"))
    page.get_by_label("Procedure").fill("Use the audited column.")
    page.get_by_role("button", name="Backtest").click()
    expect(page.get_by_text("16 steps in place of 14")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".lede")).to_contain_text("Version 2 is in force")
    assert_accessible(page)

    page.get_by_role("link", name="Compare versions").click()
    expect(page.locator("ins")).to_have_text(["Added: Comparing candidates", "Added: Use the audited column."])
    assert_accessible(page)
    page.go_back()
    page.get_by_role("button", name="Roll back").click()
    expect(page.locator(".lede")).to_contain_text("Version 3 is in force")
    expect(page.get_by_text("Use the audited column.")).to_have_count(0)
