from dataclasses import replace

import pytest

from extraction.brief import Reach
from extraction.lessons.learn.explanation import Pointer
from extraction.lessons.learn.merging import consensus
from extraction.lessons.sentences import describe_all
from extraction.text.likeness import likeness
from tests.extraction.lessons.teaching import MILLION, approved, report
from tests.filings import Sheet

TAX, NEXT_TAX = 2710 * MILLION, str(3125 * MILLION)
NEXT_YEAR = {"figures": {"tax": 3125}, "prior": {"tax": 2710}}


def income_page(year, rows, note="(in millions)"):
    return Sheet(
        "Consolidated Statements of Income", [str(year), str(year - 1)], rows, [note], spans=["Year Ended December 31,"]
    )


def with_income(year, rows, **options):
    pages = report(year)
    pages[1] = income_page(year, rows, **options)
    return pages


def note(title, year, rows):
    return [title, Sheet("", [str(year), str(year - 1)], rows, ["(in millions)"])]


def test_a_typed_value_teaches_the_same_row_as_a_click(room):
    typed = room.correct(report(), "money", TAX)
    clicked = room.correct(report(), "money", TAX, lambda pdf: Pointer(2, (pdf.search("2,710")[0].box,)))
    assert typed.explanations == clicked.explanations
    sentence = describe_all(typed.explanations[0].lessons, "Tax")
    assert sentence == "Tax is the row “Provision for income taxes” in the income statement."


def test_a_row_is_found_on_another_page_and_at_another_scale(room):
    taught = room.correct(report(), "money", TAX)
    pages = report(2024, scale_note="(in thousands)", figures={"tax": 3_125_400}, prior={"tax": 2_709_800})
    value = room.read([pages[0], ["A letter to shareholders"], *pages[1:]], "money", taught, approved("money", TAX))
    assert (value.text, value.evidence.figure.page, value.doubts) == ("3125400000", 3, ())


@pytest.mark.parametrize("history", [approved("money", TAX), ()], ids=["by its comparative", "by its neighbours"])
def test_a_renamed_row_is_found_and_flagged(room, history):
    taught = room.correct(report(), "money", TAX)
    value = room.read(report(2024, labels={"tax": "Levies"}, **NEXT_YEAR), "money", taught, history)
    assert (value.text, value.needs_attention) == (NEXT_TAX, True)


def test_the_taught_label_stands_when_its_comparative_is_restated(room):
    taught = room.correct(report(), "money", TAX)
    restated = report(2024, figures={"tax": 3125}, prior={"tax": 2655})
    assert room.read(restated, "money", taught, approved("money", TAX)).text == NEXT_TAX


@pytest.mark.parametrize(("printed", "after", "expected"), [("(3,125)", "8,875", 3125), ("415", "12,415", -415)])
@pytest.mark.parametrize("history", [approved("money", TAX), ()], ids=["by its comparative", "by arithmetic"])
def test_a_change_of_sign_convention_is_noticed(room, history, printed, after, expected):
    taught = room.correct(report(), "money", TAX)
    rows = [
        ("Total revenue", "90,000", "86,400"),
        ("Income before income taxes", "12,000", "11,310"),
        ("Provision for income taxes", printed, "(2,710)"),
        ("Net income", after, "8,600"),
    ]
    value = room.read(with_income(2024, rows), "money", taught, history)
    assert (value.text, value.needs_attention) == (str(expected * MILLION), True)


def test_a_label_that_is_printed_twice_is_told_apart_by_its_section(room):
    def sections(sales, cost):
        return {
            "sales": ["Net sales:", ("  Products", sales, "5,150"), ("  Services", "1,300", "1,210")],
            "cost": ["Cost of sales:", ("  Products", cost, "3,020"), ("  Services", "510", "480")],
        }

    ending = [("Income before income taxes", "2,400", "2,300"), ("Net income", "1,900", "1,850")]
    first, second = sections("5,600", "3,340"), sections("6,100", "3,770")
    taught = room.correct(with_income(2023, [*first["sales"], *first["cost"], *ending]), "money", 3340 * MILLION)
    value = room.read(with_income(2024, [*second["cost"], *second["sales"], *ending]), "money", taught)
    assert (value.text, value.doubts) == (str(3770 * MILLION), ())


