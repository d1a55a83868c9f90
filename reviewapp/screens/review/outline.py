"""Where a document's statements begin, for the viewer to jump to."""

from extraction.pdf.document import PdfDocument
from extraction.statements.candidate_pages import MAIN_KINDS, titled_kinds
from extraction.statements.reading import Reading
from extraction.tables.model import StatementKind
from reviewapp.documents.models import Document

_NAMES = {
    StatementKind.INCOME: "Income",
    StatementKind.BALANCE: "Balance sheet",
    StatementKind.CASH_FLOW: "Cash flow",
    StatementKind.EQUITY: "Equity",
}
_PAGES_AROUND = 3


def statement_pages(document: Document, source: PdfDocument) -> list[tuple[int, str]]:
    """Each statement's first page, from the last run's trace where possible, because finding them again is slow."""
    trace = document.runs.order_by("-id").values_list("trace", flat=True).first() or []
    read = {step["parameters"]["kind"]: step["result"] for step in trace if step["tool"] == "read_statement"}
    pages = {kind: read[kind]["pages"][0] for kind in MAIN_KINDS if read.get(kind)}
    reading = Reading(source, str(document.doc_type_id))
    pages |= {kind: table.pages[0] for kind in MAIN_KINDS if kind not in read and (table := reading.primary(kind))}
    if pages:
        first, last = max(1, min(pages.values()) - _PAGES_AROUND), max(pages.values()) + _PAGES_AROUND
        nearby = range(first, min(last, source.page_count) + 1)
        if equity := next((n for n in nearby if StatementKind.EQUITY in titled_kinds(source.text(n))), None):
            pages[StatementKind.EQUITY] = equity
    return [(pages[kind], name) for kind, name in _NAMES.items() if kind in pages]
