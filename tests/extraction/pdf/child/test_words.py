import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import stringWidth

from extraction.pages import TextSource
from tests.extraction.pdf.drawing import (
    HELVETICA,
    assembled,
    in_glyph_numbers,
    inked_box,
    open_bytes,
    pdf_bytes,
    reboxed,
    stream,
    texts,
)


def width(text, size=10):
    return stringWidth(text, "Helvetica", size)


def assert_covers_the_ink(document):
    (word,) = document.page(1).words
    assert tuple(word.box) == pytest.approx(inked_box(document.image(1)), abs=0.006)
    return word


def mapped(codes, shown):
    """A page in Helvetica whose font says that each byte means the given characters."""
    pairs = b"".join(b"<%02x> <%b>\n" % (code, text.encode("utf-16-be").hex().encode()) for code, text in codes.items())
    cmap = b"begincmap 1 begincodespacerange <00> <ff> endcodespacerange %d beginbfchar\n%bendbfchar endcmap" % (
        len(codes),
        pairs,
    )
    return assembled(stream(b"BT /F 10 Tf 72 700 Td (%b) Tj ET" % shown), HELVETICA % b"/ToUnicode 6 0 R", stream(cmap))


def test_a_number_is_split_only_where_it_has_a_space(tmp_path):
    document = open_bytes(tmp_path, pdf_bytes("38 ,114   250 000.00   12'480.50   1,23,456   (7,215)"))
    assert texts(document) == ["38", ",114", "250", "000.00", "12'480.50", "1,23,456", "(7,215)"]


@pytest.mark.parametrize("size", [7, 10, 14])
def test_two_long_figures_four_points_apart_are_two_words(tmp_path, size):
    def draw(canvas):
        canvas.setFontSize(size)
        canvas.drawString(72, 700, "1,234,567")
        canvas.drawString(76 + width("1,234,567", size), 700, "7,654,321")

    assert texts(open_bytes(tmp_path, pdf_bytes(draw))) == ["1,234,567", "7,654,321"]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("angle", [0, 90])
def test_turning_a_page_leaves_its_text_in_reading_order(tmp_path, angle, rotation):
    def draw(canvas):
        canvas.translate(300, 300)
        canvas.rotate(angle)
        for index, line in enumerate(["First line", "Second, longer line", "Third"]):
            canvas.drawString(0, -14 * index, line)

    whole = (0, 0, 612, 792)
    document = open_bytes(tmp_path, reboxed(pdf_bytes(draw), media=whole, crop=whole, rotation=rotation))

    assert document.text(1).split() == texts(document) == ["First", "line", "Second,", "longer", "line", "Third"]


def test_a_figure_drawn_a_digit_at_a_time_is_one_word(tmp_path):
    def draw(canvas):
        for index, digit in enumerate("1,100,000"):
            canvas.drawString(72 + width("1,100,000"[:index]), 700, digit)

    assert texts(open_bytes(tmp_path, pdf_bytes(draw))) == ["1,100,000"]


@pytest.mark.parametrize("pieces", [["Total 2,200"], ["Total ", "2,", "200"], list("Total 2,200")])
@pytest.mark.parametrize("offset", [0.05, 0.6])
def test_overprinted_text_is_read_once(tmp_path, pieces, offset):
    def draw(canvas):
        for index, piece in enumerate(pieces):
            for shift in (0, offset):
                canvas.drawString(72 + width("".join(pieces[:index])) + shift, 700 + shift / 2, piece)

    assert texts(open_bytes(tmp_path, pdf_bytes(draw))) == ["Total", "2,200"]


@pytest.mark.parametrize("mark", ["1", "(2)", "a,b"])
def test_a_footnote_mark_is_a_raised_word_of_its_own(tmp_path, mark):
    def draw(canvas):
        canvas.drawString(72, 700, "2,200")
        canvas.setFontSize(6)
        canvas.drawString(72 + width("2,200"), 703.5, mark)
        canvas.drawString(140, 700, "7")

    words = open_bytes(tmp_path, pdf_bytes(draw)).page(1).words
    assert [(word.text, word.raised) for word in words] == [("2,200", False), (mark, True), ("7", False)]


@pytest.mark.parametrize("leader", ["." * 30, " ." * 20 + " ", "…" * 8, "_" * 12])
def test_leaders_belong_to_neither_label_nor_figure(tmp_path, leader):
    assert texts(open_bytes(tmp_path, pdf_bytes(f"Cash{leader}1,200.50"))) == ["Cash", "1,200.50"]


def test_rows_stay_lines_of_their_own_in_a_huge_font_that_is_scaled_down(tmp_path):
    rows = [f"Row number {number} of the balance sheet 1,234 5,678" for number in range(10)]
    shown = " ".join(f"1 0 0 1 0 {-350 * index} Tm ({row}) Tj" for index, row in enumerate(rows))
    content = assembled(stream(f"0.0125 0 0 0.0125 72 700 cm BT /F 352 Tf {shown} ET".encode()), HELVETICA % b"")
    assert open_bytes(tmp_path, content).text(1).splitlines() == rows


