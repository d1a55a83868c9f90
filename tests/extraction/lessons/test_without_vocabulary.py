"""Lessons where no word of the filing is known."""

import subprocess
import sys
from datetime import date

import pytest

from extraction.lessons.learn.explanation import Pointer
from extraction.lessons.month_words import WordedDate, worded_dates
from extraction.text.vocabulary import has_word, switch_off
from tests.filings import Sheet


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("31. joulukuuta 2024", "joulukuuta"),
        ("na dzień 31 grudnia 2024 r.", "grudnia"),
        ("31 de desembre de 2024", "desembre"),
        ("Disyembre 31, 2024", "disyembre"),
        ("2024 m. gruodžio 31 d.", "gruodzio"),
    ],
)
def test_a_date_shows_its_day_and_year_whatever_its_month_is_called(text, word):
    assert worded_dates(text) == [WordedDate(31, word, 2024)]


def test_a_taught_month_is_read_in_the_next_filing(room):
    def cover(day):
        return [["Koivula Oyj", f"Tilikausi päättyi {day.day}. syyskuuta {day.year}", "Julkaistu 2. lokakuuta 2030"]]

    taught = room.correct(cover(date(2023, 9, 30)), "date", "2023-09-30")
    assert room.read(cover(date(2024, 9, 28)), "date", taught).text == "2024-09-28"


def sales(*figures):
    rows = zip(("Hasilat", "Giderler", "Vergi"), figures[::2], figures[1::2], strict=True)
    return [Sheet("Gelir Tablosu", ["2024", "2023"], list(rows), ["bin lira"])]


@pytest.mark.parametrize("order", [1, -1])
def test_a_point_that_parted_thousands_does_so_whether_or_not_the_page_shows_it(room, order):
    unclear = sales("86.413", "81.207", "61.310", "58.002", "2.144", "1.987"), 86_413_000
    clear = sales("986.413", "981.207", "1.061.310", "1.058.002", "944", "887"), 986_413_000
    (first, corrected), (second, right) = (unclear, clear)[::order]
    taught = room.correct(first, "revenue", corrected, Pointer(1))
    assert room.read(second, "revenue", taught).text == str(right)


def test_a_short_figure_typed_with_its_page_teaches_its_row_and_scale(room):
    taught = room.correct(sales("950", "870", "610", "580", "7", "6"), "money", 7000, Pointer(1))
    assert room.read(sales("990", "950", "640", "610", "9", "7"), "money", taught).text == "9000"


def test_a_summary_is_no_rival_to_the_statement_on_the_page_that_was_given(room):
    summary = Sheet("Özet", ["2024", "2023"], [("Toplam gelir", "86 413", "81 207"), ("Personel", "410", "395")])
    pages = [summary, *sales("86 413", "81 207", "61 310", "58 002", "2 144", "1 987")]
    taught = room.correct(pages, "revenue", 86_413_000, Pointer(2))
    assert [each.evidence.figure.page for each in taught.explanations] == [2]


def test_a_language_that_is_switched_off_is_not_known():
    script = (
        "from extraction.text.vocabulary import has_word, switch_off; switch_off('de');"
        "print(has_word('month.12', 'Dezember'), has_word('month.12', 'December'))"
    )
    assert has_word("month.12", "Dezember")
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["False", "True"]
    with pytest.raises(RuntimeError, match="already in use"):
        switch_off("de")
