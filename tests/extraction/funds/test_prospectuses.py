import pytest
from reportlab.platypus import FrameBreak, PageBreak

from tests.extraction.funds.typesetting import EXAMPLE, Read, example, heading, table, text, turnover

NOTICE = "Before you invest, you may want to review the prospectus, dated {}, at www.{}/documents."
OPERATING = "Annual Fund Operating Expenses (expenses that you pay each year as a percentage of your investment)"
FEES = [
    ["", "Class A", "Class C", "Class I"],
    ["Management fees", "0.70%", "0.70%", "0.60%"],
    ["Distribution and service (12b-1) fees", "0.25%", "1.00%", "None"],
    ["Other expenses<super>1</super>", "0.31%", "0.31%", "0.21%"],
    ["Total annual fund operating expenses", "1.26%", "2.01%", "0.81%"],
    ["Fee waiver and/or expense reimbursement<super>2</super>", "(0.16)%", "(0.16)%", "(0.06)%"],
    ["Total annual fund operating expenses after fee waiver and/or expense reimbursement", "1.10%", "1.85%", "0.75%"],
]
LOADS = [
    ["", "Class A", "Class C", "Class I"],
    ["Maximum sales charge (load) imposed on purchases (as a percentage of offering price)", "5.75%", "None", "None"],
    ["Maximum deferred sales charge (load) (as a percentage of the amount redeemed)", "1.00%", "1.00%", "None"],
]
RIGHT = {
    "fund_name": "Larkspur Growth Fund",
    "prospectus_date": "2024-03-01",
    "ticker": "LKGAX",
    "management_fee": "0.7",
    "total_expense_ratio": "1.26",
    "net_expense_ratio": "1.1",
    "max_sales_charge": "5.75",
    "portfolio_turnover": "48",
    "expense_example_1y": "681",
}


def cover(
    name="Larkspur Growth Fund", day="March 1, 2024", tickers="Class A (LKGAX), Class C (LKGCX), Class I (LKGIX)"
):
    return [
        heading(f"Summary Prospectus {day}"),
        heading(name, 18),
        text(tickers),
        text(NOTICE.format("March 1, 2024", "larkspurfunds.com")),
        heading("Investment Objective"),
        text("The fund seeks long-term growth of capital."),
    ]


def costs(fees=FEES, loads=LOADS, widths=(300, 60, 60, 60), first_year="$681", **style):
    return [
        heading("Shareholder Fees (fees paid directly from your investment)", 9),
        table(loads, widths, **style),
        heading(OPERATING, 9),
        table(fees, widths, **style),
        text("<super>2</super> The adviser limits total annual fund operating expenses to 1.05% until 2026.", 7),
        *example(first_year, "$288", "$77"),
        *turnover("48%"),
    ]


def with_row(index, *cells):
    return [*FEES[:index], [*cells, *FEES[index][len(cells) :]], *FEES[index + 1 :]]


@pytest.mark.parametrize("valign", ["TOP", "MIDDLE", "BOTTOM"])
@pytest.mark.parametrize("label_width", [300, 190, 120])
def test_figures_may_stand_beside_any_line_of_a_wrapped_label(tmp_path, valign, label_width):
    read = Read(tmp_path, cover() + costs(widths=(label_width, 60, 60, 60), valign=valign))
    assert read.texts == RIGHT
    assert not read.flagged


@pytest.mark.parametrize("rotation", [180, 270])
def test_a_turned_cover_gives_the_same_values(tmp_path, rotation):
    read = Read(tmp_path, cover() + costs(), rotation=rotation)
    assert (read.texts, read.flagged) == (RIGHT, set())


def test_evidence_marks_the_figure_and_its_label_and_other_classes_are_runners_up(tmp_path):
    read = Read(tmp_path, cover() + costs())
    gross = read.values["total_expense_ratio"]
    words = read.document.page(gross.evidence.figure.page).words
    assert [word.text for word in words if gross.evidence.figure.box.contains(*word.box.centre)] == ["1.26%"]
    assert gross.evidence.row.text == "Total annual fund operating expenses"
    assert [value.text for value in gross.runners_up] == ["2.01", "0.81"]


def test_a_page_in_two_columns_keeps_each_table_and_sentence_to_its_own(tmp_path):
    story = costs(widths=(135, 42, 42, 42))
    filler = text("The fund held 3.50% in cash and 12.25% in bonds during the year. " * 12)
    read = Read(tmp_path, [*cover(), *story[:2], filler, FrameBreak(), *story[2:]], columns=2)
    assert read.texts == RIGHT
    assert not read.flagged


