"""The tools that a playbook runs. Each takes working memory and its parameters, and says what it found."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from extraction.agent.confidence import calibrated, doubts_left, reconciled
from extraction.agent.state import StepFailedError, StepResult, WorkingMemory
from extraction.agent.statement_headings import GuidedReading, around, pages_headed
from extraction.checks.read_supporting_figures import gather_supporting
from extraction.funds.fields import FUND_FIELDS, read_fund_fields
from extraction.lessons.apply_brief import apply_brief
from extraction.ocr.select import read_scan
from extraction.pages import Document
from extraction.pdf.document import PdfDocument
from extraction.playbook import Instruction
from extraction.statements.candidate_pages import MAIN_KINDS
from extraction.statements.finders import REPORT_FIELDS, read_field
from extraction.tables.model import STATEMENT_NAMES, StatementKind
from extraction.values import Value

THOROUGH_OCR = Instruction("ocr", {"pages": "all"})
# The most pages that a thorough OCR reads, since each takes seconds.
_MOST_OCR_PAGES = 12


@dataclass(frozen=True, slots=True)
class Tool:
    # What the reviewer sees while it runs.
    activity: str
    description: str
    run: Callable[..., StepResult]
    # The values that each parameter may take; none listed means any text.
    parameters: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    needs_a_parameter: bool = False


def pages_for_thorough_ocr(document: Document) -> tuple[int, ...]:
    """The picture pages of a text file that are still unread. A scan has too many to read them all."""
    if not isinstance(document, PdfDocument) or document.needs_ocr:
        return ()
    return document.unreadable_pages()[: max(_MOST_OCR_PAGES - len(document.recognised_pages()), 0)]


def _ocr(memory: WorkingMemory, *, pages: str = "statements") -> StepResult:
    document = memory.reading.document
    if not isinstance(document, PdfDocument):
        return StepResult("No page needed OCR.", [], helped=False)
    read_scan(document)
    if pages == "all":
        document.ocr(pages_for_thorough_ocr(document))
    read, unread = document.recognised_pages(), document.unreadable_pages()
    if read:
        return StepResult(f"Read {_pages(read)} by OCR, and left {len(unread)} unread.", list(read))
    summary = f"No text on {_pages(unread)}, and no need of OCR." if unread else "No page needed OCR."
    return StepResult(summary, [], helped=False)


def _find_pages(memory: WorkingMemory) -> StepResult:
    found = {
        kind: [each.number for each in memory.reading.candidate_pages if each.kind == kind][:3] for kind in MAIN_KINDS
    }
    said = "; ".join(f"{STATEMENT_NAMES[kind]}, {_pages(pages)}" for kind, pages in found.items())
    return StepResult(f"Likeliest: {said}.", {str(kind): pages for kind, pages in found.items()})


def _go_to_headings(memory: WorkingMemory, **headings: str) -> StepResult:
    document = memory.reading.document
    headed = pages_headed(document, headings.values())
    memory.state.window = around(document, (page for pages in headed.values() for page in pages))
    memory.reading = GuidedReading(document, memory.reading.doc_type, memory.state.window)
    found = {}
    for kind, heading in headings.items():
        table = memory.reading.primary(StatementKind(kind))
        if table is None or table.pages[0] not in headed[heading]:
            raise StepFailedError(f"The {STATEMENT_NAMES[StatementKind(kind)]} is not under “{heading}”.")
        found[kind] = table.pages[0]
    weighed = f"{len(memory.state.window)} of {document.page_count} pages"
    return StepResult(f"Found the headings on {_pages(sorted(set(found.values())))}, weighing {weighed}.", found)


def _read_statement(memory: WorkingMemory, *, kind: str) -> StepResult:
    name = STATEMENT_NAMES[StatementKind(kind)]
    table = memory.reading.primary(StatementKind(kind))
    if table is None:
        return StepResult(f"Found no {name}.")
    column = memory.reading.current_column(table)
    heading = f"the column “{column.heading}”" if column and column.heading else "no column with a heading"
    note = f"the scale “{table.scale_note.spot.text}”" if table.scale_note else "no scale note"
    result = {"pages": list(table.pages), "title": table.title and table.title.text, "column": column and column.index}
    return StepResult(f"Read the {name} on {_pages(table.pages)}: {len(table.rows)} rows, {heading}, {note}.", result)


def _read_report_fields(memory: WorkingMemory) -> StepResult:
    names = [spec.name for spec in memory.fields if spec.name in REPORT_FIELDS]
    return _fill_in(memory, {name: read_field(memory.reading, name) for name in names})


def _read_fund_fields(memory: WorkingMemory) -> StepResult:
    names = [spec.name for spec in memory.fields if spec.name in FUND_FIELDS]
    found = read_fund_fields(memory.reading.document) if names else {}
    return _fill_in(memory, {name: found[name] for name in names})


def _reconcile(memory: WorkingMemory) -> StepResult:
    chosen = reconciled(memory.reading, memory.state.values)
    memory.state.values |= chosen
    summary = f"Took the runner-up for {', '.join(chosen)}." if chosen else "No runner-up fits the checks better."
    return StepResult(summary, list(chosen), helped=bool(chosen))


def _apply_memory(memory: WorkingMemory) -> StepResult:
    state = memory.state
    state.values = apply_brief(memory.reading, memory.fields, state.values, memory.brief, memory.history)
    shaped = [name for name, value in state.values.items() if value.influences]
    return StepResult(f"Memory shaped {', '.join(shaped)}." if shaped else "Memory shaped no value.", shaped)


def _check(memory: WorkingMemory) -> StepResult:
    """Its result lists the failed checks and the open fields, in sentences. Any of them makes a run fall back."""
    state = memory.state
    state.witnesses = gather_supporting(memory.reading, state.values)
    checks = memory.checks(state.values, state.witnesses)
    for name, value in state.values.items():
        own = [check for check in checks if name in check.fields]
        state.values[name] = calibrated(value, own, state.values)
    failed = [check.message for check in checks if not check.passed]
    return StepResult(f"{len(checks) - len(failed)} of {len(checks)} checks passed.", [*failed, *doubts_left(memory)])


def _fill_in(memory: WorkingMemory, values: Mapping[str, Value]) -> StepResult:
    memory.state.values |= values
    filled = [name for name, value in values.items() if value.text is not None]
    return StepResult(f"Found {len(filled)} of {len(values)} values.", filled, helped=bool(values))


def _pages(numbers: Sequence[int]) -> str:
    if not numbers:
        return "no page"
    return f"page{'s' if len(numbers) > 1 else ''} {', '.join(map(str, numbers))}"


_KINDS = tuple(map(str, MAIN_KINDS))
TOOLS = {
    "ocr": Tool(
        "Looking for scanned pages",
        f"Reads scanned statements. With pages=all, also up to {_MOST_OCR_PAGES} picture pages of a text file.",
        _ocr,
        {"pages": ("statements", "all")},
    ),
    "find_pages": Tool("Finding the statements", "Scores every page as a possible statement.", _find_pages),
    "go_to_headings": Tool(
        "Going to the statements",
        "Scores only the pages near these headings. Fails if a statement is not under its heading.",
        _go_to_headings,
        dict.fromkeys(_KINDS, ()),
        needs_a_parameter=True,
    ),
    "read_statement": Tool(
        "Reading a statement",
        "Rebuilds one statement's table, picks its column and finds its scale note.",
        _read_statement,
        {"kind": _KINDS},
        needs_a_parameter=True,
    ),
    "read_report_fields": Tool("Reading the values", "Reads a report's built-in fields.", _read_report_fields),
    "read_fund_fields": Tool("Reading the fee table", "Reads a fund's built-in fields.", _read_fund_fields),
    "reconcile": Tool("Comparing candidates", "Takes a runner-up where it mends a failed check.", _reconcile),
    "apply_memory": Tool("Applying what was learned", "Executes the brief's lessons.", _apply_memory),
    "check": Tool("Checking", "Runs the checks, and sets each value's confidence.", _check),
}
# Steps that a run takes by itself, which no playbook lists.
FALL_BACK, KEEP_OWN, ASK_MODEL = "fall_back", "keep_playbook_values", "ask_model"
GUESS, READ_TABLE = "guess", "read_table"
ACTIVITIES = {name: tool.activity for name, tool in TOOLS.items()} | {
    FALL_BACK: "Falling back to the default playbook",
    KEEP_OWN: "Comparing the two readings",
    GUESS: "Guessing from the fields' labels",
    ASK_MODEL: "Asking the model",
    READ_TABLE: "Reading a table",
}
