"""How sure memory is of a lesson, and what follows from that."""

from memory.models import FactStatus, Policy

_DOUBT_LEFT_BY_A_DOCUMENT = 0.4
_COST_OF_BREAKING = 3


def confidence(*, support: int, contradictions: int, fixed: int, broken: int) -> float:
    """The product of three factors, each from 0 to 1:

        evidence  = 1 - 0.4 ** support
        agreement = support / (support + contradictions)
        backtest  = (fixed + 1) / (fixed + 1 + 3 * broken)

    `support` counts the distinct approved documents that bear the lesson out; for a rule that a person wrote, it is
    at least the number that its backtest fixes. `contradictions` counts the reviewers' corrections of it that are
    still open. With nothing against it a lesson has 0.60 on one document, 0.84 on two and 0.936 on three, so by
    default two documents wait for a person and three are active at once. Breaking a value costs three times what
    fixing one earns, because a missing fact costs a correction while a bad one is confidently wrong.
    """
    if not support:
        return 0.0
    evidence = 1 - _DOUBT_LEFT_BY_A_DOCUMENT**support
    agreement = support / (support + contradictions)
    backtest = (fixed + 1) / (fixed + 1 + _COST_OF_BREAKING * broken)
    return round(evidence * agreement * backtest, 4)


def earned_status(confidence: float, *, broken: int, policy: Policy) -> FactStatus:
    if confidence > policy.active_above and not broken and not policy.frozen:
        return FactStatus.ACTIVE
    return FactStatus.PENDING if confidence >= policy.pending_from else FactStatus.CANDIDATE
