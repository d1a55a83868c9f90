import pytest

from extraction.fields import FieldType
from extraction.geometry import Box, Spot
from extraction.tables.scale_notes import scale_note_in, whole_units_note


def spot(text):
    return Spot(1, Box(0, 0, 1, 1), text)


@pytest.mark.parametrize(
    ("scale", "texts"),
    [
        (
            10**3,
            ["£'000", "£000s", "Rs.’000", "CHF 000", "(x €1.000)", "NOK 1 000", "TEUR", "T€", "KSEK", "€k", "US$000"],
        ),
        (
            10**3,
            [
                "in Tsd. Euro",
                "en milliers d’euros",
                "Miles de euros",
                "in duizenden euro's",
                "(000's omitted)",
                "RM'000",
            ],
        ),
        (10**3, ["RMB'000", "Amounts in NOK 1000", "ThUS$", "ThCh$"]),
        (10**4, ["RMB ten thousand", "RMB’0,000"]),
        (10**2, ["(Rs. in '00)", "Amount in Rs. hundreds"]),
        (10**6, ["RMB’Million", "RM million", "KShs Mn", "N'm", "MCh$"]),
        (10**5, ["(₹ in Lakhs)", "Rs. in lacs"]),
        (
            10**6,
            [
                "£m",
                "$M",
                "SEK M",
                "MSEK",
                "EURm",
                "in Mio. €",
                "M€",
                "USD mn",
                "(Millions of yen)",
                "2024 €m",
                "R'm",
                "Rm",
            ],
        ),
        (10**7, ["(in ₹ crore)", "Rs. Cr", "₹ in Crs."]),
        (10**9, ["€bn", "in Mrd. EUR", "Billions of yen", "en miles de millones de pesos"]),
    ],
)
def test_a_scale_is_understood_however_it_is_spelt(scale, texts):
    assert {text: (note := scale_note_in(spot(text))) and note.money for text in texts} == dict.fromkeys(texts, scale)


@pytest.mark.parametrize(
    ("text", "money", "count"),
    [
        ("(in millions, except per share data)", 10**6, 10**6),
        ("(In thousands, except share and per share data)", 10**3, 1),
        ("in millions, except shares, which are in thousands", 10**6, 10**3),
        ("(In millions, except number of shares which are reflected in thousands and per share amounts)", 10**6, 10**3),
        ("$ and shares in millions, except per share amounts", 10**6, 10**6),
        ("Shares in thousands; dollars in millions", 10**6, 10**3),
        ("(millions of dollars, thousands of shares)", 10**6, 10**3),
    ],
)
def test_share_counts_have_their_own_scale(text, money, count):
    note = scale_note_in(spot(text))

    assert (note.money, note.count, note.scale_of(FieldType.PER_SHARE)) == (money, count, 1)


@pytest.mark.parametrize(
    "text", ["net of tax of $5 million", "25,000 shares authorised", "We serve millions of customers", "a fine of £3m"]
)
def test_an_amount_in_a_sentence_is_not_a_scale_note(text):
    assert scale_note_in(spot(text), in_prose=True) is None


@pytest.mark.parametrize(
    "text",
    [
        "Duluth, MN",
        "Duluth, MN 55801-0641",
        "Thousand Oaks, CA",
        "Million Dollar Homes",
        "120 Mill Road",
        "(One Billion Shares Authorized)",
        "$1,000.00 Morning News",
        "Receivables, net of allowances of $985 and $1,000",
        "prior to maturity, $1,000 and $500 of the Senior Notes",
    ],
)
def test_a_name_or_an_amount_is_not_worded_as_a_scale_note(text):
    assert scale_note_in(spot(text)) is None


@pytest.mark.parametrize(
    ("text", "scale"),
    [("Sales, millions", 10**6), ("Millions of yen", 10**6), ("Unit: one million yen", 10**6), ("R$ mil", 10**3)],
)
def test_a_short_note_needs_no_introduction(text, scale):
    assert scale_note_in(spot(text)).money == scale


