"""What a finished run shows about its playbook, and the shorter steps that it would have allowed."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from extraction.agent.state import Stage, Step
from extraction.agent.tools import THOROUGH_OCR
from extraction.playbook import Instruction
from extraction.statements.locate import standing

# If one of these is wanted after all, a value is left in doubt or a check fails, and the run falls back.
_OPTIONAL = ("ocr", "reconcile", "read_report_fields", "read_fund_fields")
_LONGEST_HEADING = 120


@dataclass(frozen=True, slots=True)
class Experience:
    # The tools without which the run would have come out differently.
    helped: tuple[str, ...] = ()
    # By kind of statement, the heading that it stood under.
    headings: dict[str, str] = field(default_factory=dict)
    # An approved value is on a picture page that ordinary OCR passes over.
    needed_thorough_ocr: bool = False
    # It ended with a doubt or a failed check, so a shortcut would have fallen back.
    troubled: bool = False


def experience_of(trace: Sequence[Step], *, pages_used: Collection[int], scanned: Collection[int]) -> Experience:
    """`pages_used` hold the approved values, and `scanned` are all that OCR has read, in the run or since."""
    trace = [step for step in trace if not step.key.startswith(f"{Stage.MODEL}/")]
    ordinary = {page for step in trace if step.tool == "ocr" and not step.parameters for page in step.result or ()}
    statements = {step.parameters["kind"]: step.result for step in trace if step.tool == "read_statement"}
    headings = {kind: _heading(found, pages_used) for kind, found in statements.items()}
    checks = [step for step in trace if step.tool == "check"]
    return Experience(
        helped=tuple(sorted({step.tool for step in trace if step.helped})),
        headings=headings if all(headings.values()) else {},
        needed_thorough_ocr=any(page in scanned and page not in ordinary for page in pages_used),
        troubled=not checks or bool(checks[-1].result),
    )


def shortcut(full: Sequence[Instruction], experience: Experience) -> tuple[Instruction, ...]:
    """`full` itself, unless other steps would gain something real."""
    rest = [step for step in full if step.tool != "ocr"]
    if experience.needed_thorough_ocr:
        return (THOROUGH_OCR, *rest)
    steps = [step for step in full if step.tool in experience.helped or step.tool not in _OPTIONAL or step.parameters]
    if headings := experience.headings:
        steps = [Instruction("go_to_headings", headings) if step.tool == "find_pages" else step for step in steps]
    # On a file with text the ocr step costs nothing, so losing it alone is not worth a version.
    return tuple(full if experience.troubled or steps == rest else steps)


def _heading(statement: Mapping[str, Any] | None, pages_used: Collection[int]) -> str:
    """Only a title that names the group's statements: next year, a plain one may head the parent company's."""
    if not (statement and statement["title"] and set(statement["pages"]) & set(pages_used)):
        return ""
    title = " ".join(statement["title"].split()).lower()
    fit = standing(title) > 0 and title.isprintable() and len(title) <= _LONGEST_HEADING
    return title if fit and not any(each.isdigit() for each in title) else ""
