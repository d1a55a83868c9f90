"""Made-up filings in the layouts of forms, spreads and long statements. Each is read rightly and with no flag."""

from dataclasses import replace
from decimal import Decimal

import pytest
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont

from extraction.checks.run import run_checks
from extraction.run import extract
from extraction.tables.reader import tables_on
from tests.filings import REPORT_FIELDS, Sheet, grid, opened, write_pages

INCOME = [
    ("Revenue", 86400),
    ("Cost of sales", -73500),
    ("Operating profit", 12900),
    ("Finance costs", -1590),
    ("Profit before tax", 11310),
    ("Income tax expense", -2710),
    ("Profit for the year", 8600),
]
ASSETS = [
    ("Property, plant and equipment", 50330),
    ("Inventories", 5120),
    ("Cash and cash equivalents", 9350),
    ("Total assets", 64800),
]
CLAIMS = [
    ("Trade payables", 13700),
    ("Borrowings", 27600),
    ("Total liabilities", 41300),
    ("Share capital", 3300),
    ("Retained earnings", 20200),
    ("Total equity", 23500),
    ("Total equity and liabilities", 64800),
]
# In a language that has no vocabulary.
TURKISH = ["Hasilat", "Satislarin maliyeti", "Esas faaliyet kari", "Finansman giderleri", "Vergi oncesi kar"]
TURKISH += ["Vergi gideri", "Donem net kari"]
EARNED = {"revenue": 86400, "operating_income": 12900, "net_income": 8600}
OWNED = {"total_assets": 64800, "total_liabilities": 41300, "total_equity": 23500, "cash": 9350}
DATES = ("31 December 2024", "31 December 2023")
NOTE = "(in thousands of euros)"
COVER = ["Harbour Tools plc", "Annual report for the year ended 31 December 2024"]


def printed(amount, separator=","):
    return (f"({-amount:,})" if amount < 0 else f"{amount:,}").replace(",", separator)


def rows_of(lines, separator=","):
    return [(label, printed(amount, separator), printed(amount * 2, separator)) for label, amount in lines]


def sheet(title, lines, **options):
    return Sheet(title, **{"columns": DATES, "rows": rows_of(lines), "captions": [NOTE], "column_width": 95} | options)


def income(**options):
    return sheet("Income statement", INCOME, **options)


def balance(**options):
    return sheet("Balance sheet", ASSETS + CLAIMS, **options)


@pytest.fixture
def read(tmp_path):
    def read(*pages, size=(612, 792)):
        with opened(write_pages(tmp_path / "filing.pdf", pages, size)) as document:
            return extract(document, doc_type="annual_report", fields=REPORT_FIELDS).values

    return read


@pytest.fixture
def tables(tmp_path):
    def tables(*pages):
        with opened(write_pages(tmp_path / "filing.pdf", pages)) as document:
            return tables_on(document, len(pages))

    return tables


def assert_sure(values, wanted, scale=1000):
    found = {name: (values[name].amount, values[name].doubts) for name in wanted}
    assert found == {name: (Decimal(amount) * scale, ()) for name, amount in wanted.items()}
    assert (values["period_end"].text, values["period_end"].doubts) == ("2024-12-31", ())


@pytest.mark.parametrize(
    "heading",
    [
        "Year ended December\n31, {}",
        "December\n31,\n{}",
        "Year ended 31\nDecember {}",
        "31\nDecember\n{}",
        "31 Decem-\nber {}",
        "31/12/\n{}",
        "31.12.\n{}",
        "{}-\n12-31",
        "01/01/{0} to 31/\n12/{0}",
    ],
)
def test_a_heading_may_wrap_in_the_middle_of_its_date(read, heading):
    rows = [(label, prior, current) for label, current, prior in rows_of(INCOME)]
    values = read(income(columns=[heading.format(2023), heading.format(2024)], rows=rows, column_width=110))
    assert_sure(values, EARNED)


