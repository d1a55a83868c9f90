from dataclasses import replace

import pytest
from reportlab.platypus import FrameBreak, PageBreak, Table

from extraction.funds.class_names import mention_in
from extraction.funds.share_classes import read_share_classes
from extraction.values import Blank, Origin, Value
from tests.extraction.funds import classes as made
from tests.extraction.funds.classes import BOND, CLASSES, COLUMNS, GROWTH, PERIODS, Class
from tests.extraction.funds.test_key_documents import KIIDS, kiid
from tests.extraction.funds.typesetting import EXAMPLE, Read, heading, table, text

FOUR = A, C, R6, INSTITUTIONAL = CLASSES[GROWTH]
PROSE = "The fund normally invests no less than<br/>80% of its assets"


class Classes(Read):
    def __init__(self, folder, story, **layout):
        super().__init__(folder, story, **layout)
        self.table = read_share_classes(self.document, self.values)
        self.cells = [row.cells for row in self.table.rows]
        self.rows = [tuple(map(row.text, COLUMNS)) for row in self.table.rows]
        self.doubted = {
            (row["share_class"].text, name): cell.doubts
            for row in self.cells
            for name, cell in row.items()
            if cell.doubts
        }


def rows_of(*funds):
    return [each.row(fund) for fund in funds for each in CLASSES[fund]]


def dollars(share_class, *, sold=True):
    return [f"${share_class.cost(years, sold=sold):,}" for years in PERIODS]


def sold_and_held():
    """Each class's name stands over two columns."""
    rows = [
        ["", *(title for each in FOUR for title in (each.title, ""))],
        ["", *["Sell All Shares", "Hold Shares"] * 4],
    ]
    for years, label in PERIODS.items():
        rows.append([label, *(f"${each.cost(years, sold=sold):,}" for each in FOUR for sold in (True, False))])
    printed = table(rows, [50, *[60] * 8], align=1)
    printed.setStyle([("SPAN", (column, 0), (column + 1, 0)) for column in (1, 3, 5, 7)])
    return [printed]


def headings_over_a_page():
    rows = [
        ["", *(each.title for each in FOUR)],
        ["", *["sold"] * 4],
        *zip(PERIODS.values(), *map(dollars, FOUR), strict=True),
    ]
    return [table(rows[:1], [50, *[100] * 4]), PageBreak(), table(rows[1:], [50, *[100] * 4])]


def under_headings():
    rows = [["", *PERIODS.values()]]
    for each in FOUR:
        held, sold = ["no redemption", *dollars(each, sold=False)], ["redemption at end of period", *dollars(each)]
        rows += [[f"{each.title} assuming", *[""] * 4], held, sold] if each.deferred else [[each.title, *sold[1:]]]
    return [table(rows, [150, *[60] * 4])]


def over_a_page():
    rows = [["", *PERIODS.values()], *([each.title, *dollars(each)] for each in FOUR)]
    return [table(rows[:3], [100, *[60] * 4]), PageBreak(), table(rows[3:], [100, *[60] * 4])]


def periods_over_a_page():
    rows = [["", *PERIODS.values()], *([each.title, *dollars(each)] for each in FOUR)]
    return [table(rows[:1], [100, *[60] * 4]), PageBreak(), table(rows[1:], [100, *[60] * 4])]


def title_over_a_page():
    rows = [["", *PERIODS.values()], *([each.title, *dollars(each)] for each in (A, R6, INSTITUTIONAL))]
    rest = [["redemption at end of period", *dollars(C)], ["no redemption", *dollars(C, sold=False)]]
    return [
        table([*rows, ["Class C assuming", *[""] * 4]], [150, *[60] * 4]),
        PageBreak(),
        table(rest, [150, *[60] * 4]),
    ]


def grouped_loads():
    rows = [["", "Class C", "Class A", "All other classes"], [made.LOAD, "None", "5.75%", "None"]]
    return [table([*rows, [made.DEFERRED, "1.00%", "None", "None"]], [250, 70, 70, 70])]


