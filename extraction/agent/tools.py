"""The tools. Each takes working memory and its parameters, and says in a sentence what it found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from extraction.agent.confidence import calibrated, reconciled
from extraction.agent.state import WorkingMemory
from extraction.checks.gather import gather_witnesses
from extraction.checks.run import run_checks
from extraction.funds.fields import read_fund_fields
from extraction.lessons.apply import apply_brief
from extraction.ocr.select import read_scan
from extraction.pdf.document import PdfDocument
from extraction.statements.finders import REPORT_FIELDS, STATEMENT_NAMES, read_field
from extraction.statements.locate import MAIN_KINDS
from extraction.tables.model import StatementKind


@dataclass(frozen=True, slots=True)
class Outcome:
    summary: str
    # Plain data, kept in working memory.
    result: Any = None


@dataclass(frozen=True, slots=True)
class Tool:
    # What the reviewer sees while it runs.
    activity: str
    run: Callable[..., Outcome]


def _ocr(memory: WorkingMemory) -> Outcome:
    document = memory.reading.document
    if not isinstance(document, PdfDocument):
        return Outcome("No page needed OCR.", [])
    read_scan(document)
    read, unread = document.recognised_pages(), document.unreadable_pages()
    if read:
        return Outcome(f"Read {_pages(read)} by OCR, and left {len(unread)} unread.", list(read))
    return Outcome(f"No text on {_pages(unread)}, and no need of OCR." if unread else "No page needed OCR.", [])


def _find_pages(memory: WorkingMemory) -> Outcome:
    found = {kind: [lead.page for lead in memory.reading.leads if lead.kind == kind][:3] for kind in MAIN_KINDS}
    said = "; ".join(f"{STATEMENT_NAMES[kind]}, {_pages(pages)}" for kind, pages in found.items())
    return Outcome(f"Likeliest: {said}.", {str(kind): pages for kind, pages in found.items()})


def _read_statement(memory: WorkingMemory, *, kind: str) -> Outcome:
    name = STATEMENT_NAMES[StatementKind(kind)]
    table = memory.reading.primary(StatementKind(kind))
    if table is None:
        return Outcome(f"Found no {name}.")
    column = memory.reading.current_column(table)
    heading = f"the column “{column.heading}”" if column and column.heading else "no column with a heading"
    note = f"the scale “{table.scale_note.spot.text}”" if table.scale_note else "no scale note"
    result = {"pages": list(table.pages), "title": table.title and table.title.text, "column": column and column.index}
    return Outcome(f"Read the {name} on {_pages(table.pages)}: {len(table.rows)} rows, {heading}, {note}.", result)


def _read_report_fields(memory: WorkingMemory) -> Outcome:
    names = memory.wanted(REPORT_FIELDS)
    memory.values |= {name: read_field(memory.reading, name) for name in names}
    return _filled(memory, names)


def _read_fund_fields(memory: WorkingMemory) -> Outcome:
    found = read_fund_fields(memory.reading.document)
    names = memory.wanted(tuple(found))
    memory.values |= {name: found[name] for name in names}
    return _filled(memory, names)


def _reconcile(memory: WorkingMemory) -> Outcome:
    chosen = reconciled(memory.reading, memory.values)
    memory.values |= chosen
    summary = f"Took the runner-up for {', '.join(chosen)}." if chosen else "No runner-up fits the checks better."
    return Outcome(summary, list(chosen))


def _apply_memory(memory: WorkingMemory) -> Outcome:
    memory.values = apply_brief(memory.reading, memory.fields, memory.values, memory.brief, memory.history)
    shaped = [name for name, value in memory.values.items() if value.influences]
    return Outcome(f"Memory shaped {', '.join(shaped)}." if shaped else "Memory shaped no value.", shaped)


def _check(memory: WorkingMemory) -> Outcome:
    memory.witnesses = gather_witnesses(memory.reading, memory.values)
    checks = run_checks(
        memory.values, doc_type=memory.reading.doc_type, witnesses=memory.witnesses, history=memory.history
    )
    for name, value in memory.values.items():
        own = [check for check in checks if name in check.fields]
        memory.values[name] = replace(value, confidence=calibrated(value, own))
    failed = [check.name for check in checks if not check.passed]
    return Outcome(f"{len(checks) - len(failed)} of {len(checks)} checks passed.", failed)


def _filled(memory: WorkingMemory, names: Sequence[str]) -> Outcome:
    filled = [name for name in names if memory.values[name].text is not None]
    return Outcome(f"Found {len(filled)} of {len(names)} values.", filled)


def _pages(numbers: Sequence[int]) -> str:
    if not numbers:
        return "no page"
    return f"page{'s' if len(numbers) > 1 else ''} {', '.join(map(str, numbers))}"


TOOLS = {
    "ocr": Tool("Looking for scanned pages", _ocr),
    "find_pages": Tool("Finding the statements", _find_pages),
    "read_statement": Tool("Reading a statement", _read_statement),
    "read_report_fields": Tool("Reading the values", _read_report_fields),
    "read_fund_fields": Tool("Reading the fee table", _read_fund_fields),
    "reconcile": Tool("Comparing candidates", _reconcile),
    "apply_memory": Tool("Applying what was learned", _apply_memory),
    "check": Tool("Checking", _check),
}
