"""An issuer's approved values, period beside period."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from django.db.models import F

from extraction.fields import FieldSpec
from extraction.text.equality import text_key
from memory.models import Issuer
from reviewapp.catalog.lookup import fields_of
from reviewapp.catalog.models import DocumentType
from reviewapp.documents.earlier_values import FUND_NAME, change
from reviewapp.documents.models import Document, FieldValue, Status

MOST_PERIODS = 12
TREND_WIDTH, TREND_HEIGHT = 64, 16


@dataclass(frozen=True, slots=True)
class FieldSeries:
    field: FieldSpec
    # One for each document; None where the field did not exist yet.
    values: Sequence[FieldValue | None]

    @property
    def change(self) -> Decimal | None:
        """From the period before the latest."""
        latest, before = (*self.values, None)[:2]
        return change(self.field, before.text, latest.text) if latest and before else None

    @property
    def trend(self) -> str:
        """The points of a small line, oldest on the left."""
        if not self.field.type.is_numeric:
            return ""
        amounts = [float(value.text) for value in reversed(self.values) if value and value.text]
        if len(amounts) < 3:
            return ""
        high, spread = max(amounts), max(amounts) - min(amounts)
        depths = [(high - each) / spread if spread else 0.5 for each in amounts]
        step = TREND_WIDTH / (len(depths) - 1)
        return " ".join(f"{step * index:.1f},{TREND_HEIGHT * depth:.1f}" for index, depth in enumerate(depths))


@dataclass(frozen=True, slots=True)
class Series:
    doc_type: DocumentType
    # Latest period first.
    documents: Sequence[Document]
    rows: Sequence[FieldSeries]

    @property
    def comparable(self) -> int:
        """How many of the documents can be set against each other: none, when they are of several funds."""
        names = (value for row in self.rows if row.field.name == FUND_NAME for value in row.values)
        return len(self.documents) if len({text_key(name.text or "") for name in names if name}) < 2 else 0


def series_of(issuer: Issuer) -> list[Series]:
    approved = issuer.documents.filter(status=Status.APPROVED).only("issuer", "period_end", "file_name")
    latest_first = approved.order_by(F("period_end").desc(nulls_last=True), "-decided_at")
    return [
        series
        for doc_type in DocumentType.objects.filter(pk__in=approved.values("doc_type"))
        if (series := _series(doc_type, list(latest_first.filter(doc_type=doc_type)[:MOST_PERIODS]))).rows
    ]


def _series(doc_type: DocumentType, documents: list[Document]) -> Series:
    values: dict[str, dict[object, FieldValue]] = defaultdict(dict)
    for value in FieldValue.objects.filter(document__in=documents).defer("newer_json"):
        values[value.field_id][value.document_id] = value
    # The period's end is left out, because it heads each column.
    fields = [field for field in fields_of(doc_type.pk) if field.name != "period_end"]
    rows = [FieldSeries(field, [values[field.name].get(each.pk) for each in documents]) for field in fields]
    return Series(doc_type, documents, rows)
