"""Extract a document's values by following a playbook."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import msgspec

from extraction.agent.state import Step, WorkingMemory
from extraction.agent.tools import TOOLS
from extraction.brief import Brief
from extraction.checks.witnesses import Witnesses
from extraction.fields import FieldSpec
from extraction.pages import Document
from extraction.playbook import Instruction, Playbook, default_playbook
from extraction.statements.reading import Reading
from extraction.values import ApprovedFiling, Value

_NO_BRIEF = Brief()
NOT_TAUGHT = "Nothing has been learned about this field yet. Enter it once to teach it."


@dataclass(frozen=True, slots=True)
class Extraction:
    values: dict[str, Value]
    witnesses: Witnesses
    trace: tuple[Step, ...]


def extract(
    document: Document,
    *,
    doc_type: str,
    fields: Sequence[FieldSpec],
    brief: Brief = _NO_BRIEF,
    history: Sequence[ApprovedFiling] = (),
    progress: Callable[[str, int, int], None] | None = None,
) -> Extraction:
    """Every field gets a value. One that no tool knows is blank and flagged."""
    memory = WorkingMemory(Reading(document, doc_type), fields, brief, history)
    memory.values = {spec.name: Value(doubts=(NOT_TAUGHT,)) for spec in fields}
    playbook = msgspec.convert(brief.playbook, Playbook) if brief.playbook else default_playbook(doc_type)
    steps = playbook.steps if fields else ()
    for done, instruction in enumerate(steps):
        if progress:
            progress(TOOLS[instruction.tool].activity, done, len(steps))
        run_step(memory, instruction)
    return Extraction(memory.values, memory.witnesses, tuple(memory.trace))


def run_step(memory: WorkingMemory, instruction: Instruction) -> None:
    """Run one tool, keep its result under a key made of the call, and add it to the trace."""
    key = ":".join([instruction.tool, *map(str, instruction.parameters.values())])
    started = time.perf_counter()
    outcome = TOOLS[instruction.tool].run(memory, **instruction.parameters)
    memory.results[key] = outcome.result
    seconds = round(time.perf_counter() - started, 4)
    memory.trace.append(Step(instruction.tool, instruction.parameters, key, outcome.summary, seconds))
