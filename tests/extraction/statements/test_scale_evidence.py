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
