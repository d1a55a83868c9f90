"""What a value is compared with, and how much it has changed."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal, InvalidOperation

from extraction.fields import FieldSpec
from extraction.text.equality import same_text
from extraction.values import ApprovedFiling, Value, plain
from memory.issuers.history import issuer_history
from reviewapp.documents.models import Document

# A fund family is one issuer, so a filing is compared only with earlier ones that have the same value here.
FUND_NAME = "fund_name"


@dataclass(frozen=True, slots=True)
class Earlier:
    """An earlier period's value: approved on the issuer's last filing, or else printed beside this one."""

    text: str | None
    period_end: date | None
    approved: bool
    # As a share of the earlier value.
    change: Decimal | None


def last_approved(document: Document, values: Mapping[str, Value]) -> ApprovedFiling | None:
    """The issuer's last approved filing of the same type and, where there is one, the same fund."""
    fund = values[FUND_NAME].text if FUND_NAME in values else None
    history = issuer_history(str(document.pk), document.issuer_id, document.period_end, with_columns=False)
    same_type = (filing for filing in history if filing.doc_type == document.doc_type_id)
    return next((filing for filing in same_type if same_text(filing.values.get(FUND_NAME), fund)), None)


def earlier_value(field: FieldSpec, value: Value, previous: ApprovedFiling | None) -> Earlier | None:
    if previous and field.name in previous.values:
        text = previous.values[field.name]
        return Earlier(text, previous.period_end, True, change(field, text, value.text))
    if value.comparatives:
        printed = max(value.comparatives, key=lambda each: (each.months == value.months, each.period_end or date.min))
        text = plain(printed.amount)
        return Earlier(text, printed.period_end, False, change(field, text, value.text))
    return None


def change(field: FieldSpec, before: str | None, after: str | None) -> Decimal | None:
    if not field.type.is_numeric or before is None or after is None:
        return None
    try:
        return (Decimal(after) - Decimal(before)) / abs(Decimal(before))
    except (InvalidOperation, ZeroDivisionError):
        return None
