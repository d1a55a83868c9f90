"""Values read from layouts that trip extractors up."""

from datetime import date

import pypdfium2
import pytest
from PIL import ImageOps
from reportlab.pdfbase.pdfmetrics import stringWidth

from extraction.capture import capture, figures_on
from extraction.fields import FieldSpec, FieldType
from extraction.geometry import Box
from extraction.pages import Page, TextSource
from extraction.run import extract
from extraction.statements.finders import FINDERS, read_field
from extraction.statements.reading import Reading
from extraction.tables.reader import tables_on
from tests.filings import REPORT_FIELDS, Filing, Sheet, opened, write_filing, write_pages

TITLE = "Consolidated Statements of Income"
YEARS = ["2024", "2023"]
THOUSANDS = ["(in thousands of dollars)"]
REST = [("Operating income", "120", "110"), ("Income taxes", "30", "25"), ("Net income", "90", "85")]


def values_in(path, doc_type="annual_report", fields=REPORT_FIELDS):
    with opened(path) as document:
        return extract(document, doc_type=doc_type, fields=fields).values


@pytest.fixture
def read_filing(tmp_path):
    return lambda **options: values_in(write_filing(tmp_path / "filing.pdf", **options))


@pytest.fixture
def read_pages(tmp_path):
    def read(*pages, doc_type="annual_report", size=(612, 792), name="pages"):
        return values_in(write_pages(tmp_path / f"{name}.pdf", pages, size), doc_type)

    return read


def statement(*rows, captions=THOUSANDS, columns=YEARS, **options):
    return Sheet(TITLE, columns, [*rows, *REST], captions, **options)


def test_a_plain_filing_gives_every_field_with_its_evidence_and_comparative(read_filing):
    values = read_filing()
    revenue = values["revenue"]

    assert [name for name, value in values.items() if value.text is None or value.needs_attention] == []
    assert (revenue.text, revenue.currency, revenue.period_end, revenue.months) == (
        "86400000000",
        "USD",
        date(2024, 12, 31),
        12,
    )
    assert (revenue.evidence.figure.page, revenue.evidence.row.text) == (2, "Total revenue")
    assert revenue.evidence.column.text == "Year Ended December 31, 2024"
    assert [(earlier.period_end, earlier.amount) for earlier in revenue.comparatives] == [
        (date(2023, 12, 31), 77760000000)
    ]


def test_capital_expenditure_is_positive_and_remembers_that_it_was_printed_negative(read_filing):
    spending = read_filing()["capital_expenditure"]

    assert (spending.text, spending.negated, spending.comparatives[0].amount) == ("4260000000", True, 3834000000)


def test_a_scale_note_in_the_footer_scales_money_but_not_earnings_per_share(read_filing):
    values = read_filing(scale_note="", footer="Amounts are in millions, except per share.")

    assert (values["revenue"].text, values["eps_diluted"].text) == ("86400000000", "2.15")
    assert values["revenue"].evidence.scale_note.text == "Amounts are in millions, except per share."
    assert not values["revenue"].needs_attention


@pytest.mark.parametrize("note", ["", "(amounts in myriads)"])
def test_a_scale_that_is_missing_or_not_understood_is_flagged(read_filing, note):
    values = read_filing(scale_note=note)

    assert values["revenue"].text == "86400"
    assert "taken as printed" in values["revenue"].doubts[0]
    assert not values["eps_diluted"].needs_attention


def test_money_and_shares_each_get_their_own_scale(tmp_path):
    note = "(in millions, except shares, which are in thousands)"
    with opened(write_filing(tmp_path / "f.pdf", scale_note=note, figures={"shares": 4000000})) as document:
        reading = Reading(document, "annual_report")
        (table,) = reading.tables_on(2)
        column = reading.current_column(table)

        assert reading.value_at(table, table.rows[0], column, FieldType.MONEY).text == "86400000000"
        assert reading.value_at(table, table.rows[-1], column, FieldType.COUNT).text == "4000000000"
        assert reading.value_at(table, table.rows[-2], column, FieldType.PER_SHARE).text == "2.15"


def test_a_share_count_that_the_note_leaves_open_is_scaled_to_fit_earnings_per_share(tmp_path):
    with opened(
        write_filing(tmp_path / "f.pdf", scale_note="(dollars in millions)", figures={"shares": 4000123456})
    ) as document:
        reading = Reading(document, "annual_report")
        (table,) = reading.tables_on(2)

        assert reading.value_at(table, table.rows[-1], table.columns[0], FieldType.COUNT).text == "4000123456"


