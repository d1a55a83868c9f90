"""Decides which fields a model gets, gives each group of them to a worker, and has the results judged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from extraction.agent.driver.apply_answer import is_taught, value_after
from extraction.agent.driver.budget import Budget, CapError
from extraction.agent.driver.field_prompt import goal_for
from extraction.agent.driver.judge import judge
from extraction.agent.driver.model_tools import Toolbox
from extraction.agent.driver.page_search import PageSearch
from extraction.agent.driver.worker import Worker, question_about
from extraction.agent.state import ModelAnswer, RemarkKind, RunRemark, StepResult, WorkingMemory
from extraction.agent.step_runner import StepRunner
from extraction.agent.tools import ASK_MODEL
from extraction.fields import FieldSpec
from extraction.llm.messages import Model, ModelError, digest
from extraction.playbook import Instruction, ModelFields, ModelPlan, Plan
from extraction.values import Origin

_FIELDS_A_WORKER = 6
_PAGES_A_WORKER = 3


@dataclass(frozen=True, slots=True)
class FieldGroup:
    fields: tuple[FieldSpec, ...]
    pages: tuple[int, ...]


def fields_for_model(memory: WorkingMemory, plan: ModelPlan) -> list[str]:
    """By default, those that are flagged or fail a check. An unflagged blank stands."""
    if plan.fields != ModelFields.DOUBTFUL:
        return [spec.name for spec in memory.fields if plan.fields == ModelFields.ALL]
    values = memory.state.values
    checks = memory.checks(values, memory.state.witnesses)
    failing = {name for check in checks if not check.passed for name in check.fields}
    return [name for name, value in values.items() if (value.doubts or name in failing) and not is_taught(value)]


def groups_of(fields: Sequence[FieldSpec], search: PageSearch) -> list[FieldGroup]:
    """Fields that need the same page share a worker while it has room, so that few pages are sent twice."""
    groups: list[FieldGroup] = []
    for spec in fields:
        pages = search.pages_for(spec)[:_PAGES_A_WORKER]
        for position, group in enumerate(groups):
            together = tuple(dict.fromkeys((*group.pages, *pages)))
            shares_a_page = len(together) < len(group.pages) + len(pages)
            if shares_a_page and len(together) <= _PAGES_A_WORKER and len(group.fields) < _FIELDS_A_WORKER:
                groups[position] = FieldGroup((*group.fields, spec), together)
                break
        else:
            groups.append(FieldGroup((spec,), pages))
    return groups


def ask_model(runner: StepRunner, plan: Plan, model: Model, earlier: Mapping[str, ModelAnswer]) -> None:
    """Each group is one step, so a run that is killed goes on from the group that it had reached."""
    memory = runner.memory
    coordinator = _Coordinator(memory, plan, model, earlier)
    fields = [spec for spec in memory.fields if spec.name in memory.state.for_model]
    groups = groups_of(fields, coordinator.toolbox.page_search)
    for done, group in enumerate(groups):
        instruction = Instruction(ASK_MODEL, {"fields": ", ".join(spec.name for spec in group.fields)})
        runner.take(instruction, partial(coordinator.answer_group, group), done, len(groups))
    if any(value.origin == Origin.MODEL for value in memory.state.values.values()):
        runner.follow([Instruction("check")])


class _Coordinator:
    def __init__(self, memory: WorkingMemory, plan: Plan, model: Model, earlier: Mapping[str, ModelAnswer]) -> None:
        self.toolbox = Toolbox(memory)
        self._memory, self._plan, self._earlier = memory, plan, earlier
        self._budget = Budget(model, plan.model, memory.state)

    def answer_group(self, group: FieldGroup) -> StepResult:
        state, calls_before = self._memory.state, len(self._memory.state.calls)
        keys = {spec.name: self._answer_key(spec) for spec in group.fields}
        answers = {name: self._earlier[key] for name, key in keys.items() if key in self._earlier}
        reused, failure = len(answers), ""
        if new := [spec for spec in group.fields if spec.name not in answers]:
            try:
                answers |= {} if self._has_failed() else self._ask(new, group.pages)
            except ModelError as error:
                failure = str(error)
                text = f"{error} Values that the model would have checked are as the built-in reader found them."
                state.notices.append(RunRemark(RemarkKind.MODEL_FAILED, text))
        for spec in group.fields:
            if answer := answers.get(spec.name):
                state.answers[keys[spec.name]] = answer
                state.values[spec.name] = value_after(self._memory, spec, answer)
                state.notices += [RunRemark(RemarkKind.QUESTION, answer.question)] if answer.question else []
        taken = [name for name in keys if state.values[name].origin == Origin.MODEL]
        summary = _summary(taken, answers, len(state.calls) - calls_before, reused)
        return StepResult(f"{failure} {summary}".strip(), taken, helped=bool(taken))

    def _ask(self, fields: Sequence[FieldSpec], pages: Sequence[int]) -> dict[str, ModelAnswer]:
        worker, cap = Worker(self.toolbox, self._plan, fields, pages), None
        try:
            worker.work(self._budget)
        except CapError as error:
            cap = error
        answers = {name: answer for name, answer in worker.answers.items() if answer.value is None}
        if found := {name: answer.value for name, answer in worker.answers.items() if answer.value}:
            try:
                answers |= judge(self._memory, found, self._plan.procedure, self._budget)
            except CapError as error:
                cap = error
        escalated = {
            spec.name: ModelAnswer(question=f"The model reached {cap}. {question_about(spec)}") for spec in fields
        }
        return escalated | answers

    def _has_failed(self) -> bool:
        """After one failure no later group asks the model, or each would wait through its own retries."""
        return any(notice.kind == RemarkKind.MODEL_FAILED for notice in self._memory.state.notices)

    def _answer_key(self, spec: FieldSpec) -> str:
        memory, plan = self._memory, self._plan
        told = (goal_for(spec, memory.brief), memory.reading.doc_type, self.toolbox.page_search.pages_for(spec))
        return digest((*told, plan.procedure, plan.model))


def _summary(taken: Sequence[str], answers: Mapping[str, ModelAnswer], calls: int, reused: int) -> str:
    parts = [f"Took the model's value for {', '.join(taken)}." if taken else "The model changed no value."]
    if asked := [name for name, answer in answers.items() if answer.question]:
        parts.append(f"Escalated {', '.join(asked)}.")
    parts.append(f"{calls} call{'s' * (calls != 1)}{f', and {reused} answered in an earlier run' if reused else ''}.")
    return " ".join(parts)
