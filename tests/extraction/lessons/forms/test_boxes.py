"""Single boxes that are hard to read, each on a page that is otherwise an ordinary form."""

from datetime import date
from decimal import Decimal

from extraction.fields import FieldType
from extraction.lessons.forms.boxes import CUT_OFF, MAY_WRAP, OTHER_SHAPE
from extraction.lessons.forms.regions import is_same_region
from extraction.lessons.kinds import lesson_from_json, lesson_to_json
from extraction.lessons.learn.merging import merged
from tests.form_layouts import boxed_invoice, capital_call, payslip


def among_labels(draw):
    def layout(pen):
        pen.lines(
            40, 600, [f"{word}: n/a" for word in ["Depot", "Route", "Clerk", "Dock", "Seal", "Gate", "Batch", "Driver"]]
        )
        draw(pen)

    return layout


def outcome(other, lessons):
    """By field, whether it is right and whether it is flagged."""
    return {name: (each.text == other.values[name], bool(each.doubts)) for name, each in other.read(lessons).items()}


SURE = (True, False)


def test_a_label_keeps_a_colon_that_stands_apart_and_loses_a_rate_that_varies(form):
    @among_labels
    def page(pen):
        y = pen.row(100 + pen.variant.items * 20, (40, 130, 140), ("Vehicle", ":", pen.code("vehicle", "@@## @###")))
        y = pen.row(y, (40, 130, -300), (f"Levy @ {pen.variant.items}%", ":", pen.money("levy", pen.amount())))
        pen.text(40, y, "Total $: ", pen.money("total", pen.amount()))

    lessons = form(page).teach()

    assert [rule["label"] for rule in lessons.values()] == ["Vehicle:", "Levy @", "Total $:"]
    assert set(outcome(form(page, items=12), lessons).values()) == {SURE}


def test_an_amount_at_the_right_edge_of_its_box_goes_with_the_label_in_the_corner(form):
    @among_labels
    def page(pen):
        pen.row(100, (40, 330, 460), ("Employer", "Tips", "Tax withheld"), size=7)
        pen.row(113, (44, -450, -580), (pen.company(), pen.money("tips", pen.amount(90)), "1.00"), font="Courier")

    first = form(page)

    assert first.guess("tips").text == first.values["tips"]
    assert outcome(form(page), first.teach()) == {"tips": SURE}


def test_a_currency_in_a_box_and_a_typed_signature_are_read_by_their_labels(form):
    def page(code):
        def draw(pen):
            pen.row(100, (40, 110), ("Currency:", pen.fill("currency", code)))
            pen.text(40, 200, "/s/ ", pen.person("signer"))

        return among_labels(draw)

    assert set(outcome(form(page("CHF")), form(page("EUR")).teach()).values()) == {SURE}


def test_a_text_ends_before_whole_words_only(form):
    def page(origin):
        return among_labels(lambda pen: pen.text(40, 100, "Shipped: ", pen.fill("origin", origin), " to order"))

    assert outcome(form(page("Port Townsend")), form(page("Le Havre")).teach()) == {"origin": SURE}


def test_a_point_that_may_mark_thousands_or_decimals_is_flagged(form):
    def page(printed, amount):
        return among_labels(lambda pen: pen.text(40, 100, "Load: ", pen.fill("load", printed, amount, FieldType.COUNT)))

    lessons = form(page("870", "870")).teach()

    assert form(page("1.250", "1250")).read(lessons)["load"].doubts
    assert outcome(form(page("1,250", "1250")), lessons) == {"load": SURE}


def test_a_name_takes_its_second_line_but_never_the_street(form):
    short, long = (form(boxed_invoice, long=each).teach("customer") for each in (False, True))
    wrapped = form(boxed_invoice, long=True)

    assert wrapped.read(short)["customer"].doubts == (MAY_WRAP,)
    assert outcome(wrapped, long) == outcome(form(boxed_invoice), long) == {"customer": SURE}
    assert OTHER_SHAPE in form(boxed_invoice, empty={"customer"}).read(short)["customer"].doubts


