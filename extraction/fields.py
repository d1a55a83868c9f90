"""What to extract."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from extraction import field_types

ANNUAL, QUARTERLY, FUND, OTHER = "annual_report", "quarterly_report", "fund_prospectus", "other"
# The types of document that Errata reads without being taught.
WITH_READERS = (ANNUAL, QUARTERLY, FUND)
CURRENCY_FIELD = "currency"
# To the API these are text fields, but only a code is a value for them.
_CODES = {CURRENCY_FIELD: field_types.Currency(), "isin": field_types.Isin()}


# Each member names a class in `field_types`: "per_share" is `PerShare`. A docstring would show in the API's schema.
class FieldType(StrEnum):
    MONEY = "money"
    PER_SHARE = "per_share"
    COUNT = "count"
    PERCENT = "percent"
    DATE = "date"
    TEXT = "text"
    BOOLEAN = "boolean"
    CHOICE = "choice"

    @cached_property
    def handler(self) -> field_types.TypeHandler:
        """An object of the class in `field_types` that has this member's name: "per_share" is `PerShare`."""
        handler: field_types.TypeHandler = getattr(field_types, self.title().replace("_", ""))()
        return handler

    @property
    def is_numeric(self) -> bool:
        return self.handler.is_numeric


COLUMN_TYPES = tuple(kind for kind in FieldType if not kind.handler.is_answer)


@dataclass(frozen=True, slots=True)
class FieldSpec:
    name: str
    label: str
    type: FieldType
    description: str = ""
    # Set where this stands for a whole column, as it does in memory. Its name is then "table.column".
    table: "TableSpec | None" = None
    # For a choice: the texts that it may be.
    choices: tuple[str, ...] = ()
    # For a field that is worked out from others, and never read: such as "operating_income + depreciation".
    formula: str = ""

    @property
    def column_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def handler(self) -> field_types.TypeHandler:
        """The object that handles this field's values."""
        if self.type == FieldType.CHOICE:
            return field_types.Choice(self.choices)
        return _CODES.get(self.column_name, self.type.handler) if self.type == FieldType.TEXT else self.type.handler

    def in_row(self, figure_type: str | None) -> "FieldSpec":
        """Of a column, given a row's `figure_type`."""
        return replace(self, type=FieldType(figure_type)) if figure_type and self.type.is_numeric else self


@dataclass(frozen=True, slots=True)
class TableSpec:
    """Rows of values. `key` lists the columns that name a row."""

    name: str
    label: str
    columns: tuple[FieldSpec, ...]
    key: tuple[str, ...]
    built_in: bool = False

    def column(self, name: str) -> FieldSpec | None:
        return next((column for column in self.columns if column.name == name), None)

    @property
    def key_columns(self) -> list[FieldSpec]:
        return [column for name in self.key for column in self.columns if column.name == name]

    @property
    def column_fields(self) -> list[FieldSpec]:
        """Each column as a field of memory. Its `table` keeps only the key's columns and that one."""
        return [
            replace(
                column,
                name=f"{self.name}.{column.name}",
                label=f"{self.label}: {column.label}",
                table=replace(self, columns=tuple(c for c in self.columns if c.name in (*self.key, column.name))),
            )
            for column in self.columns
        ]
