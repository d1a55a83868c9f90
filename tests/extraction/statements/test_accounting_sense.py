"""Reports whose figures are plain to read, but which an accountant's conventions make easy to mistake."""

import re
from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from extraction.checks.run import run_checks
from extraction.run import extract
from tests.filings import REPORT_FIELDS, Filing, Sheet, opened, write_pages

USUAL = {
    "period_end": "2024-12-31",
    "currency": "USD",
    "revenue": "86400000000",
    "operating_income": "12900000000",
    "net_income": "8600000000",
    "eps_diluted": "2.15",
    "total_assets": "64800000000",
    "total_liabilities": "41300000000",
    "total_equity": "23500000000",
    "cash": "9350000000",
    "operating_cash_flow": "13750000000",
    "capital_expenditure": "4260000000",
}
PROFITS = ("operating_income", "net_income", "eps_diluted")


@pytest.fixture
def read(tmp_path):
    def values_of(pages):
        """The values, with the failed checks among their doubts."""
        with opened(write_pages(tmp_path / "report.pdf", pages)) as document:
            extraction = extract(document, doc_type="annual_report", fields=REPORT_FIELDS)
        values = dict(extraction.values)
        for check in run_checks(
            values, fields=REPORT_FIELDS, doc_type="annual_report", supporting=extraction.witnesses
        ):
            values |= {name: values[name].doubted(check.message) for name in check.fields if not check.passed}
        return values

    return values_of


def shown(values, *names):
    """A flagged value is shown with its doubts, so that it equals no plain text."""
    return {
        name: (v.text, v.doubts) if v.doubts else v.text for name, v in values.items() if name in names or not names
    }


def times(cell, factor):
    cell = cell.lstrip("$")
    places = 2 if "." in cell else 0
    return re.sub(r"[\d,.]+", lambda m: f"{Decimal(m[0].replace(',', '')) * Decimal(factor):,.{places}f}", cell)


def recast(columns, cells, **options):
    """The usual statements, with other columns. `cells` makes a row's from its current and its prior figure."""
    return [
        replace(
            sheet,
            columns=columns,
            rows=[
                row if isinstance(row, str) else (row[0], *cells(*(c.lstrip("$") for c in row[1:])))
                for row in sheet.rows
            ],
            **{"spans": (), **options},
        )
        for sheet in Filing().pages()[1:]
    ]


def with_rows(page, text):
    """The usual filing, with the rows of one statement replaced. A row is `label | figure`, printed in both years."""
    pages = Filing().pages()
    lines = [[part.strip() for part in line.split("|")] for line in text.strip().splitlines()]
    pages[page].rows = [(line[0], line[1], line[-1]) if line[1:] else line[0] for line in lines]
    return pages


def named(issuer, **options):
    return [[issuer, sheet] for sheet in Filing(**options).pages()[1:]]


