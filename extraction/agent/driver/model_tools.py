"""The tools that a playbook may give a model. Results are kept under keys, and none is fetched twice."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

import msgspec

from extraction.agent.driver.citations import Citation, ToolError, cited_sum, require_page
from extraction.agent.driver.page_search import PageSearch
from extraction.agent.driver.page_text import page_text
from extraction.agent.state import WorkingMemory
from extraction.fields import FieldSpec
from extraction.lessons.filing_index import FilingIndex
from extraction.llm.hidden_text import shown_text
from extraction.llm.messages import ToolSchema, digest, one_line
from extraction.llm.schemas import tool_schema
from extraction.pages import TextSource
from extraction.pdf.document import PdfDocument
from extraction.tables.model import Table
from extraction.values import Value

_MOST_MATCHES = 5
_MOST_ROWS = 80


@dataclass(frozen=True, slots=True)
class Search:
    words: str


@dataclass(frozen=True, slots=True)
class OnePage:
    page: int


@dataclass(frozen=True, slots=True)
class Sum:
    field: str
    terms: Annotated[list[Citation], msgspec.Meta(min_length=2, max_length=12)]


class Toolbox:
    """Each tool gives a key and the result that is stored under it."""

    def __init__(self, memory: WorkingMemory) -> None:
        self.memory = memory
        self.filing = FilingIndex(memory.reading, memory.history)
        self.page_search = PageSearch(memory.reading)

    def find_pages(self, arguments: Search) -> tuple[str, Any]:
        words = one_line(arguments.words, 100).lower()
        return self._stored(f"find_pages:{words}", lambda: self.page_search.search(words, _MOST_MATCHES))

    def read_page(self, arguments: OnePage) -> tuple[str, Any]:
        self._require_text(arguments.page)
        return self._stored(f"page:{arguments.page}", lambda: page_text(self.filing.document, arguments.page))

    def read_tables(self, arguments: OnePage) -> tuple[str, Any]:
        self._require_text(arguments.page)
        tables = self.filing.reading.tables_on
        return self._stored(
            f"tables:{arguments.page}", lambda: [self._outline(each) for each in tables(arguments.page)]
        )

    def ocr(self, arguments: OnePage) -> tuple[str, Any]:
        require_page(self.filing, arguments.page)
        if isinstance(self.filing.document, PdfDocument):
            self.filing.document.ocr([arguments.page])
        return self.read_page(arguments)

    def picture_pages(self) -> tuple[int, ...]:
        """Those that only the ocr tool can read."""
        return self.filing.document.unreadable_pages() if isinstance(self.filing.document, PdfDocument) else ()

    def compute(self, arguments: Sum) -> tuple[str, Any]:
        spec = next((each for each in self.memory.fields if each.name == arguments.field), None)
        if spec is None or not spec.type.is_numeric:
            raise ToolError("bad_arguments", "Name one of your numeric fields.")
        key, value = self._stored(
            f"sum:{spec.name}:{digest(arguments.terms)[:6]}",
            lambda: msgspec.to_builtins(cited_sum(self.filing, spec, arguments.terms)),
        )
        return key, value["text"]

    def computed(self, spec: FieldSpec, key: str) -> Value:
        if not (key.startswith(f"sum:{spec.name}:") and key in self.memory.state.results):
            raise ToolError("no_such_key", f"compute has given no such key for {spec.name}.")
        return msgspec.convert(self.memory.state.results[key], Value)

    def _stored(self, key: str, fetch: Callable[[], Any]) -> tuple[str, Any]:
        results = self.memory.state.results
        if key not in results:
            results[key] = fetch()
        return key, results[key]

    def _require_text(self, page: int) -> None:
        require_page(self.filing, page)
        if self.filing.document.page(page).source is TextSource.UNREADABLE:
            raise ToolError("unreadable_page", f"Page {page} is a picture that OCR has not read.")

    def _outline(self, table: Table) -> dict[str, Any]:
        current = self.filing.reading.current_column(table)
        shown = partial(shown_text, self.filing.document)
        rows = ([shown(row.label), *(shown(cell.spot) for cell in row.cells)] for row in table.rows[:_MOST_ROWS])
        return {
            "title": shown(table.title),
            "scale_note": table.scale_note and shown(table.scale_note.spot),
            "columns": [shown(column.header) for column in table.columns],
            "current_column": current and shown(current.header),
            "rows": [" | ".join(row) for row in rows],
        }


@dataclass(frozen=True, slots=True)
class ModelTool:
    description: str
    arguments: type
    run: Callable[[Toolbox, Any], tuple[str, Any]]


MODEL_TOOLS: Mapping[str, ModelTool] = {
    "find_pages": ModelTool("List the pages that best match some words.", Search, Toolbox.find_pages),
    "read_page": ModelTool("Read a page's text.", OnePage, Toolbox.read_page),
    "read_tables": ModelTool(
        "Read a page's tables, each with its scale note and current column.", OnePage, Toolbox.read_tables
    ),
    "ocr": ModelTool("Read a page that is a picture. Slow.", OnePage, Toolbox.ocr),
    "compute": ModelTool("Add up printed figures. Give the key of the result to answer.", Sum, Toolbox.compute),
}


def schema_of(name: str) -> ToolSchema:
    return tool_schema(name, MODEL_TOOLS[name].description, MODEL_TOOLS[name].arguments)
