import pytest

from extraction.text.equality import same_text, without_punctuation


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Grey & Partners, Inc.", "GREY AND PARTNERS INC"),
        ("Société Générale®", "Societe Generale"),
        ("Short-Term Bond™ Fund", "Short Term Bond Fund"),
        ("Growth Fund - Class A", "Growth Fund, Class A"),
        ("AA-", "aa−"),
        (None, None),
    ],
)
def test_case_accents_spacing_and_punctuation_do_not_count(one, other):
    assert same_text(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("AA+", "AA-"),
        ("AA", "AA-"),
        ("BBB-/Stable", "BBB/Stable"),
        ("A-1+", "A-1"),
        ("1.5", "15"),
        ("-5", "5"),
        ("(5)", "5"),
        ("1-3 years", "13 years"),
        ("<5%", ">5%"),
        ("$5", "€5"),
        ("007", "7"),
        ("-", "?"),
        ("", None),
    ],
)
def test_signs_and_the_marks_in_numbers_count(one, other):
    assert not same_text(one, other)


@pytest.mark.parametrize(
    ("printed", "bare"),
    [("(“GRP”),", "GRP"), ("Grey, Inc.", "Grey, Inc."), ("Ann Lee.", "Ann Lee"), ("(A) and (B)", "(A) and (B)")],
)
def test_words_from_a_sentence_lose_its_punctuation(printed, bare):
    assert without_punctuation(printed) == bare
