"""Accessibility checks for any screen: `assert_accessible(page)`."""

from axe_playwright_python.sync_playwright import Axe

WCAG_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]


def violations(page, within, **options):
    found = Axe().run(page, within, options={"resultTypes": ["violations"], **options}).response["violations"]
    return [f"{rule['id']}: {node['html'][:160]} {node['failureSummary']}" for rule in found for node in rule["nodes"]]


def assert_accessible(page, within=None):
    """The page, or the part that a selector names, passes axe at WCAG AA, and keeps its contrast in the dark."""
    assert violations(page, within, runOnly=WCAG_AA) == []
    page.emulate_media(color_scheme="dark")
    assert violations(page, within, runOnly=["color-contrast"]) == []
    page.emulate_media(color_scheme="light")
