"""The currency that a report is given."""

import pytest

from tests.filings import Filing


def test_a_dollar_that_the_filing_does_not_explain_is_flagged(read_pages):
    currency = read_pages(Filing().income_statement())["currency"]

    assert (currency.text, currency.needs_attention) == ("USD", True)


def test_a_dollar_is_the_one_that_the_notes_declare(read_pages):
    currency = read_pages(Filing().income_statement(), ["The accounts are presented in Canadian dollars."])["currency"]

    assert (currency.text, currency.needs_attention) == ("CAD", False)


def test_an_issuer_s_name_is_not_its_currency(read_filing):
    assert read_filing(scale_note="Sterling Bancorp", footer="(in millions)")["currency"].text == "USD"


SPANISH = "El directorio presenta los estados y las notas del ejercicio."


@pytest.mark.parametrize(
    ("note", "text", "code"),
    [
        ("(miles de $)", f"{SPANISH} Bogotá, Colombia. Deuda de US$ 5, US$ 6 y US$ 7.", "COP"),
        ("(miles de $)", f"{SPANISH} La moneda de presentación es el peso argentino.", "ARS"),
        ("(miles de $)", f"{SPANISH} Guayaquil, Ecuador.", "USD"),
        ("(En miles de pesos)", f"{SPANISH} Chile. Los bonos, expresados en dólares estadounidenses.", "CLP"),
        ("(En miles de dólares estadounidenses)", f"{SPANISH} Santiago de Chile.", "USD"),
        ("MUS$", f"{SPANISH} Santiago de Chile.", "USD"),
        ("S/ 000", SPANISH, "PEN"),
        ("(en milliers de $)", "Les comptes du groupe et les autres notes. Montréal, Québec.", "CAD"),
        ("(en milliers de FCFA)", "Douala, Cameroun", "XAF"),
        ("(en milliers de dirhams)", "Les comptes du groupe et les autres notes.", "MAD"),
        ("Mkr", "Styrelsen föreslår att vinsten och övriga medel förs från fonden.", "SEK"),
        ("Mkr", "Registered in Oslo, Norway", "NOK"),
        ("R'000", "Annual report", "ZAR"),
        ("R$ mil", "Annual report", "BRL"),
        ("(in migliaia)", "Il bilancio è stato redatto in migliaia di euro.", "EUR"),
        ("(dalam ribuan)", "Laporan keuangan disajikan dalam ribuan Dolar AS.", "USD"),
    ],
)
def test_a_currency_is_decided_by_the_filing_s_words_language_and_country(read_pages, note, text, code):
    currency = read_pages([text], Filing(scale_note=note, currency_sign="").income_statement())["currency"]

    assert (currency.text, currency.needs_attention) == (code, False)


@pytest.mark.parametrize(
    ("note", "text"),
    [("(miles de $)", SPANISH), ("Mkr", "Annual report"), ("(en milliers de FCFA)", "Rapport annuel")],
)
def test_a_shared_sign_that_nothing_decides_is_flagged(read_pages, note, text):
    assert read_pages([text], Filing(scale_note=note, currency_sign="").income_statement())["currency"].needs_attention


def test_a_currency_that_only_the_cover_names_is_a_flagged_guess(read_pages):
    statement = Filing(scale_note="", currency_sign="").income_statement()
    currency = read_pages(["Capitale sociale Euro 260.000"], statement)["currency"]

    assert (currency.text, currency.needs_attention) == ("EUR", True)
