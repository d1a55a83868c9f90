"""How to do a type of document: which tools to run, in what order, with what parameters. Plain data."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any


@dataclass(frozen=True, slots=True)
class Instruction:
    tool: str
    parameters: dict[str, Any] = field(default_factory=dict)


class ModelFields(StrEnum):
    DOUBTFUL = "doubtful"
    ALL = "all"
    NONE = "none"


@dataclass(frozen=True, slots=True)
class ModelPlan:
    """What a model is given, if there is one. `max_steps` is for each worker; the other caps are for the run."""

    fields: ModelFields = ModelFields.DOUBTFUL
    tools: tuple[str, ...] = ("find_pages", "read_page", "compute")
    max_steps: int = 6
    max_tokens: int = 60_000
    max_seconds: int = 300


@dataclass(frozen=True, slots=True)
class Playbook:
    """Whatever is left empty is inherited: an issuer's from its type's, and a type's from the built-in one."""

    steps: tuple[Instruction, ...] = ()
    # True if the steps are a shortcut that memory found, rather than a person's choice.
    learned: bool = False
    procedure: str = ""
    # A value with less confidence is put to the model, if there is one, and flagged for the reviewer.
    escalate_below: float | None = None
    model: ModelPlan | None = None


@dataclass(frozen=True, slots=True)
class Plan:
    """What one run follows: the built-in playbook, overridden by the type's and then by the issuer's."""

    steps: tuple[Instruction, ...]
    # What to do when the steps fail. Empty for the built-in ones.
    fallback: tuple[Instruction, ...] = ()
    learned: bool = False
    procedure: str = ""
    escalate_below: float = 0.0
    model: ModelPlan = ModelPlan()
    # The stored versions that it was made from. Extraction only passes the identifiers through.
    version_ids: tuple[int, ...] = ()

    def under(self, playbook: Playbook) -> "Plan":
        """The playbook's settings in place of these, and its procedure after this one."""
        plan = replace(
            self,
            procedure="\n".join(filter(None, (self.procedure, playbook.procedure))),
            escalate_below=self.escalate_below if playbook.escalate_below is None else playbook.escalate_below,
            model=playbook.model or self.model,
        )
        if playbook.steps in ((), self.steps):
            return plan
        return replace(plan, steps=playbook.steps, fallback=self.full_steps, learned=playbook.learned)

    @property
    def full_steps(self) -> tuple[Instruction, ...]:
        """The steps without any learned shortcut."""
        return self.fallback if self.learned else self.steps


# The last steps of every playbook, so that none can skip memory or the checks.
FINISH = (Instruction("apply_memory"), Instruction("check"))
_REPORT = (
    Instruction("ocr"),
    Instruction("find_pages"),
    Instruction("read_statement", {"kind": "income"}),
    Instruction("read_statement", {"kind": "balance"}),
    Instruction("read_statement", {"kind": "cash_flow"}),
    Instruction("read_report_fields"),
    Instruction("reconcile"),
    *FINISH,
)
_FUND = (Instruction("ocr"), Instruction("read_fund_fields"), *FINISH)
# For an admin's own type, which may share fields with any built-in one.
_ANY = (Instruction("ocr"), Instruction("read_report_fields"), Instruction("read_fund_fields"), *FINISH)


def default_plan(doc_type: str) -> Plan:
    return Plan({"annual_report": _REPORT, "quarterly_report": _REPORT, "fund_prospectus": _FUND}.get(doc_type, _ANY))
