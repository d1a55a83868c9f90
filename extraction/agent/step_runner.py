"""Taking one step at a time, so that each is traced, checkpointed and never taken twice."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from extraction.agent.state import RunState, Stage, Step, StepFailedError, StepResult, WorkingMemory
from extraction.agent.tools import ACTIVITIES, TOOLS
from extraction.pdf.document import Progress
from extraction.playbook import Instruction

AfterStep = Callable[[Step, RunState], None]


@dataclass(frozen=True, slots=True)
class StepRunner:
    memory: WorkingMemory
    progress: Progress | None = None
    after_step: AfterStep | None = None

    def follow(self, steps: Sequence[Instruction]) -> None:
        for done, instruction in enumerate(steps):
            run = partial(TOOLS[instruction.tool].run, self.memory, **instruction.parameters)
            self.take(instruction, run, done, len(steps))

    def take(self, instruction: Instruction, run: Callable[[], StepResult], done: int = 0, total: int = 0) -> None:
        """Does nothing if an earlier attempt at this run took the step."""
        state = self.memory.state
        key = ":".join([instruction.tool, *map(str, instruction.parameters.values())])
        key = key if state.stage == Stage.PLAYBOOK else f"{state.stage}/{key}"
        if key in state.results:
            return
        if self.progress:
            self.progress(ACTIVITIES[instruction.tool], done, total)
        started = time.perf_counter()
        try:
            result = run()
        except StepFailedError as failure:
            # No checkpoint: the step that deals with the failure leaves one.
            state.trace.append(_step(instruction, key, StepResult(str(failure), helped=False), started))
            raise
        state.results[key] = result.data
        state.trace.append(_step(instruction, key, result, started))
        if self.after_step:
            self.after_step(state.trace[-1], state)


def _step(instruction: Instruction, key: str, result: StepResult, started: float) -> Step:
    seconds = round(time.perf_counter() - started, 4)
    return Step(instruction.tool, instruction.parameters, key, result.summary, seconds, result.data, result.helped)
