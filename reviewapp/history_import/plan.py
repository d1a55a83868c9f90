"""Which values a sheet gives to which documents. Nothing here writes, or opens a document's file."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import chain
from uuid import UUID

from extraction.errors import NotUnderstoodError
from extraction.field_types import UNKNOWN, Conventions
from extraction.fields import FieldSpec
from extraction.text.vocabulary import has_word
from extraction.values import Blank
from reviewapp.accounts.models import User
from reviewapp.catalog.models import Field, TypeField
from reviewapp.documents.models import Document, FieldState, FieldValue, Stage, Status
from reviewapp.history_import.cell_formats import conventions_of, read_cell
from reviewapp.history_import.headings import NAMING_ROLES, StatedScale, fields_by_heading, heading_key
from reviewapp.history_import.naming import PERIOD, contradictions, document_named
from reviewapp.history_import.rows import read_sheet
from reviewapp.history_import.table import SheetRow, SheetValue
from reviewapp.sheets.reading import SheetCell

# As people type them, and as spreadsheets in the vocabulary's languages save them.
_YES = frozenset({"1", "x", "y", "yes", "true", "ja", "wahr", "waar", "oui", "vrai", "si", "verdadero", "unchecked"})
_NO = frozenset({"", "0", "n", "no", "false", "nein", "falsch", "nee", "onwaar", "non", "faux", "falso", "checked"})
_NOT_FOUND = heading_key(Blank.NOT_FOUND)
_REMARK = re.compile(r"\b(?:[a-z]+ed by|sum|average|notes?|source)\b", re.IGNORECASE)


@dataclass(slots=True)
class PlannedDocument:
    """`place` is its first row. `scales` are those that the sheet states for its values, by field."""

    document: Document
    place: str
    rows: dict[str, FieldValue]
    values: dict[str, str | None] = field(default_factory=dict)
    scales: dict[str, StatedScale] = field(default_factory=dict)
    objections: list[str] = field(default_factory=list)

    @property
    def changes(self) -> list[tuple[FieldValue, str | None]]:
        return [(self.rows[name], text) for name, text in self.values.items() if self.rows[name].text != text]

    @property
    def unchecked(self) -> list[str]:
        """What the sheet leaves out and no reviewer has looked at."""
        untouched = (name for name, row in self.rows.items() if row.state == FieldState.UNTOUCHED and not row.formula)
        return [name for name in untouched if name not in self.values]


@dataclass(frozen=True, slots=True)
class ImportPlan:
    """Any problem stops the whole import. The documents come earliest period first."""

    documents: list[PlannedDocument]
    already_approved: int
    problems: list[str]
    ignored_sheets: list[str]
    ignored_columns: list[str]
    ignored_rows: list[str]


def plan_import(content: bytes, user: User | None = None) -> ImportPlan:
    """The claims of `user` are no obstacle."""
    on_types = [each.spec for each in TypeField.objects.select_related("field")]
    fields = fields_by_heading([*on_types, *(each.spec for each in Field.objects.all())])
    sheet = read_sheet(content, fields)
    planner = _Planner(fields, sheet.rows, user)
    for sheet_row in sheet.rows:
        planner.take(sheet_row)
    named = [planned for planned in planner.planned.values() if planned.values]
    waiting = [planned for planned in named if planned.document.status == Status.IN_REVIEW]
    waiting.sort(key=lambda planned: (planned.document.period_end or date.max, planned.document.file_name))
    ignored = sheet.ignored_sheets, sheet.ignored_columns, sheet.ignored_rows + planner.ignored_rows
    return ImportPlan(waiting, len(named) - len(waiting), planner.problems, *ignored)


def _conventions(sheet_rows: list[SheetRow], fields: Mapping[str, FieldSpec]) -> dict[str, Conventions]:
    """By field name. A field's own cells give the first clue, and the rest of the sheet the second."""
    cells: dict[str, list[tuple[FieldSpec, SheetCell]]] = {}
    for sheet_row in sheet_rows:
        given = ((fields[value.key], value.cell) for value in sheet_row.values if value.key in fields)
        for spec, cell in (*given, (PERIOD, sheet_row.keys.get("period", ""))):
            cells.setdefault(spec.name, []).append((spec, cell))
    whole = conventions_of(chain.from_iterable(cells.values()))
    own = {name: conventions_of(each) for name, each in cells.items()}
    return defaultdict(lambda: whole, {name: each for name, each in own.items() if each != UNKNOWN})