def test_an_unlabelled_total_is_known_by_its_section(room):
    def rows(a, b, total):
        costs = ["Operating expenses:", ("  Wages", a, "410"), ("  Rent", b, "220"), ("", total, "630")]
        return [("Total revenue", "2,000", "1,900"), *costs, ("Net income", "900", "850")]

    taught = room.correct(with_income(2023, rows("455", "232", "687")), "money", 687 * MILLION)
    assert room.read(with_income(2024, rows("501", "248", "749")), "money", taught).text == str(749 * MILLION)


def test_a_row_in_a_note_is_found_among_notes_with_the_same_label(room):
    def notes(year, leases, pensions):
        return [
            note(
                "Note 7. Leases",
                year,
                [("Amortization", "95", "90"), ("Interest cost", leases, "131"), ("Variable rent", "12", "11")],
            ),
            note(
                "Note 9. Pensions",
                year,
                [
                    ("Service cost", "310", "305"),
                    ("Interest cost", pensions, "402"),
                    ("Return on assets", "(77)", "(70)"),
                ],
            ),
        ]

    taught = room.correct(report(extra_pages=notes(2023, "148", "437")), "money", 437 * MILLION)
    value = room.read(report(2024, extra_pages=[["Risks"], *notes(2024, "152", "461")[::-1]]), "money", taught)
    assert (value.text, value.doubts) == (str(461 * MILLION), ())


def test_a_row_that_leaves_the_statement_is_followed_into_a_note(room):
    taught = room.correct(report(), "money", 5120 * MILLION)
    moved = note(
        "Note 4. Other assets",
        2024,
        [("Inventories, net", "5,480", "5,120"), ("Prepayments", "310", "290"), ("Deposits", "44", "41")],
    )
    pages = report(2024, labels={"inventory": None}, extra_pages=[moved])
    value = room.read(pages, "money", taught, approved("money", 5120 * MILLION))
    assert (value.text, value.needs_attention) == (str(5480 * MILLION), True)


def test_a_row_that_keeps_its_name_in_another_table_is_said_to_have_moved(room):
    taught = room.correct(report(), "money", 5120 * MILLION)
    label = taught.explanations[0].evidence.row.text
    moved = note("Note 4. Other assets", 2024, [(label, "5,480", "5,120"), ("Deposits", "44", "41")])
    pages = report(2024, labels={"inventory": None}, extra_pages=[moved])
    value = room.read(pages, "money", taught, approved("money", 5120 * MILLION))
    assert value.doubts[0].startswith(f"“{label}” was found in a different place")


def test_rivals_are_kept_and_the_value_is_flagged_when_they_part(room):
    taught = room.correct(report(), "money", 8600 * MILLION)
    assert [each.evidence.figure.page for each in taught.explanations] == [2, 4]
    assert not room.read(report(2024), "money", taught).doubts
    pages = report(2024)
    pages[3] = replace(pages[3], rows=[("Net income", "8,745", "7,740"), *pages[3].rows[2:]])
    value = room.read(pages, "money", taught)
    assert value.needs_attention
    assert {value.text, value.runners_up[0].text} == {str(8600 * MILLION), str(8745 * MILLION)}


def test_a_share_count_is_not_confused_with_earnings_per_share_of_the_same_label(room):
    def rows(shares_heading, shares):
        top = [("Total revenue", "9,000", "8,000"), ("Net income", "1,075", "990")]
        return [
            *top,
            "Earnings per share:",
            ("  Diluted", "2.15", "1.98"),
            shares_heading,
            ("  Diluted", shares, "501"),
        ]

    taught = room.correct(with_income(2023, rows("Shares used in earnings per share:", "500")), "count", 500 * MILLION)
    other = with_income(2023, rows("Weighted average shares outstanding:", "498"))
    assert room.read(other, "count", taught, reach=Reach.DOC_TYPE).text == str(498 * MILLION)


