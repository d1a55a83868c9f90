"""A document's tables. Each is stored once, as it was read, with a record of its own for each cell that needs one."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import msgspec
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models

from extraction.fields import FieldSpec, FieldType, TableSpec
from extraction.values import TableRow, Value
from reviewapp.catalog.models import NAME_LENGTH
from reviewapp.documents.models.document import Document
from reviewapp.documents.models.values import StoredValue

_LONGEST_ROW_ID = 9


class CellName(NamedTuple):
    """A cell goes by "table.row.column" wherever a field goes by its name."""

    table: str
    row: int
    column: str

    def __str__(self) -> str:
        return f"{self.table}.{self.row}.{self.column}"

    @classmethod
    def parse(cls, name: str) -> Self | None:
        match name.split("."):
            case [table, row, column] if row.isascii() and row.isdigit() and len(row) <= _LONGEST_ROW_ID:
                return cls(table, int(row), column) if row == str(int(row)) else None
        return None


class StoredTableManager(models.Manager["StoredTable"]):
    def get_queryset(self) -> models.QuerySet["StoredTable"]:
        """Leaves out what grows with the number of cells, so that saving one neither loads nor writes them all."""
        return super().get_queryset().defer("rows_json", "figures_json", "sums_json")


class StoredTable(StoredValue):
    """Its own value is its set of rows: accepting it confirms that they are complete.

    `fact_ids` has the facts behind any of its cells. Get one from `reviewapp.documents.tables`.
    """

    document = models.ForeignKey(Document, models.CASCADE, related_name="tables", db_index=False)
    name = models.CharField(max_length=NAME_LENGTH)
    # The `TableRow` that was read for each id, from 1, with ids for `parts`. Null for a row that a person added.
    rows_json = models.JSONField(default=list)
    # The rows of the latest reading, and those that stand now.
    proposed_row_ids = ArrayField(models.PositiveIntegerField(), default=list)
    row_ids = ArrayField(models.PositiveIntegerField(), default=list)
    last_row_id = models.PositiveIntegerField(default=0)
    # A person added, removed or moved a row.
    rows_edited = models.BooleanField(default=False)
    # The columns in which every row has a reading or a record.
    columns = ArrayField(models.TextField(), default=list)
    # What the checks need of `rows_json`: see `reviewapp.documents.table_checks`.
    figures_json = models.JSONField(default=dict)
    sums_json = models.JSONField(default=list)

    objects = StoredTableManager()

    definition: TableSpec

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "name"], name="one_table_a_name")]
        indexes = [GinIndex(fields=["fact_ids"], name="table_facts")]

    def __str__(self) -> str:
        return self.name

    @property
    def spec(self) -> FieldSpec:
        return FieldSpec(self.name, self.definition.label, FieldType.TEXT)

    @property
    def follows_memory(self) -> bool:
        """Of its set of rows. Its cells follow memory one by one, unless it is held."""
        return super().follows_memory and not self.rows_edited

    @property
    def proposed_rows(self) -> dict[int, TableRow]:
        rows = msgspec.convert(self.rows_json, list[TableRow | None])
        return {index + 1: row for index, row in enumerate(rows) if row}

    def new_row_id(self) -> int:
        self.last_row_id += 1
        return self.last_row_id


class StoredCell(StoredValue):
    """Only a cell that is flagged, or that a person or a later reading has touched, is saved."""

    table = models.ForeignKey(StoredTable, models.CASCADE, related_name="cells", db_index=False)
    row = models.PositiveIntegerField()
    column = models.CharField(max_length=NAME_LENGTH)
    # A copy of `needs_attention`, for counting. `reviewapp.documents.tables.save_cells` keeps it.
    is_open = models.BooleanField(default=False)

    # Its row's `TableRow.figure_type`.
    figure_type: str | None = None

    class Meta:
        constraints = [models.UniqueConstraint(fields=["table", "row", "column"], name="one_record_a_cell")]

    def __str__(self) -> str:
        return f"{self.name} = {self.text}"

    @property
    def name(self) -> str:
        return str(CellName(self.table.name, self.row, self.column))

    @property
    def spec(self) -> FieldSpec:
        """Its column."""
        column = self.table.definition.column(self.column)
        assert column is not None
        return column.in_row(self.figure_type)

    @property
    def follows_memory(self) -> bool:
        return super().follows_memory and not self.table.held


@dataclass(frozen=True, slots=True)
class ReviewedRow:
    id: int
    cells: dict[str, Value]
    unchecked: tuple[str, ...]
    notes: dict[str, str]

    @property
    def values(self) -> TableRow:
        return TableRow(self.cells)


@dataclass(frozen=True, slots=True)
class ReviewedTable:
    """A table as one review left it. If it is `unchecked`, so is every cell."""

    key: tuple[str, ...]
    rows: tuple[ReviewedRow, ...]
    unchecked: bool
    note: str