def test_a_box_that_has_held_both_words_and_codes_may_hold_either(form):
    def page(terms):
        return among_labels(lambda pen: pen.row(100, (40, 110), ("Terms:", pen.fill("terms", terms))))

    taught = [form(page(each)).teach() for each in ("On receipt", "2/10")]
    both = {"terms": lesson_to_json(merged([lesson_from_json(each["terms"]) for each in taught]))}

    assert outcome(form(page("1/15")), taught[0]) == {"terms": (True, True)}
    assert outcome(form(page("1/15")), both) == {"terms": SURE}


def test_a_value_under_another_value_keeps_its_place_as_a_rival(form):
    first = form(among_labels(lambda pen: pen.lines(300, 100, [pen.company(), pen.person("attention")])))

    assert [each.lessons[0].kind for each in first.explain("attention")] == ["label", "region"]


def test_a_small_figure_in_an_earlier_column_is_not_taken_for_the_total(form):
    def page(quantity):
        def draw(pen):
            pen.row(100, (40, -200, -400), ("Totals:", quantity, pen.money("total", Decimal("812.40") + len(quantity))))

        return among_labels(draw)

    assert outcome(form(page("1,500")), form(page("7")).teach()) == {"total": SURE}


def test_a_value_that_starts_under_an_items_letter_keeps_its_first_word(form):
    def page(name):
        def draw(pen):
            pen.row(100, (40, 54), ("F", "Partner's name"), size=7)
            pen.text(40, 112, pen.fill("partner", name), size=8)

        return among_labels(draw)

    assert outcome(form(page("AB Foods")), form(page("Northern Mills")).teach()) == {"partner": SURE}


def test_the_pages_other_dates_with_dashes_show_whether_the_day_comes_first(form):
    def page(day):
        def draw(pen):
            pen.day = day
            pen.lines(300, 100, [f"Printed {pen.date('', '%d-%m-%y', 14)}"])
            pen.row(100, (40, 110), ("Arrival:", pen.date("arrival", "%d-%m-%y")))

        return among_labels(draw)

    assert outcome(form(page(date(2024, 6, 5))), form(page(date(2024, 3, 3))).teach()) == {"arrival": SURE}


def test_a_payslip_that_spans_two_years_is_no_income_statement(form):
    def page(pen):
        pen.day = date(2023, 12, 20)
        payslip(pen)

    assert {rule["kind"] for rule in form(page).teach("gross_pay", "net_pay", clicked=True).values()} == {"label"}


def test_a_place_is_the_same_though_a_long_name_has_pushed_its_landmarks_down(form):
    short, long = (form(capital_call, long=each).teach("notice_date")["notice_date"] for each in (False, True))

    assert is_same_region(lesson_from_json(short), lesson_from_json(long))


def test_a_long_name_that_runs_into_the_next_label_is_read_up_to_it(form):
    def page(name):
        return among_labels(lambda pen: pen.text(40, 100, "Buyer: ", pen.fill("buyer", name), " Order #"))

    lessons = form(among_labels(lambda pen: pen.text(40, 100, "Buyer: ", pen.fill("buyer", "Alder Toys")))).teach()
    long = form(page("Nettlefold and Daughters Chandlery"))
    long.filing.labels.add("order")
    assert outcome(long, lessons) == {"buyer": SURE}


def test_a_name_whose_end_is_clipped_by_its_box_is_flagged(form):
    def page(name, clipped_at=600):
        def draw(pen):
            pen.canvas.saveState()
            box = pen.canvas.beginPath()
            box.rect(0, 0, clipped_at, 2000)
            pen.canvas.clipPath(box, stroke=0)
            pen.text(40, 100, "Buyer: ", pen.fill("buyer", name))
            pen.canvas.restoreState()

        return among_labels(draw)

    lessons = form(page("Alder Toys")).teach()
    assert form(page("Nettlefold and Daughters Wholesale Xylophones", 190)).read(lessons)["buyer"].doubts == (CUT_OFF,)
