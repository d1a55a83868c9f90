"""A second call, with none of the worker's conversation, that checks each value against its field's definition."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from extraction.agent.driver.budget import Budget
from extraction.agent.driver.field_prompt import goal_for, with_procedure
from extraction.agent.driver.page_text import shown_lines
from extraction.agent.state import ModelAnswer, WorkingMemory
from extraction.geometry import Spot
from extraction.llm.hidden_text import shown_text
from extraction.llm.messages import ModelRequest, one_line, to_json
from extraction.llm.schemas import read_arguments, tool_schema
from extraction.llm.untrusted import DATA_RULE
from extraction.values import Value

_INSTRUCTIONS = (
    "You check values that someone took from a financial document. For each field, say whether its evidence shows "
    "what the field's description and notes ask for, in the right row, period and sign. Scaling and sums were done "
    f"by a program and are right. {DATA_RULE}"
)
_LINES_AROUND = 2


@dataclass(frozen=True, slots=True)
class Verdict:
    field: str
    reason: str
    verdict: Literal["right", "wrong", "unsure"]


@dataclass(frozen=True, slots=True)
class Verdicts:
    verdicts: list[Verdict]


_TOOL = tool_schema("judge_values", "Give a verdict on every field.", Verdicts)


def judge(memory: WorkingMemory, values: Mapping[str, Value], procedure: str, budget: Budget) -> dict[str, ModelAnswer]:
    def verdicts_in(arguments: str) -> dict[str, Verdict]:
        verdicts = {each.field: each for each in read_arguments(arguments, Verdicts).verdicts}
        if missing := values.keys() - verdicts.keys():
            raise ValueError(f"There is no verdict on {', '.join(sorted(missing))}.")
        return verdicts

    offered = [
        {"goal": goal_for(spec, memory.brief), **_evidence_of(memory, values[spec.name])}
        for spec in memory.fields
        if spec.name in values
    ]
    data = {"document": {"type": memory.reading.doc_type, "period_end": memory.reading.period_end}, "claims": offered}
    instructions = with_procedure(_INSTRUCTIONS, procedure)
    request = ModelRequest(f"Judge {', '.join(values)}", instructions, to_json(data), (_TOOL,), check=verdicts_in)
    verdicts = verdicts_in(budget.ask(request).arguments)
    return {name: _judged(value, verdicts[name]) for name, value in values.items()}


def _judged(value: Value, verdict: Verdict) -> ModelAnswer:
    reason = one_line(verdict.reason)
    if verdict.verdict == "wrong":
        return ModelAnswer(remark=f"The model found a value, and rejected it on a second look: {reason}")
    return ModelAnswer(
        value.doubted(f"On a second look the model was unsure: {reason}") if verdict.verdict == "unsure" else value
    )


def _evidence_of(memory: WorkingMemory, value: Value) -> dict[str, Any]:
    evidence = value.evidence
    assert evidence is not None
    labels = {"row": evidence.row, "column": evidence.column, "scale_note": evidence.scale_note}
    return {
        "value": value.text,
        **{name: shown_text(memory.reading.document, spot) for name, spot in labels.items() if spot},
        "figures": [_with_nearby_lines(memory, spot) for spot in (evidence.figure, *evidence.addends)],
    }


def _with_nearby_lines(memory: WorkingMemory, spot: Spot) -> dict[str, Any]:
    lines = shown_lines(memory.reading.document, spot.page)
    at = next((index for index, each in enumerate(lines) if each.line.whole.box.hits(spot.box)), 0)
    near = lines[max(at - _LINES_AROUND, 0) : at + _LINES_AROUND + 1]
    top = [each.text for each in lines[:_LINES_AROUND]]
    return {"page": spot.page, "printed": spot.text, "top_of_page": top, "lines": [each.text for each in near]}
