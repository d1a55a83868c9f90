import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.text.labels import core_key, is_a, label_key, without_period
from extraction.text.likeness import likeness

NUMBERED = [
    ("Tier 1 capital", "Tier 2 capital"),
    ("Level 2", "Level 3"),
    ("Class R5", "Class R6"),
    (
        "Class A common stock outstanding at the end of the year",
        "Class B common stock outstanding at the end of the year",
    ),
    ("Tier I capital", "Tier II capital"),
    ("3 Years", "10 Years"),
    ("1-3 years", "13 years"),
    ("30-59 days past due", "60-89 days past due"),
    ("Senior notes due 2030", "Senior notes due 2035"),
    ("Year 1", "Year 2"),
    ("Stufe 2", "Stufe 3"),
    ("Fonds propres de catégorie 1", "Fonds propres de catégorie 2"),
    ("Más de 5 años", "Más de 3 años"),
    ("Niveau 1", "Niveau 2"),
]


@pytest.mark.parametrize(("one", "other"), NUMBERED)
def test_a_number_or_letter_that_says_which_one_makes_another_label(one, other):
    assert label_key(one) != label_key(other)
    assert likeness(one, other) == 0


@pytest.mark.parametrize(("one", "other"), NUMBERED[:6])
def test_the_vocabulary_tells_them_apart_too(one, other):
    assert core_key(one) != core_key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("4.25% notes", "3.50% notes"),
        ("Building 7 rent", "Building 8 rent"),
        ("Q1 dividend", "Q2 dividend"),
        ("Russell 1000 holdings", "Russell 3000 holdings"),
        ("January", "February"),
        ("I Shares", "Shares"),
        ("I Class", "X Class"),
    ],
)
def test_other_numbers_that_are_part_of_a_name_are_kept(one, other):
    assert label_key(one) != label_key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Inventories (note 12)", "INVENTORIES, see Note 7"),
        ("Inventories 12", "Inventories(3)"),
        ("Backlog (Note A1)", "Backlog (Note A2)"),
        ("Backlog C3", "Backlog C4"),
        ("Loans, net of RM45 million allowance", "Loans, net of RM51 million allowance"),
        ("Final dividend 12 cents", "Final dividend 13 cents"),
        ("Treasury stock 45 common shares", "Treasury stock 52 common shares"),
        ("Dividends (R12 per share)", "Dividends (R14 per share)"),
        ("Tax at 25%", "Tax at 23.5%"),
        ("Sales for the 3 months", "Sales for the 6 months"),
        ("Revenue1", "Revenue²"),
        ("IV. Other income", "5.2 Other income"),
        ("A.1) Other income", "120. Other income"),
        ("Note 5 – Debt", "6. Debt"),
        ("U.S. revenue", "US revenue"),
        ("Non-current assets", "Noncurrent assets"),
        ("Receivables, net of allowance of $1,234 and $950 million", "Receivables, net of allowance of $87 and $1.2bn"),
        ("Common stock, issued 45 shares", "Common stock, issued 46 shares"),
        ("Balance at August 30, [year]", "Balance at 1st September [year]"),
        ("Sales, 52 weeks", "Sales, 53 weeks"),
        ("Level 2 (note 4)", "Level2"),
        ("Vorräte (Anhang 14)", "Vorrate (vgl. Tz. 9)"),
        ("Stand am 31. März [year]", "Stand am 30. Juni [year]"),
        ("Activos no corrientes (véase Nota 7)", "Activos no corrientes"),
        ("Solde au 31 décembre [year]", "Solde au 30 juin [year]"),
        ("Voorraden (toelichting 3)", "Voorraden"),
    ],
)
def test_what_changes_from_filing_to_filing_does_not_count(one, other):
    assert label_key(one) == label_key(other)


@given(st.sampled_from([label for pair in NUMBERED for label in pair]), st.integers(1, 99), st.integers(1, 10**9))
def test_no_note_or_amount_changes_a_label(label, note, amount):
    assert label_key(f"{label.upper()} (note {note})") == label_key(label)
    assert label_key(f"{label}, net of ${amount:,}") == label_key(f"{label}, net of $1")


@pytest.mark.parametrize(
    ("label", "same", "different"),
    [
        ("Kurzfristige Forderungen", "Forderungen, kurzfristig", "Langfristige Forderungen"),
        ("Résultat avant impôts", "Bénéfice avant impôts", "Résultat après impôts"),
        ("Total activos corrientes", "Activo corriente", "Total activos no corrientes"),
        ("Kortlopende vorderingen", "Totaal kortlopende vorderingen", "Langlopende vorderingen"),
    ],
)
def test_labels_are_compared_by_meaning_in_every_language(label, same, different):
    assert likeness(label, same) > 0.6 > likeness(label, different)


def test_the_vocabulary_knows_a_label_without_its_numbering_and_asides():
    assert is_a("cash.exact", "II. Cash and cash equivalents (including $12 held abroad) 14")
    assert is_a("fund_years.1", "1 Year") and not is_a("fund_years.1", "10 Years")


def test_a_columns_quarter_moves_on_but_its_years_do_not():
    assert without_period("Q3 [year], 9 months") == without_period("Q2 [year], 6 months")
    assert without_period("3 Years") == "3 years"
    assert without_period("HY23 March") == without_period("HY24 June")
