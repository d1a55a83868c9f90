"""Working memory: the whole state of one run."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from extraction.brief import Brief
from extraction.checks.witnesses import Witnesses
from extraction.fields import FieldSpec
from extraction.statements.reading import Reading
from extraction.values import ApprovedFiling, Value


@dataclass(frozen=True, slots=True)
class Step:
    """One line of the trace. The tool's result is in working memory under `key`."""

    tool: str
    parameters: dict[str, Any]
    key: str
    summary: str
    seconds: float


@dataclass(slots=True)
class WorkingMemory:
    """`reading`, `fields`, `brief` and `history` are given. The rest is plain data that the tools fill in."""

    reading: Reading
    fields: Sequence[FieldSpec]
    brief: Brief
    history: Sequence[ApprovedFiling]
    values: dict[str, Value] = field(default_factory=dict)
    witnesses: Witnesses = field(default_factory=Witnesses)
    results: dict[str, Any] = field(default_factory=dict)
    trace: list[Step] = field(default_factory=list)

    def wanted(self, names: Sequence[str]) -> list[str]:
        return [spec.name for spec in self.fields if spec.name in names]
