"""A team that records capital expenditure as negative, teaching that through the real pipeline."""

import re
import zlib
from collections import Counter
from datetime import date
from html import unescape

from django.utils.html import strip_tags

from memory.models import Fact
from reviewapp.documents.lookup import get_document
from tests.documents import approve, row, type_in

CAPEX = "capital_expenditure"
PRINTED, NEGATIVE = "4260000000", "-4260000000"


class Team:
    def __init__(self, inbox):
        self.inbox, self.user, self.run_jobs = inbox, inbox.user, inbox.run_jobs
        self.filed = Counter()

    def next_filing(self, issuer="Example Corp", **options):
        self.filed[issuer] += 1
        # Every other year, so that the figures can repeat without a comparative failing to tie.
        year = 2010 + 2 * self.filed[issuer]
        name = f"{issuer.split()[0].lower()}-{year}.pdf"
        return self.inbox.ready(name, issuer=issuer, period_end=date(year, 12, 31), **options)

    def approve(self, document, capex=None, note=None):
        if capex and row(document, CAPEX).text != capex:
            type_in(document, CAPEX, capex, self.user, note=note)
        approve(document, self.user)
        self.run_jobs()
        return get_document(document.pk)

    def teach(self, issuer="Example Corp", filings=2):
        """Two filings leave the issuer's fact pending, and three make it active."""
        for _ in range(filings):
            self.approve(self.next_filing(issuer), NEGATIVE, note="Outflows are negative in our books.")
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
