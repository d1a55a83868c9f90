"""Noticing that a playbook has failed on a document, and starting again with the default one."""

from collections.abc import Sequence

from extraction.agent.headings import GuidedReading
from extraction.agent.state import NOT_TAUGHT, Attempt, Outcome, Stage, WorkingMemory
from extraction.checks.supporting_figures import Witnesses
from extraction.fields import FieldSpec
from extraction.statements.reading import Reading
from extraction.values import Value


def unread(fields: Sequence[FieldSpec]) -> dict[str, Value]:
    return {spec.name: Value(doubts=(NOT_TAUGHT,)) for spec in fields}


def troubles(memory: WorkingMemory) -> list[str]:
    """What the latest check left open."""
    return next(list(step.result) for step in reversed(memory.state.trace) if step.tool == "check")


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
