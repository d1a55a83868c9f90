"""What a check reports."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class CheckResult:
    name: str
    passed: bool
    message: str
    fields: tuple[str, ...]


def in_words(field: str) -> str:
    return "diluted EPS" if field == "eps_diluted" else field.replace("_", " ")
