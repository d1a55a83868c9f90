"""Extract a document's values by following a playbook, and then, if there is one, by asking a model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import MappingProxyType

import msgspec

from extraction.agent.driver.coordinator import ask_model, fields_for_model
from extraction.agent.fallback import blank_values, follow_playbook
from extraction.agent.guessing import guess_blanks
from extraction.agent.state import ModelAnswer, RunRemark, RunState, Stage, Step, WorkingMemory
from extraction.agent.statement_headings import GuidedReading
from extraction.agent.step_runner import AfterStep, StepRunner
from extraction.agent.table_reading import doubted_if_hard_to_read, read_tables
from extraction.brief import Brief
from extraction.checks.formulas import worked_out
from extraction.checks.supporting_figures import SupportingFigures
from extraction.fields import FUND, FieldSpec, TableSpec
from extraction.funds.currency import fund_currency
from extraction.llm.messages import Call, Model
from extraction.pages import Document
from extraction.pdf.document import Progress
from extraction.playbook import Plan, default_plan
from extraction.statements.reading import Reading
from extraction.table_values import TableValue
from extraction.values import ApprovedFiling, Value

_NO_BRIEF = Brief()


@dataclass(frozen=True, slots=True)
class Extraction:
    values: dict[str, Value]
    # The other printed figures that the checks need, so that they can run again without the PDF.
    witnesses: SupportingFigures
    trace: tuple[Step, ...]
    calls: tuple[Call, ...] = ()
    notices: tuple[RunRemark, ...] = ()
    answers: dict[str, ModelAnswer] = field(default_factory=dict)
    # The fields that the playbook leaves to a model, whether or not one was asked.
    for_model: tuple[str, ...] = ()
    tables: dict[str, TableValue] = field(default_factory=dict)


def extract(
    document: Document,
    *,
    doc_type: str,
    fields: Sequence[FieldSpec],
    tables: Sequence[TableSpec] = (),
    brief: Brief = _NO_BRIEF,
    history: Sequence[ApprovedFiling] = (),
    progress: Progress | None = None,
    after_step: AfterStep | None = None,
    resume: RunState | None = None,
    model: Model | None = None,
    answers: Mapping[str, ModelAnswer] = MappingProxyType({}),
    guess: bool = True,
) -> Extraction:
    """Every field gets a value. One that no tool knows is flagged: a guess from its label, if `guess`, or a blank.

    A field with a formula is not read but worked out, and its terms must be among `fields`.

    `resume` is a state that `after_step` was given in a run with the same arguments. No model is called unless one
    is passed, and it is not asked what `answers`, from an earlier extraction of this document, already say.
    """
    asked, fields = fields, [field for field in fields if not field.formula]
    state = resume or RunState(values=blank_values(fields))
    reading = GuidedReading(document, doc_type, state.window) if state.window else Reading(document, doc_type)
    runner = StepRunner(WorkingMemory(reading, fields, brief, history, state), progress, after_step)
    plan = plan_of(brief, doc_type)
    if fields and state.stage != Stage.MODEL:
        follow_playbook(runner, plan)
        if guess:
            guess_blanks(runner.memory)
        _flag_unsure_values(state, plan.escalate_below)
        state.stage, state.for_model = Stage.MODEL, fields_for_model(runner.memory, plan.model)
    if model and state.for_model:
        ask_model(runner, plan, model, answers)
    # Whether a rule, a lesson or a model cited the figure.
    state.values = {name: doubted_if_hard_to_read(document, value) for name, value in state.values.items()}
    if doc_type == FUND:
        _give_fund_currency(document, fields, state)
    read = read_tables(runner.memory, tables)
    return Extraction(
        worked_out(state.values, asked),
        state.witnesses,
        tuple(state.trace),
        tuple(state.calls),
        tuple(state.notices),
        state.answers,
        tuple(state.for_model),
        read,
    )


def plan_of(brief: Brief, doc_type: str) -> Plan:
    return msgspec.convert(brief.playbook, Plan) if brief.playbook else default_plan(doc_type)


def _give_fund_currency(document: Document, fields: Sequence[FieldSpec], state: RunState) -> None:
    """A blank gets it too, for the amount that a reviewer may put in its place."""
    for name in (spec.name for spec in fields if spec.handler.has_currency):
        value = state.values[name]
        currency = fund_currency(document, value.evidence.figure if value.evidence else None)
        state.values[name] = replace(value, currency=currency or value.currency)


def _flag_unsure_values(state: RunState, threshold: float) -> None:
    for name, value in state.values.items():
        if value.confidence < threshold and not value.doubts:
            reason = f"The playbook asks for a second look at anything less than {threshold:.0%} sure."
            state.values[name] = value.doubted(reason, confidence=value.confidence)
