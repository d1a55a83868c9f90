"""Made-up orders, of a type that only corrections can teach."""

from dataclasses import dataclass

from extraction.fields import FieldType
from extraction.locate import locate
from reviewapp.administration import catalog
from reviewapp.documents.originals import open_original
from reviewapp.workflow.type_and_issuer import identify_as
from tests.documents import row, type_in
from tests.team import Team

FIELDS = {"buyer": FieldType.TEXT, "total": FieldType.MONEY, "start": FieldType.DATE, "end": FieldType.DATE}
_TERMS = "the goods remain ours until they have been paid for in full and are held at your risk"
LAYOUTS = {
    "plain": "Billing Terms Agent Region Office Phone Contact Product Priority Remarks Signature Approved Copy",
    "other": "Ledger Batch Clerk Carrier Dock Pallets Weight Seal Route Driver Depot Insurance Gate Customs",
}


@dataclass
class Forms:
    team: Team
    # With this much small print a page is no form, so it has no layout and teaches anchors and rows.
    is_prose: bool = True

    def __post_init__(self):
        order = catalog.add_type(name="order", label="Order", user=self.team.admin)
        for name, field_type in FIELDS.items():
            catalog.add_field(order, name=name, label=name.capitalize(), field_type=field_type, user=self.team.admin)

    def receive(self, sender, *lines, layout="plain"):
        """`lines` stand among the layout's fixed words."""
        fixed = [f"{word}: n/a" for word in LAYOUTS[layout].split()]
        terms = [_TERMS] * (25 if self.is_prose else 0)
        serial = f"Sheet {next(self.team.inbox.numbers)}"
        document = self.team.receive_pages([[serial, *fixed[:6], *lines, *fixed[6:], *terms]])
        identify_as(document.pk, user=self.team.reviewer, doc_type="order", issuer=sender)
        return self.team.settled(document)

    def finish(self, document, **right):
        """Only the fields in `right` are checked."""
        return self.team.finish(document, unchecked=FIELDS.keys() - right.keys(), **right)

    def teach_buyer(self, sender, buyer, **options):
        return self.finish(self.receive(sender, f"Ordered for: {buyer}", **options), buyer=buyer)

    def click(self, document, name, text):
        """Enters the value with the box of its first printing."""
        with open_original(document) as source:
            figure = locate(source, text, row(document, name).field.spec).evidence.figure
        type_in(document, name, text, self.team.reviewer, page=figure.page, box=figure.box, literal=True)
