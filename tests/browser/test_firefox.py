"""The review screen's main story, in Firefox."""

import os
import shutil

import pytest
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from reviewapp.documents.models import Status
from reviewapp.documents.originals import open_original
from tests.browser.firefox import Firefox
from tests.conftest import PASSWORD
from tests.documents import values
from tests.reviewapp.screens.filings import address, box_of


@pytest.fixture
def firefox(tmp_path, transactional_db):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("this test needs firefox-esr on PATH")
    driver = Marionette(bin=program, app="fxdesktop", port=0, headless=True, gecko_log=str(tmp_path / "firefox.log"))
    try:
        driver.start_session()
        driver.set_window_rect(width=1366, height=768)
        yield Firefox(driver)
    finally:
        driver.cleanup()


def test_a_document_is_corrected_and_approved_in_firefox(filed, live_server, firefox):
    document = filed(cover_lines=["Signed on 14 February 2025 in Wexford"])
    filed(issuer="Following Ltd")
    extracted = values(document)
    with open_original(document) as source:
        [signed] = source.search("14 February 2025")
    firefox.driver.navigate(live_server.url + address(document))
    firefox.driver.find_element("name", "username").send_keys("reviewer")
    firefox.driver.find_element("name", "password").send_keys(PASSWORD + Keys.ENTER)
    firefox.shows("#review-screen[data-ready]")

    firefox.press(Keys.DOWN + "j")
    firefox.shows("#field-revenue.selected")
    firefox.shows(".page-view[data-page='2'][data-state=loaded] .mark-figure")
    firefox.click(2, box_of(document, 2, "77,760"))
    firefox.shows("#preview", "Saves as 77,760,000,000")
    firefox.press(Keys.ENTER)
    firefox.shows("#field-revenue .field-value", "77,760,000,000")
    firefox.press("z", holding=Keys.CONTROL)
    firefox.shows("#field-revenue .field-value", "86,400,000,000")

    firefox.press(Keys.UP + "aud")
    firefox.driver.refresh()
    firefox.shows("[data-ready] #field-currency #typed", "aud")
    firefox.press(">" + Keys.ENTER)
    firefox.shows("#unsaved-dialog", "Currency")
    firefox.press(Keys.ENTER)
    firefox.shows("#field-currency .field-line:focus")
    firefox.press(Keys.ENTER)
    firefox.shows("#field-currency .field-value", "AUD")

    firefox.press("k/wexford")
    firefox.shows("#find-count", "1/1")
    firefox.press(Keys.ESCAPE + "g1" + Keys.ENTER)
    firefox.drag(1, signed.box)
    firefox.shows("#preview", "Saves as 14 Feb 2025")
    firefox.press(Keys.ENTER)
    firefox.shows("#field-period_end .field-value", "14 Feb 2025")
    firefox.press("u" + Keys.ENTER)
    firefox.shows("#field-period_end .field-value", "31 Dec 2024")

    firefox.press(Keys.ENTER, holding=Keys.CONTROL)
    firefox.shows(".panel-head h1", "Following Ltd")
    document.refresh_from_db()
    assert (document.status, values(document)) == (Status.APPROVED, extracted | {"currency": "AUD"})
