"""Which document a row names, and whether the row's other names agree with it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from django.db.models import Q, QuerySet

from extraction.errors import NotUnderstoodError
from extraction.field_types import Conventions
from extraction.fields import FieldSpec, FieldType
from extraction.text.dates import parse_period
from memory.issuers.registry import find_issuer, search_issuers
from reviewapp.documents.models import Document, Status
from reviewapp.history_import.cell_formats import read_cell
from reviewapp.history_import.headings import NAMING_ROLES
from reviewapp.sheets.reading import SheetCell
from reviewapp.workflow.uploads import display_name

PERIOD = FieldSpec("period_end", "Period end", FieldType.DATE)
_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def document_named(keys: Mapping[str, SheetCell], conventions: Conventions) -> Document:
    """By the most exact of the row's names. Raises `NotUnderstoodError`."""
    *exact, issuer, period = (keys.get(role, "") for role in NAMING_ROLES)
    called = next((str(name) for name in exact if name), f"{issuer}, {period}")[:120]
    found = list(_fitting(keys, conventions).select_related("issuer", "doc_type")[:2])
    if len(found) > 1:
        raise NotUnderstoodError(f"more than one uploaded document fits “{called}”. Add a sha256 column.")
    if not found:
        raise NotUnderstoodError(f"no uploaded document fits “{called}”. Upload it first.")
    return found[0]


def contradictions(keys: Mapping[str, SheetCell], document: Document, conventions: Conventions) -> Iterator[str]:
    file, issuer, period = str(keys.get("file", "")), str(keys.get("issuer", "")), keys.get("period", "")
    # A file may have had another name elsewhere, so only the name of another document contradicts its hash or id.
    if file and (called := set(_called(file))) and document not in called:
        yield f"The sheet also names {file[:80]}, which is another document."
    if issuer and document.issuer:
        known = find_issuer(issuer)
        if document.issuer not in ([known] if known else search_issuers(issuer)):
            yield f"The sheet says that the issuer is “{issuer[:80]}”, but the document is from “{document.issuer}”."
    if period and not _is_period_of(period, document, conventions):
        yield f"The sheet says that the period is {str(period)[:80]}, but the document's ends on {document.period_end}."


def _fitting(keys: Mapping[str, SheetCell], conventions: Conventions) -> QuerySet[Document]:
    sha256, key, file, issuer, period = (keys.get(role, "") for role in NAMING_ROLES)
    if sha256:
        return Document.objects.filter(sha256=str(sha256).lower())
    # An id is of use only on the instance that gave it.
    if _ID.fullmatch(str(key)) and (found := Document.objects.filter(pk=str(key))).exists():
        return found
    if file or key:
        return _called(str(file or key))
    if issuer and (day := read_cell(period, PERIOD, conventions)):
        known = find_issuer(str(issuer))
        filings = Document.objects.filter(period_end=day).exclude(status=Status.REJECTED)
        return filings.filter(issuer=known) if known else filings.none()
    raise NotUnderstoodError("it names no document.")


def _called(file: str) -> QuerySet[Document]:
    name = display_name(file)
    return Document.objects.filter(Q(file_name__iexact=name) | Q(file_name__iexact=f"{name}.pdf"))


def _is_period_of(period: SheetCell, document: Document, conventions: Conventions) -> bool:
    if not (end := document.period_end):
        return True
    with suppress(NotUnderstoodError):
        return read_cell(period, PERIOD, conventions) in (None, end.isoformat())
    # "FY2023" may end early in 2024, and "Q1 2024" late in 2023.
    stated = parse_period(str(period)[:80])
    return stated.year in (None, end.year, end.year - (end.month <= 3), end.year + bool(stated.quarter))