@pytest.mark.parametrize("split", [2, 4, 5, 6])
def test_a_table_may_run_on_to_the_next_page_without_its_headings(tmp_path, split):
    story, widths = costs(), (300, 60, 60, 60)
    story[3:4] = [table(FEES[:split], widths), PageBreak(), table(FEES[split:], widths)]
    assert Read(tmp_path, cover() + story).texts == RIGHT


@pytest.mark.parametrize(("valign", "align", "padding"), [("BOTTOM", 1, 4), ("TOP", 2, 4), ("BOTTOM", 1, 2)])
def test_a_transposed_table_has_its_labels_over_the_figures(tmp_path, valign, align, padding):
    rows = [
        [
            "Management Fees",
            "Distribution and Service (12b-1) Fees",
            "Other Expenses",
            "Total Annual Fund Operating Expenses",
            "Fee Waiver",
            "Total Annual Fund Operating Expenses After Fee Waiver",
        ],
        ["0.48%", "None", "0.01%", "0.49%", "(0.04)%", "0.45%"],
    ]
    story = [
        *cover("Larkspur Short Bond ETF", tickers="Larkspur Short Bond ETF | LKSB | NYSE Arca"),
        heading(OPERATING, 9),
        table(rows, [51 + 2 * padding] * 6, valign=valign, align=align, padding=padding),
        *example("$46"),
        *turnover("1,204%"),
    ]
    read = Read(tmp_path, story)
    assert read.texts == {
        "fund_name": "Larkspur Short Bond ETF",
        "prospectus_date": "2024-03-01",
        "ticker": "LKSB",
        "management_fee": "0.48",
        "total_expense_ratio": "0.49",
        "net_expense_ratio": "0.45",
        "portfolio_turnover": "1204",
        "expense_example_1y": "46",
    }
    assert not read.flagged


@pytest.mark.parametrize(
    "label",
    [
        "Net expenses",
        "Net annual operating expenses<super>3</super>",
        "Total Annual Fund Operating Expenses (after fee waivers)",
        "Total annual operating expenses net of waivers",
        "Total Annual Portfolio Operating Expenses with Fee Waiver",
        "Total annual fund operating expenses",
    ],
)
def test_the_total_after_waivers_goes_by_many_names(tmp_path, label):
    assert Read(tmp_path, cover() + costs(with_row(6, label))).texts == RIGHT


def test_figures_may_lack_their_signs_and_leading_zeros(tmp_path):
    bare = [[cell.replace("%", "").replace("0.", ".") for cell in row] for row in FEES]
    loads = [
        LOADS[0],
        ["Maximum front-end sales charge (%) on purchases, as a % of purchase price", "5.75", "None", "None"],
    ]
    assert Read(tmp_path, cover() + costs(bare, loads)).texts == RIGHT


def test_none_is_a_sales_charge_of_zero_and_no_row_is_not_reported(tmp_path_factory):
    loads = [["Sales Charge (Load) Imposed on Purchases", "None", "None", "None"], LOADS[2]]
    with_none = Read(tmp_path_factory.mktemp("none"), cover() + costs(loads=loads, first_year="$112"))
    without = Read(tmp_path_factory.mktemp("absent"), cover() + costs(loads=LOADS[2:], first_year="$112"))
    assert with_none.values["max_sales_charge"].text == "0"
    assert without.values["max_sales_charge"].text is None
    assert not with_none.flagged | without.flagged


def test_years_may_be_rows_and_returns_for_one_year_are_not_costs(tmp_path):
    story = costs()
    story[7] = table([["Years", "A", "C"], ["1", "$681", "$288"], ["3", "937", "615"]], [60, 60, 60])
    story.append(table([["", "1 Year", "5 Years"], ["Return before taxes", "12.40%", "8.15%"]], [200, 60, 60]))
    assert Read(tmp_path, cover() + story).texts == RIGHT


def test_an_example_that_does_not_follow_from_the_fees_is_flagged(tmp_path):
    read = Read(tmp_path, cover() + costs(first_year="$640"))
    assert read.values["expense_example_1y"].text == "640"
    assert read.values["expense_example_1y"].doubts == ("The share class's fees would come to about $681 in a year.",)


def test_a_net_total_that_does_not_follow_from_the_waiver_is_flagged(tmp_path):
    assert "net_expense_ratio" in Read(tmp_path, cover() + costs(with_row(5, "Fee waiver", "(0.36)%"))).flagged


