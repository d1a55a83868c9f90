from decimal import Decimal

import pytest

from extraction.capture import capture, figures_on
from extraction.fields import FieldSpec, FieldType
from extraction.geometry import Box, enclosing
from extraction.statements.reading import Reading
from tests.filings import Sheet, opened, write_filing, write_pages

PROSE = [
    "The backlog was $4.2 billion, up 12%, on 31 March 2024.",
    "Signed 03/04/2024 by Grey & Partners",
    "It cost £3m.",
    "Listed as (GRP), and known as Grey, Inc.",
]
NOTE = Sheet(
    "Note 9. Earnings per share",
    ["2023", "2024"],
    [
        "Numerator:",
        (" Net income", "7,740", "8,600"),
        "Denominator:",
        (" Options", "", "12"),
        (" Shares", "3,990", "4,000"),
    ],
)
OTHER_BLOCK = Sheet(
    "Note 10. Leases", ["2024", "2025"], [("Rent", "31", "33"), ("Parking", "4", "5")], ["(in thousands)"]
)


@pytest.fixture(scope="module")
def document(tmp_path_factory):
    path = write_filing(tmp_path_factory.mktemp("capture") / "f.pdf", extra_pages=[PROSE, [NOTE], [NOTE, OTHER_BLOCK]])
    with opened(path) as document:
        yield document


def click(document, page, *texts, field_type=FieldType.MONEY):
    boxes = [
        next(figure.spot.box for figure in figures_on(document, page) if figure.spot.text == text) for text in texts
    ]
    return capture(document, page=page, boxes=boxes, field=FieldSpec("any", "Any", field_type))


def drag(document, page, *words, field_type):
    box = enclosing(word.box for word in document.page(page).words if word.text in words)
    return capture(document, page=page, boxes=[box], field=FieldSpec("any", "Any", field_type))


def test_a_click_takes_the_table_s_scale_for_the_field_s_type(document):
    money, each = click(document, 2, "12,900"), click(document, 2, "2.15", field_type=FieldType.PER_SHARE)

    assert (money.text, money.evidence.row.text, each.text) == ("12900000000", "Operating income", "2.15")


def test_several_clicks_are_summed_and_each_counts_once(document):
    total = click(document, 3, "5,120", "50,330", "5,120")

    assert (total.text, [spot.text for spot in total.evidence.addends]) == ("55450000000", ["50,330"])


@pytest.mark.parametrize(
    ("text", "field_type", "value"),
    [("$4.2", "money", "4200000000"), ("12%,", "percent", "12"), ("£3m.", "money", "3000000")],
)
def test_a_number_in_a_sentence_takes_the_unit_that_follows_it(document, text, field_type, value):
    assert click(document, 5, text, field_type=FieldType(field_type)).text == value


def test_a_box_round_two_numbers_is_refused(document):
    with pytest.raises(ValueError, match="holds 2 numbers: “7,740”, “8,600”"):
        drag(document, 6, "7,740", "8,600", field_type=FieldType.MONEY)


def test_a_percentage_is_not_taken_as_money(document):
    with pytest.raises(ValueError, match="is a percentage"):
        click(document, 5, "12%,")


@pytest.mark.parametrize(
    ("word", "share", "field_type", "value"),
    [
        ("C–ABCDX;", (0.28, 0.95), "text", "ABCDX"),
        ("C–ABCDX;", (0, 1), "text", "C–ABCDX"),
        ("C/ABCDX;", (0.25, 0.95), "text", "ABCDX"),
        ("378700-1", (0, 1), "text", "378700-1"),
        ("12/30/19-01/20/20", (0.53, 1), "date", "2020-01-20"),
    ],
)
def test_a_box_takes_only_the_part_of_a_word_that_is_inside_it(tmp_path, word, share, field_type, value):
    with opened(write_pages(tmp_path / "f.pdf", [[f"Class {word} and others"]])) as document:
        left, top, right, bottom = next(each.box for each in document.page(1).words if each.text == word)
        box = Box(left + share[0] * (right - left), top, left + share[1] * (right - left), bottom)
        field = FieldSpec("any", "Any", FieldType(field_type))
        assert capture(document, page=1, boxes=[box], field=field).text == value


@pytest.mark.parametrize(
    ("line", "word", "field", "value"),
    [
        ("Prospectus of November 1, 2023, as amended", "November", ("day", "date"), "2023-11-01"),
        ("From 1 May 2023 to 30 June 2024", "2024", ("day", "date"), "2024-06-30"),
        ("Advertiser: Friends of Ann Grey", "Ann", ("name", "text"), "Friends of Ann Grey"),
        ("Quillon Global Equity Fund", "Equity", ("name", "text"), "Quillon Global Equity Fund"),
        ("Quillon Equity Fund - Class A", "Equity", ("name", "text"), "Quillon Equity Fund"),
        ("Quillon Total Bond ETF", "ETF", ("name", "text"), "Quillon Total Bond ETF"),
        ("Ticker: ABCDX", "ABCDX", ("ticker", "text"), "ABCDX"),
        ("Quillon Equity Fund (ABCDX)", "(ABCDX)", ("ticker", "text"), "ABCDX"),
        ("Contract number 378700-1", "378700-1", ("number", "text"), "378700-1"),
        ("All amounts are stated in EUR here", "EUR", ("currency", "text"), "EUR"),
    ],
)
def test_a_click_takes_the_whole_date_code_or_name(tmp_path, line, word, field, value):
    with opened(write_pages(tmp_path / "f.pdf", [[line]])) as document:
        point = next(each.box.centre for each in document.page(1).words if each.text == word)
        spec = FieldSpec(field[0], "Any", FieldType(field[1]))
        assert capture(document, page=1, boxes=[Box(*point, *point)], field=spec).text == value


