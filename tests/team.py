"""A team that reviews made-up filings through the real pipeline."""

import re
import zlib
from collections import Counter
from datetime import date
from decimal import Decimal
from html import unescape

from django.utils.html import strip_tags

from extraction.fields import FieldType
from extraction.values import plain
from memory.models import Fact
from reviewapp.administration import catalog
from reviewapp.catalog.models import DocumentType
from reviewapp.documents.lookup import get_document
from reviewapp.workflow import corrections
from tests.documents import approve, row, type_in
from tests.filings import FIGURES, write_pages

THOUSAND, MILLION = 10**3, 10**6
ISSUERS = ("Alder Corp", "Birch Inc", "Cedar Ltd", "Damson Co", "Elder plc")
CAPEX = "capital_expenditure"
PRINTED, NEGATIVE = "4260000000", "-4260000000"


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
    def __init__(self, inbox, admin):
        self.inbox, self.reviewer, self.admin, self.run_jobs = inbox, inbox.user, admin, inbox.run_jobs
        self.filed = Counter()

    def add_field(self, name, field_type=FieldType.MONEY, types=("annual_report", "quarterly_report")):
        """Only memory can fill it: its description leaves its label no statement to be guessed in."""
        about = {"label": name.capitalize(), "description": "Not in the P&L, balance sheet or cash flow statement."}
        for doc_type in DocumentType.objects.filter(name__in=types):
            catalog.add_field(doc_type, name=name, field_type=field_type, user=self.admin, **about)

    def receive(self, year, issuer=ISSUERS[0], extra=None, **filing):
        """`extra` adds to the figures of both years."""
        stated = {
            "period_end": date(year, 12, 31),
            "figures": figures(year) | (extra or {}),
            "prior": figures(year - 1) | (extra or {}),
        }
        return self.inbox.ready(issuer=issuer, **stated | filing)

    def next_filing(self, issuer="Example Corp", **options):
        """Always with the same figures. They come every other year, so that no comparative fails to match."""
        self.filed[issuer] += 1
        year = 2010 + 2 * self.filed[issuer]
        name = f"{issuer.split()[0].lower()}-{year}.pdf"
        return self.inbox.ready(name, issuer=issuer, period_end=date(year, 12, 31), **options)

    def receive_pages(self, pages):
        path = write_pages(self.inbox.folder / f"pages-{next(self.inbox.numbers)}.pdf", pages)
        document = self.inbox.upload(path.read_bytes())
        return self.settled(document)

    def finish(self, document, unchecked=(), note=None, **right):
        """Correct what differs from `right`, accept the other flagged values, approve, and let memory learn."""
        for name, text in right.items():
            if row(document, name).text != text:
                type_in(document, name, text, self.reviewer, note=note, literal=True)
        rows = document.field_values.exclude(field__in=unchecked)
        if flagged := [each.field_id for each in rows if each.needs_attention]:
            corrections.accept(document.pk, flagged, user=self.reviewer)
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

    def teach_tax_at_once(self, year, *issuers):
        """Each is corrected before any is approved, so that none is guessed from another's lesson."""
        documents = [self.receive(year, issuer) for issuer in issuers]
        for document in documents:
            type_in(document, "tax", amount("tax", year), self.reviewer, literal=True)
        return [self.finish(document) for document in documents]

    def teach_negative_capex(self, issuer="Example Corp", filings=2):
        """Two filings leave the issuer's fact pending, and three make it active."""
        for _ in range(filings):
            self.finish(self.next_filing(issuer), note="Outflows are negative in our books.", **{CAPEX: NEGATIVE})
        return Fact.objects.filter(issuer__name=issuer, field=CAPEX).first()


def capex_of(document):
    """The value, and whether it is flagged."""
    value = row(document, CAPEX)
    return value.text, value.flagged


def words_of(response):
    return " ".join(unescape(strip_tags(response.content.decode())).split())


class WordEmbedder:
    """Texts are close when they share the first letters of their words."""

    def __init__(self, name="words"):
        self.name = name

    def embed(self, texts, *, may_download=False):
        vectors = [[1e-6] * 512 for _ in texts]
        for vector, text in zip(vectors, texts, strict=True):
            for word in re.findall(r"[a-z]{4,}", text.lower()):
                vector[zlib.crc32(word[:5].encode()) % 512] = 1.0
        return vectors
