"""A team that reviews made-up filings through the real pipeline."""

from datetime import date
from decimal import Decimal

from extraction.fields import FieldType
from extraction.values import plain
from memory.models import Fact
from reviewapp.catalog import editing
from reviewapp.catalog.models import DocumentType
from reviewapp.documents.lookup import get_document
from tests.documents import approve, row, type_in
from tests.filings import FIGURES, write_pages

THOUSAND, MILLION = 10**3, 10**6
ISSUERS = ("Alder Corp", "Birch Inc", "Cedar Ltd", "Damson Co", "Elder plc")


def figures(year):
    """Different every year, and the same whenever a later filing prints them again."""
    growth = year - 2010
    return {
        name: amount + growth * (7 * len(name) + 11) if isinstance(amount, int) and amount else amount
        for name, amount in FIGURES.items()
    }


def amount(name, year, scale=MILLION):
    return plain(Decimal(figures(year)[name]) * scale)


def proposed(document, name):
    return row(document, name).proposed


def own_fact(field, **filters):
    return Fact.objects.get(field=field, issuer__isnull=False, **filters)


def wide_fact(field, **filters):
    return Fact.objects.get(field=field, issuer=None, **filters)


class Team:
    def __init__(self, inbox, reviewer, admin, run_jobs):
        self.inbox, self.reviewer, self.admin, self.run_jobs = inbox, reviewer, admin, run_jobs

    def add_field(self, name, field_type=FieldType.MONEY, types=("annual_report", "quarterly_report")):
        for doc_type in DocumentType.objects.filter(name__in=types):
            editing.add_field(doc_type, name=name, label=name.capitalize(), field_type=field_type, user=self.admin)

    def receive(self, year, issuer=ISSUERS[0], extra=None, **filing):
        """`extra` adds to the figures of both years."""
        stated = {
            "period_end": date(year, 12, 31),
            "figures": figures(year) | (extra or {}),
            "prior": figures(year - 1) | (extra or {}),
        }
        return self.inbox.ready(issuer=issuer, **stated | filing)

    def receive_pages(self, pages):
        path = write_pages(self.inbox.folder / f"pages-{next(self.inbox.numbers)}.pdf", pages)
        document = self.inbox.upload(path.read_bytes())
        return self.settled(document)

    def finish(self, document, unchecked=(), **right):
        """Correct what differs from `right`, approve, and let memory learn."""
        for name, text in right.items():
            if row(document, name).text != text:
                type_in(document, name, text, self.reviewer, literal=True)
        approve(document, self.reviewer, unchecked=unchecked)
        return self.settled(document)

    def settled(self, document=None):
        self.run_jobs()
        return document and get_document(document.pk)

    def teach_thousands(self, *years, issuer=ISSUERS[0]):
        """Filings that name no scale, whose revenue the reviewer knows to be in thousands."""
        return [self.finish(self.unscaled(year, issuer), revenue=amount("revenue", year, THOUSAND)) for year in years]

    def unscaled(self, year, issuer=ISSUERS[0], **filing):
        return self.receive(year, issuer, scale_note="", **filing)

    def teach_tax(self, *years, issuer=ISSUERS[0], **filing):
        return [self.finish(self.receive(year, issuer, **filing), tax=amount("tax", year)) for year in years]
