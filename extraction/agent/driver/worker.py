"""One small conversation about one group of fields."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import msgspec

from extraction.agent.driver.budget import Budget, CapError
from extraction.agent.driver.citations import Citation, Sign, ToolError, cited_answer, cited_value, signed
from extraction.agent.driver.field_prompt import goal_for, with_procedure
from extraction.agent.driver.model_tools import MODEL_TOOLS, OnePage, Toolbox, schema_of
from extraction.agent.state import ModelAnswer
from extraction.fields import FieldSpec
from extraction.llm.messages import ModelRequest, ToolExchange, one_line, to_json
from extraction.llm.schemas import read_arguments, tool_schema
from extraction.llm.untrusted import DATA_RULE
from extraction.playbook import Plan
from extraction.statements.field_signs import ALWAYS_POSITIVE

INSTRUCTIONS = (
    "You find fields in a financial document. Point at what is printed: give the page, the text exactly as printed "
    "and its row's label. Never scale, convert or add figures yourself. Unless a field says otherwise, take the "
    "current period of the consolidated statements. A field's notes say how reviewers want it read. If the document "
    "does not print a field, answer not_reported; if you cannot tell, answer unsure, with a question for the "
    f"reviewer. {DATA_RULE}"
)
FOR_ANSWERS = (
    " Where a field's type lists answers, give one as its answer, and as printed the few words that decide it."
)
NOT_FOUND = "The model did not find this in the document either."
_MOST_PICTURE_PAGES = 100


@dataclass(frozen=True, slots=True)
class FieldReply:
    field: str
    status: Literal["found", "not_reported", "unsure"]
    page: int = 0
    printed: str = ""
    row: str = ""
    sign: Sign = "as_printed"
    key: str = ""
    question: str = ""
    answer: str = ""


@dataclass(frozen=True, slots=True)
class FieldReplies:
    answers: Annotated[list[FieldReply], msgspec.Meta(min_length=1, max_length=12)]


ANSWER = tool_schema("answer", "Answer for each field, with page, printed and row, or a computed key.", FieldReplies)


class Worker:
    def __init__(self, toolbox: Toolbox, plan: Plan, fields: Sequence[FieldSpec], pages: Sequence[int]) -> None:
        self._toolbox, self._plan = toolbox, plan
        self._fields = {spec.name: spec for spec in fields}
        self._pages: dict[str, str] = {}
        for page in pages:
            with suppress(ToolError):
                self._pages.update([toolbox.read_page(OnePage(page))])
        self._shown = set(self._pages)
        reading = toolbox.memory.reading
        self._document: dict[str, object] = {"type": reading.doc_type, "pages": reading.document.page_count}
        if "ocr" in plan.model.tools:
            self._document["picture_pages"] = toolbox.picture_pages()[:_MOST_PICTURE_PAGES]
        self._exchanges: list[ToolExchange] = []
        # Not yet judged.
        self.answers: dict[str, ModelAnswer] = {}

    def work(self, budget: Budget) -> None:
        """Until every field is answered. Raises `CapError` or `ModelError`."""
        for _ in range(self._plan.model.max_steps):
            call = budget.ask(self.request())
            self._exchanges.append(
                ToolExchange(call.tool, call.arguments, to_json(self._result(call.tool, call.arguments)))
            )
            if not self._open():
                return
        raise CapError(f"its limit of {self._plan.model.max_steps} steps")

    def request(self) -> ModelRequest:
        memory = self._toolbox.memory
        data = {
            "document": self._document,
            "fields": [goal_for(spec, memory.brief) for spec in self._fields.values()],
            "results": self._pages,
        }
        has_answers = any(spec.handler.is_answer for spec in self._fields.values())
        return ModelRequest(
            f"Find {', '.join(self._fields)}",
            with_procedure(INSTRUCTIONS + FOR_ANSWERS * has_answers, self._plan.procedure),
            to_json(data),
            (*map(schema_of, dict.fromkeys(self._plan.model.tools)), ANSWER),
            tuple(self._exchanges),
        )

    def _open(self) -> list[str]:
        return [name for name in self._fields if name not in self.answers]

    def _result(self, tool: str, arguments: str) -> dict[str, Any]:
        try:
            if tool == ANSWER.name:
                return self._answer(_read(arguments, FieldReplies))
            if tool not in self._plan.model.tools:
                raise ToolError("unknown_tool", f"The tools are {', '.join((*self._plan.model.tools, ANSWER.name))}.")
            key, result = MODEL_TOOLS[tool].run(self._toolbox, _read(arguments, MODEL_TOOLS[tool].arguments))
        except ToolError as error:
            return error.result
        if key in self._shown:
            return {"key": key, "result": "You already have this, under the same key."}
        self._shown.add(key)
        return {"key": key, "result": result}

    def _answer(self, replies: FieldReplies) -> dict[str, Any]:
        errors = {}
        for reply in replies.answers:
            try:
                self.answers[reply.field] = self._resolved(reply)
            except ToolError as error:
                errors[one_line(reply.field, 100)] = error.result
        return {"errors": errors, "still_to_answer": self._open()}

    def _resolved(self, reply: FieldReply) -> ModelAnswer:
        spec = self._fields.get(reply.field)
        if spec is None:
            raise ToolError("bad_arguments", f"Your fields are {', '.join(self._fields)}.")
        if reply.status == "not_reported":
            return ModelAnswer(remark=NOT_FOUND)
        if reply.status == "unsure":
            return ModelAnswer(question=f"The model asks: {one_line(reply.question) or question_about(spec)}")
        if spec.handler.is_answer:
            value = cited_answer(self._toolbox.filing, spec, Citation(reply.page, reply.printed.strip()), reply.answer)
        elif reply.key.startswith("sum:") or (reply.key and not reply.printed):
            value = self._toolbox.computed(spec, reply.key)
        elif reply.printed.strip():
            value = cited_value(self._toolbox.filing, spec, Citation(reply.page, reply.printed.strip(), reply.row))
        else:
            raise ToolError("bad_arguments", "Give page and printed, or a computed key.")
        sign = "positive" if spec.name in ALWAYS_POSITIVE and reply.sign == "as_printed" else reply.sign
        return ModelAnswer(signed(value, sign) if spec.type.is_numeric else value)


def question_about(spec: FieldSpec) -> str:
    return f"Where does this document give “{spec.label}”, if it does?"


def _read(arguments: str, kind: type) -> Any:
    try:
        return read_arguments(arguments, kind)
    except ValueError as error:
        raise ToolError("bad_arguments", one_line(str(error))) from None
