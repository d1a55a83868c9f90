"""Opening documents for diagnosis and backtests. The application says how to open one."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from functools import cached_property

from extraction.errors import UnreadableFileError
from extraction.fields import FieldType
from extraction.lessons.filing_index import FilingIndex
from extraction.pages import Document
from extraction.statements.reading import Reading
from extraction.values import ApprovedFiling, Value
from memory.baseline import baseline_of
from memory.issuers.history import issuer_history
from memory.models import Filing
from memory.scopes import Scope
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

    @cached_property
    def history(self) -> list[ApprovedFiling]:
        return issuer_history(self.filing.key, self.filing.issuer_id, self.filing.period_end)

    @cached_property
    def index(self) -> FilingIndex:
        has_text = any(spec.type == FieldType.TEXT for spec in self.filing.specs.values())
        labels = Precedents(Scope.of(self.filing), self.filing.phrases).labels() if has_text else ()
        return FilingIndex(Reading(self.document, self.filing.doc_type), self.history, labels)

    def baseline(self, field: str) -> Value:
        return baseline_of(self.filing, self.document, field)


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
