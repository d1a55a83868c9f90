"""Single boxes that are hard to read, each on a page that is otherwise an ordinary form."""

from decimal import Decimal

from extraction.fields import FieldType
from extraction.lessons.forms.boxes import MAY_WRAP, OTHER_SHAPE
from extraction.lessons.kinds import lesson_from_json, lesson_to_json
from extraction.lessons.learn.merging import merged
from tests.form_layouts import boxed_invoice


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
