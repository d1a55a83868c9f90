"""The queue, uploads, the review screen's dialogs and the issuers' pages work in a browser, and are accessible."""

from datetime import date

from playwright.sync_api import expect

from reviewapp.catalog.models import DocumentType, SecondReview
from reviewapp.documents.models import Document, Priority
from reviewapp.workflow import corrections, decisions
from reviewapp.workflow.entered_values import typed_value
from reviewapp.workflow.uploads import UploadOptions
from tests.browser.axe import assert_accessible
from tests.filings import write_filing


def test_the_queue_is_searched_and_reassigned(filed, page, sign_in, admin):
    sign_in(page, admin)
    page.goto("/")
    assert_accessible(page)
    filed(options=UploadOptions(Priority.URGENT, date(2020, 1, 1)), scale_note="")
    wanted = filed(issuer="Harbour Mills plc")
    page.reload()

    page.keyboard.press("/")
    page.keyboard.type("harbour")
    expect(page.locator(".documents tbody tr")).to_have_count(1)
    page.get_by_label("Select every document").check()
    expect(page.locator("#selected-count")).to_have_text("1 selected")
    page.get_by_label("Assign to").select_option(label="reviewer")
    page.get_by_role("button", name="Assign", exact=True).click()

    expect(page.locator("#toasts")).to_contain_text("1 document assigned to reviewer")
    assert list(Document.objects.exclude(assignee=None)) == [wanted]
    page.goto("/")
    page.get_by_label("Select every document").check()
    assert_accessible(page)


def test_uploads_are_followed_until_they_are_read(page, sign_in, reviewer, run_jobs, tmp_path):
    (tmp_path / "cut.pdf").write_bytes(b"%PDF-1.7\nand no more")
    sign_in(page, reviewer)
    page.goto("/")
    page.keyboard.press("u")
    page.get_by_text("due date and expected values").click()
    page.locator("#upload-priority").select_option(label="High")
    page.get_by_role("button", name="Add an expected value").click()

    page.locator("[type=file]").set_input_files([write_filing(tmp_path / "good.pdf"), tmp_path / "cut.pdf"])
    expect(page.locator("#upload-counts")).to_contain_text("being read")
    expect(page.locator("[data-state=sending]")).to_have_count(0)
    run_jobs()

    expect(page.locator("#upload-counts")).to_have_text("1 ready · 1 not read")
    assert Document.objects.get(file_name="good.pdf").priority == Priority.HIGH
    assert_accessible(page)
    page.locator("#receipts").get_by_role("link", name="Open").click()
    expect(page.get_by_role("button", name="Try again")).to_be_visible()
    assert_accessible(page)


def test_a_dropped_folder_sends_its_documents_and_names_what_it_leaves_out(page, sign_in, reviewer, tmp_path):
    folder, empty = tmp_path / "filings", tmp_path / "empty"
    for each in (folder / "2024", empty):
        each.mkdir(parents=True)
    write_filing(folder / "2024" / "Annual.PDF")
    for name in ("Thumbs.db", ".DS_Store", "~$notes.xlsx", "notes.xlsx"):
        (folder / name).write_text(name)
    sign_in(page, reviewer)
    page.goto("/")

    devtools = page.context.new_cdp_session(page)
    dragged = {"items": [], "files": [str(folder), str(empty)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": step, "x": 600, "y": 400, "data": dragged})

    rows = ["Annual.PDF Waiting to be read", "notes.xlsxLeft out", "emptyThe folder holds no files"]
    expect(page.locator("#receipts li")).to_contain_text(rows)
    expect(page.locator("#upload-counts")).to_have_text("1 being read · 2 not read")
    assert Document.objects.get().file_name == "Annual.PDF"


def test_the_review_screen_and_its_dialogs_are_accessible(filed, open_screen):
    screen = open_screen(filed(scale_note=""))
    screen.select("revenue")
    screen.press("s", "Enter")
    screen.saved()
    assert_accessible(screen.page)
    screen.type_value("cash", "12")
    expect(screen.preview).to_contain_text("Saves as")
    assert_accessible(screen.page, ".selected")
    screen.press("Escape")

    dialogs = {"?": "Flip the sign", "Control+Enter": "Flagged and not yet", "i Enter": "makes a new issuer", "h": "→"}
    for keys, text in dialogs.items():
        screen.press(*keys.split())
        expect(screen.page.locator("dialog[open]")).to_contain_text(text)
        assert_accessible(screen.page, "dialog[open]")
        screen.press("Escape")


def test_an_admin_settles_a_disagreement_and_the_issuers_pages_show_the_result(
    filed, open_screen, reviewer, admin, make_user
):
    DocumentType.objects.update(second_review=SecondReview.ALWAYS)
    document = filed()
    corrections.correct(document.pk, [typed_value(document, "currency", "CAD")], user=reviewer)
    for user in (reviewer, make_user("second")):
        decisions.approve(document.pk, user=user)
    screen = open_screen(document, admin)
    page = screen.page
    expect(screen.selected).to_contain_text("First review, by reviewer")
    assert_accessible(page)

    screen.press("1", "Enter", "Control+Enter")

    expect(page.locator("#toasts")).to_contain_text("Approved")
    page.get_by_role("link", name="Issuers").click()
    expect(page.get_by_role("link", name="Example Corp")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Example Corp").click()
    expect(page.locator(".series")).to_contain_text("CAD")
    assert_accessible(page)


def test_uploads_that_fail_to_arrive_are_tried_again(page, sign_in, reviewer, tmp_path):
    files = [write_filing(tmp_path / f"{name}.pdf", issuer=f"{name} Corp") for name in ("Alder", "Birch", "Cedar")]
    sign_in(page, reviewer)
    page.goto("/")
    page.keyboard.press("u")
    page.context.set_offline(True)
    page.locator("[type=file]").set_input_files(files)
    expect(page.locator("#upload-counts")).to_have_text("3 not read")
    assert_accessible(page)
    page.context.set_offline(False)

    page.get_by_role("button", name="Try again").first.click()
    expect(page.locator("#upload-counts")).to_have_text("1 being read · 2 not read")
    page.get_by_role("button", name="Try all again").click()

    expect(page.locator("#upload-counts")).to_have_text("3 being read")
    assert Document.objects.count() == 3


def test_a_narrow_queue_shows_the_file_name_of_an_issuer_with_a_long_name(filed, new_page, sign_in, admin):
    issuer, name = "International Harbour Mills and Consolidated Warehouses plc", "HARBOURMILLS_2019_10K.pdf"
    filed(name=name, issuer=issuer, options=UploadOptions(Priority.URGENT, date(2020, 1, 1)), scale_note="")
    page = new_page(viewport={"width": 1280, "height": 720})
    sign_in(page, admin)
    page.goto("/")

    expect(page.get_by_text(name)).to_be_in_viewport(ratio=1)
    assert page.get_by_text(name).evaluate("(box) => box.scrollWidth <= box.clientWidth")
