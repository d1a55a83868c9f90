"""Steps and tools in words. Only the editor and the API use the notation."""

from collections.abc import Sequence

from extraction.agent.tools import ACTIVITIES, THOROUGH_OCR
from extraction.playbook import Instruction
from extraction.tables.model import STATEMENT_NAMES, StatementKind

_MODEL_TOOLS = {
    "find_pages": "Search the pages",
    "read_page": "Read a page",
    "read_tables": "Read a page's tables",
    "ocr": "Read a scanned page",
    "compute": "Add up figures",
}


def step_in_words(step: Instruction) -> str:
    if step == THOROUGH_OCR:
        return "Reading every picture page"
    if step.tool == "read_statement":
        return f"Reading the {STATEMENT_NAMES[StatementKind(step.parameters['kind'])]}"
    if step.tool == "go_to_headings":
        return f"{ACTIVITIES[step.tool]} under " + ", ".join(f"“{text}”" for text in step.parameters.values())
    return ACTIVITIES.get(step.tool, step.tool)


def model_tool_in_words(name: str) -> str:
    return _MODEL_TOOLS.get(name, name)


def steps_in_short(steps: Sequence[Instruction], *, instead_of: Sequence[Instruction]) -> str:
    kept = {step.tool for step in steps} | {"find_pages", "go_to_headings"}
    skipped = [ACTIVITIES[step.tool].lower() for step in instead_of if step.tool not in kept]
    sentences = {
        "Read the picture pages by OCR as well.": THOROUGH_OCR in steps,
        "Go straight to the statements by their headings.": any(step.tool == "go_to_headings" for step in steps),
        f"Skip {' and '.join(skipped)}, which did not help.": bool(skipped),
    }
    return " ".join(text for text, applies in sentences.items() if applies) or "Take these steps."
