"""The reports of a small instance, and reading one of them as the product would now."""

from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import product

from extraction.run import extract
from memory.recall import Request, recall
from reviewapp.catalog.lookup import fields_of
from reviewapp.documents.checking import remembered_filings
from reviewapp.documents.originals import open_original
from tests.filings import LABELS, write_filing
from tests.team import ISSUERS, MILLION, figures

ALDER, BIRCH, CEDAR = ISSUERS[:3]
# The rows that people take each field from, the right one first. Only memory can fill the tax.
ROWS = {"tax": ("tax", "operating_income"), "cash": ("cash", "inventory", "total_liabilities")}
REWORDED = {"tax": "Taxes on earnings", "inventory": "Merchandise on hand"}


@dataclass(frozen=True)
class Report:
    issuer: str
    year: int
    is_quarterly: bool = False

    def __str__(self):
        return f"{self.issuer.split()[0]}-{self.year}{'-Q1' * self.is_quarterly}"

    def amount(self, row):
        return row and str(self._figures(self.year)[row] * MILLION)

    def content(self, folder):
        path = folder / f"{self}.pdf"
        if not path.exists():
            write_filing(
                path,
                issuer=self.issuer,
                form="10-Q" if self.is_quarterly else "10-K",
                period_end=date(self.year, 3 if self.is_quarterly else 12, 31),
                figures=self._figures(self.year),
                prior=self._figures(self.year - 1),
                labels=REWORDED if self.year >= {ALDER: 2021, BIRCH: 2023, CEDAR: 2019}[self.issuer] else {},
            )
        return path.read_bytes()

    def _figures(self, year):
        """No two reports have the same."""
        return figures(year + 20 * ISSUERS.index(self.issuer) + 9 * self.is_quarterly)


REPORTS = [
    *(Report(issuer, year) for year, issuer in product(range(2019, 2024), (ALDER, BIRCH, CEDAR))),
    *(Report(issuer, year, is_quarterly=True) for issuer, year in ((ALDER, 2020), (ALDER, 2022), (BIRCH, 2021))),
]


def labels_of(row):
    return [labels[row] for labels in (LABELS, REWORDED) if row in labels]


def brief_of(document, only=None):
    names = [each.name for each in fields_of(document.doc_type_id)]
    phrases = document.classification["phrases"]
    return recall(Request(document.doc_type_id, names, document.issuer_id, phrases=phrases), only=only)


class Reader:
    """Opens a file again only if it would be given something new."""

    def __init__(self):
        self._read = {}

    def read(self, documents, only=lambda document, advice: True):
        """Their values, by key. An issuer's reports of one type share a brief unless `only` takes something out."""
        briefs, values = {}, {}
        for document in documents:
            scope = (document.issuer_id, document.doc_type_id)
            brief = briefs[scope] = briefs.get(scope) or brief_of(document)
            if not all(only(document, each) for each in brief.advice):
                brief = brief_of(document, partial(only, document))
            values[str(document.pk)] = self._values(document, brief)
        return values

    def value(self, document, field):
        return self.read([document])[str(document.pk)][field]

    def _values(self, document, brief):
        history, doc_type = remembered_filings(document), document.doc_type_id
        given = (document.pk, repr((brief.advice, brief.shapes, brief.playbook, history)))
        if given not in self._read:
            with open_original(document) as source:
                read = extract(source, doc_type=doc_type, fields=fields_of(doc_type), brief=brief, history=history)
            self._read[given] = read.values
        return self._read[given]
