"""Tables: defining them on a type, and setting their rows on a document."""

from itertools import islice
from typing import Self

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema
from pydantic import model_validator

from extraction.fields import FieldSpec
from extraction.geometry import Box
from extraction.lessons.dragging import Layout
from extraction.lessons.table_parts import Direction
from reviewapp.accounts.roles import Permission
from reviewapp.administration import tables
from reviewapp.api.access import Token, caller
from reviewapp.api.catalog import FieldChangeIn, FieldIn, FieldOut, TableOut, type_named
from reviewapp.api.schemas import DocumentOut, Edges
from reviewapp.base.errors import InvalidInputError
from reviewapp.base.text import storable
from reviewapp.documents.lookup import get_document, get_table
from reviewapp.workflow.dragged_tables import Taken, layouts_in, take_rows
from reviewapp.workflow.table_rows import CellEdit, RowEdit, TypedCell, set_rows, warnings_in, with_evidence

router = Router(tags=["Tables"], auth=Token(Permission.ADMINISTER))
_MOST_WARNINGS = 10


class TableIn(Schema):
    name: str
    label: str
    columns: list[FieldIn]
    key: list[str] = Field(description="The columns that name a row.")


class TableChangeIn(Schema):
    label: str | None = None
    enabled: bool | None = None


class CellIn(Schema):
    value: str | None = Field(None, description="As for a field. Null is not reported.")
    page: int | None = None
    box: Edges | None = None
    note: str | None = None
    accept: bool = False
    unchecked: bool | None = None

    @model_validator(mode="after")
    def _says_one_thing(self) -> Self:
        if not ("value" in self.model_fields_set or self.accept or self.unchecked is not None):
            raise ValueError("a cell needs a value, accept or unchecked")
        if self.accept and self.unchecked:
            raise ValueError("a cell cannot be both accepted and unchecked")
        return self

    def as_edit(self) -> CellEdit:
        typed = TypedCell(self.value, self.page, Box(*self.box) if self.box else None)
        return CellEdit(
            None, typed if "value" in self.model_fields_set else None, self.accept, self.unchecked, self.note
        )


class RowIn(Schema):
    id: int | None = Field(None, description="Null for a new row.")
    cells: dict[str, CellIn] = Field({}, description="Only those that change.")


class RowsIn(Schema):
    rows: list[RowIn] = Field(description="All that the table should have, in order. One that is left out is removed.")
    version: int = Field(description="The version last seen. An older one gets 409.")


class BoxIn(Schema):
    page: int
    box: Edges = Field(description="Round a printed table.")


class PrintedColumnOut(Schema):
    heading: str
    cells: list[str] = Field(description="What each row prints in it.")


class LayoutOut(Schema):
    direction: Direction = Field(description="What a row is: a printed row, a column, a block of rows or a figure.")
    columns: list[PrintedColumnOut]
    totals: list[int] = Field(description="The rows that look like totals, from 0.")
    guess: dict[str, int] = Field(description="For the table's columns, the likeliest printed ones, from 0.")


class TakenIn(BoxIn):
    direction: Direction
    columns: dict[str, int] = Field(description="As a layout's `guess`.")
    left_out: list[int] | None = Field(None, description="As a layout's `totals`, which are the default.")
    extend: bool = Field(False, description="Keeps the table's rows, and fills in those that have the same name.")
    version: int = Field(description="The version last seen. An older one gets 409.")


@router.post("/document-types/{type}/tables", response=TableOut)
def add_table(request: HttpRequest, type: str, body: TableIn) -> TableOut:
    """It starts switched on."""
    columns = [_spec(column) for column in body.columns]
    table = tables.add_table(
        type_named(type), name=body.name, label=body.label, columns=columns, key=body.key, user=caller(request)
    )
    return TableOut.of(table)


@router.patch("/document-types/{type}/tables/{table}", response=TableOut)
def change_table(request: HttpRequest, type: str, table: str, body: TableChangeIn) -> TableOut:
    """Switching a table off hides it on every document, and deletes nothing."""
    found = tables.table_named(type_named(type), table)
    tables.update_table(
        found,
        label=found.label if body.label is None else body.label,
        enabled=found.enabled if body.enabled is None else body.enabled,
        user=caller(request),
    )
    return TableOut.of(found)


@router.post("/document-types/{type}/tables/{table}/columns", response=FieldOut)
def add_column(request: HttpRequest, type: str, table: str, body: FieldIn) -> FieldSpec:
    """Any table but a statement takes more columns."""
    return tables.add_column(tables.table_named(type_named(type), table), _spec(body), user=caller(request)).spec


@router.patch("/document-types/{type}/tables/{table}/columns/{name}", response=FieldOut)
def change_column(request: HttpRequest, type: str, table: str, name: str, body: FieldChangeIn) -> FieldSpec:
    _refuse_parts_of_fields(body)
    column = get_object_or_404(tables.table_named(type_named(type), table).columns, name=storable(name))
    tables.update_column(
        column,
        label=column.label if body.label is None else body.label,
        description=column.description if body.description is None else body.description,
        user=caller(request),
    )
    return column.spec


@router.put("/documents/{id}/tables/{table}", auth=Token(Permission.REVIEW), response=DocumentOut)
def set_table(request: HttpRequest, id: str, table: str, body: RowsIn) -> DocumentOut:
    """Sets the rows and confirms that they are complete, as one step of undo. A bad row changes nothing."""
    rows = [RowEdit(row.id, {name: cell.as_edit() for name, cell in row.cells.items()}) for row in body.rows]
    rows = with_evidence(get_document(id), table, rows, version=body.version)
    answer = DocumentOut.of(set_rows(id, table, rows, complete=True, user=caller(request), version=body.version)[0])
    answer.warning = " ".join(islice(warnings_in(rows), _MOST_WARNINGS)) or None
    return answer


@router.post("/documents/{id}/tables/{table}/layouts", auth=Token(Permission.REVIEW), response=list[LayoutOut])
def read_printed_table(request: HttpRequest, id: str, table: str, body: BoxIn) -> list[Layout]:
    """The ways to read the printed table in a box, the likeliest first. It changes nothing."""
    document = get_document(id)
    return list(layouts_in(document, get_table(document, table), body.page, Box(*body.box)))


@router.post("/documents/{id}/tables/{table}/take", auth=Token(Permission.REVIEW), response=DocumentOut)
def take_printed_table(request: HttpRequest, id: str, table: str, body: TakenIn) -> DocumentOut:
    """Takes the rows of one layout, with evidence for each cell, as one step of undo."""
    left_out = None if body.left_out is None else tuple(body.left_out)
    taken = Taken(body.page, Box(*body.box), body.direction, body.columns, left_out, body.extend)
    return DocumentOut.of(take_rows(id, table, taken, user=caller(request), version=body.version)[0])


def _refuse_parts_of_fields(column: FieldIn | FieldChangeIn) -> None:
    if column.group or column.choices or column.formula:
        raise InvalidInputError("A column has no group, choices or formula. Only a field does.")


def _spec(column: FieldIn) -> FieldSpec:
    _refuse_parts_of_fields(column)
    return FieldSpec(column.name, column.label, column.type, column.description or "")
