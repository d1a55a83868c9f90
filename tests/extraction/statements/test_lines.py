"""The three statements, line by line."""

from dataclasses import replace
from decimal import Decimal

import pytest

from extraction.brief import Advice, Brief
from extraction.lessons.kinds import lesson_to_json
from extraction.pages import TextSource
from extraction.run import extract
from extraction.statements.lines.reader import lines_from
from extraction.statements.lines.source import source_of
from extraction.statements.reading import Reading
from extraction.tables.model import StatementKind
from extraction.values import Influence
from tests.extraction.lessons.teaching import Classroom
from tests.filings import REPORT_FIELDS, STATEMENT_TABLES, Filing, Sheet

MILLION = 10**6
INCOME = [
    "Revenue:",
    ("  Products", "61,250", "55,010"),
    ("  Services", "25,150", "22,730"),
    ("    Total revenue", "86,400", "77,740"),
    ("Cost of revenue", "74,115", "66,420"),
    ("Income from affiliates", "615", "290"),
    ("Operating income", "12,900", "11,610"),
    ("Interest expense", "(1,590)", "(1,431)"),
    ("Income before income taxes", "11,310", "10,179"),
    ("Provision for income taxes", "2,710", "2,439"),
    ("Net income", "8,600", "7,740"),
    "Earnings per share:",
    ("  Basic", "2.18", "1.97"),
    ("  Diluted", "2.15", "1.94"),
    "Weighted average shares outstanding:",
    ("  Basic", "3,945,120", "3,929,310"),
    ("  Dilutive effect of awards", "4,100", "60,380"),
    ("  Diluted", "3,949,220", "3,989,690"),
    ("Dividends declared per share", "0.54", "0.50"),
]
CASH_FLOWS = [
    ("Cash and cash equivalents, beginning of year", "2,720", "1,905"),
    "Operating activities:",
    ("  Net income", "8,600", "7,740"),
    ("  Depreciation", "5,150", "4,635"),
    ("  Net cash provided by operating activities", "13,750", "12,375"),
    "Investing activities:",
    ("  Proceeds from disposals", "—", "—"),
    ("  Purchases of property and equipment", "(4,260)", "(3,834)"),
    ("  Acquisitions", "(710)", "(5,639)"),
    ("  Net cash used in investing activities", "(4,970)", "(9,473)"),
    "Financing activities:",
    ("  Dividends paid ($0.54 per share)", "(2,137)", "(1,965)"),
    ("  Shares repurchased", "(13)", "(122)"),
    ("  Net cash used in financing activities", "(2,150)", "(2,087)"),
    ("Net increase in cash and cash equivalents", "6,630", "815"),
    ("Cash and cash equivalents, end of year", "9,350", "2,720"),
    "Supplemental disclosures:",
    ("  Income taxes paid", "2,480", "2,215"),
    ("  Interest paid", "1,515", "1,377"),
]
FILING = Filing()
SHEETS = {
    "income_statement": replace(FILING.income_statement(), rows=INCOME),
    "balance_sheet": FILING.balance_sheet(),
    "cash_flow_statement": replace(FILING.cash_flows(), rows=CASH_FLOWS),
}
NOTES = ["Notes to Consolidated Financial Statements", "The company makes and sells tools in several countries."]


def pages(**changed):
    """Each statement that is named is replaced by a list of pages."""
    return [FILING.cover(), *(page for name, own in SHEETS.items() for page in changed.get(name, [own])), NOTES]


def with_rows(name, rows):
    return pages(**{name: [replace(SHEETS[name], rows=rows)]})


@pytest.fixture
def room(tmp_path):
    with Classroom(tmp_path) as classroom:
        yield classroom


def tables_in(document, doc_type="annual_report", **options):
    return extract(document, doc_type=doc_type, fields=REPORT_FIELDS, tables=STATEMENT_TABLES, **options).tables


def texts(table):
    return [tuple(cell.text for cell in row.cells.values()) for row in table.rows]


def flagged(table):
    return [(row.text("line"), name) for row in table.rows for name, cell in row.cells.items() if cell.doubts]


def line(table, label):
    return next(row for row in table.rows if row.text("line") == label)


def parts(table, label):
    return [(table.rows[index].text("line"), sign) for index, sign in line(table, label).parts]


