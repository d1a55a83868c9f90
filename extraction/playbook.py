"""How to do a type of document: which tools to run, in what order, with what parameters. Plain data."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Instruction:
    tool: str
    parameters: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Playbook:
    steps: tuple[Instruction, ...]


_FINISH = (Instruction("apply_memory"), Instruction("check"))
_REPORT = Playbook(
    (
        Instruction("ocr"),
        Instruction("find_pages"),
        Instruction("read_statement", {"kind": "income"}),
        Instruction("read_statement", {"kind": "balance"}),
        Instruction("read_statement", {"kind": "cash_flow"}),
        Instruction("read_report_fields"),
        Instruction("reconcile"),
        *_FINISH,
    )
)
_FUND = Playbook((Instruction("ocr"), Instruction("read_fund_fields"), *_FINISH))
# An admin's own type may share fields with any built-in one.
_ANY = Playbook((Instruction("ocr"), Instruction("read_report_fields"), Instruction("read_fund_fields"), *_FINISH))


def default_playbook(doc_type: str) -> Playbook:
    return {"annual_report": _REPORT, "quarterly_report": _REPORT, "fund_prospectus": _FUND}.get(doc_type, _ANY)