LAYOUTS = {
    "across": dict,
    "down": lambda: {"loads": made.shareholder_fees(FOUR, down=True), "fees": [made.expenses(FOUR, down=True)]},
    "headings from the top": lambda: {"fees": [made.expenses(FOUR, valign="TOP", align=1)]},
    "narrow columns": lambda: {"fees": [made.expenses(FOUR, column=49, padding=1)]},
    "blocks": lambda: {
        "loads": [*made.shareholder_fees(FOUR[:2]), *made.shareholder_fees(FOUR[2:])[1:]],
        "fees": [made.expenses(FOUR[:2]), PageBreak(), made.expenses(FOUR[2:])],
        "example": [made.costs(FOUR[:3], down=False), made.costs(FOUR[3:], down=False)],
    },
    "grouped loads": lambda: {"loads": grouped_loads()},
    "held before sold": lambda: {
        "example": [text("If you hold:"), made.costs([C], sold=False), text("If you sell:"), made.costs(FOUR[::-1])]
    },
    "sold beside held": lambda: {"example": sold_and_held()},
    "sold under a heading": lambda: {"example": under_headings()},
    "example over a page": lambda: {"example": over_a_page()},
    "headings over a page": lambda: {"example": headings_over_a_page()},
    "periods over a page": lambda: {"example": periods_over_a_page()},
    "a title over a page": lambda: {"example": title_over_a_page()},
    "tickers that wrap": lambda: {
        "tickers": text("Class A: LKGAX Class C:<br/>LKGCX Class R6: LKGRX Institutional<br/>Shares: LKGIX")
    },
    "tickers after a caption": lambda: {
        "tickers": text("Class/Ticker " + " ".join(f"{e.name} {e.ticker}" for e in FOUR))
    },
    "tickers first": lambda: {"tickers": text(" ".join(f"{each.ticker} {each.title}" for each in FOUR[::-1]))},
    "tickers under abbreviations": lambda: {
        "tickers": table(
            [["Class:", "Inst", "A", "C", "R6"], ["Ticker:", "LKGIX", "LKGAX", "LKGCX", "LKGRX"]], [55] * 5
        )
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_cover_the_fees_and_the_example_are_joined_by_class_however_they_run(tmp_path, layout):
    read = Classes(tmp_path, made.summary_prospectus(GROWTH, FOUR, **LAYOUTS[layout]()))
    assert read.rows == rows_of(GROWTH)
    assert (read.doubted, read.table.doubts) == ({}, ())
    first = {name: replace(cell, currency=None) for name, cell in read.cells[0].items() if name in read.values}
    assert first.items() <= read.values.items()
    assert read.cells[-1]["expense_example_10y"].currency == "USD"


@pytest.mark.parametrize(
    "titles",
    [
        ("Initial Class", "Service Class", "Service Class 2", "Investor Class"),
        ("Class 529-A", "Class F-1", "Class R-2E", "Class 2"),
        ("529-A", "T", "R-6", "F-3"),
        ("Fund Shares", "Investor A Shares", "Institutional Shares", "Institutional Plus Shares"),
    ],
)
def test_classes_go_by_many_names(tmp_path, titles):
    class Named(Class):
        title = property(lambda self: self.name)

    classes = [Named(**vars(each) | {"name": title}) for each, title in zip(FOUR, titles, strict=True)]
    read = Classes(tmp_path, made.summary_prospectus(GROWTH, classes, example=[made.costs(classes[::-1])]))
    names = [" ".join(word for word in title.split() if word not in ("Class", "Shares")) for title in titles]
    assert read.rows == [replace(each, name=name).row(GROWTH) for each, name in zip(FOUR, names, strict=True)]
    assert (read.doubted, read.table.doubts) == ({}, ())


def test_only_an_all_before_a_letter_names_its_whole_series():
    known = ("A", "R", "R6")
    assert mention_in("All R share classes", known).names == ("R", "R6")
    assert mention_in("Class R Sell All Shares", known).names == ("R",)


@pytest.mark.parametrize("column_ends_after", ["loads", "fees"])
def test_a_page_of_two_columns_is_read_a_column_at_a_time(tmp_path, column_ends_after):
    narrow = {"stub": 95, "column": 41, "size": 6.5, "padding": 1}
    filler = text("The adviser may end the waiver after a year, and may recoup what it has waived. " * 9)
    parts = {"loads": made.shareholder_fees(FOUR, **narrow), "fees": [made.expenses(FOUR, **narrow)]}
    parts[column_ends_after] += [filler, FrameBreak()]
    story = made.summary_prospectus(GROWTH, FOUR, **parts, example=[made.costs(FOUR, down=False, **narrow)])
    read = Classes(tmp_path, story, columns=2)
    assert (read.rows, read.doubted, read.table.doubts) == (rows_of(GROWTH), {}, ())


@pytest.mark.parametrize(
    "beside", [lambda: heading("Principal Investment Strategies", 7), lambda: text(PROSE, 6.5, after=0)]
)
def test_the_page_s_second_column_is_no_part_of_a_fee_table(tmp_path, beside):
    fees = made.expenses(FOUR, stub=95, column=41, size=6.5, padding=1)
    sides = Table([[fees, [beside() for _ in range(6)]]], [267, 273], style=[("VALIGN", (0, 0), (-1, -1), "TOP")])
    read = Classes(tmp_path, made.summary_prospectus(GROWTH, FOUR, fees=[sides]))
    assert (read.rows, read.doubted, read.table.doubts) == (rows_of(GROWTH), {}, ())


def test_a_table_of_contents_on_the_page_before_names_no_class(tmp_path):
    contents = table([["Glossary", "44"], ["Financial highlights", "45"], ["Appendix", "A-1"]], [190, 62])
    fees = table([["Management fees", "0.40%"], ["Total annual fund operating expenses", "0.40%"]], [190, 62])
    section = [text(made.OPERATING), fees, text(EXAMPLE)]
    read = Classes(tmp_path, [*made.cover(BOND, text("Ticker: LKBAX")), contents, PageBreak(), *section])
    assert [row[1:4] for row in read.rows] == [(None, "LKBAX", "0.4")]


def test_a_class_that_only_the_fee_table_names_is_flagged(tmp_path):
    fees = [made.expenses([A, C, R6, replace(INSTITUTIONAL, name="Strategies")])]
    read = Classes(tmp_path, made.summary_prospectus(GROWTH, FOUR, fees=fees))
    assert [name for name, column in read.doubted if column == "share_class"] == ["Strategies"]


def test_tickers_that_may_each_be_the_next_class_s_are_flagged(tmp_path):
    read = Classes(
        tmp_path,
        made.summary_prospectus(
            GROWTH, FOUR, text("LKGAX Class C LKGCX Class R6 LKGRX Institutional Shares<br/><br/><br/>LKGIX")
        ),
    )
    assert all(row["ticker"].needs_attention for row in read.cells[1:3])


def test_of_costs_without_headings_the_nearest_to_the_fees_is_offered(tmp_path):
    costs = [f"${A.cost(10) - 8:,}", f"${A.cost(10):,}"]
    read = Classes(tmp_path, made.summary_prospectus(GROWTH, [A], example=[table([["Cost", *costs]], [60] * 3)]))
    cell = read.cells[0]["expense_example_10y"]
    assert (cell.text, cell.needs_attention) == (str(A.cost(10)), True)


@pytest.mark.parametrize("one_cover", [True, False])
def test_every_fund_of_a_file_is_read_with_its_own_name_and_tickers(tmp_path, one_cover):
    bound = [*made.summary_prospectus(GROWTH, FOUR), PageBreak(), *made.summary_prospectus(BOND, CLASSES[BOND])]
    advisers = table([["Fund", "Management Fee"], [GROWTH, "0.60%"], [BOND, "0.40%"]], [200, 80])
    later = [PageBreak(), text("Annual fund operating expenses lower a $10,000 investment."), advisers]
    read = Classes(tmp_path, [*(made.statutory_prospectus(CLASSES) if one_cover else bound), PageBreak(), *later])
    assert (read.rows, read.doubted, read.table.doubts) == (rows_of(GROWTH, BOND), {}, ())
    evidence = read.cells[-1]["total_expense_ratio"].evidence
    assert (evidence.figure.text, evidence.row.text, evidence.column.text) == (
        "0.52%",
        "Total annual fund operating expenses",
        "Institutional Shares",
    )


@pytest.mark.parametrize(
    ("story", "words"),
    [
        (lambda: made.summary_prospectus(GROWTH, FOUR[:3], made.listed(FOUR)), "lists LKGIX"),
        (lambda: made.summary_prospectus(GROWTH, FOUR, made.listed(FOUR[:3])), "no ticker: Institutional"),
        (lambda: made.summary_prospectus(GROWTH, FOUR[:2], example=[made.costs(FOUR[:3])]), "fee table lacks: R6"),
        (lambda: made.summary_prospectus(GROWTH, FOUR, example=[made.costs(FOUR[1:])]), "example lacks: A"),
        (lambda: made.statutory_prospectus(CLASSES, {GROWTH: made.summary(FOUR)}), "lists LKBAX, LKBIX"),
        (
            lambda: [
                *made.summary_prospectus(GROWTH, FOUR),
                *(PageBreak(), text("Risks"), PageBreak(), heading(made.OPERATING), made.expenses(CLASSES[BOND])),
            ],
            "may not have been read, on page",
        ),
    ],
)
def test_the_table_is_in_doubt_when_its_parts_list_other_classes_or_funds(tmp_path, story, words):
    (doubt,) = Classes(tmp_path, story()).table.doubts
    assert words in doubt


def test_only_the_cells_that_a_check_contradicts_are_flagged(tmp_path):
    class Misprinted(Class):
        gross = R6.gross

    fees = made.expenses([A, C, Misprinted(**vars(R6) | {"management": 50}), INSTITUTIONAL])
    example = made.costs([replace(A, load=450), C, R6, INSTITUTIONAL])
    read = Classes(tmp_path, made.summary_prospectus(GROWTH, FOUR, fees=[fees], example=[example]))
    assert set(read.doubted) == {
        *(("A", name) for name in COLUMNS[-4:]),
        *(("R6", name) for name in ("management_fee", "distribution_fee", "total_expense_ratio")),
    }


def test_a_cost_without_the_deferred_charge_is_flagged_if_one_with_it_has_no_heading(tmp_path):
    example = [made.costs(FOUR, sold=False), table([["If sold", f"${C.cost(1)}"]], [200, 60])]
    read = Classes(tmp_path, made.summary_prospectus(GROWTH, FOUR, example=example))
    assert set(read.doubted) == {("C", "expense_example_1y")}
    assert str(C.cost(1)) in [each.text for each in read.cells[1]["expense_example_1y"].runners_up]


def test_what_a_new_fund_without_classes_leaves_out_is_not_reported(tmp_path):
    fees = [
        ["Management fees", "0.40%"],
        ["Other expenses", "0.00%"],
        ["Total annual fund operating expenses", "0.40%"],
    ]
    parts = {"fees": [table(fees, [300, 60])], "example": [table([["1 Year", "3 Years"], ["$41", "$128"]], [60, 60])]}
    story = made.summary_prospectus("Larkspur Bond ETF", [], text("Ticker: LKBD"), loads=[text("")], **parts)
    read = Classes(tmp_path, story)
    assert read.rows == [("Larkspur Bond ETF", None, "LKBD", "0.4", None, "0.4", None, None, "41", "128", None, None)]
    assert {read.cells[0][name].blank for name in COLUMNS} == {None, Blank.NOT_REPORTED}
    assert (read.doubted, read.table.doubts) == ({}, ())


def test_a_field_that_memory_changed_flags_its_cell(tmp_path):
    read = Read(tmp_path, made.summary_prospectus(GROWTH, FOUR))
    first, second, *_ = read_share_classes(read.document, {"ticker": Value("LKGZX", origin=Origin.MEMORY)}).rows
    assert (first.cells["ticker"].needs_attention, second.cells["ticker"].needs_attention) == (True, False)


def test_a_key_information_document_gives_its_one_class(tmp_path):
    read = Classes(tmp_path, kiid(next(iter(KIIDS))))
    (row,) = read.cells
    assert row["isin"].text
    assert all(row[name] == read.values[name] for name in ("fund_name", "isin", "total_expense_ratio"))
    assert not read.table.doubts


def test_an_umbrella_gives_the_classes_of_its_sub_funds_and_says_that_some_may_be_missing(tmp_path):
    story = [heading("Prospectus", 20), heading("Larkspur Funds", 24), text("A SICAV with several sub-funds")]
    for name, fee in (("Europe Equity Fund", "1.50%"), ("Global Bond Fund", "0.90%")):
        rows = [
            ["Class", "ISIN", "Initial Charge", "Annual Management Fee"],
            ["A", "", "5.00%", fee],
            ["I", "", "–", "0.45%"],
        ]
        rows[1][1], rows[2][1] = (
            ("LU0000000017", "LU0000000025") if "Europe" in name else ("LU0000000033", "LU0000000041")
        )
        story += [PageBreak(), heading(name, 16), text("It invests for growth."), table(rows, [50, 90, 80, 80])]
    read = Classes(tmp_path, story)
    names = ("fund_name", "share_class", "isin", "max_sales_charge", "management_fee")
    assert [tuple(row[name].text for name in names) for row in read.cells] == [
        ("Europe Equity Fund", "A", "LU0000000017", "5", "1.5"),
        ("Europe Equity Fund", "I", "LU0000000025", "0", "0.45"),
        ("Global Bond Fund", "A", "LU0000000033", "5", "0.9"),
        ("Global Bond Fund", "I", "LU0000000041", "0", "0.45"),
    ]
    assert read.identity.doc_type == "fund_prospectus"
    assert "may be missing" in read.table.doubts[0]
