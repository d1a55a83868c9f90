"""How sure memory is of a lesson, and the status that this earns."""

from memory.models import FactStatus, Policy

_UNCERTAINTY_AFTER_ONE_DOCUMENT = 0.4
_COST_OF_BREAKING = 3


def confidence(*, support: int, contradictions: int, fixed: int, broken: int) -> float:
    """The product of three factors, each from 0 to 1:

        evidence  = 1 - 0.4 ** support
        agreement = support / (support + contradictions)
        backtest  = (fixed + 1) / (fixed + 1 + 3 * broken)

    docs/memory.md explains each term. Breaking a value costs three times what fixing one earns, because a missing
    fact costs a correction while a bad one is confidently wrong.
    """
    if not support:
        return 0.0
    evidence = 1 - _UNCERTAINTY_AFTER_ONE_DOCUMENT**support
    agreement = support / (support + contradictions)
    backtest = (fixed + 1) / (fixed + 1 + _COST_OF_BREAKING * broken)
    return round(evidence * agreement * backtest, 4)


def earned_status(confidence: float, *, broken: int, policy: Policy) -> FactStatus:
    if confidence > policy.active_above and not broken and not policy.frozen:
        return FactStatus.ACTIVE
    return FactStatus.PENDING if confidence >= policy.pending_from else FactStatus.CANDIDATE
