import io

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from extraction.classify import classify
from extraction.ocr.select import read_scan, wants_ocr
from extraction.pages import TextSource
from extraction.run import extract
from tests.extraction.pdf.drawing import inked_box, open_bytes, scanned
from tests.filings import REPORT_FIELDS, Filing, Sheet, opened, write_pages

TABLE = Sheet("Balance sheet", ["2024", "2023"], [("Cash at bank", "-7,350", "—"), ("Total assets", "64,800", "(7)")])
PROSE = ["The directors have pleasure in presenting their report."]
NOTE = Sheet(
    "Segments", ["2024", "2023"], [(region, "1,200", "1,100") for region in ("North", "South", "East", "West", "Other")]
)


def as_tiff(pictures):
    content = io.BytesIO()
    pictures[0].save(content, "TIFF", save_all=True, append_images=pictures[1:], dpi=(180, 180))
    return content.getvalue()


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_skewed_and_turned_page_gives_level_words_that_fit_its_image(tmp_path, turn):
    (picture,) = scanned(tmp_path, [TABLE], angle=-3)
    document = open_bytes(tmp_path, as_tiff([picture.crop((0, 0, 1530, 500)).rotate(turn, expand=True)]))
    document.ocr([1])
    page = document.page(1)
    assert document.text(1) == "Balance sheet\n2024 2023\nCash at bank -7,350 —\nTotal assets 64,800 (7)"
    assert (page.source, {word.turn for word in page.words}, document.unreadable_pages()) == (
        TextSource.OCR,
        {turn},
        (),
    )
    (figure,) = document.search("64,800")
    assert inked_box(document.crop(1, figure.box, scale=4)) == pytest.approx((0, 0, 1, 1), abs=0.2)


def test_only_the_cover_and_statements_of_a_scan_are_read_and_the_values_are_the_texts(tmp_path):
    filing = Filing()
    pages = [filing.cover(), PROSE, PROSE, NOTE, *filing.pages()[1:], PROSE, NOTE]
    stages = set()
    content = as_tiff(scanned(tmp_path, pages))
    document = open_bytes(tmp_path, content, progress=lambda stage, done, total: stages.add(stage))
    read_scan(document)
    assert set(document.recognised_pages()) - {2} == {1, 5, 6, 7}
    assert {"Looking through the scan", "Recognising text"} <= stages
    with opened(tmp_path / "typed.pdf") as typed:
        assert values(document) == values(typed)
        assert classify(document).issuer == classify(typed).issuer
    assert classify(document).doc_type == "annual_report"

    (elsewhere := tmp_path / "elsewhere").mkdir()
    open_bytes(elsewhere, content).adopt_ocr(document.ocr_results())
    assert open_bytes(elsewhere, content).page(5) == document.page(5)


def test_a_statement_pasted_into_a_text_report_as_a_picture_is_read(tmp_path):
    filing = Filing(cover_lines=["Contents: the consolidated balance sheet is on page 3."])
    cover, income, balance, cash_flows = filing.pages()
    (picture,) = scanned(tmp_path, [balance])
    with opened(write_pages(tmp_path / "mixed.pdf", [cover, income, pasted(picture), cash_flows])) as document:
        assert wants_ocr(document) and not document.needs_ocr
        read_scan(document)
        assert values(document)["total_assets"] == "64800000000"


def test_a_text_report_with_a_photograph_needs_no_ocr(tmp_path):
    def photograph(canvas):
        canvas.drawImage(ImageReader(Image.linear_gradient("L")), 0, 0, 612, 792)

    with opened(write_pages(tmp_path / "report.pdf", Filing(extra_pages=[photograph, PROSE]).pages())) as document:
        read_scan(document)
        assert (wants_ocr(document), document.unreadable_pages(), document.ocr_results()) == (False, (5,), None)


def pasted(picture):
    return lambda canvas: canvas.drawImage(ImageReader(picture), 0, 0, 612, 792)


def test_a_last_statement_that_is_a_picture_is_read(tmp_path):
    *typed, cash_flows = Filing().pages()
    (picture,) = scanned(tmp_path, [cash_flows])
    with opened(write_pages(tmp_path / "mixed.pdf", [*typed, pasted(picture)])) as document:
        read_scan(document)
        assert values(document)["operating_cash_flow"] is not None


def test_a_statement_that_a_report_lacks_is_not_blamed_on_a_signature_page(tmp_path):
    cover, income, balance, _ = Filing().pages()
    (picture,) = scanned(tmp_path, [PROSE])
    with opened(write_pages(tmp_path / "mixed.pdf", [cover, pasted(picture), income, balance])) as document:
        read_scan(document)
        blank = extract(document, doc_type="annual_report", fields=REPORT_FIELDS).values["operating_cash_flow"]
    assert (blank.unreadable, blank.doubts) == (False, ("No cash flow statement was found.",))


def values(document):
    found = extract(document, doc_type="annual_report", fields=REPORT_FIELDS).values
    return {name: value.text for name, value in found.items()}