@pytest.mark.parametrize("text", ["(shares in 000's)", "Square feet (in thousands)", "Thousands of barrels"])
def test_a_note_about_a_count_says_nothing_of_money(text):
    note = scale_note_in(spot(text))

    assert (note.count, note.money_stated) == (1000, False)


@pytest.mark.parametrize("text", ["RMB", "RM", "Kshs", "RPM Coatings Inc.", "Mrs Smith", "Own brand"])
def test_a_word_that_spells_a_currency_and_a_letter_is_not_a_scale_note(text):
    assert scale_note_in(spot(text)) is None


@pytest.mark.parametrize(
    "text",
    [
        "For the year ended December 31 (millions of Canadian dollars)",
        "Unaudited, millions of Canadian dollars, except per share amounts",
        "All amounts in Saudi Riyals millions unless otherwise stated",
    ],
)
def test_a_long_note_is_told_from_a_sentence(text):
    assert scale_note_in(spot(text), in_prose=True).money == 10**6


@pytest.mark.parametrize(
    ("text", "scale"),
    [
        ("Expenses on a $10,000 investment", None),
        ("Purchases of $1,000,000 or more", None),
        ("The minimum is $1,000 to open an account", None),
        ("deals as small as $100 million in value", None),
        ("Amounts in NOK 1,000 for the group", 10**3),
        ("USD 1,000 unless otherwise stated", 10**3),
        ("x € 1.000 voor resultaatbestemming 2023", 10**3),
        ("EUR 1,000 Year ended 31 December", 10**3),
    ],
)
def test_a_round_sum_is_told_from_a_unit_that_is_spelt_alike(text, scale):
    assert ((note := scale_note_in(spot(text))) and note.money) == scale


@pytest.mark.parametrize(
    ("scale", "texts"),
    [
        (1, ["(in unità di Euro)", "Unidade monetária: Euro", "Belopp i kr", "(Dalam Rupiah penuh)", "en francs CFA"]),
        (10**3, ["Euro/000", "(€/migliaia)", "(Reais Mil)", "Tkr", "(Dalam ribuan Dolar AS)", "Miles de Ps.", "KDH"]),
        (10**6, ["(milioni di euro)", "R$ milhões", "mnkr", "MSEK där annat ej anges", "Rp juta"]),
        (10**9, ["€ mld", "R$ bilhões", "mil milhões de euros", "Mdkr", "Rp miliar", "Md€"]),
    ],
)
def test_a_note_is_read_in_each_country_s_words(scale, texts):
    notes = {text: scale_note_in(spot(text)) or whole_units_note(spot(text)) for text in texts}

    assert {text: note and note.money for text, note in notes.items()} == dict.fromkeys(texts, scale)


def test_a_currency_alone_means_whole_units():
    assert whole_units_note(spot("(Expressed in Canadian dollars)")).money == 1
    assert whole_units_note(spot("in myriads of dollars")) is None


@pytest.mark.parametrize("text", ["000s omitted", "Thousands unaudited", "EUR 1,000 Note", "NOK 1 000 Notes 2023"])
def test_a_short_note_may_run_into_the_next_heading(text):
    assert scale_note_in(spot(text)).money == 1000


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Share repurchases were as follows (in millions, except number of shares, which are in thousands)", 1000),
        ("Share-based compensation expense was as follows (in millions):", 10**6),
    ],
)
def test_a_sentence_about_shares_may_give_the_scale_of_money(text, count):
    note = scale_note_in(spot(text), in_prose=True)

    assert (note.money, note.money_stated, note.count) == (10**6, True, count)


@pytest.mark.parametrize(
    ("text", "scale"),
    [("Available seat miles (millions)", 10**6), ("Route miles", None), ("(miles)", None), ("En miles", 1000)],
)
def test_miles_are_thousands_only_in_spanish(text, scale):
    assert ((note := scale_note_in(spot(text))) and note.count) == scale