def test_statements_that_foot_have_every_line_and_no_flag(room):
    tables = tables_in(room.open(pages()))
    for name, table in tables.items():
        printed = [row[0].strip() for row in SHEETS[name].rows if not isinstance(row, str)]
        assert ([row.text("line") for row in table.rows], table.doubts, flagged(table)) == (printed, (), [])
    income, balance, cash = tables.values()
    services = line(income, "Services")
    prior = services.cells["prior_amount"]
    assert (services.section, services.cells["amount"].amount) == (("Revenue:",), 25150 * MILLION)
    assert (prior.amount, prior.period_end.year, prior.months, prior.currency) == (22730 * MILLION, 2023, 12, "USD")
    assert (prior.evidence.figure.text, prior.evidence.row.text) == ("22,730", "Services")
    assert [(row.text("amount"), row.figure_type) for row in income.rows[-6:]] == [
        ("2.18", "per_share"),
        ("2.15", "per_share"),
        ("3945120000", "count"),
        ("4100000", "count"),
        ("3949220000", "count"),
        ("0.54", "per_share"),
    ]
    assert line(cash, "Dividends paid ($0.54 per share)").cells["amount"].amount == -2137 * MILLION
    assert parts(income, "Operating income") == [
        ("Total revenue", 1),
        ("Cost of revenue", -1),
        ("Income from affiliates", 1),
    ]
    assert parts(balance, "Total liabilities and equity") == [
        ("Total liabilities", 1),
        ("Total stockholders' equity", 1),
    ]
    assert parts(balance, "Retained earnings") == []
    assert len(parts(cash, "Net increase in cash and cash equivalents")) == 3
    assert parts(cash, "Net cash used in investing activities")[0] == ("Proceeds from disposals", 1)
    assert parts(cash, "Cash and cash equivalents, end of year")[0] == (CASH_FLOWS[0][0], 1)


@pytest.mark.parametrize(
    ("name", "cut", "headed"),
    [
        ("income_statement", 13, False),
        ("income_statement", 15, True),
        ("income_statement", 16, False),
        ("balance_sheet", 7, False),
        ("cash_flow_statement", 12, False),
        ("cash_flow_statement", 16, True),
        ("cash_flow_statement", 18, False),
    ],
)
def test_a_page_break_loses_no_line(room, name, cut, headed):
    whole = SHEETS[name]

    def first(canvas):
        replace(whole, rows=whole.rows[:cut]).draw(canvas, top=130 + 13 * cut)

    rest = Sheet(rows=whole.rows[cut:], columns=whole.columns if headed else (), spans=whole.spans if headed else ())
    table = tables_in(room.open(pages(**{name: [first, rest]})))[name]
    assert (texts(table), table.doubts, flagged(table)) == (texts(tables_in(room.open(pages()))[name]), (), [])


def test_lines_under_their_total_are_its_parts_and_in_no_later_sum(room):
    under = [("Plant", "30,110", "27,100"), ("Land", "15,020", "13,090"), ("Tools", "5,200", "5,107")]
    rows = list(SHEETS["balance_sheet"].rows)
    rows[4:4] = under
    table = tables_in(room.open(with_rows("balance_sheet", rows)))["balance_sheet"]
    assert parts(table, "Property and equipment, net") == [(label, 1) for label, *_ in under]
    assert (len(parts(table, "Total assets")), parts(table, "Tools"), table.doubts) == (3, [], ())


def test_a_total_that_fails_flags_its_own_lines_in_that_column_and_the_table(room):
    rows = [("  Depreciation", "5,750", "4,635") if row[0] == "  Depreciation" else row for row in CASH_FLOWS]
    table = tables_in(room.open(with_rows("cash_flow_statement", rows)))["cash_flow_statement"]
    assert flagged(table) == [("Net income", "amount"), ("Depreciation", "amount")]
    assert table.doubts == ("The lines above “Net cash provided by operating activities” do not add up to it.",)


@pytest.mark.parametrize(
    ("name", "sheet", "missing", "total"),
    [
        ("cash_flow_statement", SHEETS["cash_flow_statement"], "Acquisitions", "Net cash used in investing activities"),
        (
            "balance_sheet",
            Filing(figures={"minority_equity": 730}, labels={"group_equity": None}).balance_sheet(),
            "Noncontrolling interests",
            "Total liabilities and equity",
        ),
    ],
)
def test_a_missing_line_is_a_doubt_on_the_table(room, name, sheet, missing, total):
    rows = [row for row in sheet.rows if row[0].strip() != missing]
    table = tables_in(room.open(with_rows(name, rows)))[name]
    assert table.doubts == (f"The lines above “{total}” do not add up to it.",)


def test_a_figure_that_became_no_cell_is_a_doubt_on_the_table_and_on_its_blank(room):
    reading = Reading(room.open(pages()), "annual_report")
    source = source_of(reading, StatementKind.CASH_FLOW, {})
    rows = [replace(row, cells=row.cells[1:]) if row.text == "Income taxes paid" else row for row in source.whole.rows]
    source = replace(source, whole=replace(source.whole, rows=tuple(rows)))
    table = lines_from(StatementKind.CASH_FLOW, reading, source, {})
    assert table.doubts == ("The line “Income taxes paid 2,480 2,215” could not be read.",)
    assert flagged(table) == [("Income taxes paid", "amount")]


def test_a_missing_statement_has_no_rows_and_a_guessed_scale_flags_every_amount(room):
    tables = tables_in(room.open(Filing(scale_note="").pages()[:3]))
    assert (tables["cash_flow_statement"].rows, tables["cash_flow_statement"].doubts) == (
        (),
        ("No cash flow statement was found.",),
    )
    balance = tables["balance_sheet"]
    assert [doubt[:20] for doubt in balance.doubts] == ["The scale is a guess"]
    assert {name for _, name in flagged(balance)} == {"amount", "prior_amount"}
    assert len(flagged(balance)) == 2 * len(balance.rows)