@pytest.mark.parametrize("stranded", [1, 2, 3])
def test_a_title_a_note_and_headings_may_be_stranded_on_the_page_before(read, stranded):
    lines = ["Balance sheet", NOTE, ("", *DATES), *rows_of(ASSETS + CLAIMS)]
    places = (50, -467, -562)
    first = [income(captions=["(in thousands)"]), grid(lines[:stranded], places, top=110), grid(["14"], [300], top=30)]
    values = read(first, grid(lines[stranded:], places))
    assert_sure(values, EARNED | OWNED)
    assert values["cash"].evidence.scale_note.page == (1 if stranded > 1 else 2)


def test_a_title_at_the_top_of_a_page_is_not_stranded_for_being_drawn_last(tables):
    first = [grid([("", *DATES), *rows_of(INCOME)], (50, -467, -562), top=700), grid(["Income statement"], [50])]
    [table] = tables(first, sheet("", ASSETS))
    assert table.kind is None


def test_two_statements_may_stand_side_by_side(read):
    left = grid(["Income statement", NOTE, ("", "2024", "2023"), *rows_of(INCOME)], (30, -230, -290))
    right = grid(["Balance sheet", NOTE, ("", "2024", "2023"), *rows_of(ASSETS + CLAIMS)], (320, -530, -590))
    assert_sure(read(COVER, [left, right]), EARNED | OWNED)


def test_the_halves_of_a_balance_sheet_are_joined_past_the_tables_under_them(read):
    heading = (NOTE, "31/12/2024", "31/12/2023")
    others = [heading, *rows_of([(f"Commitments of kind {kind}", 700) for kind in "ABCDE"])]
    left = grid([heading, *rows_of(ASSETS), "", "", "", "", *others], (30, -230, -290), top=700)
    right = grid([heading, *rows_of(CLAIMS), "", *others], (320, -530, -590), top=700)
    assert_sure(read([grid(["I- Balance sheet"], [270]), left, right]), OWNED)


def test_a_german_balance_sheet_has_bare_totals_and_a_column_called_as_the_notes_are(read):
    def half(side, lines, places):
        rows = [line if isinstance(line, str) else (line[0], "", *rows_of([line], ".")[0][1:]) for line in lines]
        return grid([side, ("in Tausend €", "Anhang", "31.12.2024", "Vorjahr"), *rows], places, top=700)

    fixed = ["Anlagevermögen", ("Sachanlagen", 50000), ("Finanzanlagen", 330), ("", 50330)]
    current = ["Umlaufvermögen", ("Vorräte", 5120), ("Flüssige Mittel", 9350), ("", 14470), ("", 64800)]
    equity = ["Eigenkapital", ("Gezeichnetes Kapital", 3300), ("Bilanzgewinn", 20200), ("", 23500)]
    debts = ["Verbindlichkeiten", ("Anleihen", 27600), ("Sonstige Verbindlichkeiten", 13700), ("", 41300), ("", 64800)]
    left, right = half("Aktiva", fixed + current, (30, -180, -235, -290)), (320, -480, -535, -590)
    values = read([grid(["Bilanz"], [30]), left, half("Passiva", equity + debts, right)])
    assert_sure(values, {"total_assets": 64800, "total_equity": 23500, "cash": 9350})
    assert [each.period_end.year for each in values["cash"].comparatives] == [2023]


def bilingual(way):
    rows = [(own, *row) for own, row in zip(TURKISH, rows_of(INCOME), strict=True)]
    top = ["Gelir tablosu / Income statement", NOTE, ("", "31.12.2024", "31.12.2023")]
    if way == "on both sides":
        return grid([*top, *((own, a, b, label) for own, label, a, b in rows)], (40, -280, -360, 400))
    if way == "in two columns":
        return grid([*top, *((own, a, b, label) for own, label, a, b in rows)], (40, -480, -560, 220))
    lines = {
        "with a slash": lambda own, label, *cells: [(f"{own} / {label}", *cells)],
        "in brackets": lambda own, label, *cells: [(f"{own} ({label})", *cells)],
        "under the figures' line": lambda own, label, *cells: [(own, *cells), label],
        "over the figures' line": lambda own, label, *cells: [label, (own, *cells)],
        "on the figures' line": lambda own, label, *cells: [own, (label, *cells)],
        "round the figures' line": lambda own, label, *cells: [own, ("", *cells), label],
    }[way]
    body = [line for row in rows for line in lines(*row)]
    places = (40, -480, -560)
    return [grid(top, places), grid(body, places, top=695, step=6 if "round" in way else 11)]