@pytest.mark.parametrize("printed", ["(7,215)", "-7,215", "–7,215", "7,215-", "$ (7,215 )", "- 7,215"])
def test_every_way_of_printing_a_negative_is_negative(read_filing, printed):
    values = read_filing(
        scale_note="(in thousands)", figures={"operating_income": -7215}, printed={"operating_income": printed}
    )

    assert values["operating_income"].text == "-7215000"


def test_a_true_minus_sign_is_negative(read_pages):
    def minus(canvas):
        canvas.setFont("Symbol", 9)
        canvas.drawRightString(484 - canvas.stringWidth("7,215", "Helvetica", 9), 677, "−")

    sheet = Sheet(
        TITLE, YEARS, [("Revenue", "9,000", "8,000"), ("Operating income", "7,215", "110"), *REST[1:]], THOUSANDS
    )

    assert read_pages([sheet, minus])["operating_income"].text == "-7215000"


def test_the_year_is_chosen_by_its_heading_not_its_position(read_filing):
    assert read_filing(prior_first=True)["revenue"].text == "86400000000"


def test_a_quarterly_report_takes_income_for_the_quarter_and_cash_flows_for_the_year_to_date(read_pages):
    headings = {"columns": ["2023", "2024", "2023", "2024"], "captions": THOUSANDS}
    spans = ["Six Months Ended June 30,", "Three Months Ended June 30,"]
    rows = ["Revenue", "Income taxes", "Net income"]
    flows = [
        "Net cash provided by operating activities",
        "Net cash used in investing activities",
        "Net cash used in financing activities",
    ]
    income = Sheet(TITLE, rows=[(label, "610", "640", "310", "340") for label in rows], spans=spans, **headings)
    cash = Sheet(
        "Statements of Cash Flows",
        rows=[(label, "31", "34", "61", "64") for label in flows],
        spans=spans[::-1],
        **headings,
    )

    values = read_pages(income, cash, doc_type="quarterly_report")

    assert (values["revenue"].text, values["revenue"].months) == ("340000", 3)
    assert (values["operating_cash_flow"].text, values["operating_cash_flow"].months) == ("64000", 6)


def test_an_unlabelled_total_is_revenue(read_pages):
    revenue = read_pages(statement(("Product sales", "610", "500"), ("Other", "9", "8"), ("", "619", "508")))["revenue"]

    assert (revenue.text, revenue.evidence.row, revenue.doubts) == ("619000", None, ())


def test_scaling_is_exact(read_pages):
    assert read_pages(statement(("Revenue", "1.005", "0.998")))["revenue"].text == "1005"


@pytest.mark.parametrize(
    ("printed", "amount"),
    [("38 ,114", "38114000"), ("250 000.00", "250000000"), ("12'480.50", "12480500"), ("1,23,456", "123456000")],
)
def test_a_number_in_pieces_is_one_value_and_one_click(tmp_path, printed, amount):
    path = write_pages(tmp_path / "f.pdf", [statement(("Revenue", printed, "500"))])
    with opened(path) as document:
        first, second, *_ = figures_on(document, 1)
        x, y = first.spot.box.left + 0.002, first.spot.box.centre[1]
        clicked = capture(document, page=1, boxes=[Box(x, y, x, y)], field_type=FieldType.MONEY)

    assert (values_in(path)["revenue"].text, clicked.text, second.number) == (amount, amount, 500)


@pytest.mark.parametrize(
    ("left", "right"), [("1,234,567", "2,345,678"), ("1 234 567", "2 345 678"), ("234 567", "345 678")]
)
def test_figures_four_points_apart_are_two_values(tmp_path, left, right):
    sheet = statement(("Revenue", left, right), column_width=stringWidth(right, "Helvetica", 9) + 4)
    with opened(write_pages(tmp_path / "f.pdf", [sheet])) as document:
        cells = tables_on(document, 1)[0].rows[0].cells

    assert [cell.spot.text for cell in cells] == [left, right]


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


def test_a_statement_that_runs_on_to_an_untitled_page_keeps_its_scale_and_columns(tmp_path):
    whole = Filing(prior_first=True).balance_sheet()
    rest = Sheet(rows=whole.rows[5:])
    whole.rows = whole.rows[:5]
    path = write_pages(tmp_path / "f.pdf", [whole, rest])
    equity = values_in(path)["total_equity"]
    with opened(path) as document:
        clicked = capture(document, page=2, boxes=[equity.evidence.figure.box], field_type=FieldType.MONEY)

    assert (equity.text, equity.evidence.figure.page, equity.doubts) == ("23500000000", 2, ())
    assert (clicked.text, clicked.period_end) == ("23500000000", date(2024, 12, 31))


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


