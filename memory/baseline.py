"""The baseline: what extraction reads from a document with no memory. Backtests and dashboards compare with it."""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import msgspec

import extraction
from extraction.fields import FieldSpec
from extraction.pages import Document
from extraction.run import Extraction, extract
from extraction.values import Value
from memory.models import Filing
from memory.models.values import value_from_json, value_to_json


def read_baseline(document: Document, doc_type: str, fields: Sequence[FieldSpec]) -> Extraction:
    """With no brief, no issuer's history and no model. Nor with guesses, so that accepting one teaches a lesson."""
    return extract(document, doc_type=doc_type, fields=fields, guess=False)


def baseline_of(filing: Filing, document: Document, field: str) -> Value:
    """A field's is stored on the filing, and read again when the extractor, the type or the fields have changed."""
    fields = filing.single_fields
    given = msgspec.json.encode([extractor_version(), filing.doc_type, fields], order="sorted")
    inputs = hashlib.sha256(given).hexdigest()
    if filing.baseline_inputs != inputs:
        values = read_baseline(document, filing.doc_type, fields).values
        filing.unaided, filing.baseline_inputs = {name: value_to_json(each) for name, each in values.items()}, inputs
        Filing.objects.filter(pk=filing.pk).update(unaided=filing.unaided, baseline_inputs=inputs)
    return value_from_json(filing.unaided.get(field))


@cache
def extractor_version() -> str:
    """A hash of its code and vocabulary, which unlike a version number nobody can forget to raise."""
    sources = sorted(each for each in Path(extraction.__file__).parent.rglob("*") if each.suffix in (".py", ".toml"))
    return hashlib.sha256(b"".join(each.read_bytes() for each in sources)).hexdigest()
