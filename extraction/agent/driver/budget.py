"""The caps on what one run may spend on a model."""

import time

from extraction.agent.state import RunState
from extraction.agent.tools import ASK_MODEL
from extraction.llm.messages import Call, Model, ModelError, ModelRequest, OutOfTimeError, TooLargeError
from extraction.playbook import ModelPlan


class CapError(Exception):
    """The message names the cap, as in "its limit of 6 steps"."""


class Budget:
    """Asks the model within the caps, and records each call. What a killed attempt spent still counts."""

    def __init__(self, model: Model, plan: ModelPlan, state: RunState) -> None:
        self._model, self._plan, self._calls = model, plan, state.calls
        spent = sum(step.seconds for step in state.trace if step.tool == ASK_MODEL)
        self._deadline = time.monotonic() + plan.max_seconds - spent

    def ask(self, request: ModelRequest) -> Call:
        out_of_time = CapError(f"its limit of {self._plan.max_seconds:,} seconds")
        if sum(call.usage.tokens for call in self._calls) + request.estimated_tokens > self._plan.max_tokens:
            raise CapError(f"its limit of {self._plan.max_tokens:,} tokens")
        if (seconds := self._deadline - time.monotonic()) <= 0:
            raise out_of_time
        try:
            self._calls.append(self._model.ask(request, seconds=seconds))
        except ModelError as error:
            self._calls.append(error.call)
            if isinstance(error, OutOfTimeError):
                raise out_of_time from error
            if isinstance(error, TooLargeError):
                raise CapError("the end of its context window") from error
            raise
        return self._calls[-1]