@pytest.mark.parametrize(
    "way",
    ["on both sides", "in two columns", "with a slash", "in brackets"]
    + [f"{place} the figures' line" for place in ("under", "over", "on", "round")],
)
def test_a_bilingual_statement_is_read_in_the_language_that_is_known(read, way):
    assert_sure(read(bilingual(way)), EARNED)


@pytest.mark.parametrize("count", [4, 12])
@pytest.mark.parametrize("repeated", ["nothing", "headings", "title"])
def test_a_statement_may_run_over_many_pages(read, count, repeated):
    filler = [(f"Other non-current assets of class {chr(65 + n % 26)}{chr(65 + n // 26)}", 0) for n in range(500)]
    lines = [*ASSETS[:3], *filler[: 44 * (count - 1) - 3], ASSETS[3], *CLAIMS]
    pages = [sheet("Balance sheet", lines[start : start + 44]) for start in range(0, len(lines), 44)]
    bare = {"title": "", "captions": [], "columns": () if repeated == "nothing" else DATES}
    values = read(pages[0], *(page if repeated == "title" else replace(page, **bare) for page in pages[1:]))
    assert_sure(values, OWNED)
    assert values["total_equity"].evidence.figure.page == count


def test_a_form_may_print_whole_pages_of_blank_rows(read):
    blank = [f"Other kind of assets {chr(65 + n % 26)}{chr(65 + n // 26)}" for n in range(44)]
    first = balance(rows=[*rows_of(ASSETS[:2]), *blank[:30], *rows_of([ASSETS[2], ("Other current assets", 0)])])
    last = Sheet(rows=[*blank[:20], *rows_of(ASSETS[3:] + CLAIMS)], column_width=95)
    assert_sure(read(first, Sheet(rows=blank), last), OWNED)


@pytest.mark.parametrize(
    "other",
    [
        {"title": "3. Staff"},
        {"captions": ["The directors were paid these amounts for their work:"]},
        {"columns": ["Land", "Buildings"]},
        {"title": "Order book"},
        {"column_width": 170},
    ],
)
def test_an_undated_table_after_a_statement_does_not_take_its_headings(tables, other):
    first = sheet("", INCOME) if "column_width" in other else income()
    [table] = tables(first, Sheet(**{"rows": rows_of(ASSETS), "column_width": 95} | other))
    assert ([column.year for column in table.columns], table.scale_note) == ([None, None], None)


@pytest.mark.parametrize(
    ("heading", "codes", "place"),
    [
        ("Code", ["2110", "2120", "2200", "2330", "2300", "2410", "2400"], -370),
        ("Kod", ["010", "020", "050", "070", "140", "150", "190"], -370),
        ("Codes", ["70", "60/61", "9901", "65", "9903", "67/77", "9904"], -370),
        ("Account", ["3.01", "3.02", "3.05", "3.06.02", "3.07", "3.08", "3.11"], 30),
        ("", ["4000", "5000", "5900", "7000", "7900", "8000", "9000"], 30),
        ("Ref", ["XB", "RA", "XE", "RM", "XG", "RS", "XI"], 65),
    ],
)
def test_a_column_of_codes_is_neither_figures_nor_part_of_the_labels(read, heading, codes, place):
    rows = [(label, code, *cells) for code, (label, *cells) in zip(codes, rows_of(INCOME), strict=True)]
    lines = ["Income statement", NOTE, ("", heading, "2024", "2023"), *rows]
    values = read(COVER, grid(lines, (80, place, -460, -550)))
    assert_sure(values, EARNED)
    assert values["revenue"].evidence.row.text == "Revenue"


