"""What to extract."""

from dataclasses import dataclass
from enum import StrEnum


class FieldType(StrEnum):
    MONEY = "money"
    PER_SHARE = "per_share"
    COUNT = "count"
    PERCENT = "percent"
    DATE = "date"
    TEXT = "text"

    @property
    def is_numeric(self) -> bool:
        return self not in (FieldType.DATE, FieldType.TEXT)


@dataclass(frozen=True, slots=True)
class FieldSpec:
    name: str
    label: str
    type: FieldType
    description: str = ""
