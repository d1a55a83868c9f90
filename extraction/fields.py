"""What to extract."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from extraction import field_types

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

    @cached_property
    def handler(self) -> field_types.TypeHandler:
        """An object of the class in `field_types` that has this member's name: "per_share" is `PerShare`."""
        handler: field_types.TypeHandler = getattr(field_types, self.title().replace("_", ""))()
        return handler

    @property
    def is_numeric(self) -> bool:
        return self.handler.is_numeric


@dataclass(frozen=True, slots=True)
class FieldSpec:
    name: str
    label: str
    type: FieldType
    description: str = ""

    @property
    def handler(self) -> field_types.TypeHandler:
        """The object that handles this field's values."""
        return _CODES.get(self.name, self.type.handler) if self.type == FieldType.TEXT else self.type.handler
