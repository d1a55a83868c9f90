"""Working memory: the whole state of one run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import msgspec

from extraction.brief import Brief
from extraction.checks.result import CheckResult
from extraction.checks.run import run_checks
from extraction.checks.supporting_figures import SupportingFigures
from extraction.fields import FieldSpec
from extraction.llm.messages import Call
from extraction.statements.reading import Reading
from extraction.values import ApprovedFiling, Value

NOT_TAUGHT = "Errata has no rule that it can use to find this here. Enter the value to teach it one."


@dataclass(frozen=True, slots=True)
class StepResult:
    summary: str
    # Plain data, kept in working memory under the step's key.
    data: Any = None
    # False if the run would have come out the same without the step.
    helped: bool = True


@dataclass(frozen=True, slots=True)
class Step:
    """One line of the trace."""

    tool: str
    parameters: dict[str, Any]
    key: str
    summary: str
    seconds: float
    result: Any = None
    helped: bool = True


class RemarkKind(StrEnum):
    MODEL_FAILED = "model_failed"
    QUESTION = "question"
    MEMORY = "memory"


@dataclass(frozen=True, slots=True)
class RunRemark:
    """Something about the run as a whole that the reviewer should know."""

    kind: RemarkKind
    text: str


@dataclass(frozen=True, slots=True)
class ModelAnswer:
    """What came of putting one field to the model: a value, or else a remark or a question for the reviewer."""

    value: Value | None = None
    remark: str = ""
    question: str = ""


class PlaybookAttempt(msgspec.Struct, frozen=True):
    """What a playbook had found when the run fell back from it, kept in case the fallback does worse."""

    values: dict[str, Value]
    witnesses: SupportingFigures
    problem_count: int = msgspec.field(name="troubles")


class Stage(StrEnum):
    PLAYBOOK = "playbook"
    FALLBACK = "fallback"
    # An issuer's playbook fell back to its type's, and that failed too.
    LAST_RESORT = "last_resort"
    MODEL = "model"


@dataclass(slots=True)
class RunState:
    """Everything that the tools fill in. A checkpoint is a copy of it in JSON, under these field names."""

    stage: Stage = Stage.PLAYBOOK
    values: dict[str, Value] = field(default_factory=dict)
    witnesses: SupportingFigures = field(default_factory=SupportingFigures)
    results: dict[str, Any] = field(default_factory=dict)
    trace: list[Step] = field(default_factory=list)
    # The pages to which a playbook's headings have confined the search for statements.
    window: list[int] = field(default_factory=list)
    set_aside: PlaybookAttempt | None = None
    # The fields that the model is to be asked about.
    for_model: list[str] = field(default_factory=list)
    # Keyed by a digest of all that the model is told about a field, so that a later run can reuse them.
    answers: dict[str, ModelAnswer] = field(default_factory=dict)
    calls: list[Call] = field(default_factory=list)
    notices: list[RunRemark] = field(default_factory=list)


@dataclass(slots=True)
class WorkingMemory:
    reading: Reading
    fields: Sequence[FieldSpec]
    brief: Brief
    history: Sequence[ApprovedFiling]
    state: RunState

    def checks(self, values: Mapping[str, Value], supporting: SupportingFigures) -> tuple[CheckResult, ...]:
        return run_checks(
            values, fields=self.fields, doc_type=self.reading.doc_type, supporting=supporting, history=self.history
        )


class StepFailedError(Exception):
    """A tool did not find what its playbook said it would. The message says what."""
