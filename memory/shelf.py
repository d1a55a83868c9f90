"""Opening documents for diagnosis and backtests. The application says how to open one."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from functools import cached_property

from extraction.errors import UnreadableFileError
from extraction.fields import FieldType
from extraction.lessons.columns.advice import column_baseline
from extraction.lessons.filing_index import FilingIndex
from extraction.pages import Document
from extraction.statements.reading import Reading
from extraction.values import ApprovedFiling, Value
from memory.baseline import baseline_of
from memory.issuers.history import issuer_history
from memory.models import Filing
from memory.models.values import value_from_json
from memory.trust.precedents import Precedents

Opener = Callable[[str], AbstractContextManager[Document]]
logger = logging.getLogger(__name__)

_openers: list[Opener] = []


def open_documents_with(opener: Opener) -> None:
    """`opener(key)` gives the document, or raises `UnreadableFileError` or `OSError` if it has been lost."""
    _openers[:] = [opener]


class OpenFiling:
    """One document, with what a lesson needs in order to run on it."""

    def __init__(self, filing: Filing, document: Document) -> None:
        self.filing = filing
        self.document = document
        self._columns: dict[str, Value] = {}

    @cached_property
    def history(self) -> list[ApprovedFiling]:
        return issuer_history(self.filing.key, self.filing.issuer_id, self.filing.period_end)

    @cached_property
    def index(self) -> FilingIndex:
        has_text = any(spec.type == FieldType.TEXT for spec in self.filing.single_fields)
        labels = Precedents.of(self.filing).labels() if has_text else ()
        return FilingIndex(Reading(self.document, self.filing.doc_type), self.history, labels)

    def baseline(self, field: str) -> Value:
        """A column's is large, so it is kept only while the document is open."""
        spec = self.filing.specs.get(field)
        if not (spec and spec.table):
            return baseline_of(self.filing, self.document, field)
        if field not in self._columns:
            values = self._field_values if spec.table.built_in else {}
            self._columns[field] = column_baseline(self.index.reading, spec, values)
        return self._columns[field]

    @cached_property
    def _field_values(self) -> dict[str, Value]:
        """As its built-in tables were given them."""
        values = {spec.name: baseline_of(self.filing, self.document, spec.name) for spec in self.filing.single_fields}
        return values | {name: value_from_json(each) for name, each in self.filing.followed.items()}


class OpenFilings(ExitStack):
    """Keeps each document open for the length of a `with` block, so that many backtests read it once."""

    def __init__(self) -> None:
        super().__init__()
        self._opened: dict[int, OpenFiling | None] = {}

    def get(self, filing: Filing) -> OpenFiling | None:
        """None if the file can no longer be read: one lost file must not stop learning from the rest."""
        if filing.pk not in self._opened:
            try:
                self._opened[filing.pk] = OpenFiling(filing, self.enter_context(_openers[0](filing.key)))
            except (UnreadableFileError, OSError) as error:
                logger.warning("Memory cannot open %s: %s", filing, error)
                self._opened[filing.pk] = None
        return self._opened[filing.pk]