@pytest.mark.parametrize(
    "headings",
    [
        ("As Previously\nReported", "Adjustments", "As Restated"),
        ("As reported", "Correction", "As revised"),
        ("As reported", "Errors", "As adjusted"),
        ("Publié", "Retraitements", "Retraité"),
        ("Originally\nfiled", "Effect", "As adjusted"),
        ("Before\nrestatement", "Restatement", "After\nrestatement"),
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_the_restated_column_is_read_and_not_the_one_first_reported(read, headings, step):
    def cells(now, then):
        change = Decimal(re.sub(r"[(),]", "", now)) - Decimal(re.sub(r"[(),]", "", then))
        return (then, f"({change:,})" if "(" in now else f"{change:,}", now)[::step]

    sheets = recast(headings[::step], cells, spans=["Year Ended December 31, 2024"], captions=["($ in millions)"])
    assert shown(read([Filing().cover(), *sheets])) == USUAL


@pytest.mark.parametrize(
    ("columns", "signs", "rate", "note", "currency"),
    [
        (
            ["2024 (*)", "2024", "2023"],
            ("$ ", "Ps. "),
            "0.25",
            "(In millions of U.S. dollars and Mexican pesos)",
            "MXN",
        ),
        (["2024†", "2024", "2023"], ("US$ ", "S/ "), "0.27", "(In millions of U.S. dollars and soles)", "PEN"),
        (["2024", "2024", "2023"], ("USD ", "CHF "), "1.2", "(In millions)", "CHF"),
        (["2024", "2024", "2023"], ("US$ ", "€ "), "1.1", "(In millions)", "EUR"),
        (["2024", "2024", "2023"], ("", ""), "0.27", "(In millions of U.S. dollars and millions of shekels)", "ILS"),
        (["Convenience\n2024", "2024", "2023"], ("", ""), "0.74", "(In millions of Canadian dollars)", "CAD"),
        (["2024", "2024", "2023"], ("$ ", "¥ "), "7", "(In thousands of U.S. dollars and millions of yen)", "JPY"),
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_a_convenience_translation_is_passed_over(read, columns, signs, rate, note, currency, step):
    def cells(now, then):
        return (signs[0] + times(now, rate), signs[1] + now, signs[1] + then)[::step]

    sheets = recast(columns[::step], cells, captions=["For the year ended December 31, 2024", note])
    assert shown(read([["Annual Report 2024"], *sheets])) == USUAL | {"currency": currency}


@pytest.mark.parametrize(
    ("parent", "subsidiary", "heading"),
    [
        ("Alder Energy Corporation", "Birch Electric Company", "ALDER ENERGY CORP. AND SUBSIDIARIES"),
        ("Alder Realty, Inc.", "Alder Realty, L.P.", "Alder Realty, Inc."),
        ("Alder Energy", "Birch Gas Company", "Alder Energy"),
        ("The Alder Company", "Alder Finance LLC", "ALDER COMPANY"),
    ],
)
def test_a_combined_filing_is_read_for_the_registrant_that_its_cover_names_first(read, parent, subsidiary, heading):
    cover = Filing(issuer=parent, cover_lines=[subsidiary]).cover()
    smaller = named(subsidiary, figures={"revenue": 51000, "net_income": 4300, "total_assets": 52000, "cash": 700})
    assert shown(read([cover, *smaller, *named(heading)])) == USUAL


@pytest.mark.parametrize(
    "placed", [lambda sheet, name: {"footer": name}, lambda s, name: {"title": f"{s.title} of {name}"}]
)
def test_a_registrant_may_be_named_in_the_title_or_the_footer(read, placed):
    sets = {"Birch Gas Company": Filing(figures=OTHER_FIGURES), "Alder Inc.": Filing()}
    sheets = [replace(sheet, **placed(sheet, name)) for name, filing in sets.items() for sheet in filing.pages()[1:]]
    assert shown(read([Filing(issuer="Alder Inc.", cover_lines=["Birch Gas Company"]).cover(), *sheets])) == USUAL


OTHER_FIGURES = {name: 7001 + 613 * rank for rank, name in enumerate(("net_income", "operating_income", "revenue"))}


@pytest.mark.parametrize(
    ("first", "second", "said"),
    [
        (Filing().pages(), Filing(period_end=date(2023, 12, 31)).pages(), "for 2023-12-31"),
        (Filing().pages(), Filing(issuer="Birch Inc.", figures=OTHER_FIGURES).pages(), "with other figures"),
        (
            [Filing().cover(), *named("Example Corp")],
            [Filing(issuer="Birch Inc.").cover(), *named("Birch Inc.", figures=OTHER_FIGURES)],
            "of Birch Inc.",
        ),
    ],
)
def test_a_file_that_holds_two_reports_says_so_on_every_value(read, first, second, said):
    values = read([*first, *second])
    doubt = f"This file seems to hold two reports: page 6 has statements {said}."
    assert {name: value.text for name, value in values.items() if doubt in value.doubts} == USUAL


def test_an_investee_s_statements_attached_to_a_form_are_no_second_report(read):
    pages = [Filing().cover(), *named("Example Corp"), ["Exhibit 99.1"], *named("Birch LLC", figures=OTHER_FIGURES)]
    assert shown(read(pages)) == USUAL


def test_a_report_that_is_bound_in_twice_is_one_report(read):
    assert shown(read(Filing().pages() * 2)) == USUAL


@pytest.mark.parametrize(
    ("debit", "credit"),
    [("{} Dr", "{} Cr"), ("{}DR", "{}CR"), ("{} (Dr.)", "{} (Cr.)"), ("Dr {}", "Cr {}"), ("{}", "{} CR")],
)
def test_debits_and_credits_stand_for_signs(read, debit, credit):
    pages = Filing(figures={"operating_income": -1290, "net_income": -4600, "eps_diluted": "-1.15"}).pages()
    debits = {"Cost of revenue", "Provision for income taxes", "Cash and cash equivalents", "Inventories"}
    debits |= {"Property and equipment, net", "Total assets"}

    def marked(label, cell):
        form = debit if (label in debits) != ("(" in cell) else credit
        return cell if "share" in label else form.format(cell.strip("$()"))

    for sheet in pages[1:3]:
        sheet.captions = ["($ in millions)"]
        sheet.rows = [
            row if isinstance(row, str) else (row[0], *(marked(row[0], c) for c in row[1:])) for row in sheet.rows
        ]
    losses = dict(zip(PROFITS, ("-1290000000", "-4600000000", "-1.15"), strict=True))
    assert shown(read(pages)) == USUAL | losses


@pytest.mark.parametrize(
    "rows",
    [
        """Revenue | $86,400
        Cost of revenue | 73,500
        Operating loss (income) | (12,900)
        Financial expenses | 1,590
        Loss (income) before taxes | (11,310)
        Taxes on income | 2,710
        Net loss (income) | (8,600)
        Loss (earnings) per share:
        Diluted | (2.15)""",
        """Revenue | $(86,400)
        Cost of revenue | 73,500
        Operating profit | (12,900)
        Finance costs | 1,590
        Profit before tax | (11,310)
        Income tax | 2,710
        Profit for the year | (8,600)
        Diluted earnings per share | 2.15""",
        """Revenue | $86,400
        Cost of revenue | 73,500
        Operating (profit)/loss | (12,900)
        Finance costs | 1,590
        Income tax | 2,710
        (Profit)/loss for the year | (8,600)
        Diluted earnings per share | (2.15)""",
    ],
)
def test_a_profit_in_brackets_is_a_profit_where_costs_and_losses_are_positive(read, rows):
    assert shown(read(with_rows(1, rows))) == USUAL


@pytest.mark.parametrize(
    "rows",
    [
        """Revenue | $500
        Cost of revenue | 1,400
        Operating loss | 900
        Interest expense | 70
        Loss before income taxes | 970
        Income tax | 30
        Net loss | 1,000
        Net loss per share:
        Diluted | 0.25""",
        """Research expenses | $600
        Administrative expenses | 300
        Loss from operations | 900
        Finance costs | 70
        Income tax | 30
        Loss for the year | 1,000
        Basic and diluted loss per share | 0.25""",
        """Revenue | $500
        Cost of revenue | 1,400
        Operating loss | 900
        Income tax | 140
        Loss for the year | 1,040
        Attributable to:
        Owners of the parent | 1,000
        Non-controlling interests | 40
        Diluted earnings per share | 0.25""",
    ],
)
def test_losses_that_are_printed_without_a_sign_are_negative(read, rows):
    values = read(with_rows(1, rows)[:3])
    assert shown(values, *PROFITS) == dict(zip(PROFITS, ("-900000000", "-1000000000", "-0.25"), strict=True))


def test_a_profit_that_is_labelled_a_loss_follows_the_arithmetic_and_is_flagged(read):
    value = read(Filing(labels={"operating_income": "Operating loss"}).pages())["operating_income"]
    assert (value.text, value.needs_attention) == (USUAL["operating_income"], True)


def test_cash_used_in_operations_is_negative_where_its_rows_say_so(read):
    options = {"labels": {"operating_cash_flow": "Net cash used in operating activities"}}
    pages = Filing(figures={"operating_cash_flow": -750}, printed={"operating_cash_flow": "750"}, **options).pages()
    assert read(pages)["operating_cash_flow"].text == "-750000000"


def cash_flows(operating="Net cash provided by operating activities", investing="", financing="", after=""):
    rows = f"""Operating activities:
        Net income | 8,600
        Depreciation | 5,150
        {operating} | 13,750
        Investing activities:
        {investing or "Purchases of property and equipment"} | (4,260)
        Sales of investments | 260
        Net cash used in investing activities | (4,000)
        Financing activities:
        {financing or "Repayments of debt"} | (300)
        Dividends paid | (700)
        Net cash used in financing activities | (1,000)
        {after}"""
    return with_rows(3, rows)


@pytest.mark.parametrize(
    "operating",
    [
        "Net cash provided by operating activities of continuing operations",
        "Net cash from continuing operating activities",
        "Net cash provided by operating activities",
    ],
)
@pytest.mark.parametrize(
    "block",
    [
        "Discontinued operations:\nNet cash provided by operating activities | {} | 310",
        "Discontinued businesses:\nCash flows from operating activities | {} | 310",
        "Cash flows of discontinued operations\nOperating activities | {} | 310",
        "Net cash from operating activities (discontinued operations) | {} | 310",
    ],
)
@pytest.mark.parametrize("amount", ["—", "420"])
def test_the_cash_flow_of_discontinued_operations_is_not_taken_for_the_whole(read, operating, block, amount):
    value = read(cash_flows(operating, after=block.format(amount)))["operating_cash_flow"]
    assert (value.text, value.needs_attention) == (USUAL["operating_cash_flow"], amount != "—")


def test_a_later_block_s_operating_cash_flow_is_passed_over_whatever_its_heading(read):
    block = "Businesses held for sale:\nNet cash provided by operating activities | — | 31"
    values = read(cash_flows("Net cash provided by operating activities - continuing", after=block))
    assert shown(values)["operating_cash_flow"] == USUAL["operating_cash_flow"]


def test_a_statement_as_previously_reported_gives_way_to_the_restated_one(read):
    cover, *sheets = Filing().pages()
    old = Filing(figures=OTHER_FIGURES).income_statement()
    old.captions = ["(As previously reported)", *old.captions]
    assert shown(read([cover, old, *sheets])) == USUAL


def test_figures_as_reported_are_flagged_beside_figures_as_adjusted(read):
    sheets = recast(["2024\nAs reported", "2024\nAs adjusted"], lambda *cells: cells)
    assert "as adjusted" in " ".join(read(sheets)["cash"].doubts)


@pytest.mark.parametrize(
    ("label", "flagged"),
    [
        ("Spending on factories, tooling and equipment", False),
        ("Outlays for plant and machinery", False),
        ("Build-out of data centers", True),
        ("New stores and equipment", True),
    ],
)
def test_capital_expenditure_is_the_investing_outflow_and_not_its_lookalikes(read, label, flagged):
    unpaid = "Non-cash investing activity:\nPurchases of property and equipment | 221"
    pages = cash_flows(investing=label, financing="Payments for property and equipment", after=unpaid)
    value = read(pages)["capital_expenditure"]
    assert (value.text, value.needs_attention) == (USUAL["capital_expenditure"], flagged)


@pytest.mark.parametrize(
    ("below", "wanted"),
    [
        ("Interest expense | 200\nNet revenues | 700", ("700000000", False)),
        ("Less: interest expense | (200)\nRevenues, net of interest expense | 700", ("700000000", False)),
        ("Interest on deposits | 150\nInterest on borrowings | 50\nTotal net revenue | 700", ("700000000", False)),
        ("Funding costs | 200\nNet operating income | 700", ("700000000", False)),
        ("Brokerage fees | 50\nFinancing expense | 150\nNet revenues | 700", ("700000000", False)),
        ("Interest expense | 200\nSalaries | 100\nOperating income | 600", ("900000000", True)),
        ("Interest expense | 200", ("900000000", True)),
    ],
)
def test_a_bank_s_revenue_is_net_of_interest_expense(read, below, wanted):
    rows = f"""Interest on loans | $600
        Fees | 300
        Total revenues | 900
        {below}
        Staff costs | 410
        Income before income taxes | 290
        Income taxes | 60
        Net income | 230"""
    value = read(with_rows(1, rows))["revenue"]
    assert (value.text, value.needs_attention) == wanted


@pytest.mark.parametrize(
    ("cover", "prior", "wanted"),
    [
        (["Annual report"], "1/27/2024", "2025-02-01"),
        (["Annual report for the year ended February 1, 2025"], "2/3/2024", "2025-02-01"),
        (["Annual report for the year ended 2 January 2025"], "2/1/2024", "2025-01-02"),
        (["Annual report", "Approved on 3/28/2025"], "2/3/2024", "2025-02-01"),
        (["Annual report", "Approved on 28/3/2025"], "2/1/2024", "2025-01-02"),
        (["Annual report", "Columbus, Ohio 43004"], "2/3/2024", "2025-02-01"),
        (["Annual report", "Registered in England"], "2/1/2024", "2025-01-02"),
        (["Securities and Exchange Commission", "FORM 10-K", "For the year ended 2/1/2025"], "2/3/2024", "2025-02-01"),
    ],
)
def test_the_order_of_a_date_in_digits_follows_the_other_dates_and_then_the_country(read, cover, prior, wanted):
    values = read([cover, *recast(["2/1/2025", prior], lambda *cells: cells)])
    assert shown(values, "period_end") == {"period_end": wanted}
    assert values["revenue"].period_end.isoformat() == wanted


def test_a_date_whose_order_nothing_decides_is_flagged_with_its_other_reading(read):
    value = read([["Annual report"], *recast(["2/1/2025", "2/3/2024"], lambda *cells: cells)])["period_end"]
    assert (value.text, value.needs_attention, value.runners_up[0].text) == ("2025-01-02", True, "2025-02-01")


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"columns": ["2023", "2022"]}, "is for 2023"),
        ({"captions": ["(in millions of euros)"]}, "seems to be in EUR"),
        ({"captions": ["(in thousands)"]}, "not in the same units"),
    ],
)
def test_a_statement_that_foots_is_still_doubted_for_its_period_currency_or_scale(read, change, said):
    pages = Filing(scale_note="(in millions of U.S. dollars)").pages()
    pages[3] = replace(pages[3], **change)
    values = read(pages)
    assert said in " ".join(values["operating_cash_flow"].doubts)
    assert values["revenue"].doubts == ()


