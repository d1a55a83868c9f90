"""Noticing that a playbook has failed on a document, and starting again with the default one."""

from collections.abc import Sequence

from extraction.agent.state import NOT_TAUGHT, Attempt, Outcome, Stage, WorkingMemory
from extraction.checks.witnesses import Witnesses
from extraction.fields import FieldSpec
from extraction.statements.reading import Reading
from extraction.values import Value


def unread(fields: Sequence[FieldSpec]) -> dict[str, Value]:
    return {spec.name: Value(doubts=(NOT_TAUGHT,)) for spec in fields}


def troubles(memory: WorkingMemory) -> list[str]:
    """What fuller steps might mend. A field that nobody has taught, or a suggestion of memory's, is no such thing."""
    doubts = [
        f"{spec.label} is in doubt."
        for spec in memory.fields
        if (value := memory.state.values[spec.name]).doubts and NOT_TAUGHT not in value.doubts
        if not any(influence.suggestion for influence in value.influences)
    ]
    return [*(check.message for check in memory.failed_checks()), *doubts]


def start_again(memory: WorkingMemory, reasons: Sequence[str], *, worth_keeping: bool) -> Outcome:
    state = memory.state
    state.set_aside = Attempt(state.values, state.witnesses, len(reasons)) if worth_keeping else None
    if state.window:
        memory.reading = Reading(memory.reading.document, memory.reading.doc_type)
    state.stage, state.values, state.witnesses, state.window = Stage.FALLBACK, unread(memory.fields), Witnesses(), []
    return Outcome(f"{reasons[0]} Starting again with the default steps.")


def keep_the_better(memory: WorkingMemory, own: Attempt) -> Outcome:
    """Steps that a person chose stand if they left less in doubt than the default ones."""
    if own.troubles >= len(troubles(memory)):
        return Outcome("The playbook's own steps did no better, so the default ones' values stand.", helped=False)
    memory.state.values, memory.state.witnesses = own.values, own.witnesses
    return Outcome("The default steps did worse, so the playbook's own values stand.")