def test_a_box_takes_text_or_a_date(document):
    assert drag(document, 5, "Grey", "Partners", field_type=FieldType.TEXT).text == "Grey & Partners"
    assert drag(document, 5, "31", "2024.", field_type=FieldType.DATE).text == "2024-03-31"
    assert drag(document, 5, "(GRP),", field_type=FieldType.TEXT).text == "GRP"
    assert drag(document, 5, "Grey,", "Inc.", field_type=FieldType.TEXT).text == "Grey, Inc."


@pytest.mark.parametrize(
    ("word", "cause"), [("03/04/2024", "day first or month first"), ("Grey", "not one complete date")]
)
def test_a_box_without_one_plain_date_is_refused(document, word, cause):
    with pytest.raises(ValueError, match=cause):
        drag(document, 5, word, field_type=FieldType.DATE)


@pytest.mark.parametrize("field_type", [FieldType.MONEY, FieldType.TEXT])
def test_pointing_at_nothing_is_refused(document, field_type):
    with pytest.raises(ValueError, match="at that place"):
        capture(document, page=5, boxes=[Box(0.9, 0.9, 0.95, 0.95)], field=FieldSpec("any", "Any", field_type))


def test_a_page_of_notes_gives_each_block_with_its_sections_blanks_and_current_column(document):
    reading = Reading(document, "annual_report")
    shares, leases = reading.tables_on(7)
    column = reading.current_column(shares)

    assert (shares.title.text, column.heading, reading.current_column(leases).heading) == (NOTE.title, "2024", "2024")
    assert [(row.section, row.cell(column).number) for row in shares.rows] == [
        (("Numerator:",), 8600),
        (("Denominator:",), 12),
        (("Denominator:",), 4000),
    ]
    assert reading.value_at(shares, shares.rows[1], shares.columns[0], FieldType.COUNT).text is None
    assert reading.value_at(shares, shares.rows[2], column, FieldType.COUNT).amount == Decimal(4 * 10**9)
    assert reading.value_at(shares, shares.rows[0], column, FieldType.MONEY).amount == Decimal(8600 * 10**6)


@pytest.mark.parametrize(
    ("lines", "value"),
    [
        (["The fee is $450 (b) for a year."], 450),
        (["The fee is $450", "M. Smith signed it."], 450),
        (["The fee is 450", "P. Smith signed it."], 450),
        (["The fee is 450", "Millions of customers pay it."], 450),
        (["We laid all 450 m of cable."], 450),
        (["The fee is $450 m a year."], 450 * 10**6),
        (["The fee came to $450", "million in the year."], 450 * 10**6),
        (["Kassan uppgick till 450", "MSEK vid slutet."], 450 * 10**6),
        (["We have a $450-million facility."], 450 * 10**6),
        (["We have a 450-million-euro loan."], 450 * 10**6),
        (["Sales were 450 (million) in all."], 450 * 10**6),
        (["Sales rose (€450m) in the year."], 450 * 10**6),
        (["Der Umsatz betrug 450 Mio.€ im Jahr."], 450 * 10**6),
        (["The fee is $450 million(a) a year."], 450 * 10**6),
        (["Suma 450 mil euros al cierre."], 450_000),
        (["It is Rs. 450 lakh crore in all."], 450 * 10**12),
        (["We pay 450 cents/share this year."], "4.5"),
    ],
)
def test_only_the_figure_s_own_words_give_its_scale(tmp_path, lines, value):
    with opened(write_pages(tmp_path / "f.pdf", [lines])) as document:
        (figure,) = figures_on(document, 1)
        assert click(document, 1, figure.spot.text).text == str(value)


def test_a_range_of_dates_in_one_word_is_not_one_date(tmp_path):
    path = write_pages(tmp_path / "f.pdf", [["Zeitraum 01.01.2024-31.12.2024"]])
    with opened(path) as document, pytest.raises(ValueError, match="not one complete date"):
        drag(document, 1, "01.01.2024-31.12.2024", field_type=FieldType.DATE)


def test_a_click_between_two_words_of_a_name_takes_the_name(tmp_path):
    with opened(write_pages(tmp_path / "f.pdf", [["Alder Haulage"]])) as document:
        one, other = (word.box for word in document.page(1).words)
        x, y = (one.right + other.left) / 2, one.centre[1]
        taken = capture(document, page=1, boxes=[Box(x, y, x, y)], field=FieldSpec("name", "Name", FieldType.TEXT))
    assert taken.text == "Alder Haulage"