@pytest.mark.parametrize(("printed", "text"), [("1.10%", "1.1"), ("see note", None)])
def test_a_net_total_under_an_unknown_label_is_found_by_arithmetic_and_flagged(tmp_path, printed, text):
    net = Read(tmp_path, cover() + costs(with_row(6, "What you pay", printed))).values["net_expense_ratio"]
    assert (net.text, net.needs_attention) == (text, True)


@pytest.mark.parametrize(
    "front",
    [
        [heading("LKSB", 24), heading("Larkspur Short Bond ETF", 18)],
        [heading("Larkspur Short Bond ETF (LKSB)", 18)],
        [heading("Larkspur Short Bond ETF", 18), text("Principal U.S. Listing Exchange: NYSE Arca, Inc. Ticker: LKSB")],
        [heading("Larkspur Short Bond ETF", 18), text("Shares are listed on Cboe BZX under the symbol “LKSB”.")],
    ],
)
def test_an_exchange_traded_funds_ticker_is_told_from_other_abbreviations(tmp_path, front):
    story = cover()
    story[1:3] = front
    story.append(text("The fund tracks the CRSP Bond Index (the “CBI”) and holds TIPS and MBS (ABS)."))
    assert Read(tmp_path, story + costs()).values["ticker"].text == "LKSB"


def test_a_fund_without_a_ticker_is_given_none(tmp_path):
    story = cover("Larkspur Growth Portfolio", tickers="Class 1 Shares (VIT) of an insurance trust")
    assert Read(tmp_path, story + costs()).values["ticker"].text is None


def test_a_revised_prospectus_keeps_its_original_date_and_offers_the_later(tmp_path):
    day = Read(tmp_path, cover(day="March 1, 2024, as revised July 15, 2024") + costs()).values["prospectus_date"]
    assert (day.text, day.needs_attention, day.runners_up[0].text) == ("2024-03-01", True, "2024-07-15")


@pytest.mark.parametrize(
    "tickers",
    [
        text("Class/Ticker: I/LKGIX; A/LKGAX; C/LKGCX"),
        table([["Class", "I", "A", "C"], ["", "LKGIX", "LKGAX", "LKGCX"]], [50, 60, 60, 60], align=1),
        table([["LKGIX", "Class I"], ["LKGAX", "Class A"], ["LKGCX", "Class C"]], [50, 60], align=0),
    ],
)
def test_the_ticker_is_that_of_the_fee_tables_first_class(tmp_path, tickers):
    front = cover()
    front[2] = tickers
    assert Read(tmp_path, front + costs()).values["ticker"].text == "LKGAX"


@pytest.mark.parametrize(
    ("front", "name"),
    [
        ([heading("LARKSPUR INVESTMENT TRUST", 18), heading("Larkspur Growth Fund", 14)], "Larkspur Growth Fund"),
        ([heading("Larkspur®<br/>Growth and Income<br/>Fund", 24)], "Larkspur Growth and Income Fund"),
        ([heading("The Larkspur Fund of America®", 20)], "The Larkspur Fund of America"),
        ([heading("Larkspur Growth Fund Summary Prospectus", 20)], "Larkspur Growth Fund"),
        ([heading("Larkspur Growth Fund (LKGAX)", 14), text("(formerly Larkspur Value Fund)")], "Larkspur Growth Fund"),
        ([heading("Larkspur 2045 Target Date Fund — Class A Shares", 14)], "Larkspur 2045 Target Date Fund"),
        (
            [heading("Larkspur Funds", 22), heading("Larkspur S&amp;P 500 Index Fund", 16)],
            "Larkspur S&P 500 Index Fund",
        ),
        ([heading("Larkspur ETF Trust", 18), heading("Larkspur Gold Miners ETF", 14)], "Larkspur Gold Miners ETF"),
        ([heading("Larkspur UltraShort Gold", 20)], "Larkspur UltraShort Gold"),
        ([heading("Larkspur Government Cash Reserves", 20)], "Larkspur Government Cash Reserves"),
        ([heading("Larkspur® Contrafund®/LKGAX", 20)], "Larkspur Contrafund"),
        ([heading("Larkspur Growth Fund—Class A", 20)], "Larkspur Growth Fund"),
        ([heading("Larkspur Bond Index Fund ETF Shares", 20)], "Larkspur Bond Index Fund"),
        ([heading("Larkspur Portfolio Bond ETF", 20)], "Larkspur Portfolio Bond ETF"),
    ],
)
def test_the_funds_name_is_told_from_the_covers_other_headings(tmp_path, front, name):
    story = cover()
    story[1:2] = front
    assert Read(tmp_path, story + costs()).values["fund_name"].text == name


