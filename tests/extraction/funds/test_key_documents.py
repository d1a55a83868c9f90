import pytest
from reportlab.platypus import PageBreak

from tests.extraction.funds.typesetting import Read, heading, table, text

# Title, prescribed sentence, manager, objectives, entry charge, exit charge, ongoing charges, closing date.
KIIDS = {
    "English": (
        "Key Investor Information",
        "This document is about this fund. It is not marketing material.",
        "This fund is managed by Larkspur Fund Managers Limited.",
        "Objectives and investment policy",
        ["Entry charge", "5.00%"], ["Exit charge", "None"], ["Ongoing charges", "1.42%"],
        "This key investor information is accurate as at 12/02/2021.",
    ),
    "German": (
        "Wesentliche Anlegerinformationen",
        "Gegenstand dieses Dokuments ist dieser Fonds. Es handelt sich nicht um Werbematerial.",
        "Der Fonds wird von der Larkspur Kapitalanlagegesellschaft m.b.H. verwaltet.",
        "Ziele und Anlagepolitik",
        ["Ausgabeaufschlag", "max. 5,00 %"], ["Rücknahmeabschlag", "keiner"], ["Laufende Kosten", "1,42 % p.a."],
        "Diese Informationen sind zutreffend und entsprechen dem Stand vom 12. Februar 2021.",
    ),
    "French": (
        "Informations clés pour l'investisseur",
        "Ce document porte sur ce fonds. Il ne s'agit pas d'un document promotionnel.",
        "Cet OPCVM est géré par Larkspur Gestion SAS",
        "Objectifs et politique d'investissement",
        ["Frais d'entrée", "5 % maximum"], ["Frais de sortie", "Néant"], ["Frais courants", "1,42% TTC"],
        "Les informations ici fournies sont exactes et à jour au 12 février 2021.",
    ),
    "Spanish": (
        "Datos fundamentales para el inversor",
        "El presente documento trata de este fondo. No se trata de material de promoción comercial.",
        "Este fondo está gestionado por Larkspur Gestión SGIIC",
        "Objetivos y política de inversión",
        ["Gastos de entrada", "Hasta el 5,00%"], ["Gastos de salida", "Ninguno"], ["Gastos corrientes", "1,42%"],
        "Los presentes datos son exactos a 12 de febrero de 2021.",
    ),
    "Dutch": (
        "Essentiële beleggersinformatie",
        "Dit document gaat over dit fonds. Het is geen marketingmateriaal.",
        "Dit fonds wordt beheerd door Larkspur Beheer B.V.",
        "Doelstellingen en beleggingsbeleid",
        ["Instapvergoeding", "5,00%"], ["Uitstapvergoeding", "Geen"], ["Lopende kosten", "1,42%"],
        "Deze informatie is correct op datum van 12 februari 2021.",
    ),
}  # fmt: skip
MANAGERS = {
    "English": "Larkspur Fund Managers Limited",
    "German": "Larkspur Kapitalanlagegesellschaft m.b.H.",
    "French": "Larkspur Gestion SAS",
    "Spanish": "Larkspur Gestión SGIIC",
    "Dutch": "Larkspur Beheer B.V.",
}
RIGHT = {
    "fund_name": "Larkspur Europa Plus",
    "prospectus_date": "2021-02-12",
    "isin": "LU0123456781",
    "total_expense_ratio": "1.42",
    "max_sales_charge": "5",
}


def kiid(language, *, name=None, isin="ISIN: LU0123456781", entry=None):
    title, sentence, manager, objectives, own_entry, leaving, ongoing, closing = KIIDS[language]
    aside = "Figures for 31.12.2020 show a return of 7,10% against 6,20% for the index."
    rows = [[*(entry or own_entry), aside], [*leaving, ""], [*ongoing, aside]]
    return [
        heading(title, 14),
        text(sentence, 8),
        name or heading("Larkspur Europa Plus", 12),
        text(isin, 8),
        text(manager, 8),
        heading(objectives, 10),
        text("Larkspur Europa Plus: 60% equities, 40% bonds. " * 8, 8),
        PageBreak(),
        table(rows, [130, 130, 250], align=0, valign="MIDDLE", padding=6),
        text(closing, 8),
    ]


@pytest.mark.parametrize("language", KIIDS)
def test_a_kiid_is_read_in_each_language(tmp_path, language):
    read = Read(tmp_path, kiid(language))
    assert read.texts == RIGHT
    assert not read.flagged
    assert read.identity.issuer == MANAGERS[language]