class _Planner:
    def __init__(self, fields: Mapping[str, FieldSpec], sheet_rows: list[SheetRow], user: User | None) -> None:
        self._fields, self._conventions, self._user = fields, _conventions(sheet_rows, fields), user
        self._named: dict[tuple[SheetCell, ...], PlannedDocument] = {}
        self.planned: dict[UUID, PlannedDocument] = {}
        self.problems: list[str] = []
        self.ignored_rows: list[str] = []

    def take(self, sheet_row: SheetRow) -> None:
        try:
            if sheet_row.overflows:
                raise NotUnderstoodError(
                    "it has more cells than the header. A value with a comma in it needs quotation marks."
                )
            if reason := self._take_or_leave(sheet_row):
                self.ignored_rows.append(f"{sheet_row.place}: {reason}")
        except NotUnderstoodError as error:
            self.problems.append(f"{sheet_row.place}: {error}")

    def _take_or_leave(self, sheet_row: SheetRow) -> str | None:
        """Returns why the row is left out, if it is."""
        if heading_key(sheet_row.keys.get("blank", "")) == _NOT_FOUND:
            return "its value was not found, which does not show that the document lacks it."
        if not (values := self._checked_values(sheet_row)):
            return "it is marked as unchecked."
        try:
            planned = self._planned_for(sheet_row)
        except NotUnderstoodError:
            if not (remark := _remark_in(sheet_row, self._fields)):
                raise
            return f"“{remark}” is a total or a remark."
        if values[0].key not in self._fields and (remark := _remark_in(sheet_row, self._fields)):
            return f"“{remark}” is a total or a remark."
        document = planned.document
        if document.status not in (Status.IN_REVIEW, Status.APPROVED):
            raise NotUnderstoodError(f"{document} is {document.get_status_display().lower()}, not ready for review.")
        if document.escalated:
            return f"{document} waits for the answer to a question."
        if document.stage != Stage.FIRST:
            return f"{document} has had its first review, and waits for another."
        if document.holder not in (None, self._user):
            raise NotUnderstoodError(f"somebody is reviewing {document}.")
        # Two types may give one label to different fields.
        fields = {**self._fields, **fields_by_heading(row.spec for row in planned.rows.values())}
        for value in values:
            spec = fields.get(value.key)
            try:
                if spec is None:
                    raise NotUnderstoodError("there is no such field.")
                if spec.name in planned.rows and planned.rows[spec.name].formula:
                    remark = f"{spec.label}: it is worked out from other fields, so the sheet's values are left out."
                    self.ignored_rows += [remark] * (remark not in self.ignored_rows)
                elif heading_key(value.cell) == _NOT_FOUND:
                    self.ignored_rows.append(f"{sheet_row.place}, {spec.label}: “not found” leaves it unchecked.")
                else:
                    self._add(planned, spec, value)
            except NotUnderstoodError as error:
                self.problems.append(f"{sheet_row.place}, {spec.label if spec else f'“{value.key[:80]}”'}: {error}")
        return None

    def _checked_values(self, sheet_row: SheetRow) -> list[SheetValue]:
        """A mark is a yes or a no for the whole row, or lists the fields that are unchecked."""
        listed: set[str] = set()
        for role in ("unchecked", "unreadable"):
            mark = str(sheet_row.keys.get(role, ""))
            if heading_key(mark) in _YES:
                return []
            if mark.casefold() not in _NO:
                keys = [heading_key(name) for name in mark.split(",")]
                if not set(keys) <= self._fields.keys():
                    raise NotUnderstoodError(f"“{mark[:80]}” under “{role}” is neither yes nor no.")
                names = {self._fields[key].name for key in keys}
                listed |= {key for key, spec in self._fields.items() if spec.name in names}
        return [each for each in sheet_row.values if each.key not in listed]

    def _planned_for(self, sheet_row: SheetRow) -> PlannedDocument:
        names = tuple(sheet_row.keys.get(role, "") for role in NAMING_ROLES)
        if names not in self._named:
            document = document_named(sheet_row.keys, conventions := self._conventions[PERIOD.name])
            if document.pk not in self.planned:
                rows = {row.field_id: row for row in document.field_values.select_related("field").order_by("id")}
                self.planned[document.pk] = PlannedDocument(document, sheet_row.place, rows)
            self._named[names] = self.planned[document.pk]
            self._named[names].objections += contradictions(sheet_row.keys, document, conventions)
        return self._named[names]

    def _add(self, planned: PlannedDocument, spec: FieldSpec, value: SheetValue) -> None:
        document, row = planned.document, planned.rows.get(spec.name)
        if spec.choices and row and row.text and document.status == Status.APPROVED:
            # What was approved may since have been taken off the list.
            spec = replace(spec, choices=(row.text, *spec.choices))
        text = read_cell(value.cell, spec, self._conventions[spec.name], value.scale.factor if value.scale else None)
        if row is None:
            raise NotUnderstoodError(f"{document} is of the type “{document.doc_type}”, which has no such field.")
        if value.merged and text and spec.type.is_numeric and spec.name not in planned.values:
            raise NotUnderstoodError(
                "the number is in a cell that is merged with the row above. Give each row its own."
            )
        if planned.values.setdefault(spec.name, text) != text:
            raise NotUnderstoodError(f"an earlier row gives {document} another value.")
        if row.text != text and (document.status == Status.APPROVED or row.state != FieldState.UNTOUCHED):
            was = row.text or "not reported"
            raise NotUnderstoodError(f"a reviewer has already set this value of {document} to {was}.")
        if value.scale and text:
            planned.scales[spec.name] = value.scale


def _remark_in(sheet_row: SheetRow, fields: Mapping[str, FieldSpec]) -> str | None:
    """The cell that marks the row as a total, a signature or the like. A name may have such a word in it too."""
    names = (str(sheet_row.keys.get(role, ""))[:80] for role in (*NAMING_ROLES, "field"))
    for cell in (sheet_row.label, *names):
        is_remark = has_word("row.total", cell) or _REMARK.search(cell)
        if is_remark and not (cell.lower().endswith(".pdf") or heading_key(cell) in fields):
            return cell
    return None
