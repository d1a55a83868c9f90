"""The fields that a playbook has left in doubt, where other steps might do better."""

from extraction.agent.state import NOT_TAUGHT, WorkingMemory
from extraction.fields import FieldSpec
from extraction.funds.fields import FUND_FIELDS
from extraction.statements.finders import REPORT_FIELDS
from extraction.values import Value

BUILT_IN_FIELDS = frozenset((*REPORT_FIELDS, *FUND_FIELDS))


def doubts_left(memory: WorkingMemory) -> list[str]:
    return [f"{spec.label} is in doubt." for spec in memory.fields if _is_open(spec, memory.state.values[spec.name])]


def _is_open(spec: FieldSpec, value: Value) -> bool:
    """Two doubts do not count, as no step could remove them: an untaught field, and a suggestion from memory."""
    if NOT_TAUGHT in value.doubts:
        return spec.name in BUILT_IN_FIELDS
    return bool(value.doubts) and not any(influence.suggestion for influence in value.influences)
