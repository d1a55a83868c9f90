"""What importing a sheet of approved values would do. Nothing here writes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from uuid import UUID

from django.db.models import Q

from extraction.errors import NotUnderstoodError
from extraction.field_types import Conventions
from extraction.fields import FieldSpec, FieldType
from memory.issuers.registry import find_issuer
from reviewapp.catalog.models import Field, TypeField
from reviewapp.documents.models import Document, FieldState, FieldValue, Stage, Status
from reviewapp.history_import.cell_formats import conventions_of, read_cell
from reviewapp.history_import.rows import SheetRow, fields_by_heading, heading_key, read_sheet
from reviewapp.history_import.sheets import SheetCell
from reviewapp.workflow.uploads import display_name

_PERIOD = FieldSpec("period_end", "Period end", FieldType.DATE)
_NAMING_ROLES = ("sha256", "document", "file", "issuer", "period")
_YES = frozenset({"true", "yes", "1"})


class _RowError(ValueError):
    pass


@dataclass(slots=True)
class PlannedDocument:
    document: Document
    rows: dict[str, FieldValue]
    values: dict[str, str | None] = field(default_factory=dict)

    @property
    def changes(self) -> list[tuple[FieldValue, str | None]]:
        return [(self.rows[name], text) for name, text in self.values.items() if self.rows[name].text != text]

    @property
    def unchecked(self) -> list[str]:
        """What the sheet leaves out and no reviewer has looked at."""
        return [n for n, row in self.rows.items() if n not in self.values and row.state == FieldState.UNTOUCHED]


@dataclass(frozen=True, slots=True)
class ImportPlan:
    """Any problem stops the whole import."""

    documents: list[PlannedDocument]
    already_approved: int
    problems: list[str]
    ignored_columns: list[str]

    @property
    def corrections(self) -> int:
        return sum(len(planned.changes) for planned in self.documents)


def plan_import(content: bytes) -> ImportPlan:
    on_types = [each.spec for each in TypeField.objects.select_related("field")]
    fields = fields_by_heading([*on_types, *(each.spec for each in Field.objects.all())])
    sheet = read_sheet(content, fields)
    planner = _Planner(fields, _conventions(sheet.rows, fields))
    for sheet_row in sheet.rows:
        planner.take(sheet_row)
    named = [planned for planned in planner.planned.values() if planned.values]
    waiting = [planned for planned in named if planned.document.status == Status.IN_REVIEW]
    waiting.sort(key=lambda planned: (planned.document.period_end or date.max, planned.document.file_name))
    return ImportPlan(waiting, len(named) - len(waiting), planner.problems, sheet.ignored_columns)


def _conventions(sheet_rows: list[SheetRow], fields: Mapping[str, FieldSpec]) -> Conventions:
    cells = [(fields.get(heading_key(name)), cell) for sheet_row in sheet_rows for name, cell in sheet_row.values]
    periods = [(_PERIOD, sheet_row.keys["period"]) for sheet_row in sheet_rows if "period" in sheet_row.keys]
    return conventions_of([*((spec, cell) for spec, cell in cells if spec), *periods])


class _Planner:
    def __init__(self, fields: Mapping[str, FieldSpec], conventions: Conventions) -> None:
        self._fields, self._conventions = fields, conventions
        self._named: dict[tuple[SheetCell, ...], list[Document]] = {}
        self.planned: dict[UUID, PlannedDocument] = {}
        self.problems: list[str] = []

    def take(self, sheet_row: SheetRow) -> None:
        if heading_key(sheet_row.keys.get("unchecked", "")) in _YES:
            return
        try:
            if sheet_row.overflows:
                raise _RowError("it has more cells than the header. A value with a comma in it needs quotation marks.")
            planned = self._planned_for(sheet_row)
        except (_RowError, NotUnderstoodError) as error:
            self.problems.append(f"{sheet_row.place}: {error}")
            return
        # Two types may give one label to different fields.
        fields = {**self._fields, **fields_by_heading(row.spec for row in planned.rows.values())}
        for name, cell in sheet_row.values:
            spec = fields.get(heading_key(name))
            try:
                if spec is None:
                    raise _RowError("there is no such field.")
                _add(planned, spec.name, read_cell(cell, spec, self._conventions))
            except (_RowError, NotUnderstoodError) as error:
                self.problems.append(f"{sheet_row.place}, {spec.label if spec else f'“{name[:80]}”'}: {error}")

    def _planned_for(self, sheet_row: SheetRow) -> PlannedDocument:
        names = tuple(sheet_row.keys.get(role, "") for role in _NAMING_ROLES)
        if names not in self._named:
            self._named[names] = self._documents_named(*names)
        *exact, issuer, period = names
        called = next((str(name) for name in exact if name), f"{issuer}, {period}")[:120]
        if len(self._named[names]) > 1:
            raise _RowError(f"more than one uploaded document fits “{called}”. Add a sha256 column.")
        if not self._named[names]:
            raise _RowError(f"no uploaded document fits “{called}”. Upload it first.")
        document = self._named[names][0]
        if document.status not in (Status.IN_REVIEW, Status.APPROVED):
            raise _RowError(f"{document} is {document.get_status_display().lower()}, not ready for review.")
        if document.stage != Stage.FIRST or document.is_claimed:
            raise _RowError(f"somebody is reviewing {document}.")
        if document.pk not in self.planned:
            rows = {row.field_id: row for row in document.field_values.select_related("field").order_by("id")}
            self.planned[document.pk] = PlannedDocument(document, rows)
        return self.planned[document.pk]

    def _documents_named(
        self, sha256: SheetCell, key: SheetCell, file: SheetCell, issuer: SheetCell, period: SheetCell
    ) -> list[Document]:
        """By the most exact of the row's names. An id is of use only on the instance that gave it."""
        documents = Document.objects.select_related("issuer")
        if sha256:
            return list(documents.filter(sha256=str(sha256).lower()))
        is_id = re.fullmatch(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", str(key).lower())
        if is_id and (found := list(documents.filter(pk=str(key)))):
            return found
        if file or key:
            name = display_name(str(file or key))
            return list(documents.filter(Q(file_name__iexact=name) | Q(file_name__iexact=f"{name}.pdf"))[:2])
        if issuer and (day := read_cell(period, _PERIOD, self._conventions)):
            known = find_issuer(str(issuer))
            filings = documents.filter(period_end=day).exclude(status=Status.REJECTED)
            return list(filings.filter(issuer=known)[:2]) if known else []
        raise _RowError("it names no document.")


def _add(planned: PlannedDocument, name: str, text: str | None) -> None:
    row = planned.rows.get(name)
    if row is None:
        raise _RowError(f"{planned.document} is of the type {planned.document.doc_type_id}, which has no such field.")
    if planned.values.setdefault(name, text) != text:
        raise _RowError(f"an earlier row gives {planned.document} another value.")
    if row.text != text and (planned.document.status == Status.APPROVED or row.state != FieldState.UNTOUCHED):
        raise _RowError(f"a reviewer has already set this value of {planned.document} to {row.text or 'not reported'}.")
