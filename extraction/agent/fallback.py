"""Following a playbook, noticing that it has failed on a document, and starting again with the default one."""

from collections.abc import Sequence

from extraction.agent.state import NOT_TAUGHT, PlaybookAttempt, Stage, StepFailedError, StepResult, WorkingMemory
from extraction.agent.statement_headings import GuidedReading
from extraction.agent.step_runner import StepRunner
from extraction.agent.tools import FALL_BACK, KEEP_OWN
from extraction.checks.supporting_figures import SupportingFigures
from extraction.fields import FieldSpec
from extraction.playbook import Instruction, Plan, default_plan
from extraction.statements.reading import Reading
from extraction.values import Value


def blank_values(fields: Sequence[FieldSpec]) -> dict[str, Value]:
    return {spec.name: Value(doubts=(NOT_TAUGHT,)) for spec in fields}


def follow_playbook(runner: StepRunner, plan: Plan) -> None:
    """The plan's steps; if they fail or leave a doubt, its fallback; and if that fails, the built-in steps."""
    memory, state = runner.memory, runner.memory.state

    def fall_back(stage: Stage, reasons: Sequence[str], *, worth_keeping: bool = False) -> None:
        runner.take(Instruction(FALL_BACK), lambda: _start_again(memory, stage, reasons, worth_keeping))

    if state.stage == Stage.PLAYBOOK:
        try:
            runner.follow(plan.steps)
            if plan.fallback and (reasons := _open_problems(memory)):
                fall_back(Stage.FALLBACK, reasons, worth_keeping=not plan.learned)
        except StepFailedError as failure:
            fall_back(Stage.FALLBACK, [str(failure)])
    if state.stage == Stage.FALLBACK:
        try:
            runner.follow(plan.fallback)
        except StepFailedError as failure:
            fall_back(Stage.LAST_RESORT, [str(failure)])
    if state.stage == Stage.LAST_RESORT:
        runner.follow(default_plan(memory.reading.doc_type).steps)
    if own := state.set_aside:
        runner.take(Instruction(KEEP_OWN), lambda: _keep_the_better(memory, own))


def _open_problems(memory: WorkingMemory) -> list[str]:
    """The failed checks and doubts that the latest `check` step listed."""
    return next(list(step.result) for step in reversed(memory.state.trace) if step.tool == "check")


def _start_again(memory: WorkingMemory, stage: Stage, reasons: Sequence[str], worth_keeping: bool) -> StepResult:
    state = memory.state
    if worth_keeping:
        state.set_aside = PlaybookAttempt(state.values, state.witnesses, len(reasons))
    if isinstance(memory.reading, GuidedReading):
        memory.reading = Reading(memory.reading.document, memory.reading.doc_type)
    state.stage, state.window = stage, []
    state.values, state.witnesses = blank_values(memory.fields), SupportingFigures()
    return StepResult(f"{reasons[0]} Starting again with the default steps.")


def _keep_the_better(memory: WorkingMemory, own: PlaybookAttempt) -> StepResult:
    """Restores the values of a person's own playbook, if it left less in doubt than the default steps did."""
    if own.problem_count >= len(_open_problems(memory)):
        return StepResult("The playbook's own steps did no better, so the default ones' values stand.", helped=False)
    memory.state.values, memory.state.witnesses = own.values, own.witnesses
    return StepResult("The default steps did worse, so the playbook's own values stand.")
