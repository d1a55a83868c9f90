"""Made-up hire notes on two layouts, and a team that reviews them."""

from itertools import count

from extraction.fields import FieldType
from reviewapp.administration import catalog
from reviewapp.workflow.type_and_issuer import identify_as
from tests.filings import grid

TYPE = "hire_note"
ALDER, BIRCH, CEDAR, DAMSON = "Alder Plant Hire", "Birch Scaffolding", "Cedar Cranes", "Damson Diggers"
_NUMBERS = count(1)
_SMALL_PRINT = [["Deposit held", "yes"], ["Insurance waiver", "declined"], ["Collected by", "customer"]]


def machine(n):
    return f"Excavator {'ABCDEFGHIJ'[n % 10] * 4}"


def beside(sender, n, *, title="HIRE NOTE", customer="Quarry Lane Builders", returned=None, top=740):
    lines = [
        [title],
        [sender],
        [],
        ["Agreement:", f"A{7000 + n}", "Customer:", customer],
        ["Docket:", f"D{300 + n}", "Depot:", "Northern yard"],
        ["Due back:", f"{n % 9 + 13} March 2024", "Returned:", returned or f"{n % 9 + 13} March 2024"],
        *_SMALL_PRINT,
        [],
        [],
        ["", "", machine(n)],
    ]
    return grid(lines, [60, 170, 330, 420], top=top, step=22)


def under(sender, n):
    lines = [[sender, "", "RENTAL DOCKET"], [], ["Customer", "Depot", "Agreement no."]]
    lines += [["Quarry Lane Builders", "Southern yard", f"A{7000 + n}"], [], *_SMALL_PRINT]
    return grid(lines, [90, 260, 440], top=600)


class Desk:
    def __init__(self, team):
        self.team = team
        self.doc_type = catalog.add_type(name=TYPE, label="Hire note", user=team.admin)
        self.add_field("reference")

    def add_field(self, name, field_type=FieldType.TEXT):
        """Its label gives nothing away."""
        label = f"Item {next(_NUMBERS)}"
        catalog.add_field(self.doc_type, name=name, label=label, field_type=field_type, user=self.team.admin)

    def receive(self, sender, layout=beside, **options):
        """The document, and the number that its values are made from."""
        n = next(_NUMBERS)
        return self.team.receive_pages([layout(sender, n, **options)]), n

    def finish(self, document, sender, **right):
        identify_as(document.pk, user=self.team.reviewer, doc_type=TYPE, issuer=sender)
        return self.team.finish(self.team.settled(document), **right)

    def teach(self, *senders, layout=beside, prefix="A", first=7000):
        for sender in senders:
            document, n = self.receive(sender, layout)
            approved = self.finish(document, sender, reference=f"{prefix}{first + n}")
        return approved

    def teach_machine(self, *senders, field="reference"):
        """A value that has no label."""
        for sender in senders:
            document, n = self.receive(sender)
            self.finish(document, sender, **{field: machine(n)})