def test_an_amount_per_share_in_a_money_field_takes_no_scale(room):
    taught = room.correct(report(), "money", "2.15")
    assert room.read(report(2024, figures={"eps_diluted": "2.40"}), "money", taught, reach=Reach.DOC_TYPE).text == "2.4"


def test_another_issuers_quirk_leaves_a_built_in_value_alone_unless_it_errs_alike(room):
    quirk = room.correct(report(labels={"cash": "Cash at bank", "inventory": "Funds on call"}), "cash", 5120 * MILLION)
    elsewhere = report(labels={"cash": "Liquid funds", "plant": "Funds on call"})
    assert not room.read(elsewhere, "cash", quirk, reach=Reach.DOC_TYPE).influences


def test_a_row_that_issuers_print_with_different_signs_is_not_described_as_reversed(room):
    plain, bracketed = (room.correct(report(printed={"tax": tax}), "money", TAX) for tax in ("2,710", "(2,710)"))
    shared = consensus([(1, bracketed.explanations[0].lessons[0]), (2, plain.explanations[0].lessons[0])], needed=2)
    assert describe_all([shared.lesson], "Tax").endswith("in the income statement, normally as a positive figure.")


def test_a_teams_total_is_not_guessed_at_an_issuer_that_has_nothing_to_add(room):
    def balance(*equity):
        pages = report()
        top = [("Cash and cash equivalents", "9,350", "8,100"), ("Total assets", "64,800", "60,100")]
        rows = [*top, "Liabilities and shareholders' equity:", ("  Total liabilities", "41,300", "40,000"), *equity]
        pages[2] = Sheet("Consolidated Balance Sheets", ["2023", "2022"], rows, ["(in millions)"])
        return pages

    with_minorities = balance(
        ("  Total shareholders' equity", "23,063", "19,700"),
        ("  Noncontrolling interests", "437", "400"),
        ("  Total equity", "23,500", "20,100"),
        ("  Total liabilities and equity", "64,800", "60,100"),
    )
    without = balance(
        ("  Total shareholders' equity", "23,500", "20,100"),
        ("  Total liabilities and shareholders' equity", "64,800", "60,100"),
    )
    taught = room.correct(with_minorities, "total_equity", 23500 * MILLION)
    value = room.read(without, "total_equity", taught, reach=Reach.DOC_TYPE)
    assert (value.text, value.doubts) == (str(23500 * MILLION), ())


@pytest.mark.parametrize(
    ("label", "same", "different"),
    [
        ("Cost of sales", "Total cost of revenues", "Total sales"),
        ("Provision for income taxes", "Income tax expense", "Income before income taxes"),
        ("Long-term debt", "Long-term borrowings, excluding current portion", "Short-term debt"),
        ("Accounts receivable, net", "Trade receivables, net of allowances of $95", "Accounts payable"),
    ],
)
def test_wordings_are_compared_by_meaning(label, same, different):
    assert likeness(label, same) > 0.6 > likeness(label, different)


def capital(year, *rows):
    return [
        Sheet("Regulatory capital", [str(year), str(year - 1)], [*rows, ("Buffers", "310", "290")], ["(in millions)"])
    ]


@pytest.mark.parametrize(
    ("one", "two"),
    [
        ("Tier 1 capital", "Tier 2 capital"),
        ("Class R5", "Class R6"),
        ("3 Years", "10 Years"),
        ("Plant 1", "Plant 2"),
        ("5 largest loans", "10 largest loans"),
    ],
)
def test_a_numbered_row_is_never_taken_unflagged_for_its_neighbour(room, one, two):
    taught = room.correct(capital(2023, (one, "8,120", "7,900"), (two, "1,475", "1,300")), "money", 1475 * MILLION)
    moved = room.read(capital(2024, (f"{two} (note 9)", "1,610", "1,475"), (one, "8,450", "8,120")), "money", taught)
    assert (moved.amount, moved.doubts) == (1610 * MILLION, ())
    gone = room.read(capital(2024, (one, "8,450", "8,120")), "money", taught)
    assert gone.needs_attention
    assert gone.text is None or one in ("Plant 1", "5 largest loans")
