"""Noticing that a playbook has failed on a document, and starting again with the default one."""

from collections.abc import Sequence

from extraction.agent.headings import GuidedReading
from extraction.agent.state import NOT_TAUGHT, Attempt, Outcome, Stage, WorkingMemory
from extraction.agent.tools import BUILT_IN_FIELDS
from extraction.checks.witnesses import Witnesses
from extraction.fields import FieldSpec
from extraction.statements.reading import Reading
from extraction.values import Value


def unread(fields: Sequence[FieldSpec]) -> dict[str, Value]:
    return {spec.name: Value(doubts=(NOT_TAUGHT,)) for spec in fields}


def troubles(memory: WorkingMemory) -> list[str]:
    """What fuller steps might mend."""
    doubts = [f"{spec.label} is in doubt." for spec in memory.fields if _is_open(spec, memory.state.values[spec.name])]
    return [*(check.message for check in memory.failed_checks()), *doubts]


def _is_open(spec: FieldSpec, value: Value) -> bool:
    """No step could read a field that nobody has taught, and a suggestion of memory's is always flagged."""
    if NOT_TAUGHT in value.doubts:
        return spec.name in BUILT_IN_FIELDS
    return bool(value.doubts) and not any(influence.suggestion for influence in value.influences)


def start_again(memory: WorkingMemory, stage: Stage, reasons: Sequence[str], worth_keeping: bool) -> Outcome:
    state = memory.state
    if worth_keeping:
        state.set_aside = Attempt(state.values, state.witnesses, len(reasons))
    if isinstance(memory.reading, GuidedReading):
        memory.reading = Reading(memory.reading.document, memory.reading.doc_type)
    state.stage, state.values, state.witnesses, state.window = stage, unread(memory.fields), Witnesses(), []
    return Outcome(f"{reasons[0]} Starting again with the default steps.")


def keep_the_better(memory: WorkingMemory, own: Attempt) -> Outcome:
    """Steps that a person chose stand if they left less in doubt than the default ones."""
    if own.troubles >= len(troubles(memory)):
        return Outcome("The playbook's own steps did no better, so the default ones' values stand.", helped=False)
    memory.state.values, memory.state.witnesses = own.values, own.witnesses
    return Outcome("The default steps did worse, so the playbook's own values stand.")
