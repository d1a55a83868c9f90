"""What a finished run shows about its playbook, and the shorter steps that it would have allowed."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import msgspec

from extraction.agent.state import Stage, Step
from extraction.agent.tools import THOROUGH_OCR
from extraction.playbook import Instruction
from extraction.statements.candidate_pages import title_score
from extraction.text.folding import has_digit

# Steps that a shortcut may drop. If one was needed after all, a doubt or a failed check makes the run fall back.
_OPTIONAL = ("ocr", "reconcile", "read_report_fields", "read_fund_fields")
_LONGEST_HEADING = 120


class Experience(msgspec.Struct, frozen=True):
    """What one approved run needed. Memory stores it as JSON."""

    # The tools without which the run would have come out differently.
    helped: tuple[str, ...] = ()
    # By kind of statement, the heading that it stood under.
    headings: dict[str, str] = msgspec.field(default_factory=dict)
    # An approved value is on a picture page that ordinary OCR passes over.
    needed_thorough_ocr: bool = False
    # It ended with a doubt or a failed check, so a shortcut would have fallen back.
    ended_in_doubt: bool = msgspec.field(default=False, name="troubled")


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
        ended_in_doubt=not checks or bool(checks[-1].result),
    )


def shortcut(full: Sequence[Instruction], experience: Experience) -> tuple[Instruction, ...]:
    """The steps that would have been enough for that run, or `full` if they would gain nothing."""
    rest = [step for step in full if step.tool != "ocr"]
    if experience.needed_thorough_ocr:
        return (THOROUGH_OCR, *rest)
    steps = [step for step in full if step.tool in experience.helped or step.tool not in _OPTIONAL or step.parameters]
    if headings := experience.headings:
        steps = [Instruction("go_to_headings", headings) if step.tool == "find_pages" else step for step in steps]
    # On a file with text the ocr step costs nothing, so losing it alone is not worth a version.
    return tuple(full if experience.ended_in_doubt or steps == rest else steps)


def _heading(statement: Mapping[str, Any] | None, pages_used: Collection[int]) -> str:
    """The statement's title, if it names the group. A plain title may head the parent's statement next year."""
    if not (statement and statement["title"] and set(statement["pages"]) & set(pages_used)):
        return ""
    title = " ".join(statement["title"].split()).lower()
    fit = title_score(title) > 0 and title.isprintable() and len(title) <= _LONGEST_HEADING
    return title if fit and not has_digit(title) else ""
