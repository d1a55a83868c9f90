from datetime import date

from playwright.sync_api import expect

from reviewapp.documents.models import Status
from reviewapp.documents.originals import open_original
from reviewapp.workflow.uploads import UploadOptions
from tests.reviewapp.screens.filings import box_of, value_of


def test_a_clean_filing_takes_one_key_a_flagged_field_plus_one(filed, open_screen):
    document = filed(scale_note="")
    following = filed(issuer="Following Ltd")
    flags = document.open_flags
    assert flags > 0
    screen = open_screen(document)

    screen.press(*["Enter"] * flags, "Control+Enter")

    screen.page.wait_for_url(f"/documents/{following.pk}")
    document.refresh_from_db()
    assert document.status == Status.APPROVED
    assert document.reviews.get().reason == ""


def test_every_correction_can_be_made_and_undone_by_keyboard(filed, open_screen):
    document = filed()
    screen = open_screen(document)

    screen.press("j", "j", "e")
    screen.page.keyboard.type("1.2bn")
    expect(screen.preview).to_contain_text("Saves as 1,200,000,000")
    expect(screen.preview).to_contain_text("not printed anywhere")
    assert value_of(document, "revenue") == "86400000000"
    # Nothing waits for an answer here: keys pressed ahead must all count.
    screen.press("Enter", "j", "x", "Enter", "j", *["s"] * 7, "Enter", "j", "v", "Enter", "j", "f", "Enter")
    expect(screen.value("total_assets")).to_have_text("−64,800,000,000")
    assert [value_of(document, name) for name in ("revenue", "operating_income", "net_income")] == [
        "1200000000",
        None,
        "8600000",
    ]
    assert document.field_values.get(field="eps_diluted").unchecked

    screen.press("u", "Enter", *["Control+z"] * 3)
    expect(screen.value("operating_income")).to_have_text("12,900,000,000")
    expect(screen.selected).to_have_id("field-operating_income")
    screen.press("k", "1")
    expect(screen.preview).to_contain_text("Saves as 86,400,000,000")
    screen.press("Enter")
    expect(screen.card("revenue")).to_have_attribute("data-state", "accepted")
    assert not document.corrections.standing().exists()


def test_text_that_is_not_understood_is_kept_and_nothing_is_saved(filed, open_screen):
    document = filed()
    screen = open_screen(document)

    screen.type_value("period_end", "03/04/2024")
    screen.press("Enter")

    expect(screen.page.locator("#editor-error")).to_contain_text("could be 4 Mar 2024 or 3 Apr 2024")
    expect(screen.page.locator("#typed")).to_have_value("03/04/2024")
    expect(screen.page.locator("#typed")).to_be_focused()
    assert value_of(document, "period_end") == "2024-12-31"


def test_a_click_takes_a_number_with_its_scale_and_shift_adds_others_from_any_page(filed, open_screen):
    document = filed()
    screen = open_screen(document)
    screen.select("cash")

    screen.click(3, box_of(document, 3, "5,120"))
    expect(screen.preview).to_contain_text("Saves as 5,120,000,000")
    screen.click(3, box_of(document, 3, "9,350"), shift=True)
    expect(screen.preview).to_contain_text("Saves as 14,470,000,000")
    expect(screen.page.locator(".page-view .mark-figure")).to_have_count(2)
    screen.press("ArrowRight")
    screen.click(4, box_of(document, 4, "13,750"), shift=True)
    expect(screen.preview).to_contain_text("Saves as 28,220,000,000")
    screen.press("Enter")

    expect(screen.value("cash")).to_have_text("28,220,000,000")


