from extraction.geometry import Box, Spot
from extraction.values import Evidence, Value
from reviewapp.screens.review.evidence_boxes import marks_of
from tests.reviewapp.screens.filings import address


def test_a_heading_over_two_years_is_lit_only_above_the_figure():
    figure = Spot(1, Box(0.85, 0.3, 0.9, 0.31), "12")
    last_year = Box(0.7, 0.215, 0.75, 0.225)
    heading = Spot(1, Box(0.72, 0.2, 0.9, 0.225), "Year ended December 31, 2024")

    _, column = marks_of(Value("12", evidence=Evidence(figure, column=heading)))

    assert column.box.contains(figure.box.centre[0], 0.22)
    assert column.box.left > last_year.right


def test_a_blank_field_leads_to_the_statement_that_would_print_it(filed, as_reviewer):
    cards = as_reviewer.get(address(filed(labels={"capital_expenditure": None}))).context["panel"].cards

    [blank] = [card for card in cards if card.value.text is None]

    assert [(mark.page, mark.kind) for mark in blank.marks] == [(4, "nearby")]


def test_the_printed_digits_are_told_from_the_zeros_of_the_scale(filed, as_reviewer):
    digits = {card.field.name: card.digits for card in as_reviewer.get(address(filed())).context["panel"].cards}

    assert (digits["revenue"], digits["eps_diluted"]) == (("86,400", ",000,000"), ("2.15", ""))
