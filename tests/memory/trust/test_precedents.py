from tests.documents import row
from tests.team import own_fact, proposed

BUYERS = ("Northern Mills", "Harbour Foods", "Quay Motors")


def test_a_value_that_does_not_look_like_the_approved_ones_is_flagged(forms):
    for buyer in BUYERS:
        forms.teach_buyer("Alder", buyer)
    assert own_fact("buyer").status == "active"

    assert proposed(forms.receive("Alder", "Ordered for: Lake Glass"), "buyer").doubts == ()
    odd = proposed(forms.receive("Alder", "Ordered for: Lake Glass (402)"), "buyer")
    assert odd.doubts == ("This is not written like the values that were approved for this field.",)


def test_dates_out_of_their_usual_order_are_flagged(forms):
    def order(start, end):
        return forms.receive("Alder", f"Delivery begins: {start} March 2020", f"Final shipment: {end} March 2020")

    for start, end in ((2, 9), (4, 18), (6, 27)):
        forms.finish(order(start, end), start=f"2020-03-{start:02}", end=f"2020-03-{end:02}")

    assert not row(order(11, 23), "end").flagged
    doubts = proposed(order(23, 11), "end").doubts
    assert doubts == ("This date is before “Start”, which it never was in approved documents.",)


def test_text_that_every_document_of_the_layout_prints_is_never_offered(forms):
    for buyer in BUYERS:
        forms.finish(forms.receive("Alder", "Ordered for:", buyer, "Internal use"), buyer=buyer)
    assert row(forms.receive("Alder", "Ordered for:", "Lake Glass", "Internal use"), "buyer").text == "Lake Glass"

    empty = forms.receive("Alder", "Ordered for:", "Internal use")
    assert (row(empty, "buyer").text, row(empty, "buyer").flagged) == (None, True)

    forms.finish(empty, buyer="Internal use")
    assert row(forms.receive("Alder", "Ordered for:", "Internal use"), "buyer").text == "Internal use"