def test_totals_may_stand_above_their_parts(read):
    cash = [("Cash and cash equivalents", 9350), ("  Cash and cash equivalents", 9000), ("  Call deposits", 350)]
    assets = [("Assets", 64800), *ASSETS[:2], *cash]
    claims = [("Equity and liabilities", 64800), ("Equity", 23500), *CLAIMS[3:5], ("Liabilities", 41300), *CLAIMS[:2]]
    sales = [INCOME[0], ("  Sales of goods", 80000), ("  Rendering of services", 6400), *INCOME[1:]]
    assert_sure(read(sheet("Balance sheet", assets + claims), sheet("Income statement", sales)), OWNED | EARNED)


@pytest.mark.parametrize(
    "headings",
    [("N-1", "N"), ("Prior year", "Current year"), ("Exercice\nprécédent", "Exercice"), ("31/12/N-1", "31/12/N")],
)
@pytest.mark.parametrize("dated_on", ["cover", "page"])
def test_columns_may_be_headed_by_their_distance_from_the_reported_year(read, headings, dated_on):
    rows = [(label, prior, current) for label, current, prior in rows_of(INCOME)]
    captions = [NOTE, "For the year ended 31 December 2024"][: 1 + (dated_on == "page")]
    values = read(COVER[: 1 + (dated_on == "cover")], income(columns=headings, rows=rows, captions=captions))
    assert_sure(values, EARNED)
    assert [each.period_end.year for each in values["revenue"].comparatives] == [2023]


def test_relative_headings_are_flagged_if_nothing_gives_the_year(read):
    assert read(income(columns=["N", "N-1"]))["revenue"].doubts


@pytest.mark.parametrize(
    "headings",
    [
        [("", "", "Exercice N", "", "Exercice N-1"), ("ACTIF", "Brut", "Amortissements", "Net", "Net")],
        [("", "", "31/12/2024", "", "31/12/2023"), ("ACTIF", "Brut", "Amort. et dépréc.", "Net", "Net")],
        [
            ("", "", "", "", "31/12/N-1"),
            ("", "", "31/12/N"),
            ("", "", "AMORT et"),
            ("", "BRUT", "DEPREC.", "NET", "NET"),
        ],
    ],
)
def test_the_net_column_is_read_beside_gross_and_depreciation(read, headings):
    assets = [("Immobilisations corporelles", 50330, 9000), ("Stocks", 5120, 400), ("Disponibilités", 9350, 10)]
    rows = [
        (label, *(printed(each, " ") for each in (net + less, less, net, 2 * net)))
        for label, net, less in [*assets, ("TOTAL GENERAL", 64800, 9410)]
    ]
    claims = [("Capital social", 23500), ("Total capitaux propres", 23500), ("Dettes fournisseurs", 41300)]
    top = ["Exercice clos le : 31/12/2024", "BILAN", "(en milliers d'euros)"]
    second = [
        *top,
        ("PASSIF", headings[0][2] or "N", headings[0][4]),
        *rows_of([*claims, ("TOTAL GENERAL", 64800)], " "),
    ]
    first = [*top, *headings, *rows[:2], ("Total actif circulant", "0", "0", "0", "0"), *rows[2:]]
    values = read(grid(first, (40, -320, -400, -480, -560)), grid(second, (40, -480, -560)))
    assert_sure(values, {"total_assets": 64800, "total_equity": 23500, "cash": 9350})


@pytest.mark.parametrize(
    ("before", "after", "scale"),
    [
        (["(in thousands of euros)"], [], 1000),
        (["Presentation currency: Euro", "Level of rounding used in financial statements      In Million"], [], 10**6),
        ([], ["These financial statements are presented in euros, rounded to the", "nearest thousand."], 1000),
        ([], ["The financial statements are presented in euros. All values are rounded to millions."], 10**6),
        ([], ["Der Jahresabschluss wurde in Millionen Euro aufgestellt."], 10**6),
        ([], ["Il bilancio e la presente nota integrativa sono redatti in unità di euro."], 1),
    ],
)
def test_a_scale_may_be_stated_once_for_the_whole_report(read, before, after, scale):
    values = read([*COVER, *before], income(captions=[]), balance(captions=[]), ["1. Basis of preparation", *after])
    assert_sure(values, EARNED | OWNED, scale)
    assert values["revenue"].evidence.scale_note.page == (1 if before else 4)