@pytest.mark.parametrize(
    ("row", "charge"),
    [
        (["Ausgabeaufschlag", "keiner"], "0"),
        (["Ausgabeauf- und Rücknahmeabschläge", "3,75 % (z. Zt. 2,50 %)<br/>0,00 %"], "3.75"),
        (["Ausgabeaufschlag: bis zu 4%", ""], "4"),
        (["Ausgabeaufschlag", "Tranche A: 2,50 %"], "2.5"),
        (["Der Ausgabeaufschlag beträgt höchstens 4,25 % des Anteilwerts.", ""], "4.25"),
        (["Ausgabeaufschlag (max.)", "0,125%"], "0.125"),
    ],
)
def test_an_entry_charge_is_the_highest_that_may_be_asked(tmp_path, row, charge):
    assert Read(tmp_path, kiid("German", entry=row)).values["max_sales_charge"].text == charge


@pytest.mark.parametrize(
    "name",
    [
        text("<b>Larkspur Europa Plus</b>, ein Teilfonds des Larkspur SICAV", 9),
        text("<b>Larkspur Europa Plus (der „Fonds“)</b>", 9),
        text("Larkspur Europa Plus - Anteilsklasse R", 12),
        text("Larkspur Europa Plus (A)", 12),
        text("Larkspur Europa Plus, I Class Accumulation Shares", 12),
        text("Larkspur Europa Plus", 8),
    ],
)
def test_the_name_stops_before_its_umbrella_and_share_class(tmp_path, name):
    assert Read(tmp_path, kiid("German", name=name)).values["fund_name"].text == "Larkspur Europa Plus"


@pytest.mark.parametrize(
    ("printed", "isin"),
    [
        ("(ISIN LU 0123 456 781)", "LU0123456781"),
        ("Thesaurierer:LU0123456781/Ausschütter:LU0123456799", "LU0123456781"),
        ("ISIN: LUO123456781", "LU0123456781"),
        ("ISIN: LU0123456782", None),
    ],
)
def test_an_isin_must_pass_its_check_digit(tmp_path, printed, isin):
    value = Read(tmp_path, kiid("German", isin=printed)).values["isin"]
    assert (value.text, value.needs_attention) == (isin, isin is None)


def test_a_logo_is_not_the_funds_name(tmp_path):
    story = [heading("Larkspur Capital", 20), *kiid("German", name=heading("Larkspur Europa Plus", 9))]
    assert Read(tmp_path, story).values["fund_name"].text == "Larkspur Europa Plus"


def kid(entry, valign, currency="EUR"):
    composition = [
        ["Entry costs", entry, "Up to 300 EUR"],
        ["Exit costs", "We do not charge an exit fee for this product.", "0 EUR"],
        [
            "Management fees and other administrative or operating costs",
            "1.42% of the value of your investment per year. This is an estimate based on last year's costs.",
            "138 EUR",
        ],
        ["Transaction costs", "0.21% of the value of your investment per year.", "20 EUR"],
    ]
    over_time = [
        ["", "If you exit after 1 year", "If you exit after 5 years"],
        ["Total costs", f"458 {currency}", f"1,305 {currency}"],
        ["Annual cost impact", "4.6%", "2.3% each year"],
    ]
    return [
        heading("Key Information Document", 16),
        heading("Purpose"),
        text("This document is about this product. It is not marketing material."),
        heading("Product"),
        text("Product name: Larkspur Europa Plus"),
        text("ISIN: LU0123456781"),
        text("Manufacturer: Larkspur Management S.A., www.larkspur.lu"),
        text("Date of production: 12 February 2021"),
        heading("What is this product?"),
        text("The fund was launched on 3 May 2010."),
        PageBreak(),
        table(over_time, [200, 130, 130]),
        table(composition, [130, 300, 90], align=0, valign=valign, padding=6),
    ]


@pytest.mark.parametrize("valign", ["TOP", "MIDDLE"])
@pytest.mark.parametrize(
    ("entry", "charge"),
    [
        ("3.00% of the amount you pay in when entering this investment.", "3"),
        ("These include distribution costs of 3.00% of the amount invested. This is the most that you will pay.", "3"),
        ("We do not charge an entry fee.", "0"),
    ],
)
def test_a_priips_kid_describes_its_costs_in_sentences(tmp_path, entry, charge, valign):
    read = Read(tmp_path, kid(entry, valign))
    assert read.texts == RIGHT | {"max_sales_charge": charge, "expense_example_1y": "458"}
    assert not read.flagged
    assert read.identity.issuer == "Larkspur Management S.A."


@pytest.mark.parametrize("currency", ["PLN", "kr", "HK$"])
def test_a_kid_s_costs_may_be_in_any_currency(tmp_path, currency):
    read = Read(tmp_path, kid("We do not charge an entry fee.", "TOP", currency))
    assert read.texts["expense_example_1y"] == "458"