def test_a_clicked_number_can_be_rescaled_or_retyped_and_an_idle_editor_is_dropped(filed, open_screen):
    document = filed()
    screen = open_screen(document)
    screen.select("cash")

    screen.click(3, box_of(document, 3, "5,120"))
    expect(screen.preview).to_contain_text("Saves as 5,120,000,000")
    screen.press("Shift+S")
    expect(screen.preview.locator(".preview-value strong")).to_have_text("5,120,000")
    screen.preview.get_by_role("button", name="units").click()
    expect(screen.preview.locator(".preview-value strong")).to_have_text("5,120")
    screen.press("e")
    expect(screen.page.locator("#typed")).to_have_value("5,120")
    screen.press("Enter", "j", "e")
    screen.select("revenue")

    screen.saved()
    assert value_of(document, "cash") == "5120"


def test_a_double_click_saves_and_one_key_moves_the_rest_of_the_table(filed, open_screen):
    document = filed()
    screen = open_screen(document)
    screen.select("revenue")

    screen.click(2, box_of(document, 2, "77,760"), count=2)
    expect(screen.card("revenue").locator(".same-fix")).to_contain_text("Take the same column")
    screen.press("t", "Enter")

    expect(screen.value("net_income")).to_have_text("7,740,000,000")
    assert (value_of(document, "revenue"), value_of(document, "cash")) == ("77760000000", "9350000000")


def test_a_box_dragged_round_a_date_takes_it(filed, open_screen):
    document = filed(cover_lines=["Signed on 14 February 2025 in Dover"])
    with open_original(document) as source:
        [spot] = source.search("14 February 2025")
    screen = open_screen(document)
    screen.select("period_end")
    screen.press("g", "1", "Enter")

    screen.drag(1, spot.box)
    expect(screen.preview).to_contain_text("Saves as 14 Feb 2025")
    screen.press("Enter")

    screen.saved()
    document.refresh_from_db()
    assert document.period_end == date(2025, 2, 14)


def test_a_long_filing_keeps_few_pages_loaded_and_can_be_searched(filed, open_screen):
    notes = [[f"Note {number}", "Lighthouse leases" if number == 480 else "Nothing to report"] for number in range(496)]
    screen = open_screen(filed(extra_pages=notes))
    page, number = screen.page, screen.page.locator("#page-number")

    screen.press("/")
    page.keyboard.type("lighthouse")
    expect(page.locator(".page-view[data-page='485'] .mark-match-current")).to_be_in_viewport()
    expect(page.locator("#find-count")).to_have_text("1/1")
    assert page.locator(".page-view").count() <= 5

    screen.press("Escape")
    page.get_by_role("button", name="Balance sheet").click()
    expect(number).to_have_value("3")
    screen.press("]")
    expect(number).to_have_value("4")
    width = page.locator(".page-view[data-page='4']").bounding_box()["width"]
    screen.press("+", "+")
    assert abs(page.locator(".page-view[data-page='4']").bounding_box()["width"] - 1.5 * width) < 2
    expect(number).to_have_value("4")


def test_a_failed_check_needs_a_reason_to_approve(filed, open_screen):
    document = filed(options=UploadOptions(expected={"revenue": "80bn"}))
    screen = open_screen(document)
    expect(screen.selected.locator(".remark.danger")).to_contain_text("80,000,000,000")

    screen.press("Enter")
    screen.saved()
    screen.select("cash")
    screen.press("n")
    expect(screen.selected).to_have_id("field-revenue")
    screen.approve()
    expect(screen.page.locator("#objection-list")).to_contain_text("A check fails")
    screen.page.keyboard.type("The feed is out of date")
    screen.press("Enter")

    expect(screen.page.locator("#toasts")).to_contain_text("Approved")
    assert document.reviews.get().reason == "The feed is out of date"


def test_the_next_documents_evidence_is_fetched_ahead(filed, page, sign_in, reviewer):
    document, following = filed(), filed(issuer="Following Ltd")
    sign_in(page, reviewer)

    with page.expect_response(f"**/documents/{following.pk}/pages/3.webp") as fetched:
        page.goto(f"/documents/{document.pk}")

    assert fetched.value.ok
    following.refresh_from_db()
    assert following.holder is None
