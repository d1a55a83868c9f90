"""One form of each kind teaches all its fields, and the next is read with those lessons."""

from itertools import permutations

import pytest

from extraction.layout.marks import first_page_marks, fit, is_form
from extraction.lessons.forms.boxes import EITHER_ORDER
from tests import form_layouts as layouts
from tests.filings import opened, write_pages
from tests.form_layouts import LAYOUTS

MOVED = (
    {"shift": (-14, 24), "items": 8},
    {"scale": 0.9, "shift": (25, 30), "fax_cover": True},
    {"turn": 90, "items": 1},
)


def texts(values):
    return {name: value.text for name, value in values.items()}


def flagged(values):
    return {name for name, value in values.items() if value.doubts}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_value_is_found_again_on_a_page_that_has_moved_or_has_long_names(form, layout):
    # Two amounts on these may be the same, so only a click can tell which is meant.
    lessons = form(layout).teach(clicked=layout in (layouts.insurance_certificate, layouts.payslip))

    for options in (*MOVED, {"long": True}):
        other = form(layout, **options)
        assert texts(other.read(lessons)) == other.values, options


@pytest.mark.parametrize(
    "layout", [layouts.boxed_invoice, layouts.bill_of_lading, layouts.registration, layouts.tax_return]
)
def test_an_ordinary_form_is_not_flagged(form, layout):
    lessons = form(layout).teach()

    doubts = {doubt for each in form(layout, shift=(-14, 24), items=6).read(lessons).values() for doubt in each.doubts}
    # One form need not show whether the day comes first.
    assert doubts <= {EITHER_ORDER}


@pytest.mark.parametrize(
    ("layout", "empty"),
    [
        (layouts.typewritten_invoice, {"invoice_number", "purchase_order", "carrier", "tax"}),
        (layouts.boxed_invoice, {"purchase_order", "invoice_date", "tax"}),
        (layouts.bill_of_lading, {"booking_number", "export_reference", "vessel", "packages"}),
        (layouts.payslip, {"employee", "department", "gross_pay", "income_tax"}),
        (layouts.registration, {"entity", "home_state", "signatory", "date_signed"}),
        (layouts.tax_return, {"returns", "interest", "business"}),
        (layouts.capital_call, {"amount_due", "bank"}),
    ],
)
def test_an_empty_box_never_gives_the_label_or_the_value_next_door(form, layout, empty):
    lessons, other = form(layout).teach(clicked=True), form(layout, empty=empty)

    assert texts(other.read(lessons)) == other.values


@pytest.mark.parametrize("layout", [layouts.plain_invoice, layouts.stacked_invoice, layouts.german_invoice])
def test_totals_are_followed_to_a_later_page(form, layout):
    lessons, other = form(layout).teach(), form(layout, items=40)

    assert other.document.page_count == 2
    assert texts(other.read(lessons)) == other.values


def test_filled_form_fields_are_read_like_print(form):
    lessons, other = form(layouts.tax_return).teach(), form(layouts.tax_return, fillable=True)

    assert texts(other.read(lessons)) == other.values


def test_a_scans_typewritten_values_are_not_cut_at_their_wide_spaces(form):
    lessons = form(layouts.bill_of_lading).teach("shipper", "consignee", "export_reference", "bill_number")
    scan = form(layouts.bill_of_lading, scanned=True)

    assert texts(scan.read(lessons)) == {name: scan.values[name] for name in lessons}


def test_layouts_are_told_apart_and_each_is_known_whoever_sends_it(form):
    words = {layout: form(layout).words for layout in LAYOUTS}

    assert max(fit(words[one], words[other]).share for one, other in permutations(LAYOUTS, 2)) < 0.5
    for layout in LAYOUTS:
        other = form(layout, scale=0.9, shift=(25, 30), fax_cover=True)
        assert other.filing.is_form and fit(other.words, words[layout]).share > 0.6, layout


def test_a_few_questions_under_long_instructions_make_a_form_and_a_letter_is_none(tmp_path):
    prose = ["Read these instructions with care before you complete any part of what is printed here"] * 20
    questions = [
        "1. Name of applicant",
        "Alder Tools",
        "2. Address",
        "Quay Road",
        "3. Trade",
        "Tools",
        "4. Agent",
        "None",
    ]
    letter = ["Alder Tools", "Quay Road", "Dear shareholder:", *prose, "Yours faithfully", "The board"]

    for name, lines in {"form": prose + questions, "letter": letter}.items():
        with opened(write_pages(tmp_path / f"{name}.pdf", [lines])) as document:
            assert is_form(first_page_marks(document)) == (name == "form")


@pytest.mark.parametrize(
    ("layout", "names"),
    [
        (layouts.boxed_invoice, "invoice_date invoice_number purchase_order terms tax total"),
        (layouts.typewritten_invoice, "invoice_number invoice_date terms total"),
        (layouts.german_invoice, "rechnungsnummer kundennummer netto gesamtbetrag"),
        (layouts.purchase_order, "order_number order_date vendor requisitioner ship_via"),
        (layouts.payslip, "pay_date gross_pay net_pay period_start"),
        (layouts.registration, "entity registered_agent authorized_shares title"),
        (layouts.tax_return, "gross_receipts cost_of_goods_sold total_income"),
        (layouts.trade_confirmation, "trade_date settlement_date cusip net_amount"),
    ],
)
def test_a_layouts_first_form_is_guessed_from_the_names_of_the_fields(form, layout, names):
    first = form(layout)
    guesses = {name: first.guess(name) for name in names.split()}

    assert texts(guesses) == {name: first.values[name] for name in guesses}
    assert flagged(guesses) == guesses.keys()
