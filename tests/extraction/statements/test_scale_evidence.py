"""The filing is in millions. Its operating cash flow is 13,751, and its revenue 86,412."""

import pytest

from extraction.capture import capture, figures_on
from extraction.fields import FieldSpec, FieldType
from extraction.statements.scale_evidence import has_guessed_scale, is_scale_doubt
from tests.filings import Sheet, opened, write_filing, write_pages

FIGURES = {"operating_cash_flow": 13751, "revenue": 86412, "cash": 9352, "inventory": 5127}
SECTION = ["Item 7. Management's Discussion and Analysis (amounts in millions, except per share data)"]
MILLION = 10**6


def table(*figures, captions=(), label="Other"):
    return Sheet("Summary", ["2024", "2023"], [(label, each, "11") for each in (*figures, "77")], captions)


def click(path, text, field_type=FieldType.MONEY):
    """On the last page."""
    with opened(path) as document:
        page = document.page_count
        box = next(figure.spot.box for figure in figures_on(document, page) if figure.spot.text == text)
        return capture(document, page=page, boxes=[box], field=FieldSpec("any", "Any", field_type))


@pytest.fixture
def click_in(tmp_path):
    return lambda pages, *what: click(write_filing(tmp_path / "f.pdf", figures=FIGURES, extra_pages=pages), *what)


@pytest.mark.parametrize(
    ("pages", "text"),
    [
        ([table("13,751")], "13,751"),
        ([table("9,352")], "9,352"),
        ([table("9,352", "5,127", "3,333")], "3,333"),
        ([table("13,751", captions=["Shares outstanding (shares in 000's):"])], "13,751"),
        ([table("13,751", captions=["(One Billion Shares Authorized)"])], "13,751"),
        (
            [table("13,751", captions=["We repaid $1,000 and $500 of the notes before they fell due in the year."])],
            "13,751",
        ),
        ([["Cash from operations totalled $13,751 in the year."]], "$13,751"),
        ([SECTION, ["Nothing here."], table("3,333")], "3,333"),
    ],
)
def test_a_figure_takes_the_scale_that_the_filing_shows_elsewhere(click_in, pages, text):
    value = click_in(pages, text)

    assert (value.scale, value.doubts) == (MILLION, ())
    assert "millions" in value.evidence.scale_note.text


@pytest.mark.parametrize(
    ("pages", "text", "scale"),
    [
        ([table("3,333")], "3,333", MILLION),
        ([table("9,352", "3,333")], "3,333", MILLION),
        ([table("9,352", "5,127", *(f"3,3{each}1" for each in range(10)))], "3,301", MILLION),
        ([SECTION, ["Item 9. Other information"], table("3,333")], "3,333", MILLION),
        ([SECTION, ["Spending came to $3,333 in the year."]], "$3,333", MILLION),
        ([["Spending came to $3,333 in the year."]], "$3,333", 1),
        ([["We have 9,352 customers."]], "9,352", MILLION),
    ],
)
def test_a_scale_without_evidence_is_said_to_be_a_guess(click_in, pages, text, scale):
    value = click_in(pages, text)

    assert (value.scale, has_guessed_scale(value)) == (scale, True)


def test_one_twin_moves_the_guess_for_its_whole_column(click_in):
    value = click_in([table("9,352,000", "3,333,000")], "3,333,000")

    assert (value.scale, has_guessed_scale(value)) == (1000, True)


def test_a_figure_that_is_a_thousandfold_off_its_twin_in_a_statement_says_so(click_in):
    value = click_in([table("13,751", captions=["(in thousands)"])], "13,751")

    assert value.scale == 1000
    assert value.doubts == (
        "Check the scale: this is read in thousands, but the statement on page 4 has “13,751”, "
        "which would make it millions.",
    )


@pytest.mark.parametrize(
    ("line", "text"),
    [("We paid $5 million, and a fine of $25,000.", "$25,000."), ("The fee is $4,190.00", "$4,190.00")],
)
def test_money_that_is_written_out_in_full_is_in_units(click_in, line, text):
    value = click_in([[line]], text)

    assert (value.scale, value.doubts) == (1, ())


def test_a_note_on_money_is_only_a_guess_for_a_count(click_in):
    value = click_in([table("135,422", captions=["(dollars in millions)"])], "135,422", FieldType.COUNT)

    assert any(map(is_scale_doubt, value.doubts))


