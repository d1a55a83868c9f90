"""Values read from tables whose rows, cells and headings trip extractors up."""

import pytest

from extraction.tables.reader import tables_on
from tests.extraction.reports import REST, THOUSANDS, TITLE, YEARS, statement, values_in
from tests.filings import Sheet, opened, write_pages


@pytest.mark.parametrize("printed", ["(7,215)", "-7,215", "–7,215", "7,215-", "$ (7,215 )", "- 7,215"])
def test_every_way_of_printing_a_negative_is_negative(read_filing, printed):
    values = read_filing(
        scale_note="(in thousands)", figures={"operating_income": -7215}, printed={"operating_income": printed}
    )

    assert values["operating_income"].text == "-7215000"


def test_a_point_marks_thousands_where_the_page_shows_a_decimal_comma(read_pages):
    revenue = read_pages(statement(("Revenue", "18.000", "2.345,60"), captions=["in euros"]))["revenue"]

    assert (revenue.text, revenue.doubts) == ("18000", ())


def test_a_point_that_nothing_explains_is_flagged(read_pages):
    revenue = read_pages(statement(("Revenue", "18.000", "900"), captions=["in euros"]))["revenue"]

    assert "decimals or thousands" in revenue.doubts[0]


def test_overprinting_footnote_marks_and_note_numbers_are_never_values(tmp_path):
    def blemishes(canvas):
        canvas.setFont("Helvetica", 9)
        canvas.drawRightString(484.05, 690, "2,200")
        canvas.setFont("Helvetica", 5)
        canvas.drawString(484.5, 693.5, "1")

    rows = [("Revenue", "4", "2,200", "2,100"), ("Income taxes", "12", "30", "25"), ("Net income", "", "90", "85")]
    path = write_pages(tmp_path / "f.pdf", [[Sheet(TITLE, ["Note", *YEARS], rows, ["in euros"]), blemishes]])
    with opened(path) as document:
        (table,) = tables_on(document, 1)

    assert values_in(path)["revenue"].text == "2200"
    assert [[cell.number for cell in row.cells] for row in table.rows] == [[2200, 2100], [30, 25], [90, 85]]


def test_an_unlabelled_total_does_not_take_the_heading_just_below_it(read_pages):
    rows = [("Total assets", "900", "800"), "Equity", ("Share capital", "100", "100"), ("Reserves", "250", "200")]

    def tight(canvas):
        y = Sheet("Balance Sheet", YEARS, [*rows, ("", "350", "300")], THOUSANDS).draw(canvas)
        canvas.drawString(50, y + 7.5, "Liabilities")
        Sheet(rows=[("Borrowings", "550", "500"), ("Total equity and liabilities", "900", "800")]).draw(
            canvas, top=y + 22
        )

    equity = read_pages(tight)["total_equity"]

    assert (equity.text, equity.evidence.row, equity.doubts) == ("350000", None, ())


def test_the_end_of_a_sentence_above_a_table_is_not_its_scale(read_pages):
    captions = [
        "billion as of December 31, 2024.",
        "The results of all of our operations were as follows (in millions of dollars):",
    ]

    assert read_pages(statement(("Revenue", "610", "500"), captions=captions))["revenue"].text == "610000000"


def test_an_arrow_before_a_figure_leaves_it_a_figure(read_pages):
    assert read_pages(statement(("Revenue", "> 610", "> 500")))["revenue"].text == "610000"


def test_labels_may_stand_right_of_their_figures(read_pages):
    def mirrored(canvas):
        canvas.setFont("Helvetica", 9)
        canvas.drawString(50, 740, TITLE)
        canvas.drawString(50, 726, THOUSANDS[0])
        for index, (label, *cells) in enumerate([("", "2023", "2024"), ("Revenue", "500", "610"), *REST]):
            canvas.drawString(240, 700 - 13 * index, label)
            for x, cell in zip((110, 190), cells, strict=True):
                canvas.drawRightString(x, 700 - 13 * index, cell)

    assert read_pages(mirrored)["revenue"].text == "610000"


def test_sums_in_an_outer_column_belong_to_the_same_year_as_their_items(read_pages):
    rows = [
        ("Fixed assets", "", "700", "", "650"),
        ("Debtors", "200", "", "190", ""),
        ("Cash at bank and in hand", "46", "", "40", ""),
        ("Net current assets", "", "246", "", "230"),
        ("Share capital", "", "946", "", "880"),
        ("Shareholders' funds", "", "946", "", "880"),
    ]

    values = read_pages(Sheet("Balance sheet", ["£m"] * 4, rows, ["at 31 December 2024"], spans=YEARS))

    assert [(values[name].text, values[name].doubts) for name in ("cash", "total_equity")] == [
        ("46000000", ()),
        ("946000000", ()),
    ]


def test_a_bare_currency_over_a_column_leaves_the_caption_s_scale_standing(read_pages):
    assert read_pages(statement(("Revenue", "610", "500"), columns=["2024\n$", "2023\n$"]))["revenue"].text == "610000"


def test_a_date_in_a_running_head_is_not_the_period_s_end(read_pages):
    page = ["Printed 15 March 2025", statement(("Revenue", "610", "500"))]

    assert read_pages(["For the year ended 30 June 2024"], page)["period_end"].text == "2024-06-30"