def test_letter_spaced_text_is_read_as_words(tmp_path):
    document = open_bytes(
        tmp_path, pdf_bytes(lambda canvas: canvas.drawString(72, 700, "BALANCE SHEET 2024", charSpace=4))
    )
    assert texts(document) == ["BALANCE", "SHEET", "2024"]


def test_ligatures_odd_spaces_and_control_characters_are_cleaned(tmp_path):
    codes = {
        ord("X"): "\ufb01",
        ord("Q"): "ff",
        ord("_"): "\u00a0",
        ord("#"): "\u200b",
        ord("!"): "\x00",
        ord("Z"): "\ue123",
    }
    document = open_bytes(
        tmp_path, mapped(codes, b"Net proXt_and_staQ costs for the year, # and cash Zows! of the group")
    )
    assert texts(document)[:5] == ["Net", "profit", "and", "staff", "costs"]
    for text in (document.text(1), " ".join(texts(document))):
        assert "Net profit and staff costs" in text
        assert "cash flows" in text
        assert not set(text) & set("\x00\u200b\u00a0\ue123")


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_box_covers_its_word_on_a_rotated_page_with_an_uneven_crop(tmp_path, rotation):
    def draw(canvas):
        canvas.drawString(200, 500, "86,400")
        canvas.drawString(40, 60, "cropped")

    content = reboxed(pdf_bytes(draw), media=(20, 35, 600, 780), crop=(90, 120, 570, 700), rotation=rotation)
    document = open_bytes(tmp_path, content)
    word = assert_covers_the_ink(document)
    assert (word.text, word.turn) == ("86,400", -rotation % 360)
    assert document.sizes() == (((580, 480) if rotation % 180 else (480, 580)),)


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_sideways_text_is_not_reversed_and_says_how_to_turn_the_page(tmp_path, angle):
    def draw(canvas):
        canvas.translate(300, 400)
        canvas.rotate(angle)
        canvas.drawString(0, 0, "86,400")

    word = assert_covers_the_ink(open_bytes(tmp_path, pdf_bytes(draw)))
    assert (word.text, word.turn, word.size) == ("86,400", angle, 10)


def test_text_that_nobody_can_see_gives_no_words(tmp_path):
    def draw(canvas):
        canvas.drawString(72, 700, "printed")
        canvas.drawString(72, 660, "covered")
        canvas.rect(60, 590, 200, 30, fill=True)
        canvas.setFillGray(1)
        canvas.rect(60, 650, 200, 30, stroke=False, fill=True)
        canvas.drawString(72, 680, "white")
        canvas.drawString(72, 600, "reversed")
        canvas.drawString(74, 700, "unpainted", mode=3)

    assert texts(open_bytes(tmp_path, pdf_bytes(draw))) == ["printed", "reversed"]


def test_a_searchable_scan_keeps_its_unpainted_text(tmp_path):
    line = "Total assets of the company at the end of the year were 64,800"

    def draw(canvas):
        canvas.drawImage(ImageReader(Image.effect_noise((153, 198), 90)), 0, 0, 612, 792)
        for row in range(6):
            canvas.drawString(72, 700 - 14 * row, line, mode=3)

    document = open_bytes(tmp_path, pdf_bytes(draw))
    assert texts(document) == line.split() * 6
    assert (document.page(1).source, document.needs_ocr) == (TextSource.OCR, False)


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_font_that_only_its_own_character_map_explains_is_read_without_ocr(tmp_path, rotation):
    line = "Total assets at the end of the year were 64,800"
    content = in_glyph_numbers(line)
    document = open_bytes(
        tmp_path, reboxed(content, media=(20, 35, 600, 780), crop=(90, 120, 570, 700), rotation=rotation)
    )
    assert (document.text(1), texts(document), document.unreadable_pages()) == (line, line.split(), ())
    assert tuple(document.search(line)[0].box) == pytest.approx(inked_box(document.image(1)), abs=0.006)


@pytest.mark.parametrize(
    "meaning", [lambda code: chr(code - 29), lambda code: chr(0xE000 + code), lambda code: chr(33 + code % 31)]
)
def test_garbled_text_is_unreadable_and_never_offered(tmp_path, meaning):
    shown = b"The total assets of the company were 64,800 at the end of the year, and its cash 9,350. "
    document = open_bytes(tmp_path, mapped({code: meaning(code) for code in set(shown)}, shown * 3))
    assert (document.text(1), texts(document), document.page(1).source) == ("", [], TextSource.UNREADABLE)
    assert document.needs_ocr
