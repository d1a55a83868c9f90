import sys

import pytest
from playwright.sync_api import expect

from tests.browser.screen import Screen
from tests.reviewapp.screens.filings import filed  # noqa: F401

expect.set_options(timeout=20_000)
# Its driver is installed only on Linux.
collect_ignore = [] if sys.platform == "linux" else ["test_firefox.py"]


@pytest.fixture
def open_screen(new_page, sign_in, reviewer):
    """Opens a document's review screen in a browser of its own."""

    def open_as(document, user=reviewer):
        page = new_page()
        sign_in(page, user)
        return Screen(page).open(document)

    return open_as
