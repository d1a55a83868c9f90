"""The currency of an amount, for the API, webhooks, exports and lineage alike."""

from collections.abc import Iterable

from extraction.fields import CURRENCY_FIELD, FieldSpec
from extraction.text.currencies import currency_named_in
from extraction.values import Blank, Value
from reviewapp.documents.models import FieldValue


def currency_of(field: FieldSpec, value: Value, rows: Iterable[FieldValue]) -> str | None:
    """The Currency field among the document's `rows` decides, even if it is not reported.

    Without one, an amount has the currency that is printed with it, or else the one that it was read with.
    """
    if value.text is None or not field.handler.has_currency:
        return None
    stated = next((row for row in rows if row.field_id == CURRENCY_FIELD), None)
    if stated and (stated.text or stated.current.blank == Blank.NOT_REPORTED):
        return stated.text
    printed = value.evidence.figure.text if value.evidence else ""
    return currency_named_in(printed) or value.currency