def test_a_lone_column_with_no_date_is_doubted(read):
    pages = Filing().pages()
    rows = [row if isinstance(row, str) else row[:2] for row in pages[3].rows]
    pages[3] = Sheet(pages[3].title, rows=rows, captions=pages[3].captions)
    assert "which period" in " ".join(read(pages)["operating_cash_flow"].doubts)


def test_a_period_that_the_cover_contradicts_is_flagged(read):
    pages = [Filing(period_end=date(2025, 6, 30)).cover(), *Filing().pages()[1:]]
    assert "2025-06-30" in " ".join(read(pages)["period_end"].doubts)


def test_footing_raises_no_confidence_while_the_currency_is_unknown(read):
    values = read(Filing(currency_sign="").pages()[1:])
    assert values["currency"].needs_attention
    assert values["total_assets"].confidence < 0.99


@pytest.mark.parametrize(("page", "kept", "name"), [(1, 5, "eps_diluted"), (2, 8, "total_liabilities")])
def test_a_blank_is_flagged_if_its_statement_breaks_off(read, page, kept, name):
    pages = Filing().pages()
    pages[page].rows = pages[page].rows[:kept]
    value = read(pages)[name]
    assert (value.text, value.absent, value.needs_attention) == (None, False, True)


def test_a_blank_is_unflagged_if_its_statement_was_read_whole(read):
    values = read(Filing(labels=dict.fromkeys(("eps_diluted", "shares", "total_liabilities"))).pages())
    assert shown(values, "eps_diluted", "total_liabilities") == {"eps_diluted": None, "total_liabilities": None}


def test_other_income_is_not_offered_as_revenue(read):
    rows = "Other income | $216\nExploration expense | (916)\nIncome tax | (10)\nLoss for the year | (710)"
    assert read(with_rows(1, rows))["revenue"].text is None
