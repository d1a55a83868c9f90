"""Checks of a filing against the issuer's approved ones."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from decimal import Decimal

from extraction.checks.result import CheckResult, in_words, shown
from extraction.values import ApprovedFiling, Comparative, Value, as_amount

_SAME_DAY = timedelta(days=7)
_SCALE_JUMP = 400
_BALANCES = frozenset({"total_assets", "total_liabilities", "total_equity", "cash"})


def comparatives_tie(
    values: Mapping[str, Value], doc_type: str, history: Sequence[ApprovedFiling]
) -> Iterator[CheckResult]:
    for field, value in values.items():
        pairs = (
            (earlier, approved)
            for earlier in value.comparatives
            for filing in history
            if _reports(filing, earlier, doc_type, field)
            and (approved := as_amount(filing.values.get(field))) is not None
        )
        if pair := next(pairs, None):
            earlier, approved = pair
            printed, name = earlier.amount, f"{field}_ties"
            if _same_figure(abs(printed), abs(approved), value.scale):
                yield CheckResult(name, True, f"The comparative {in_words(field)} is as approved before.", (field,))
            else:
                message = (
                    f"This filing prints {shown(printed)} for {in_words(field)} at {earlier.period_end}, "
                    f"but {shown(approved)} was approved. Restated?"
                )
                yield CheckResult(name, False, message, (field,))


def scale_holds(values: Mapping[str, Value], doc_type: str, history: Sequence[ApprovedFiling]) -> Iterator[CheckResult]:
    """A value about a thousand times the last one, or a thousandth of it, has usually lost its scale note."""
    period_end = next((value.period_end for value in values.values() if value.period_end), None) or date.max
    nearest_first = sorted(history, key=lambda filing: abs(period_end - (filing.period_end or date.min)))
    for field, value in values.items():
        amount = as_amount(value.text)
        approved = (as_amount(filing.values.get(field)) for filing in nearest_first if filing.doc_type == doc_type)
        last = next(filter(None, approved), None)
        if not amount or not last or any(abs(earlier.amount) == abs(last) for earlier in value.comparatives):
            continue
        times = max(abs(amount / last), abs(last / amount))
        if times >= _SCALE_JUMP:
            direction = "larger" if abs(amount) > abs(last) else "smaller"
            message = (
                f"The {in_words(field)} is about {shown(round(times, 0))} times {direction} than the last "
                f"approved one, {shown(last)}. Is the scale right?"
            )
            yield CheckResult(f"{field}_scale", False, message, (field,))


def _reports(filing: ApprovedFiling, earlier: Comparative, doc_type: str, field: str) -> bool:
    if filing.period_end is None or earlier.period_end is None:
        return False
    # A year-end balance is the same in the next quarterly report; a year's flow is not a quarter's.
    comparable = filing.doc_type == doc_type or field in _BALANCES
    return comparable and abs(filing.period_end - earlier.period_end) <= _SAME_DAY


def _same_figure(printed: Decimal, approved: Decimal, scale: Decimal) -> bool:
    """An issuer that moves from thousands to millions rounds its comparatives."""
    return printed == approved or (scale > 1 and abs(printed - approved) <= min(scale, approved / 100))