def test_a_percentage_in_one_year_s_column_leaves_the_other_year_s_sums_alone(read_pages):
    rows = [("Products", "5%", "400"), ("Services", "10", "100"), ("Total revenue", "610", "500")]

    assert read_pages(statement(*rows))["revenue"].text == "610000"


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


def test_summaries_and_the_parent_s_statements_lose_to_the_group_s_but_are_kept(tmp_path):
    summary, parent = (Filing(figures={"revenue": revenue}).income_statement() for revenue in (90000, 20000))
    summary.title, parent.title = "Summary consolidated income statement", "Company income statement"
    cover, *statements = Filing().pages()
    path = write_pages(tmp_path / "f.pdf", [cover, summary, parent, *statements])
    with opened(path) as document:
        pages = [table.pages[0] for table in Reading(document, "annual_report").statements]

    assert (values_in(path)["revenue"].text, values_in(path)["revenue"].doubts) == ("86400000000", ())
    assert (pages[:3], sorted(pages[3:])) == ([4, 5, 6], [2, 3])


def test_two_statements_that_cannot_be_told_apart_flag_the_value_and_offer_the_other(read_pages):
    revenue = read_pages(*(Filing(figures={"revenue": amount}).income_statement() for amount in (90000, 20000)))[
        "revenue"
    ]

    assert (revenue.text, revenue.runners_up[0].text) == ("90000000000", "20000000000")
    assert "on page 2" in revenue.doubts[0]


def test_a_dollar_that_the_filing_does_not_explain_is_flagged(read_pages):
    currency = read_pages(Filing().income_statement())["currency"]

    assert (currency.text, currency.needs_attention) == ("USD", True)


def test_a_dollar_is_the_one_that_the_notes_declare(read_pages):
    currency = read_pages(Filing().income_statement(), ["The accounts are presented in Canadian dollars."])["currency"]

    assert (currency.text, currency.needs_attention) == ("CAD", False)


def test_a_figure_that_is_not_printed_is_a_quiet_blank(read_filing):
    values = read_filing(labels={"operating_income": None, "total_liabilities": None})

    assert [(values[name].text, values[name].doubts) for name in ("operating_income", "total_liabilities")] == [
        (None, ())
    ] * 2


@pytest.mark.parametrize("name", FINDERS)
def test_a_row_under_a_name_that_we_do_not_know_is_flagged(read_filing, name):
    assert read_filing(labels={name: "Surplus from sailings"})[name].needs_attention


def test_a_missing_statement_flags_its_fields(read_pages):
    assert read_pages(Filing().income_statement())["cash"].doubts == ("No balance sheet was found.",)


def test_an_admin_s_type_gets_built_in_fields_and_flagged_blanks_for_its_own(tmp_path):
    fields = [FieldSpec("revenue", "Revenue", FieldType.MONEY), FieldSpec("custom_1", "Custom", FieldType.MONEY)]

    values = values_in(write_filing(tmp_path / "f.pdf"), "loan_review", fields)

    assert (values["revenue"].text, values["custom_1"].text, values["custom_1"].needs_attention) == (
        "86400000000",
        None,
        True,
    )


def test_a_bare_currency_over_a_column_leaves_the_caption_s_scale_standing(read_pages):
    assert read_pages(statement(("Revenue", "610", "500"), columns=["2024\n$", "2023\n$"]))["revenue"].text == "610000"


@pytest.mark.parametrize("label", ["Diluted earnings per share (c)", "Diluted earnings per share of 25 cents each"])
def test_a_footnote_letter_or_a_par_value_is_not_a_unit(read_filing, label):
    assert read_filing(labels={"eps_diluted": label})["eps_diluted"].text == "2.15"


def test_a_date_in_a_running_head_is_not_the_period_s_end(read_pages):
    page = ["Printed 15 March 2025", statement(("Revenue", "610", "500"))]

    assert read_pages(["For the year ended 30 June 2024"], page)["period_end"].text == "2024-06-30"


def test_an_issuer_s_name_is_not_its_currency(read_filing):
    assert read_filing(scale_note="Sterling Bancorp", footer="(in millions)")["currency"].text == "USD"


def test_a_filing_whose_pages_cannot_be_read_is_not_said_to_omit_its_figures():
    class Unread:
        page_count = 2

        def text(self, number):
            return ""

        def page(self, number):
            return Page(number, 612, 792, (), TextSource.UNREADABLE)

    revenue = read_field(Reading(Unread(), "annual_report"), "revenue")

    assert (revenue.unreadable, revenue.doubts) == (
        True,
        ("No income statement was found, and page 1 could not be read.",),
    )
