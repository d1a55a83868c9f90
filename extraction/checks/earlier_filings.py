"""Checks of a filing against the issuer's approved ones."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from decimal import Decimal

from extraction.checks.result import CheckResult
from extraction.fields import FieldSpec, FieldType
from extraction.values import ApprovedFiling, Comparative, Value, as_amount, grouped, plain

_SAME_DAY = timedelta(days=7)
_BALANCES = frozenset({"total_assets", "total_liabilities", "total_equity", "cash"})


def comparatives_tie(
    values: Mapping[str, Value], specs: Mapping[str, FieldSpec], doc_type: str, history: Sequence[ApprovedFiling]
) -> Iterator[CheckResult]:
    for field, spec in specs.items():
        value = values[field]
        pairs = (
            (earlier, approved)
            for earlier in value.comparatives
            for filing in history
            if _reports(filing, earlier, doc_type, field)
            and (approved := as_amount(filing.values.get(field))) is not None
        )
        if pair := next(pairs, None):
            earlier, approved = pair
            passed = _same_figure(abs(earlier.amount), abs(approved), value.scale)
            day = FieldType.DATE.handler.show(str(earlier.period_end))
            differ = (
                f"This filing prints {grouped(earlier.amount)} for {spec.label} at {day}, "
                f"but {grouped(approved)} was approved. Restated?"
            )
            message = f"The comparative of {spec.label} is as approved before." if passed else differ
            yield CheckResult(f"{field}_ties", passed, message, (field,))


def scale_holds(
    values: Mapping[str, Value], specs: Mapping[str, FieldSpec], doc_type: str, history: Sequence[ApprovedFiling]
) -> Iterator[CheckResult]:
    """Each value's type checks it against the last approved one, unless its comparative is that very figure."""
    period_end = next((value.period_end for value in values.values() if value.period_end), None) or date.max
    nearest_first = sorted(history, key=lambda filing: abs(period_end - (filing.period_end or date.min)))
    for field, spec in specs.items():
        value = values[field]
        approved = (filing.values.get(field) for filing in nearest_first if filing.doc_type == doc_type)
        last = next((text for text in approved if text and text != "0"), None)
        comparatives = {plain(abs(each.amount)) for each in value.comparatives}
        if not value.text or not last or last.lstrip("-") in comparatives:
            continue
        if complaint := spec.handler.check(value.text, last):
            yield CheckResult(f"{field}_scale", False, f"{spec.label} {complaint}", (field,))


def _reports(filing: ApprovedFiling, earlier: Comparative, doc_type: str, field: str) -> bool:
    if filing.period_end is None or earlier.period_end is None:
        return False
    # A year-end balance is the same in the next quarterly report; a year's flow is not a quarter's.
    comparable = filing.doc_type == doc_type or field in _BALANCES
    return comparable and abs(filing.period_end - earlier.period_end) <= _SAME_DAY


def _same_figure(printed: Decimal, approved: Decimal, scale: Decimal) -> bool:
    """An issuer that moves from thousands to millions rounds its comparatives."""
    return printed == approved or (scale > 1 and abs(printed - approved) <= min(scale, approved / 100))
