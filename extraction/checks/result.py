"""What a check reports."""

from dataclasses import dataclass
from decimal import Decimal

from extraction.values import plain


@dataclass(frozen=True, slots=True)
class CheckResult:
    name: str
    passed: bool
    message: str
    fields: tuple[str, ...]


def shown(amount: Decimal) -> str:
    return f"{Decimal(plain(amount)):,f}"


def in_words(field: str) -> str:
    return "diluted EPS" if field == "eps_diluted" else field.replace("_", " ")