def test_a_quarter_is_compared_with_the_same_quarter_a_year_earlier(room):
    quarterly = Filing(form="10-Q")
    rows = [row if isinstance(row, str) else (row[0], row[1], "7", row[2]) for row in INCOME]
    columns = ["December 31,\n2024", "September 30,\n2024", "December 31,\n2023"]
    income = replace(quarterly.income_statement(), rows=rows, columns=columns)
    table = tables_in(room.open([quarterly.cover(), income]), "quarterly_report")["income_statement"]
    assert line(table, "Net income").cells["prior_amount"].amount == 7740 * MILLION


def test_a_wrapped_label_is_whole_and_one_that_may_be_cut_is_flagged(room):
    wrapped = ["Common stock; 900 shares authorized;", ("601 issued at December 31,", "3,357", "3,021"), "2024"]
    rows = [each for row in SHEETS["balance_sheet"].rows for each in (wrapped if row[0] == "Common stock" else [row])]
    rows = [("and equipment, net", *row[1:]) if row[0].startswith("Property") else row for row in rows]
    table = tables_in(room.open(with_rows("balance_sheet", rows)))["balance_sheet"]
    assert line(table, "Common stock; 900 shares authorized; 601 issued at December 31, 2024")
    assert flagged(table) == [("and equipment, net", "line")]


def test_on_a_scan_only_what_arithmetic_or_a_repeat_confirms_is_unflagged(room, monkeypatch):
    document = room.open(pages())
    read_page = document.page
    monkeypatch.setattr(document, "page", lambda number: replace(read_page(number), source=TextSource.OCR))
    income, balance, cash = tables_in(document).values()
    figures = [[label for label, name in flagged(table) if name == "amount"] for table in (income, balance, cash)]
    assert figures == [["Diluted", "Dividends declared per share"], [], ["Income taxes paid", "Interest paid"]]
    assert ("Income from affiliates", "line") in flagged(income)


def brief_of(field, taught, *, suggestion):
    influence = Influence("A lesson.", suggestion, 1, 1)
    return Brief(tuple(Advice(field, lesson_to_json(each), influence) for each in taught.explanations[0].lessons))


@pytest.mark.parametrize("suggestion", [False, True])
def test_the_lines_follow_a_taught_scale_and_are_flagged_as_far_as_its_field_is(room, suggestion):
    filing = Filing(scale_note="").pages()
    brief = brief_of("total_assets", room.correct(filing, "total_assets", 64800 * 1000), suggestion=suggestion)
    run = extract(
        room.open(filing), doc_type="annual_report", fields=REPORT_FIELDS[6:7], tables=STATEMENT_TABLES, brief=brief
    )
    cell = line(run.tables["balance_sheet"], "Inventories").cells["prior_amount"]
    field = run.values["total_assets"]
    assert (cell.amount, cell.doubts, cell.influences) == (Decimal(4608000), field.doubts, field.influences)
    assert bool(cell.doubts) == suggestion


def test_the_lines_follow_a_field_to_a_taught_column_and_say_that_the_others_disagree(room):
    rows = [row if isinstance(row, str) else (*row, *row[:0:-1]) for row in SHEETS["balance_sheet"].rows]
    wide = replace(SHEETS["balance_sheet"], rows=rows, columns=["2024", "2023"] * 2, spans=["Group", "Company"])
    filing = pages(balance_sheet=[wide])
    brief = brief_of("total_assets", room.correct(filing, "total_assets", 58320 * MILLION), suggestion=False)
    table = tables_in(room.open(filing), brief=brief)["balance_sheet"]
    cells = line(table, "Inventories").cells
    assert (cells["amount"].amount, cells["prior_amount"].amount) == (4608 * MILLION, 5120 * MILLION)
    assert table.doubts == cells["amount"].doubts != ()


def test_a_statement_in_an_unknown_language_is_read_where_its_fields_were_taught(room):
    labels = ["Hasilat", "Satislarin maliyeti", "Esas faaliyet kari", "Finansman giderleri", "Vergi oncesi kar"]
    rows = [(label, *row[1:]) for label, row in zip(labels, FILING.income_statement().rows, strict=False)]
    filing = [FILING.cover(), Sheet("Gelir tablosu", ["2024", "2023"], rows, ["(EUR 000)"])]
    assert not tables_in(room.open(filing))["income_statement"].rows
    brief = brief_of("revenue", room.correct(filing, "revenue", 86400 * 1000), suggestion=True)
    table = tables_in(room.open(filing), brief=brief)["income_statement"]
    assert texts(table)[1] == ("Satislarin maliyeti", "73500000", "66150000")
    assert table.doubts
    assert all(row.cells["amount"].doubts and row.cells["amount"].influences for row in table.rows)
