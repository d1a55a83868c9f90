import io

from django.core.files.storage import default_storage
from reportlab.pdfgen.canvas import Canvas

from extraction.pdf.document import PdfDocument
from reviewapp.documents.models import Status
from tests.documents import Api
from tests.reviewapp.screens.filings import address


def locked_pdf(password):
    content = io.BytesIO()
    canvas = Canvas(content, encrypt=password)
    canvas.drawString(50, 700, "A letter to the shareholders, kept under lock and key")
    canvas.save()
    return content.getvalue()


def test_a_locked_file_asks_for_its_password_until_it_gets_the_right_one(filed, as_reviewer, run_jobs):
    document = filed(locked_pdf("sesame"))

    for password, expected in [("wrong", Status.FAILED), ("sesame", Status.IN_REVIEW)]:
        assert 'type="password"' in as_reviewer.get(address(document)).text
        as_reviewer.post(address(document, "retry"), {"password": password})
        run_jobs()
        document.refresh_from_db()
        assert document.status == expected
    assert as_reviewer.get(address(document, "image", 1)).status_code == 200


def test_a_failed_file_shows_its_reason_and_can_be_dismissed(filed, as_reviewer):
    document = filed(b"%PDF-1.7\nand no more")
    assert document.error in as_reviewer.get("/?list=failed").text
    assert document.error in as_reviewer.get(address(document)).text
    assert as_reviewer.get(address(document, "image", 1)).status_code == 404

    as_reviewer.post(address(document, "dismiss"))

    assert document.reviews.get().reason == document.error
    assert "This file was rejected" in as_reviewer.get(address(document)).text


def test_only_a_failed_file_can_be_dismissed(filed, as_reviewer):
    document = filed()

    assert "not failed" in as_reviewer.post(address(document, "dismiss"), follow=True).text
    assert not document.reviews.exists()


def test_the_web_process_lays_out_no_page_that_extraction_cited(filed, as_reviewer, monkeypatch):
    document = filed()
    monkeypatch.delattr(PdfDocument, "page")

    assert as_reviewer.get(address(document)).context["sizes"]
    assert as_reviewer.get(address(document, "figures", 3)).json()["figures"]


def test_the_viewer_is_given_statements_figures_and_matches(filed, as_reviewer):
    document = filed()

    assert as_reviewer.get(address(document, "outline")).context["statements"] == [
        (2, "Income"),
        (3, "Balance sheet"),
        (4, "Cash flow"),
    ]
    contexts = [figure["context"] for figure in as_reviewer.get(address(document, "figures", 3)).json()["figures"]]
    assert "Inventories · December 31, 2023" in contexts
    assert [
        spot["page"] for spot in as_reviewer.get(address(document, "search"), {"q": "NET INCOME"}).json()["found"]
    ] == [
        2,
        4,
    ]
    assert {as_reviewer.get(address(document, "image", number)).status_code for number in (0, 5)} == {404}


def test_the_original_downloads_as_it_was_uploaded(filed, as_reviewer):
    content = locked_pdf("sesame")

    download = as_reviewer.get(address(filed(content), "original"))

    assert b"".join(download.streaming_content) == content
    assert download["Content-Disposition"] == 'attachment; filename="filing.pdf"'


def test_an_original_that_is_missing_from_storage_is_not_found_on_the_screen_or_by_the_api(
    filed, as_reviewer, reviewer
):
    document = filed()
    default_storage.delete(document.file.name)

    answers = [
        as_reviewer.get(address(document, "original")),
        Api(reviewer).call("GET", f"/documents/{document.pk}/file"),
    ]

    assert [(each.status_code, "The stored file is missing." in each.text) for each in answers] == [(404, True)] * 2