def test_an_address_on_an_invoice_is_no_scale_note(tmp_path):
    invoice = Sheet(
        "Invoice", ["Spots", "Amount"], [("News", "4", "$4,190.00"), ("Film", "2", "$900.00")], ["Duluth, MN"]
    )

    value = click(write_pages(tmp_path / "f.pdf", [invoice]), "$4,190.00")

    assert (value.text, value.doubts) == ("4190", ())


def test_only_a_count_of_the_issuers_shares_is_scaled_to_fit_earnings_per_share(tmp_path):
    figures = {"net_income": 9000, "eps_diluted": 2}
    rows = [("Employees", "4,400", "11"), ("Share options granted", "4,300", "12"), ("Diluted shares", "4,510", "13")]
    path = write_filing(tmp_path / "f.pdf", figures=figures, extra_pages=[Sheet("Summary", ["2024", "2023"], rows)])

    employees, options, shares = (click(path, row[1], FieldType.COUNT) for row in rows)

    assert (has_guessed_scale(employees), has_guessed_scale(options)) == (True, True)
    assert (shares.scale, shares.doubts) == (MILLION, ())


@pytest.mark.parametrize(
    ("note", "scale", "is_guess"),
    [
        ("(in millions, except number of shares, which are in thousands)", 1000, False),
        ("(in thousands)", 1, True),
        ("(dollars in thousands)", 1, False),
    ],
)
def test_a_column_headed_number_is_in_units_only_if_the_note_is_about_money(click_in, note, scale, is_guess):
    rows = [("Open market", "27,178", "11"), ("Private", "23,860", "12")]
    pages = [["Nothing here."], Sheet("Purchases", ["Number", "Price"], rows, [note])]

    value = click_in(pages, "27,178", FieldType.COUNT)

    assert (value.scale, has_guessed_scale(value)) == (scale, is_guess)


@pytest.mark.parametrize(
    ("label", "text", "field_type", "scale"),
    [
        ("Common stock; 3,224 shares issued", "3,224", FieldType.COUNT, MILLION),
        ("Common stock; 3,224,000,123 shares issued", "3,224,000,123", FieldType.COUNT, 1),
        ("Receivables, net of $312 for the $5 million loan", "$312", FieldType.MONEY, MILLION),
        ("Fees, with $833,000 for the $5 million loan", "$833,000", FieldType.MONEY, 1),
    ],
)
def test_a_figure_in_a_rows_label_may_follow_the_tables_note(click_in, label, text, field_type, scale):
    rows = [("Cash", "1,111", "11"), (label, "2,222", "12"), ("Other", "3,333", "13")]

    value = click_in([Sheet("Summary", ["2024", "2023"], rows, ["(in millions)"])], text, field_type)

    assert (value.scale, has_guessed_scale(value)) == (scale, scale != 1)


def test_a_count_in_a_label_takes_the_scale_that_the_note_gives_to_counts(click_in):
    rows = [("Cash", "1,111", "11"), ("Stock; 12,600,000 shares authorized", "2,222", "12"), ("Other", "3,333", "13")]
    note = "(in millions, except shares, which are in thousands)"

    value = click_in([Sheet("Summary", ["2024", "2023"], rows, [note])], "12,600,000", FieldType.COUNT)

    assert (value.scale, value.doubts) == (1000, ())


@pytest.mark.parametrize(("label", "is_guess"), [("Dividends per share", False), ("Exercise price", True)])
def test_a_price_among_scaled_amounts_is_not_scaled(click_in, label, is_guess):
    rows = [("Sales", "1,111", "999"), ("Profit", "222", "212"), (label, "89.61", "80.10")]

    value = click_in([Sheet("Summary", ["2024", "2023"], rows, ["(in millions)"])], "89.61")

    assert (value.text, has_guessed_scale(value)) == ("89.61", is_guess)


def test_a_table_that_has_two_decimals_throughout_is_scaled(click_in):
    rows = [("Sales", "1,111.20", "999.00"), ("Profit", "89.61", "80.10")]

    value = click_in([Sheet("Summary", ["2024", "2023"], rows, ["(in millions)"])], "89.61")

    assert (value.scale, value.doubts) == (MILLION, ())


@pytest.mark.parametrize(
    ("line", "text", "scale"),
    [
        ("We expect to spend $2.5 to $3.0 billion next year.", "$2.5", 10**9),
        ("Spending will be between $850 and $900 million.", "$850", MILLION),
        ("Loans range from $25,000 to $1 million.", "$25,000", 1),
    ],
)
def test_the_start_of_a_range_takes_the_scale_of_its_end_as_a_guess(click_in, line, text, scale):
    value = click_in([[line]], text)

    assert (value.scale, has_guessed_scale(value)) == (scale, scale != 1)
