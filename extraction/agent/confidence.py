"""Let the checks choose between candidates, and say how sure each value is and which are left in doubt."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from extraction.agent.state import NOT_TAUGHT, WorkingMemory
from extraction.checks.arithmetic import adds_up
from extraction.checks.read_supporting_figures import gather_supporting
from extraction.checks.result import CheckResult
from extraction.checks.run import run_checks
from extraction.fields import FieldSpec
from extraction.funds.fields import FUND_FIELDS
from extraction.lessons.influence import FIRST_PLACE, UNTRUSTED
from extraction.statements.finders import FINDERS, REPORT_FIELDS
from extraction.statements.reading import Reading
from extraction.values import Value

BUILT_IN_FIELDS = frozenset((*REPORT_FIELDS, *FUND_FIELDS))
_CHECKS_PASSED = 0.99
_CHECK_FAILED = 0.6


def reconciled(reading: Reading, values: Mapping[str, Value]) -> dict[str, Value]:
    """The runners-up that pass a check which the first choice fails, and fail none that it passes."""
    chosen: dict[str, Value] = {}
    checks = _checks(reading, values)
    for name, value in values.items():
        failed = [check for check in checks if not check.passed and name in check.fields]
        for other in value.runners_up if failed else ():
            after = _checks(reading, {**values, **chosen, name: other})
            fixed = [check for check in failed if check.name in _names(after, passed=True)]
            if fixed and _names(after, passed=False) < _names(checks, passed=False):
                others = (replace(value, runners_up=(), doubts=()), *(v for v in value.runners_up if v is not other))
                reason = f"Chosen over {value.text}, which fails a check: {fixed[0].message}"
                chosen[name] = replace(other, confidence=0.8, doubts=(reason,), runners_up=others)
                checks = after
                break
    return chosen


def calibrated(value: Value, checks: Sequence[CheckResult], values: Mapping[str, Value]) -> Value:
    """With its confidence raised or lowered by `checks`, which are those that involve it.

    A check proves digits, so it raises nothing while the period or the currency among `values` is in doubt.
    """
    if not all(check.passed for check in checks):
        return replace(value, confidence=min(value.confidence, _CHECK_FAILED))
    if any(map(adds_up, checks)):
        # A total that foots confirms the place that a wording found on its first use.
        value = value.without_doubts(FIRST_PLACE)
    is_sure = not value.doubts and not any(values[name].doubts for name in ("period_end", "currency") if name in values)
    return replace(value, confidence=max(value.confidence, _CHECKS_PASSED)) if checks and is_sure else value


def doubts_left(memory: WorkingMemory) -> list[str]:
    return [f"{spec.label} is in doubt." for spec in memory.fields if _is_open(spec, memory.state.values[spec.name])]


def _is_open(spec: FieldSpec, value: Value) -> bool:
    """Two doubts do not count, as no step could remove them: an untaught field, and a lesson that is on trial."""
    if NOT_TAUGHT in value.doubts:
        return spec.name in BUILT_IN_FIELDS
    return not set(value.doubts) <= UNTRUSTED and not any(influence.suggestion for influence in value.influences)


def _checks(reading: Reading, values: Mapping[str, Value]) -> tuple[CheckResult, ...]:
    fields = [FieldSpec(name, name, finder.field_type) for name, finder in FINDERS.items()]
    return run_checks(values, fields=fields, doc_type=reading.doc_type, supporting=gather_supporting(reading, values))


def _names(checks: Sequence[CheckResult], *, passed: bool) -> set[str]:
    return {check.name for check in checks if check.passed == passed}
