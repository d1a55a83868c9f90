"""Values read from pages that are turned, shared or stamped, and from figures that are oddly spaced."""

import pypdfium2
import pytest
from PIL import ImageOps
from reportlab.pdfbase.pdfmetrics import stringWidth

from extraction.capture import capture, figures_on
from extraction.fields import FieldSpec, FieldType
from extraction.geometry import Box
from extraction.tables.reader import tables_on
from tests.extraction.reports import REST, THOUSANDS, TITLE, YEARS, statement, values_in
from tests.filings import Filing, Sheet, opened, write_pages


def test_a_true_minus_sign_is_negative(read_pages):
    def minus(canvas):
        canvas.setFont("Symbol", 9)
        canvas.drawRightString(484 - canvas.stringWidth("7,215", "Helvetica", 9), 677, "−")

    sheet = Sheet(
        TITLE, YEARS, [("Revenue", "9,000", "8,000"), ("Operating income", "7,215", "110"), *REST[1:]], THOUSANDS
    )

    assert read_pages([sheet, minus])["operating_income"].text == "-7215000"


@pytest.mark.parametrize(
    ("printed", "amount"),
    [("38 ,114", "38114000"), ("250 000.00", "250000000"), ("12'480.50", "12480500"), ("1,23,456", "123456000")],
)
def test_a_number_in_pieces_is_one_value_and_one_click(tmp_path, printed, amount):
    path = write_pages(tmp_path / "f.pdf", [statement(("Revenue", printed, "500"))])
    with opened(path) as document:
        first, second, *_ = figures_on(document, 1)
        x, y = first.spot.box.left + 0.002, first.spot.box.centre[1]
        clicked = capture(document, page=1, boxes=[Box(x, y, x, y)], field=FieldSpec("any", "Any", FieldType.MONEY))

    assert (values_in(path)["revenue"].text, clicked.text, second.number) == (amount, amount, 500)


@pytest.mark.parametrize(
    ("left", "right"), [("1,234,567", "2,345,678"), ("1 234 567", "2 345 678"), ("234 567", "345 678")]
)
def test_figures_four_points_apart_are_two_values(tmp_path, left, right):
    sheet = statement(("Revenue", left, right), column_width=stringWidth(right, "Helvetica", 9) + 4)
    with opened(write_pages(tmp_path / "f.pdf", [sheet])) as document:
        cells = tables_on(document, 1)[0].rows[0].cells

    assert [cell.spot.text for cell in cells] == [left, right]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_rotated_and_cropped_page_gives_the_same_value_and_a_box_on_its_digits(tmp_path, rotation):
    pdf = pypdfium2.PdfDocument(write_pages(tmp_path / "upright.pdf", [Filing().income_statement()]))
    pdf[0].set_mediabox(-30, -20, 640, 820)
    pdf[0].set_cropbox(12, 35, 600, 771)
    pdf[0].set_rotation(rotation)
    pdf.save(tmp_path / "turned.pdf")
    ink = ImageOps.invert(pdf[0].render(scale=3).to_pil().convert("L"))

    revenue = values_in(tmp_path / "turned.pdf")["revenue"]

    box = [edge * size for edge, size in zip(revenue.evidence.figure.box, ink.size * 2, strict=True)]
    inside, around = ink.crop(box), ink.crop((box[0] - 4, box[1] - 4, box[2] + 4, box[3] + 4))
    assert revenue.text == "86400000000"
    assert 0 < 0.95 * sum(around.histogram()[128:]) < sum(inside.histogram()[128:])


@pytest.mark.parametrize(("angle", "origin"), [(90, (792, 0)), (-90, (-180, 612))])
def test_a_table_drawn_sideways_gives_the_right_cell(read_pages, angle, origin):
    def sideways(canvas):
        canvas.drawString(20, 10, "Example Corp annual report")
        canvas.translate(*origin)
        canvas.rotate(angle)
        Filing().income_statement().draw(canvas)

    assert read_pages(sideways)["revenue"].text == "86400000000"


def test_the_two_halves_of_a_spread_are_read_apart(read_pages):
    def spread(canvas):
        Filing().balance_sheet().draw(canvas, left=40, right=560)
        Filing().income_statement().draw(canvas, left=660, right=1180, top=735)

    values = read_pages(spread, size=(1224, 792))

    assert [values[name].text for name in ("revenue", "total_assets")] == ["86400000000", "64800000000"]


def test_a_short_table_on_the_facing_page_keeps_to_its_half(read_pages):
    rows = [("Net income", "8,600", "7,700"), ("Translation", "40", "30"), ("Comprehensive income", "8,640", "7,730")]

    def spread(canvas):
        Filing().income_statement().draw(canvas, left=40, right=560)
        Sheet("", YEARS, rows).draw(canvas, left=660, right=1180, top=717)

    values = read_pages(spread, size=(1224, 792))

    assert [values[name].text for name in ("revenue", "net_income")] == ["86400000000", "8600000000"]
    assert values["revenue"].evidence.row.text == "Total revenue"


@pytest.mark.parametrize(("angle", "mark"), [(40, "COPY 2025"), (-30, "25 of 300"), (0, "DRAFT")])
def test_a_watermark_changes_no_value(read_pages, angle, mark):
    def stamp(canvas):
        canvas.translate(330, 650)
        canvas.rotate(angle)
        canvas.setFont("Helvetica-Bold", 60)
        canvas.setFillGray(0.8)
        canvas.drawCentredString(60, -20, mark)

    sheet = Filing().income_statement()

    assert read_pages([sheet, stamp]) == read_pages(sheet, name="clean")
