"""Files with the faults that PDF writers and scanners leave in them."""

import re

import pytest
from reportlab.lib.utils import ImageReader

from extraction.pages import TextSource
from tests.extraction.pdf.drawing import (
    HELVETICA,
    assembled,
    in_glyph_numbers,
    open_bytes,
    pdf_bytes,
    reboxed,
    scanned,
    stream,
    texts,
)

PLAIN = assembled(stream(b"BT /F 10 Tf 72 700 Td (Revenue) Tj ET"), HELVETICA % b"")
UNMAPPED_TRUETYPE = in_glyph_numbers("Phone", font_has_map=False)
UNMAPPED_TYPE_3 = assembled(
    stream(b"BT /F 20 Tf 72 700 Td <1912> Tj ET"),
    b"<</Type/Font/Subtype/Type3/FontBBox[0 0 600 700]/FontMatrix[.001 0 0 .001 0 0]/CharProcs<</g1 6 0 R/g2 6 0 R>>"
    b"/Encoding<</Differences[18/g1 25/g2]>>/FirstChar 18/LastChar 25/Widths[600 0 0 0 0 0 0 600]>>",
    stream(b"600 0 0 0 500 700 d1 0 0 500 700 re f"),
)


@pytest.mark.parametrize(
    ("content", "password"),
    [
        (PLAIN.replace(b"[0 0 612 792]", b"[0 792 612 0]"), None),
        (re.sub(rb"/Length \d+", b"/Length 9", PLAIN).replace(b"startxref\n", b"startxref\n9"), None),
        (pdf_bytes("Revenue", encrypt="sesame"), "sesame"),
    ],
    ids=["corners in reverse order", "wrong index and stream length", "encrypted"],
)
def test_a_word_is_found_where_it_is_displayed(tmp_path, content, password):
    page = open_bytes(tmp_path, content, password=password).page(1)
    (word,) = page.words
    x, y = word.box.centre
    assert (word.text, page.width, page.height) == ("Revenue", 612, 792)
    assert (x * page.width, y * page.height) == pytest.approx((92, 89), abs=1)


def test_a_word_that_runs_off_the_page_has_its_box_within_it(tmp_path):
    (word,) = open_bytes(tmp_path, pdf_bytes(lambda canvas: canvas.drawString(-5, 787, "Revenue"))).page(1).words
    assert (word.box.left, word.box.top) == (0, 0)


@pytest.mark.parametrize("flip", [(-1, 1), (1, -1)])
def test_a_mirrored_page_has_words(tmp_path, flip):
    def draw(canvas):
        canvas.translate(300, 400)
        canvas.scale(*flip)
        canvas.drawString(0, 0, "Total revenue")

    assert texts(open_bytes(tmp_path, pdf_bytes(draw)))


def test_sideways_words_are_searched_as_they_read(tmp_path):
    def draw(canvas):
        canvas.rotate(90)
        canvas.drawString(100, -300, "ANNUAL SURVEY")

    document = open_bytes(tmp_path, pdf_bytes(draw))
    assert document.search("SURVEY") and not document.search("YEVRUS")


def test_a_title_that_is_printed_four_times_to_look_bold_is_in_the_text_once(tmp_path):
    def draw(canvas):
        for across, up in [(0, 0), (0.2, 0), (0, 0.2), (0.2, 0.2)]:
            canvas.drawString(72 + across, 700 + up, "ANNUAL REPORT")

    assert open_bytes(tmp_path, pdf_bytes(draw)).text(1) == "ANNUAL REPORT"


@pytest.mark.parametrize("content", [UNMAPPED_TRUETYPE, UNMAPPED_TYPE_3], ids=["TrueType", "Type 3"])
def test_glyphs_of_unknown_meaning_are_not_offered_as_text(tmp_path, content):
    document = open_bytes(tmp_path, content)
    assert (document.text(1), document.page(1).words, document.page(1).source) == ("", (), TextSource.UNREADABLE)


def test_ocr_reads_what_a_garbled_page_shows(tmp_path):
    document = open_bytes(tmp_path, in_glyph_numbers("Phone the company secretary", font_has_map=False))
    document.ocr([1])
    assert document.search("Phone")[0].box.centre == pytest.approx((165 / 612, 189 / 792), abs=0.01)


def test_ocr_reads_the_title_of_a_skewed_scan_that_the_pdf_turns_upright(tmp_path):
    def brochure(canvas):
        canvas.drawCentredString(306, 740, "Directors' report")
        for line in range(6):
            canvas.drawString(150, 700 - 16 * line, "The directors have pleasure in presenting their accounts.")

    (picture,) = scanned(tmp_path, [brochure], angle=3)
    on_its_side = ImageReader(picture.rotate(90, expand=True))
    content = pdf_bytes(lambda canvas: canvas.drawImage(on_its_side, 0, 0, 792, 612))
    document = open_bytes(tmp_path, reboxed(content, media=(0, 0, 792, 612), crop=(0, 0, 792, 612), rotation=90))
    assert document.needs_ocr
    document.ocr([1])
    x, y = document.search("report")[0].box.centre
    assert 0.35 < x < 0.65 and y < 0.15
