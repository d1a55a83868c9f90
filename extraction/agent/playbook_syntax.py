"""Reading and writing a playbook's steps as text, and checking that a playbook can run."""

import shlex
from collections.abc import Iterable, Sequence

from extraction.agent.driver.model_tools import MODEL_TOOLS
from extraction.agent.tools import TOOLS
from extraction.playbook import FINISH, Instruction, ModelPlan, Playbook

MOST_STEPS = 30
MOST_PROCEDURE = 2000
CAPS = {"max_steps": (1, 20), "max_tokens": (500, 1_000_000), "max_seconds": (1, 1800)}
_MOST_HEADING = 200


class PlaybookError(ValueError):
    """The playbook could not be run. The message says why, in words for its author."""


def write_step(step: Instruction) -> str:
    return " ".join([step.tool, *(f"{name}={_quoted(text)}" for name, text in sorted(step.parameters.items()))])


def write_steps(steps: Iterable[Instruction]) -> str:
    return "\n".join(map(write_step, steps))


def read_steps(text: str) -> tuple[Instruction, ...]:
    """One step a line: a tool, then name=value for each parameter. The two closing steps may be left out."""
    lines = enumerate(text.replace("“", '"').replace("”", '"').splitlines(), 1)
    return finished([_read_step(number, line) for number, line in lines if line.strip()])


def finished(steps: Sequence[Instruction]) -> tuple[Instruction, ...]:
    return (*(step for step in steps if step not in FINISH), *FINISH) if steps else ()


def validate(playbook: Playbook) -> None:
    if playbook.steps:
        _validate_steps(playbook.steps)
    if len(playbook.procedure) > MOST_PROCEDURE:
        raise PlaybookError(f"The procedure is longer than {MOST_PROCEDURE:,} characters.")
    if playbook.escalate_below is not None and not 0 <= playbook.escalate_below <= 1:
        raise PlaybookError("The confidence to escalate below must be between 0 and 1.")
    if playbook.model:
        _validate_model(playbook.model)


def _quoted(text: str) -> str:
    return text if text.replace("_", "").isalnum() else '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _read_step(number: int, line: str) -> Instruction:
    try:
        tool, *pairs = shlex.split(line)
    except ValueError:
        raise PlaybookError(f"Line {number} has a quotation mark that is never closed.") from None
    if stray := next((pair for pair in pairs if "=" not in pair), None):
        raise PlaybookError(f'Line {number}: “{stray}” is not name=value. Put a value with spaces in "quotes".')
    return Instruction(tool, {name: text for name, _, text in (pair.partition("=") for pair in pairs)})


def _validate_steps(steps: Sequence[Instruction]) -> None:
    if len(steps) > MOST_STEPS:
        raise PlaybookError(f"A playbook has at most {MOST_STEPS} steps.")
    for index, step in enumerate(steps):
        _validate_step(step)
        if step in steps[:index]:
            raise PlaybookError(f"The step “{write_step(step)}” is there twice.")
    if tuple(steps[-len(FINISH) :]) != FINISH:
        raise PlaybookError("The last two steps must be apply_memory and check.")
    tools = [step.tool for step in steps if step.tool != "ocr"]
    if "go_to_headings" in tools[1:]:
        raise PlaybookError("go_to_headings decides where the statements are, so only ocr may come before it.")


def _validate_step(step: Instruction) -> None:
    tool = TOOLS.get(step.tool)
    if tool is None:
        raise PlaybookError(f"There is no tool “{step.tool}”. The tools are {', '.join(TOOLS)}.")
    if tool.needs_a_parameter and not step.parameters:
        raise PlaybookError(f"{step.tool} needs a parameter: {' or '.join(tool.parameters)}.")
    for name, text in step.parameters.items():
        if name not in tool.parameters:
            raise PlaybookError(f"{step.tool} has no parameter “{name}”.")
        if (choices := tool.parameters[name]) and text not in choices:
            raise PlaybookError(f"In {step.tool}, {name} must be {' or '.join(choices)}.")
        if not (isinstance(text, str) and text.strip() and text.isprintable() and len(text) <= _MOST_HEADING):
            raise PlaybookError(f"In {step.tool}, {name} must be one line of 1 to {_MOST_HEADING} characters.")


def _validate_model(plan: ModelPlan) -> None:
    if unknown := [name for name in plan.tools if name not in MODEL_TOOLS]:
        raise PlaybookError(f"The model has no tool “{unknown[0]}”. Its tools are {', '.join(MODEL_TOOLS)}.")
    for name, (least, most) in CAPS.items():
        if not least <= getattr(plan, name) <= most:
            raise PlaybookError(f"The model's {name.replace('_', ' ')} must be between {least:,} and {most:,}.")
