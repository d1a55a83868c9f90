"""Abbreviations of a scale whose meaning depends on the filing."""

import pytest

from extraction.statements.scale_evidence import has_guessed_scale
from tests.extraction.lessons.teaching import Classroom
from tests.extraction.statements.test_scale_evidence import click
from tests.filings import Sheet, write_pages

WORDS = {
    "en": ("Consolidated Statement of Income", "Revenue", "Income taxes", "Net income"),
    "bank": ("Consolidated Statement of Income", "Revenue", "Net interest income", "Income taxes", "Net income"),
    "es": ("Estado de resultados", "Ingresos", "Impuesto a las ganancias", "Utilidad neta"),
    "fr": ("Compte de résultat", "Chiffre d'affaires", "Impôts sur le résultat", "Résultat net"),
    "pt": ("Demonstração do resultado", "Receita líquida", "Imposto de renda", "Lucro líquido do exercício"),
    "id": ("Laporan laba rugi", "Pendapatan", "Beban pajak", "Laba tahun berjalan"),
}
PROSE = {
    "es": "El directorio presenta los estados y las notas del ejercicio.",
    "fr": "Les comptes du groupe et les autres notes pour l'exercice.",
    "pt": "As contas do grupo e dos outros negócios em 2024.",
    "id": "Laporan dan catatan yang disusun untuk pemegang saham dari perseroan.",
}


@pytest.fixture
def read_revenue(read_pages):
    def read(language, unit, *cover, caption=""):
        title, *labels = WORDS[language]
        rows = [(label, f"{412634 - 91111 * n}", f"{398120 - 90101 * n}") for n, label in enumerate(labels)]
        statement = Sheet(title, [f"2024\n{unit}", f"2023\n{unit}"], rows, [caption])
        return read_pages([PROSE.get(language, "Annual report"), *cover], statement)["revenue"]

    return read


@pytest.mark.parametrize(
    ("language", "unit", "cover", "power"),
    [
        ("es", "M$", "Santiago de Chile", 3),
        ("es", "MUS$", "Santiago de Chile", 3),
        ("es", "MUSD", "RUT 96.500.100-2", 3),
        ("es", "MM$", "Santiago de Chile", 6),
        ("es", "M€", "Madrid", 6),
        ("es", "MUSD", "Madrid", 6),
        ("es", "US$ mil", "Lima", 3),
        ("fr", "M$", "Montréal", 6),
        ("pt", "€ mil", "Lisboa", 3),
        ("pt", "R$ mi", "São Paulo", 6),
        ("pt", "R$ bi", "São Paulo", 9),
        ("id", "Rp M", "Jakarta", 9),
        ("en", "MCh$", "Santiago, Chile", 6),
        ("en", "RM mil", "Kuala Lumpur, Malaysia", 6),
        ("en", "$M", "Incorporated in Delaware", 6),
        ("en", "$M", "Amounts are in $M, and shares in thousands", 6),
        ("en", "$M", "Sales $M Salary $K", 6),
        ("bank", "$M", "Listed on the ASX in Australia", 6),
    ],
)
def test_the_language_and_country_decide(read_revenue, language, unit, cover, power):
    revenue = read_revenue(language, unit, cover)

    assert (revenue.amount, has_guessed_scale(revenue)) == (412634 * 10**power, False)


@pytest.mark.parametrize(
    ("language", "unit", "cover"),
    [
        ("es", "M$", "Sociedad anónima"),
        ("es", "COP MM", "Bogotá, Colombia"),
        ("pt", "m€", "Lisboa"),
        ("en", "M$", "Santiago, Chile"),
        ("en", "$M", "Loans were up $45MM"),
        ("bank", "$M", "Member FDIC"),
    ],
)
def test_an_abbreviation_that_nothing_decides_is_flagged(read_revenue, language, unit, cover):
    assert any("may mean" in doubt for doubt in read_revenue(language, unit, cover).doubts)


@pytest.mark.parametrize(
    ("language", "unit", "cover", "caption", "power"),
    [
        ("es", "M$", "M$: miles de pesos", "", 3),
        ("es", "M$", "Santiago de Chile. Cifras en millones de pesos (M$)", "", 6),
        ("es", "M$", "", "(En miles de pesos)", 3),
        ("es", "COP MM", "Colombia. COP MM: miles de millones de pesos", "", 9),
        ("bank", "$M", "Member FDIC", "(Dollars in thousands)", 3),
        ("en", "$M", "$M = thousands of dollars", "", 3),
    ],
)
def test_the_filing_s_own_definition_comes_first(read_revenue, language, unit, cover, caption, power):
    revenue = read_revenue(language, unit, cover, caption=caption)

    assert (revenue.amount, has_guessed_scale(revenue)) == (412634 * 10**power, False)


@pytest.mark.parametrize(("word", "power"), [("million", 3), ("billion", 6)])
def test_amounts_that_the_text_quotes_decide(read_revenue, word, power):
    revenue = read_revenue("bank", "$M", "Member FDIC", f"Revenue rose to $412.6 {word} from $398.1 {word}.")

    assert (revenue.amount, has_guessed_scale(revenue)) == (412634 * 10**power, False)


@pytest.mark.parametrize(
    ("language", "sentence", "amount"),
    [
        ("pt", "A multa foi de R$ 450 mil no ano.", 450_000),
        ("es", "La multa fue de US$ 450 mil en el año.", 450_000),
        ("es", "En Chile la multa fue de MUSD 450 en el año.", 450_000),
        ("en", "The fine was RM 450 mil in the year.", 450_000_000),
    ],
)
def test_a_clicked_amount_in_a_sentence_is_read_in_the_filing_s_language(tmp_path, language, sentence, amount):
    path = write_pages(tmp_path / "filing.pdf", [[PROSE.get(language, ""), sentence]])

    assert click(path, "450").amount == amount


def test_a_taught_amount_in_a_sentence_is_read_in_the_filing_s_language(tmp_path):
    def pages(amount):
        return [[PROSE["pt"], f"A multa aplicada pelo regulador foi de R$ {amount} durante o ano."]]

    with Classroom(tmp_path) as room:
        taught = room.correct(pages("1,25 milhões"), "money", 1_250_000)

        assert room.read(pages("450 mil"), "money", taught).amount == 450_000
