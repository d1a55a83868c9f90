import pytest

from extraction.geometry import Box
from extraction.pages import Word
from extraction.pdf.child.ocr.repair import repaired, respelled

COMMAS = ["Revenue 86,400 77,760", "Costs 73,500 66,150", "Assets 64,800 58,320", "Cash 9,350 8,415"]


def repair(line, page=COMMAS):
    rows = [
        [Word(text, Box(place / 10, 0, place / 10 + 0.05, 0.01)) for place, text in enumerate(each.split())]
        for each in (line, *page)
    ]
    return repaired(rows)[0]


@pytest.mark.parametrize(
    ("read", "meant"),
    [
        ("Tax 2,71O 2,4l9", "Tax 2,710 2,419"),
        ("Tax {2,710] S2,439", "Tax (2,710) $2,439"),
        ("Tax S 2,710 S 2,439", "Tax $ 2,710 $ 2,439"),
        ("Tax 2.710 12.439.100", "Tax 2,710 12,439,100"),
        ("Diluted 2,15 0.125", "Diluted 2.15 0.125"),
        ("Dividend 1.125 0.98", "Dividend 1.125 0.98"),
        ("Note .2016 57,097_ (④)", "Note 2016 57,097 (4)"),
        ("Oil IO 10-K S-1 31.12.2024", "Oil IO 10-K S-1 31.12.2024"),
    ],
)
def test_misread_figures_are_put_right_without_a_doubt(read, meant):
    words = repair(read)
    assert " ".join(word.text for word in words) == meant
    assert not any(word.is_uncertain for word in words)


@pytest.mark.parametrize(
    ("read", "meant"), [("Tax 2,710|", "2,7101"), ("Tax 2,710)", "(2,710)"), ("Equity 2.835", "2,835")]
)
def test_a_guess_is_marked_uncertain(read, meant):
    word = repair(read)[-1]
    assert (word.text, word.is_uncertain) == (meant, True)


def test_separators_follow_the_page_and_stay_when_it_gives_no_clue():
    points = [line.replace(",", ".") for line in COMMAS]
    assert [word.text for word in repair("Umsatz 7,34 18,000", points)] == ["Umsatz", "7,34", "18.000"]
    assert [word.text for word in repair("Aktie 2.15", points)] == ["Aktie", "2,15"]
    assert [word.text for word in repair("Umsatz 18,000 17.500", [])] == ["Umsatz", "18,000", "17.500"]


def test_words_are_respelled_only_into_the_vocabulary():
    assert respelled("Tota1 eamings of Modem Farms, 2010") == "Total earnings of Modem Farms, 2010"
