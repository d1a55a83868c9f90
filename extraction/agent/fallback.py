"""Noticing that a playbook has failed on a document, and starting again with the default one."""

from collections.abc import Sequence

from extraction.agent.headings import GuidedReading
from extraction.agent.state import NOT_TAUGHT, PlaybookAttempt, Stage, StepResult, WorkingMemory
from extraction.checks.supporting_figures import SupportingFigures
from extraction.fields import FieldSpec
from extraction.statements.reading import Reading
from extraction.values import Value


def blank_values(fields: Sequence[FieldSpec]) -> dict[str, Value]:
    return {spec.name: Value(doubts=(NOT_TAUGHT,)) for spec in fields}


def open_problems(memory: WorkingMemory) -> list[str]:
    """The failed checks and doubts that the latest `check` step listed."""
    return next(list(step.result) for step in reversed(memory.state.trace) if step.tool == "check")


def start_again(memory: WorkingMemory, stage: Stage, reasons: Sequence[str], worth_keeping: bool) -> StepResult:
    state = memory.state
    if worth_keeping:
        state.set_aside = PlaybookAttempt(state.values, state.witnesses, len(reasons))
    if isinstance(memory.reading, GuidedReading):
        memory.reading = Reading(memory.reading.document, memory.reading.doc_type)
    state.stage, state.window = stage, []
    state.values, state.witnesses = blank_values(memory.fields), SupportingFigures()
    return StepResult(f"{reasons[0]} Starting again with the default steps.")


def keep_the_better(memory: WorkingMemory, own: PlaybookAttempt) -> StepResult:
    """Restores the values of a person's own playbook, if it left less in doubt than the default steps did."""
    if own.problem_count >= len(open_problems(memory)):
        return StepResult("The playbook's own steps did no better, so the default ones' values stand.", helped=False)
    memory.state.values, memory.state.witnesses = own.values, own.witnesses
    return StepResult("The default steps did worse, so the playbook's own values stand.")