@pytest.mark.parametrize(
    "said",
    [
        ["Amounts in the notes to the financial statements are presented in thousands."],
        ["The financial statements are presented in euros, and the notes in thousands of euros."],
        ["The financial statements are presented after a charge of $5 million."],
        ["The financial statements are presented in thousands.", "The financial statements are stated in millions."],
    ],
)
def test_what_is_not_plainly_the_scale_of_the_statements_leaves_it_a_guess(read, said):
    assert "scale is a guess" in read(COVER, income(captions=[]), said)["revenue"].doubts[0]


@pytest.mark.parametrize("shown", [True, False])
def test_the_decimal_mark_is_decided_by_the_rest_of_the_document(read, shown):
    prose = ["Sales rose by 4,5 % to 86,4 million, and 1.250.000 shares were issued."] if shown else []
    values = read([*COVER, *prose], income(rows=rows_of(INCOME, ".")))
    assert (values["revenue"].amount == 86400000, not values["revenue"].doubts) == (shown, shown)


@pytest.mark.parametrize("place", [{"captions": ["Works in Karna-", "taka"]}, {"columns": ["Karna-\ntaka", "Goa"]}])
def test_the_end_of_a_wrapped_word_is_not_a_currency(tables, place):
    [table] = tables(sheet("Sales by state", INCOME, **{"captions": []} | place))
    assert table.scale_note is None


@pytest.mark.parametrize("small", [[], [("Other gains", 310), ("Other losses", -310)]])
def test_points_in_the_text_do_not_make_decimals_of_a_statement_s_thousands(read, small):
    prose = ["Sales rose by 4.5% to 86.4 million, and margins by 1.2%."]
    revenue = read([*COVER, *prose], income(rows=rows_of([*INCOME[:4], *small, *INCOME[4:]], ".")))["revenue"]
    assert (revenue.amount == 86400000, not revenue.doubts) == (bool(small), bool(small))


@pytest.mark.parametrize("label", ["{english} {chinese}", "{chinese} {english}"])
def test_a_label_may_run_into_its_translation_in_another_script(read, label):
    registerFont(UnicodeCIDFont("STSong-Light"))
    chinese = ["收入", "销售成本", "经营利润", "财务费用", "税前利润", "所得税", "年度利润"]
    rows = zip(chinese, rows_of(INCOME), strict=True)
    lines = [(label.format(english=english, chinese=own), *cells) for own, (english, *cells) in rows]
    top = [label.format(english="Income statement", chinese="利润表"), NOTE, ("", *DATES)]
    assert_sure(read(grid([*top, *lines], (40, -460, -560), font="STSong-Light")), EARNED)


def test_labels_that_all_wrap_are_not_taken_for_two_languages(tables):
    rows = [line for label, *cells in rows_of(INCOME) for line in (label, ("of the related parties", *cells))]
    [table] = tables(income(rows=rows))
    assert table.rows[0].text == "Revenue of the related parties"


def test_german_accounts_may_have_an_inner_column_and_the_prior_year_in_thousands(read):
    heads = [("", "", "2024", "Vorjahr"), ("", "EUR", "EUR", "TEUR")]
    rows = [
        ("1. Umsatzerlöse", "", "86.400,00", "80"),
        "2. Personalaufwand",
        ("a) Löhne und Gehälter", "60.000,00", "", "58"),
        ("b) soziale Abgaben", "15.090,00", "75.090,00", "14"),
        ("3. Steuern vom Einkommen und vom Ertrag", "", "2.710,00", "2"),
        ("4. Ergebnis nach Steuern", "", "8.600,00", "6"),
        ("5. Jahresüberschuss", "", "8.600,00", "6"),
    ]
    title = "Gewinn- und Verlustrechnung für das Geschäftsjahr vom 1. Januar bis 31. Dezember 2024"
    values = read(grid([title, *heads, *rows], (40, -400, -480, -560)))
    assert_sure(values, {"revenue": 86400, "net_income": 8600}, 1)
    assert [each.amount for each in values["revenue"].comparatives] == [80000]


