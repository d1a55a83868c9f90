import io
from dataclasses import replace

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from extraction.ocr.select import read_scan, wants_ocr
from extraction.pages import HARD_TO_READ, TextSource
from extraction.pdf.readers import OCR_READERS
from extraction.run import extract
from tests.extraction.pdf.drawing import HELVETICA, assembled, open_bytes, pdf_bytes, scanned, stream, texts
from tests.filings import REPORT_FIELDS, Sheet

ROWS = [("Revenue", "48,365"), ("Cost of sales", "21,790"), ("Gross profit", "26,575"), ("Net income", "9,104")]
SHOWN = [word for row in ROWS for cell in row for word in cell.split()]


@pytest.fixture
def no_ocr(monkeypatch):
    monkeypatch.setattr(OCR_READERS, "ask", lambda *request: pytest.fail("OCR was asked."))


def mapped(rows, meanings, *, above=()):
    """A table in a font that gives some of its glyphs other meanings. `above` are lines of heading."""
    pairs = b"".join(b"<%02x> <%04x>\n" % (ord(code), ord(meaning)) for code, meaning in meanings.items())
    cmap = b"begincmap 1 begincodespacerange <00> <ff> endcodespacerange %d beginbfchar\n%bendbfchar endcmap"
    cells = (
        b"BT /F 10 Tf %d %d Td <%b> Tj ET\n" % (x, 700 - 16 * line, text.encode("latin-1").hex().encode())
        for line, row in enumerate([*((heading,) for heading in above), *rows])
        for x, text in zip((72, 300, 400), row, strict=False)
    )
    font = HELVETICA % b"/Encoding/WinAnsiEncoding/ToUnicode 6 0 R"
    return assembled(stream(b"".join(cells)), font, stream(cmap % (len(meanings), pairs)))


def beside(figure, mark, *, angle=0):
    """A row whose figure starts at the origin, where `mark` draws."""

    def draw(canvas):
        canvas.translate(300, 400)
        canvas.rotate(angle)
        mark(canvas)
        canvas.drawString(-200, 0, "Loss")
        canvas.drawString(0, 0, figure)

    return pdf_bytes(draw)


def bar(canvas):
    canvas.rect(-5.5, 2.8, 4.5, 0.7, stroke=0, fill=1)


def white_on_dark(canvas):
    canvas.rect(-210, -4, 300, 15, stroke=0, fill=1)
    canvas.setFillGray(1)
    bar(canvas)


def red_hairline(canvas):
    canvas.setFillColorRGB(1, 0, 0)
    canvas.roundRect(-5.5, 2.8, 4.5, 0.4, 0.1, stroke=0, fill=1)


def brackets(canvas):
    canvas.setLineWidth(0.7)
    canvas.bezier(-0.8, 7.3, -3.2, 4.5, -3.2, 0.7, -0.8, -2)
    canvas.bezier(26, 7.3, 28.4, 4.5, 28.4, 0.7, 26, -2)


@pytest.mark.parametrize("angle", [0, 90])
@pytest.mark.parametrize(
    ("figure", "mark", "read"),
    [
        ("7,350", bar, "-7,350"),
        ("$7,350", bar, "-$7,350"),
        ("12.5p", bar, "-12.5p"),
        ("7,350", red_hairline, "-7,350"),
        ("7,350", white_on_dark, "-7,350"),
        ("7,350", lambda canvas: canvas.line(-8, 3, -3, 3), "-7,350"),
        ("7,350", lambda canvas: canvas.line(26, 3, 30, 3), "7,350-"),
        ("7,350", lambda canvas: canvas.drawImage(ImageReader(Image.new("L", (4, 1))), -5, 2.6, 4, 0.8), "-7,350"),
        ("7,350", brackets, "(7,350)"),
        ("7,350", lambda canvas: (brackets(canvas), canvas.line(-2, -2, 27, -2)), "(7,350)"),
        ("7,350", lambda canvas: canvas.line(-16, 3, -12, 3), "-7,350"),
        ("7,350", lambda canvas: (canvas.line(-55, 3, -51, 3), canvas.line(-58, -5, -58, 12)), "-7,350"),
    ],
)
def test_a_sign_that_is_drawn_belongs_to_its_figure(tmp_path, no_ocr, figure, mark, read, angle):
    assert texts(open_bytes(tmp_path, beside(figure, mark, angle=angle))) == ["Loss", read]