def test_a_statutory_prospectus_gives_its_first_fund_only(tmp_path):
    listing = [
        ["Larkspur Bond Fund", "LKBAX", "LKBCX"],
        ["Larkspur Growth Fund", "LKGAX", "LKGCX"],
    ]
    first = costs(FEES[:5], LOADS[2:], first_year="$128")
    story = [
        heading("Prospectus", 20),
        text("March 1, 2024", 12),
        table([["", "Class A", "Class C"], *listing], [200, 60, 60], size=12),
        PageBreak(),
        heading("Contents"),
        table([["Larkspur Growth Fund", "1"], ["Larkspur Bond Fund", "2"]], [200, 30]),
        PageBreak(),
        heading("Growth Fund", 14),
        heading("Investment Objective"),
        *first,
        PageBreak(),
        heading("Bond Fund", 14),
        heading("Investment Objective"),
        *costs()[:-2],
        *turnover("210%"),
    ]
    expected = {name: value for name, value in RIGHT.items() if name not in ("net_expense_ratio", "max_sales_charge")}
    read = Read(tmp_path, story)
    assert read.texts == expected | {"expense_example_1y": "128"}
    assert not read.flagged


@pytest.mark.parametrize(
    ("sentence", "rate", "flagged"),
    [
        (
            "A turnover rate of 100% would mean that all holdings were replaced. The fund's turnover rate was 7.25%.",
            "7.25",
            False,
        ),
        (
            "For the year ended Oct. 31, 2023, the portfolio turnover rate for the Fund was 31 % of its value.",
            "31",
            False,
        ),
        ("The turnover rate was 310%. Without dollar rolls, the turnover rate was 44%.", "310", True),
        ("Because the fund has not yet commenced operations, no portfolio turnover rate is given.", None, False),
        ("Portfolio turnover is shown in the financial highlights.", None, True),
        ("The fund seeks a stable price of $1.00 a share.", None, False),
    ],
)
def test_turnover_is_the_rate_that_was(tmp_path, sentence, rate, flagged):
    value = Read(tmp_path, [*cover(), *costs()[:-2], text(sentence)]).values["portfolio_turnover"]
    assert (value.text, value.needs_attention) == (rate, flagged)


@pytest.mark.parametrize(
    ("name", "site", "family"),
    [
        ("Larkspur Growth Fund", "larkspurfunds.com", "Larkspur"),
        ("Blue Heron Income Fund", "bhfunds.com", "Blue Heron"),
        ("J. Alder Stone Value Fund", "jalderstone.com", "J. Alder Stone"),
        ("Quill Harbor Small Cap Fund", "sec.gov", "Quill Harbor"),
    ],
)
def test_the_family_is_the_brand_that_its_website_spells(tmp_path, name, site, family):
    story = cover(name)
    story[3] = text(NOTICE.format("March 1, 2024", site))
    assert Read(tmp_path, story + costs()).identity.issuer == family


@pytest.mark.parametrize(
    ("name", "provider"),
    [
        ("Larkspur Growth Fund", "teaselbank.com"),
        ("Quill Harbor Value Fund", "quickprospectus.com"),
        ("Quill Harbor Value Fund", "teaselfundservices.com"),
        ("Quill Harbor Value Fund", "quickmail.com"),
    ],
)
def test_a_service_provider_s_site_is_not_the_family_s_however_often_it_is_named(tmp_path, name, provider):
    mentions = text(f"Ask for a copy at www.{provider}, or read it at www.{provider}.")
    assert Read(tmp_path, [*cover(name), mentions, *costs()]).identity.identifiers["website"] == "larkspurfunds.com"


def test_a_fund_under_another_brand_belongs_to_the_family_whose_site_it_names(tmp_path):
    identity = Read(
        tmp_path, [*cover("Teasel Partners Select Fund"), text("Ask Larkspur for a copy."), *costs()]
    ).identity
    assert (identity.issuer, identity.identifiers["website"]) == ("Larkspur", "larkspurfunds.com")


@pytest.mark.parametrize(
    "words",
    [
        "Prospectus for 5,000,000 shares of common stock. Our annual operating expenses rose.",
        f"Annual shareholder report. {EXAMPLE}",
        "Fact sheet. Ongoing charge 0.85%. Read the Key Investor Information Document before you invest.",
    ],
)
def test_other_documents_that_use_the_same_words_are_not_recognised(tmp_path, words):
    assert Read(tmp_path, [heading("Larkspur Growth Fund", 18), text(words)]).identity.doc_type == "other"