def test_a_stranded_title_holds_past_a_footer_and_a_running_head(read):
    top = ["Table of Contents", "Harbour Tools plc"]
    ending = grid(["Balance sheet", "At 31 December", "(in millions of euros)"], [250], top=100)
    first = [*top, income(captions=["(in millions)"]), ending, grid(["See accompanying notes.", "F-4"], [290], top=45)]
    second = [*top, balance(captions=[], columns=["2024", "2023"])]
    second[-1].title = ""
    assert_sure(read(first, second), EARNED | OWNED, 10**6)


def test_a_bold_heading_starts_another_table_even_after_a_full_page(tables):
    first = sheet("Income statement", INCOME * 6)
    [table] = tables(first, Sheet("Order book", rows=rows_of(ASSETS), column_width=95))
    assert [column.year for column in table.columns] == [None, None]


@pytest.mark.parametrize(
    "spans",
    [
        [("Three Months Ended September",), ("28,",)],
        [("Three Months Ended September", "Nine Months Ended September"), ("28,", "28,")],
        [("Three Months Ended September", "Nine Months Ended"), ("28,", "September 28,")],
        [("Three Months", "Nine Months"), ("Ended September", "Ended September"), ("28,", "28,")],
    ],
)
def test_a_date_may_wrap_in_a_heading_that_spans_columns(tables, spans):
    count = len(spans[0])

    def centred(canvas):
        for number, line in enumerate(spans):
            for index, text in enumerate(line):
                canvas.drawCentredString(365 + 140 * index, 720 - 10 * number, text)

    lines = [("", *("2024", "2023") * count), *((label, *cells * count) for label, *cells in rows_of(INCOME))]
    [table] = tables([grid(lines, (40, -345, -415, -485, -555), top=718 - 10 * len(spans)), centred])
    ends = [(str(column.period_end), column.months) for column in table.columns]
    assert ends == [(f"{year}-09-28", months) for months in (3, 9)[:count] for year in (2024, 2023)]


def test_the_french_tax_form_has_a_code_before_each_figure(read):
    lines = [("Constructions", "AP", 50330), ("Marchandises", "BT", 5120), ("Disponibilités", "CF", 9350)]
    lines += [("Total actif circulant", "CJ", 14470), ("TOTAL GÉNÉRAL (I à VI)", "CO", 64800)]
    rows = [(a, code, printed(n + 100, " "), "AQ", "100", printed(n, " "), printed(2 * n, " ")) for a, code, n in lines]
    heads = [("", "", "", "", "Exercice N clos le 31/12/2024", "", "N-1")]
    heads += [("", "", "Brut", "", "Amortissements", "Net", "Net"), ("", "", "1", "", "2", "3", "4")]
    first = grid(["BILAN - ACTIF", "(en milliers d'euros)", *heads, *rows], (40, 250, -320, 335, -400, -480, -560))
    assert_sure(read(first), {"total_assets": 64800, "cash": 9350})


def test_rounding_among_the_parts_under_a_total_fails_no_check(tmp_path):
    equity = [("Equity", "23,500", "22,000"), ("Share capital", "23,470", "21,940"), ("Other reserves", "29", "60")]
    rows = [*rows_of(ASSETS), *equity, *rows_of(CLAIMS[:3] + CLAIMS[-1:])]
    with opened(write_pages(tmp_path / "filing.pdf", [balance(rows=rows)])) as document:
        found = extract(document, doc_type="annual_report", fields=REPORT_FIELDS)
    checks = run_checks(found.values, fields=REPORT_FIELDS, doc_type="annual_report", supporting=found.witnesses)
    assert (found.values["total_equity"].amount, [each.message for each in checks if not each.passed]) == (23500000, [])


def test_operating_income_is_taken_after_the_amortisation_of_goodwill(read):
    label = "Operating income {} amortisation of goodwill"
    steps = [(label.format("before"), 13000), ("Amortisation of goodwill", -100), (label.format("after"), 12900)]
    assert_sure(read(sheet("Income statement", [INCOME[0], ("Purchases", -73400), *steps, *INCOME[3:]])), EARNED)