@pytest.mark.parametrize(
    "mark",
    [
        lambda canvas: canvas.line(-150, 3, -2, 3),
        lambda canvas: (canvas.line(-150, 3, -1, 3), canvas.line(26, 3, 29, 3)),
        lambda canvas: canvas.line(-6, -1.5, 26, -1.5),
        lambda canvas: canvas.rect(-3, -2, 31, 10),
        lambda canvas: (canvas.line(-2, -2, -2, 8), canvas.line(27, -2, 27, 8)),
        lambda canvas: canvas.circle(-4, 3, 1.5, fill=1),
        lambda canvas: canvas.rect(-10, 0, 7, 7, fill=1),
        lambda canvas: (canvas.setDash(3, 2), canvas.line(-150, 3, -2, 3)),
    ],
)
def test_a_rule_a_leader_a_box_or_a_bullet_is_no_sign(tmp_path, no_ocr, mark):
    assert texts(open_bytes(tmp_path, beside("7,350", mark))) == ["Loss", "7,350"]


@pytest.mark.parametrize("degrees", [360, 330])
@pytest.mark.parametrize(("across", "down"), [(3, 2.5), (4, 4), (3, 3), (5, 3.5), (2.5, 4)])
@pytest.mark.parametrize(("figure", "width"), [("1.66", 19.5), ("20", 11.1)])
def test_a_figure_that_is_ringed_keeps_its_sign(tmp_path, no_ocr, figure, width, across, down, degrees):
    content = beside(figure, lambda canvas: canvas.arc(-across, -down, width + across, 7 + down, 100, degrees))
    assert texts(open_bytes(tmp_path, content)) == ["Loss", figure]


@pytest.mark.parametrize(
    ("bars", "first", "read"),
    [
        ((250, 304), "120", ["-120", "-450"]),
        ((303,), "120", ["120-", "450"]),
        ((295,), "", ["450"]),
    ],
)
def test_a_bar_between_two_columns_goes_to_the_figure_that_it_belongs_to(tmp_path, no_ocr, bars, first, read):
    def draw(canvas):
        for y, row in ((700, ("Sales", "900", "800")), (685, ("Costs", "700", "600")), (670, ("Loss", first, "450"))):
            for x, text in zip((100, 300, 370), row, strict=True):
                canvas.drawRightString(x, y, text)
        for x in bars:
            canvas.line(x, 673, x + 4, 673)

    assert texts(open_bytes(tmp_path, pdf_bytes(draw)))[7:] == read


@pytest.mark.parametrize("meaning", ["2", "\x03", "\x00", "\ue001", "K", "À", " ", "\u200b", ",", "+"])
def test_a_minus_is_read_whatever_its_font_calls_it(tmp_path, no_ocr, meaning):
    document = open_bytes(tmp_path, mapped([*ROWS, ("Loss", "\x967,350", "2,120")], {"\x96": meaning}))
    assert texts(document) == [*SHOWN, "Loss", "-7,350", "2,120"]


@pytest.mark.parametrize("meanings", ["12", "~!", "ðÞ", "\x01\x04", "  "])
def test_brackets_are_read_whatever_their_font_calls_them(tmp_path, no_ocr, meanings):
    document = open_bytes(tmp_path, mapped([*ROWS, ("Loss", "(7,350)")], dict(zip("()", meanings, strict=True))))
    assert texts(document) == [*SHOWN, "Loss", "(7,350)"]


@pytest.mark.parametrize(
    "meanings",
    [
        dict.fromkeys("0123456789", "\x00"),
        {digit: chr(0xF730 + int(digit)) for digit in "0123456789"},
        {"5": "\ue005"},
        {"3": "8", "8": "3"},
        {"6": "5"},
        {"6": " "},
        {digit: chr(1 + int(digit)) for digit in "0123456789"},
        {"1": "7"},
    ],
)
def test_digits_with_no_characters_or_wrong_ones_are_read_from_the_picture(tmp_path, meanings):
    document = open_bytes(tmp_path, mapped(ROWS, meanings, above=["Statement of income for the whole financial year"]))
    assert (texts(document)[8:], document.page(1).source) == (SHOWN, TextSource.OCR)


@pytest.mark.parametrize("meanings", ["\x00" * 10, "ABCDEFGHIJ", " " * 10])
def test_a_statement_whose_digits_have_no_characters_is_found_by_its_labels(tmp_path, meanings):
    rows = [("", "This year", "Last year"), *((*row, row[1]) for row in ROWS), ("Income tax", "1,200", "1,100")]
    above = ["Consolidated statements of income", "(In thousands of dollars)"]
    document = open_bytes(tmp_path, mapped(rows, dict(zip("0123456789", meanings, strict=True)), above=above))
    read_scan(document)
    assert extract(document, doc_type="annual_report", fields=REPORT_FIELDS).values["revenue"].text == "48365000"


