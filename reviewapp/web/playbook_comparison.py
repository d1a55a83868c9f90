"""Two playbooks, line by line."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from extraction.agent.playbook_syntax import write_step
from extraction.playbook import Instruction, ModelFields, Plan
from memory.playbooks.lookup import inherited_plan
from memory.playbooks.models import Playbook
from reviewapp.base.errors import NotFoundError
from reviewapp.web.playbook_wording import model_tool_in_words

MODEL_FIELDS = {
    ModelFields.DOUBTFUL: "Fields that are missing or in doubt",
    ModelFields.ALL: "Every field",
    ModelFields.NONE: "No field",
}


@dataclass(frozen=True, slots=True)
class DiffLine:
    section: str
    change: Literal["same", "removed", "added"]
    text: str


def _plan_at(playbook: Playbook, number: int) -> Plan:
    """A version together with what it inherits today. Number 0 is only what it inherits."""
    inherited = inherited_plan(playbook)
    if number == 0:
        return inherited
    if version := playbook.pk and playbook.versions.filter(number=number).first():
        return inherited.under(version.content)
    raise NotFoundError(f"The playbook has no version {number}.")


def compare_versions(
    playbook: Playbook, before: int, after: int, *, spell: Callable[[Instruction], str] = write_step
) -> list[DiffLine]:
    old, new = (_sections(_plan_at(playbook, number), spell) for number in (before, after))
    return [line for section in old for line in differences(section, old[section], new[section])]


def settings_of(plan: Plan) -> dict[str, str]:
    model = plan.model
    threshold = f", or below {plan.escalate_below * 100:g}% confidence" if plan.escalate_below else ""
    caps = f"{model.max_tokens:,} tokens and {model.max_seconds:,} seconds"
    return {
        "Escalates": f"Values in doubt{threshold}",
        "The model takes": MODEL_FIELDS[model.fields],
        "The model's tools": ", ".join(map(model_tool_in_words, model.tools)).capitalize() or "None",
        "The model's limits": f"{model.max_steps} steps for each group of fields; {caps} for a document",
    }


def _sections(plan: Plan, spell: Callable[[Instruction], str]) -> dict[str, list[str]]:
    return {
        "Steps": [spell(step) for step in plan.steps],
        "Procedure": plan.procedure.splitlines(),
        **{name: [text] for name, text in settings_of(plan).items()},
    }


def differences(section: str, old: list[str], new: list[str]) -> Iterator[DiffLine]:
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        yield from (DiffLine(section, "same" if kind == "equal" else "removed", text) for text in old[start:end])
        if kind != "equal":
            yield from (DiffLine(section, "added", text) for text in new[new_start:new_end])
