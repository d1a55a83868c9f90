from datetime import date

from django.utils import timezone
from playwright.sync_api import expect

from extraction.locate import locate
from reviewapp.demo.invoices import BRAMBLECOTE, CORVANE, ELDERWICK, FARROWAY, FIELDS, TYPE_LABEL, invoice
from reviewapp.documents.lookup import get_document
from reviewapp.documents.models import Document
from reviewapp.documents.originals import open_original
from tests.browser.axe import assert_accessible

CARRIERS = (BRAMBLECOTE, ELDERWICK, CORVANE, FARROWAY)
SAMPLES = [invoice(carrier, date(2026, 9, 21 + day)) for day, carrier in enumerate(CARRIERS)]


def review(screen, team):
    """As a careful reviewer does, with clicks on the page."""
    page = screen.wait().page
    document = get_document(page.url.rpartition("/")[2])
    carrier, sample = next(
        each for each in zip(CARRIERS, SAMPLES, strict=True) if each[1].file_name == document.file_name
    )
    with open_original(document) as source:
        name = next(iter(source.search(carrier.name))).box
        boxes = {field.name: locate(source, sample.truth[field.name], field).evidence.figure.box for field in FIELDS}
    if document.issuer is None:
        screen.press("p")
        screen.click(1, name)
        expect(page.get_by_label("Issuer", exact=True)).to_have_value(carrier.name)
        screen.press("Enter")
        expect(page.locator("#reading")).to_be_visible()
        assert team.settled(document).issuer.name == carrier.name
        screen.wait()
    for row in sorted(document.field_values.all(), key=lambda row: list(boxes).index(row.field_id)):
        is_right = row.text == sample.truth[row.field_id]
        if is_right and not row.needs_attention:
            continue
        if screen.selected.get_attribute("data-name") != row.field_id:
            screen.select(row.field_id)
        with page.expect_response(lambda response: response.url.endswith(("/save", "/accept"))):
            if is_right:
                screen.press("Enter")
            else:
                screen.click(1, boxes[row.field_id], count=2)
        screen.saved()
    with page.expect_navigation():
        screen.approve()
    approved = team.settled(document)
    assert (approved.status, dict(approved.field_values.values_list("field", "text"))) == ("approved", sample.truth)
    while "/after/" in page.url:
        page.wait_for_timeout(100)
        team.settled()


def test_an_admin_starts_a_type_from_a_document_and_watches_its_accuracy_rise(team, open_screen):
    screen = open_screen(team.settled(team.inbox.upload(SAMPLES[0].content, SAMPLES[0].file_name)), team.admin)
    page = screen.page
    assert_accessible(page, "#panel")
    screen.approve()
    expect(page.get_by_text("Give it a type first")).to_be_visible()
    screen.press("t")
    page.keyboard.type(TYPE_LABEL)
    screen.press("Enter")

    page.get_by_label("Paste or type the fields").fill("\n".join(field.label for field in FIELDS))
    expect(page.get_by_role("button", name="Add 5 fields")).to_be_enabled()
    assert_accessible(page)
    page.get_by_role("button", name="Add 5 fields").click()
    expect(page.get_by_role("link", name="Change the fields")).to_be_visible()
    page.wait_for_load_state()
    files = [{"name": each.file_name, "mimeType": "application/pdf", "buffer": each.content} for each in SAMPLES[1:]]
    page.locator("#upload [type=file]").set_input_files(files)
    expect(page.locator("#upload-counts")).to_have_text("3 being read")
    # They are sent two at a time, so which comes first is chance.
    for each in SAMPLES:
        Document.objects.filter(file_name=each.file_name).update(uploaded_at=timezone.now())
    team.settled()
    expect(page.locator("#upload-counts")).to_have_text("3 ready")
    assert_accessible(page, "#upload")
    page.get_by_role("dialog").get_by_role("button", name="Review the samples").click()

    assert_accessible(screen.wait().page, "#panel")
    for _ in SAMPLES:
        review(screen, team)

    expect(page.get_by_role("link", name="Sample 4")).to_be_visible()
    assert_accessible(page)
    early, lately = page.get_by_role("row", name="All fields").locator(".num").all_inner_texts()
    assert int(early.partition("%")[0]) < 50 < 90 <= int(lately.partition("%")[0])


def test_the_likeliest_type_is_taken_with_enter_and_other_is_confirmed_with_its_key(team, open_screen):
    one, other = (team.inbox.upload(each.content) for each in SAMPLES[:2])
    team.settled()
    Document.objects.update(remarks=[{"kind": "memory", "text": "It is like a report.", "doc_type": "annual_report"}])
    screen = open_screen(one)
    assert_accessible(screen.page, "#panel")
    screen.press("Enter")
    expect(screen.page.locator("#reading")).to_be_visible()
    screen.open(other).press("o", "Enter")
    expect(screen.page.get_by_text("No values to check")).to_be_visible()
    assert [(each.doc_type_id, each.needs_type) for each in map(team.settled, (one, other))] == [
        ("annual_report", False),
        ("other", False),
    ]