def searchable(folder, shown, layer, *, unpainted=True):
    """A picture of one table, with the text of another hidden on it or under it."""
    (picture,) = scanned(folder, [shown], angle=0)

    def draw(canvas):
        canvas.saveState()
        canvas.addLiteral("3 Tr" if unpainted else "0 Tr")
        layer.draw(canvas)
        canvas.restoreState()
        canvas.drawImage(ImageReader(picture), 0, 0, 612, 792)

    return open_bytes(folder, pdf_bytes(draw))


def income(*figures):
    labels = ("Revenue", "Cost of sales", "Operating income", "Income tax", "Net income")
    rows = [(label, figure, "1,100") for label, figure in zip(labels, figures, strict=True)]
    footer = "The accompanying notes are an integral part of these consolidated financial statements."
    return Sheet("Consolidated statements of income", ["2024", "2023"], rows, ["(In thousands of dollars)"], footer)


@pytest.mark.parametrize("unpainted", [True, False])
def test_another_programs_misreadings_under_a_scan_are_put_right(tmp_path, unpainted):
    shown = ("48,365", "21,790", "(6,575)", "1,204", "-7,779")
    document = searchable(
        tmp_path, income(*shown), income("48,865", "2l,790", "6,575", "", "7,779"), unpainted=unpainted
    )
    assert set(shown) <= set(texts(document))
    assert not {"48,865", "2l,790", "6,575", "7,779"} & set(texts(document))


def test_the_labels_of_another_programs_table_are_read_again(tmp_path):
    sheet = income("48,365", "21,790", "26,575", "1,204", "25,371")
    misread = replace(sheet, rows=[("Rcvcnuc", *sheet.rows[0][1:]), *sheet.rows[1:]])
    values = extract(searchable(tmp_path, sheet, misread), doc_type="annual_report", fields=REPORT_FIELDS).values
    assert (values["revenue"].text, values["revenue"].evidence.row.text) == ("48365000", "Revenue")


def test_a_figure_that_the_scan_does_not_bear_out_is_flagged(tmp_path):
    rest = ("21,790", "26,575", "1,204", "25,371")
    document = searchable(tmp_path, income("■■■■", *rest), income("48,365", *rest))
    values = extract(document, doc_type="annual_report", fields=REPORT_FIELDS).values
    assert HARD_TO_READ in values["revenue"].doubts
    assert HARD_TO_READ not in values["net_income"].doubts


@pytest.mark.parametrize("has_layer", [True, False])
def test_a_figure_that_is_struck_out_on_a_scan_is_flagged(tmp_path, has_layer):
    sheet = income("48,365", "21,790", "26,575", "1,204", "25,371")
    y = sheet.draw(Canvas(io.BytesIO())) + 13
    (picture,) = scanned(tmp_path, [sheet], angle=0)

    def draw(canvas):
        if has_layer:
            sheet.draw(canvas)
        canvas.drawImage(ImageReader(picture), 0, 0, 612, 792)
        canvas.setLineWidth(0.5)
        canvas.line(455, y + 2.5, 486, y + 3.5)

    document = open_bytes(tmp_path, pdf_bytes(draw))
    read_scan(document)
    values = extract(document, doc_type="annual_report", fields=REPORT_FIELDS).values
    assert HARD_TO_READ in values["net_income"].doubts
    assert HARD_TO_READ not in values["revenue"].doubts


def test_a_searchable_scan_is_left_to_the_workers_that_run_ocr(tmp_path, no_ocr):
    sheet = income("48,365", "21,790", "26,575", "1,204", "25,371")
    assert wants_ocr(searchable(tmp_path, sheet, sheet))


@pytest.mark.parametrize(
    ("figure", "x"), [("7,350", 484 - 22.5), ("$ 7,350", 484 - 30), ("7 350", 484 - 22.5), ("7,350", 489.5)]
)
def test_a_loss_whose_minus_is_drawn_is_extracted_as_a_loss(tmp_path, no_ocr, figure, x):
    def draw(canvas):
        y = income("48,365", "54,511", "(6,146)", "1,204", figure).draw(canvas) + 13
        canvas.rect(x - 4.8, y + 2.5, 4, 0.6, stroke=0, fill=1)

    values = extract(open_bytes(tmp_path, pdf_bytes(draw)), doc_type="annual_report", fields=REPORT_FIELDS).values
    assert values["net_income"].text == "-7350000"


def test_a_search_does_not_wait_for_ocr(tmp_path, no_ocr):
    sheet = income("48,365", "21,790", "26,575", "1,204", "25,371")
    assert [spot.text for spot in searchable(tmp_path, sheet, sheet).search("48,365")] == ["48,365"]
