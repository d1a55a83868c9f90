"""The statement, column and row that each field is read from, and what is said when there is none."""

from datetime import date

import pytest

from extraction.capture import capture
from extraction.fields import FieldSpec, FieldType
from extraction.pages import Page, TextSource
from extraction.statements.finders import FINDERS, read_field
from extraction.statements.reading import Reading
from tests.extraction.reports import THOUSANDS, TITLE, statement, values_in
from tests.filings import Filing, Sheet, opened, write_pages


def test_capital_expenditure_is_positive_and_remembers_that_it_was_printed_negative(read_filing):
    spending = read_filing()["capital_expenditure"]

    assert (spending.text, spending.negated, spending.comparatives[0].amount) == ("4260000000", True, 3834000000)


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


def test_a_statement_that_runs_on_to_an_untitled_page_keeps_its_scale_and_columns(tmp_path):
    whole = Filing(prior_first=True).balance_sheet()
    rest = Sheet(rows=whole.rows[5:])
    whole.rows = whole.rows[:5]
    path = write_pages(tmp_path / "f.pdf", [whole, rest])
    equity = values_in(path)["total_equity"]
    with opened(path) as document:
        clicked = capture(
            document, page=2, boxes=[equity.evidence.figure.box], field=FieldSpec("any", "Any", FieldType.MONEY)
        )

    assert (equity.text, equity.evidence.figure.page, equity.doubts) == ("23500000000", 2, ())
    assert (clicked.text, clicked.period_end) == ("23500000000", date(2024, 12, 31))


def test_a_percentage_in_one_year_s_column_leaves_the_other_year_s_sums_alone(read_pages):
    rows = [("Products", "5%", "400"), ("Services", "10", "100"), ("Total revenue", "610", "500")]

    assert read_pages(statement(*rows))["revenue"].text == "610000"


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


def test_a_statement_for_another_date_than_the_rest_of_the_filing_is_flagged(read_pages):
    filing, older = Filing(), Filing(period_end=date(2023, 12, 31))

    values = read_pages(older.income_statement(), filing.balance_sheet(), filing.cash_flows())

    period_end = values["period_end"]
    assert (period_end.period_end, period_end.runners_up[0].text) == (date(2024, 12, 31), "2023-12-31")
    assert values["revenue"].doubts == (
        "This income statement is for 2023-12-31, but the filing's period ends on 2024-12-31.",
    )
    assert values["cash"].doubts == ()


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
