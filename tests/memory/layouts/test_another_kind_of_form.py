"""Supplier invoices from three billing systems, from the first upload to a form that needs no correction."""

from memory.models import Layout
from memory.playbooks.models import Observation
from tests.documents import values
from tests.form_layouts import INVOICES, boxed_invoice, plain_invoice, stacked_invoice
from tests.form_reviews import FormReviews

SENDERS = {
    boxed_invoice: ("Quince Fasteners Inc", "Rowan Abrasives Ltd"),
    plain_invoice: ("Sorrel Software LLC", "Sorrel Software LLC"),
    stacked_invoice: ("Tansy Packaging Ltd", "Umber Coatings Ltd"),
}
NEXT = (
    (boxed_invoice, {"sender": "Quince Fasteners Inc", "long": True, "shift": (14, 22)}),
    (plain_invoice, {"sender": "Sorrel Software LLC", "items": 40, "scale": 0.92, "empty": {"purchase_order"}}),
    (stacked_invoice, {"sender": "Tansy Packaging Ltd", "scanned": True, "items": 6}),
    # These senders are new.
    (boxed_invoice, {"sender": "Vetch Hydraulics Corp", "fax_cover": True}),
    (plain_invoice, {"sender": "Willow Hosting Inc", "shift": (-8, 30)}),
    (stacked_invoice, {"sender": "Yarrow Freight Ltd", "long": True}),
)


def test_after_two_reviews_of_each_layout_the_next_form_has_its_type_sender_and_values(team):
    invoices = FormReviews(team, "Supplier invoice", plain_invoice)
    for turn, shift in enumerate([(0, 0), (6, -9)]):
        for layout in INVOICES:
            invoices.review(layout, sender=SENDERS[layout][turn], shift=shift, items=2 + 3 * turn)
    assert [each.filings.count() for each in Layout.objects.all()] == [2, 2, 2]

    for layout, options in NEXT:
        document, form = invoices.receive(layout, **options)

        assert (document.doc_type, str(document.issuer)) == (invoices.doc_type, form.sender)
        assert len(read := values(document)) == 7
        assert read == {name: form.values[name] for name in read}, (layout.__name__, options)
    assert not Observation.objects.exists(), "A playbook has no step to save on a form."
