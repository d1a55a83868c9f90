"""A name keeps its brand, and a ticker or a sales charge that is printed is not left blank."""

import pytest
from reportlab.platypus import PageBreak, Spacer

from tests.extraction.funds.prospectus import DEFERRED, LOAD, NAME, prospectus, title
from tests.extraction.funds.typesetting import Read, heading, table, text


def read(folder, field, story):
    """The value, and whether it is flagged."""
    found = Read(folder, story)
    return found.texts.get(field), field in found.flagged


@pytest.mark.parametrize(
    "cover",
    [
        [*title(), text("Blue Heron®", 11), heading("Income Fund", 20)],
        [*title(), text("BLUE HERON", 11), heading("Income Fund", 20)],
        [*title(), heading("Blue Heron", 20), Spacer(1, 25), heading("Income Fund", 20)],
        [*title(), heading("Blue Heron | Income Fund", 18)],
        [heading("Blue Heron Funds", 14), *title(), heading("Income Fund", 20), text(f"Shares of {NAME} are sold.")],
        [*title(), heading("BLUE HERON", 18), heading(NAME, 18)],
        [*title(), text("Advisors Series Trust", 14), heading(NAME, 18)],
        [*title(), text("Fixed Income", 12), heading(NAME, 18)],
    ],
)
def test_a_name_has_its_brand_once_wherever_the_cover_sets_it(tmp_path, cover):
    assert read(tmp_path, "fund_name", prospectus(cover)) == (NAME, False)


@pytest.mark.parametrize(
    ("cover", "name"),
    [
        ([heading("BLUE HERON", 14), *title(), heading("Income Fund", 20)], NAME),
        ([*title(), text("Reed &amp; Marsh", 11), heading("Stock Fund", 20)], "Reed & Marsh Stock Fund"),
    ],
)
def test_a_brand_that_nothing_else_joins_to_the_name_is_flagged(tmp_path, cover, name):
    assert read(tmp_path, "fund_name", prospectus(cover)) == (name, True)


def test_a_name_runs_to_the_end_of_the_place_that_it_is_for(tmp_path):
    name = "Blue Heron Tax-Free Fund for New Mexico"
    assert read(tmp_path, "fund_name", prospectus([*title(), heading(name, 18)])) == (name, False)


def test_nothing_is_blank_without_a_flag_where_no_fee_table_was_found(tmp_path):
    found = Read(tmp_path, [*title(), heading(NAME, 18), text("The fund seeks income.")])
    assert found.flagged >= set(found.values) - set(found.texts) >= {"ticker", "isin", "portfolio_turnover"}


def test_a_fund_that_goes_by_its_managers_name_does_not_take_the_logos(tmp_path):
    name = "Reed Marsh Bond Fund"
    cover = [*title(), text("Blue Heron", 11), heading(name, 20), text(f"Shares of {name} are sold.")]
    assert read(tmp_path, "fund_name", prospectus(cover)) == (name, False)


@pytest.mark.parametrize(
    ("name", "line", "expected"),
    [
        (NAME, "Class/Ticker: A/BHIAX; C/BHICX", ("BHIAX", False)),
        (NAME, "BHIAX-Class A BHICX-Class C", ("BHIAX", False)),
        (NAME, "Class A BHIAX1", ("BHIAX", False)),
        (NAME, "Class A (BHXX)", ("BHXX", True)),
        (NAME, "Class C BHICX", (None, True)),
        (f"{NAME} (BHIN)", "", ("BHIN", True)),
        ("Blue Heron Wing ETF", "Ticker: WING", ("WING", False)),
        ("Blue Heron Income ETF", "Ticker: FUND", ("FUND", True)),
        (NAME, "", (None, False)),
    ],
)
def test_a_printed_ticker_is_given_to_its_class_or_flagged(tmp_path, name, line, expected):
    story = prospectus([*title(), heading(name, 18), text(line)], classes=1 if "ETF" in name else 2)
    assert read(tmp_path, "ticker", story) == expected


def test_a_ticker_that_only_the_last_page_prints_is_offered(tmp_path):
    story = prospectus([*title(), heading(NAME, 18)], back=[PageBreak(), text("Class A BHIAX Class C BHICX", 7)])
    assert read(tmp_path, "ticker", story) == ("BHIAX", True)


@pytest.mark.parametrize(
    "options",
    [
        {"fees": [(LOAD, "5.75% (a)", "None")]},
        {"fees": [(LOAD, "5.75%1,2", "None")]},
        {"fees": [(DEFERRED, "1.00%", "1.00%"), (LOAD, "5.75%", "None")], "width": 110, "valign": "TOP"},
        {"fees": [("Maximum Sales Charge (Load) Imposed on Purchases and Reinvested Dividends", "5.75%", "None")]},
        {"fees": [("Maximum Sales Charge (as a % of redemption proceeds)", "1.00%", "None"), (LOAD, "5.75%", "None")]},
        {"fees": [("Maximum Sales Charge (Load)", "6.75%", "1.00%"), (LOAD, "5.75%", "None")]},
        {"between": [PageBreak(), text("A long note."), PageBreak()]},
    ],
)
def test_the_load_on_purchases_is_read_among_marks_and_other_charges(tmp_path, options):
    assert read(tmp_path, "max_sales_charge", prospectus(**options)) == ("5.75", False)


@pytest.mark.parametrize("row", [("Selling commission on new money", "5.75%", "None"), (LOAD, "", "5.75%")])
def test_a_blank_sales_charge_is_flagged_where_a_rate_may_be_it(tmp_path, row):
    value = Read(tmp_path, prospectus(fees=[row])).values["max_sales_charge"]
    assert (value.text, value.needs_attention, value.runners_up[0].text) == (None, True, "5.75")


def test_shareholder_fees_whose_rows_are_all_known_may_have_no_sales_charge(tmp_path):
    fees = [("Redemption Fee", "2.00%", "2.00%"), ("Annual account fee", "$20", "$20")]
    assert read(tmp_path, "max_sales_charge", prospectus(fees=fees)) == (None, False)


def test_a_brand_beside_the_name_is_part_of_it(tmp_path):
    line = table([["<font size=16>Blue Heron</font>", "<font size=16>Income Fund</font>"]], [110, 200], align=0)
    assert read(tmp_path, "fund_name", prospectus([*title(), line, Spacer(1, 10)])) == (NAME, False)
