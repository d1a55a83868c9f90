"""The one place where a model is called, and the one place that retries."""

import logging
import random
import time
from dataclasses import dataclass, field, replace
from typing import Any

from extraction.llm.litellm_adapter import EMPTY_REPLY, Fault, Remedy, fault_of, litellm, usage_of
from extraction.llm.messages import Call, ModelError, ModelRequest, OutOfTimeError, TooLargeError, one_line
from extraction.llm.protocols import CallProtocol, as_json, call_in_text, payload, transcript

logger = logging.getLogger(__name__)

_REPLY_TOKENS = 1024
_MOST_REPLY_TOKENS = 8192
_FIRST_PAUSE = 0.5
_LONGEST_PAUSE = 60


@dataclass(frozen=True, slots=True)
class ModelSettings:
    model: str
    api_base: str = ""
    api_key: str = field(default="", repr=False)
    # None finds the best that the model supports.
    protocol: CallProtocol | None = None
    timeout: float = 60
    attempts: int = 3


class Gateway:
    """Implements `Model`. It remembers the protocol and the length of reply that worked."""

    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self.protocol = settings.protocol or CallProtocol.TOOLS
        # Raised for good once a reply is cut off, because a model that reasons aloud always needs more.
        self._max_tokens = _REPLY_TOKENS

    def ask(self, request: ModelRequest, *, seconds: float) -> Call:
        litellm()
        started, call = time.monotonic(), Call(request.purpose, self.settings.model)
        protocol, max_tokens, failures = self.protocol, self._max_tokens, 0
        while True:
            call, fault = self._attempt(call, request, protocol, max_tokens, seconds - (time.monotonic() - started))
            call = replace(call, seconds=round(time.monotonic() - started, 3))
            if fault is None:
                self.protocol, self._max_tokens = protocol, max_tokens
                return call
            if call.seconds >= seconds:
                raise self._error(OutOfTimeError, call, fault)
            if fault.remedy is Remedy.SIMPLER_PROTOCOL and not self.settings.protocol and protocol.simpler:
                protocol, pause = protocol.simpler, 0.0
            else:
                failures += 1
                pause = self._pause_before_retry(call, fault, failures)
            if pause + call.seconds >= seconds:
                raise self._error(ModelError, call, fault)
            max_tokens = min(max_tokens * 4, _MOST_REPLY_TOKENS) if fault.remedy is Remedy.LONGER_REPLY else max_tokens
            time.sleep(pause)

    def _pause_before_retry(self, call: Call, fault: Fault, failures: int) -> float:
        """Raises if there is to be no retry."""
        if fault.remedy is Remedy.SEND_LESS:
            raise self._error(TooLargeError, call, fault)
        hopeless = fault.remedy in (Remedy.NONE, Remedy.SIMPLER_PROTOCOL) or (fault.retry_after or 0) > _LONGEST_PAUSE
        if hopeless or failures >= self.settings.attempts:
            raise self._error(ModelError, call, fault)
        if fault.retry_after is not None:
            return fault.retry_after
        backoff = min(_FIRST_PAUSE * 2.0 ** (failures - 1), _LONGEST_PAUSE) * random.uniform(0.75, 1.25)
        return backoff if fault.remedy is Remedy.WAIT else 0.0

    def _attempt(
        self, call: Call, request: ModelRequest, protocol: CallProtocol, max_tokens: int, seconds: float
    ) -> tuple[Call, Fault | None]:
        sent = payload(request, protocol)
        call = replace(call, sent=transcript(sent), requests=call.requests + 1, arguments="")
        timeout = max(min(self.settings.timeout, seconds), 0.1)
        try:
            response = litellm().completion(**self._address(), **sent, max_tokens=max_tokens, timeout=timeout)
        except Exception as error:  # litellm's errors have no base class in common.
            return call, fault_of(error)
        call = replace(call, usage=call.usage + usage_of(response, self.settings.model, request))
        choice = response.choices[0] if response.choices else None
        if (fault := _unusable(choice)) is None:
            try:
                tool, arguments = _tool_call(choice, request)
                return replace(call, tool=one_line(tool, 64), arguments=arguments), None
            except ValueError as error:
                fault = Fault("The model's reply was not the JSON that was asked for.", Remedy.ASK_AGAIN, str(error))
        if fault.remedy is not Remedy.NONE and self._ignored_tools(choice, protocol):
            fault = replace(fault, remedy=Remedy.SIMPLER_PROTOCOL)
        return replace(call, arguments=_said(choice)), fault

    def _ignored_tools(self, choice: Any, protocol: CallProtocol) -> bool:
        """Some servers take tools without complaint and never show them to the model, which then answers in prose."""
        in_prose = choice is not None and bool(_said(choice)) and not choice.message.tool_calls
        return in_prose and protocol is CallProtocol.TOOLS and not self.settings.protocol

    def _address(self) -> dict[str, Any]:
        settings = self.settings
        # A local server needs no key, but the client insists on one, and would otherwise send it OPENAI_API_KEY.
        dummy_key = "none" if settings.api_base and settings.model.startswith("openai/") else None
        address = {"model": settings.model, "api_base": settings.api_base or None}
        return address | {"api_key": settings.api_key or dummy_key, "num_retries": 0, "max_retries": 0}

    def _error(self, kind: type[ModelError], call: Call, fault: Fault) -> ModelError:
        key = self.settings.api_key
        detail = one_line(fault.detail.replace(key, "[key]") if key else fault.detail, 500)
        logger.warning("%s Requests: %d. %s", fault.reason, call.requests, detail)
        return kind(replace(call, error=fault.reason), detail)


def _unusable(choice: Any) -> Fault | None:
    if choice is None:
        return EMPTY_REPLY
    native = (getattr(choice, "provider_specific_fields", None) or {}).get("native_finish_reason")
    reasons = {choice.finish_reason, str(native).lower()}
    if reasons & {"length", "max_tokens"}:
        return Fault("The model's reply was cut off.", Remedy.LONGER_REPLY)
    if reasons & {"content_filter", "refusal"} or getattr(choice.message, "refusal", None):
        return Fault("The model declined to answer.", Remedy.NONE)
    if not (choice.message.tool_calls or (choice.message.content or "").strip()):
        return EMPTY_REPLY
    return None


def _tool_call(choice: Any, request: ModelRequest) -> tuple[str, str]:
    """Of several calls only the first is taken; the model can make the others next."""
    if calls := choice.message.tool_calls:
        tool, arguments = calls[0].function.name or "", as_json(calls[0].function.arguments or "{}")
    else:
        tool, arguments = call_in_text(choice.message.content, request)
    if request.check:
        request.check(arguments)
    return tool, arguments


def _said(choice: Any) -> str:
    calls = choice and choice.message.tool_calls
    return one_line(str(calls[0].function.arguments if calls else (choice and choice.message.content) or ""), 2000)
