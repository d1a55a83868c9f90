"""Three ways to have a model call a tool: natively, through a JSON schema, or by asking for JSON in the prompt."""

import json
import re
from enum import StrEnum
from typing import Any

import msgspec

from extraction.llm.messages import Message, ModelRequest, to_json

_IN_WORDS = 'Reply with one JSON object and nothing else: {"tool": NAME, "arguments": {...}}. The tools are:'
_THINKING = re.compile(r"<think>.*?</think>", re.S)
_DEEPEST = 40


class CallProtocol(StrEnum):
    TOOLS = "tools"
    SCHEMA = "schema"
    PROMPT = "prompt"

    @property
    def simpler(self) -> "CallProtocol | None":
        return {CallProtocol.TOOLS: CallProtocol.SCHEMA, CallProtocol.SCHEMA: CallProtocol.PROMPT}.get(self)


def payload(request: ModelRequest, protocol: CallProtocol) -> dict[str, Any]:
    """The arguments of a chat completion that say what is asked."""
    if protocol is CallProtocol.TOOLS:
        tools = [{"type": "function", "function": msgspec.to_builtins(tool)} for tool in request.tools]
        return {"messages": _native_messages(request), "tools": tools, "tool_choice": "required"}
    messages = [
        {"role": "system", "content": f"{request.instructions}\n\n{_IN_WORDS}\n{to_json(request.tools)}"},
        {"role": "user", "content": request.data},
    ]
    for turn in request.turns:
        call = f'{{"tool":{to_json(turn.tool)},"arguments":{turn.arguments}}}'
        messages += [{"role": "assistant", "content": call}, {"role": "user", "content": turn.result}]
    return {"messages": messages} | ({"response_format": _format(request)} if protocol is CallProtocol.SCHEMA else {})


def transcript(sent: dict[str, Any]) -> tuple[Message, ...]:
    """A payload as people read it."""
    messages = [Message(each["role"], each["content"] or to_json(each["tool_calls"])) for each in sent["messages"]]
    return (*messages, *(Message(name, to_json(sent[name])) for name in ("tools", "response_format") if name in sent))


def call_in_text(text: str, request: ModelRequest) -> tuple[str, str]:
    """The tool and arguments of a reply in words, which may have a fence or a preamble. Raises ValueError."""
    text = _THINKING.sub("", text)
    found = _json_object(text[max(text.find("{"), 0) :])
    name = found.get("tool", found.get("name"))
    if isinstance(name, str):
        return name, as_json(found.get("arguments", found.get("parameters", {})))
    if len(request.tools) == 1:
        return request.tools[0].name, as_json(found)
    raise ValueError("The reply names no tool.")


def _json_object(text: str) -> dict[str, Any]:
    """The object that the text starts with. Raises ValueError."""
    try:
        found, _ = json.JSONDecoder().raw_decode(text.strip())
    except RecursionError:
        raise ValueError("The reply is nested too deeply.") from None
    if not isinstance(found, dict) or _is_deeper(found, _DEEPEST):
        raise ValueError("The reply is not a plain JSON object.")
    return found


def as_json(found: object) -> str:
    """Raises ValueError for what JSON cannot hold, such as half a surrogate pair."""
    return to_json(_json_object(found) if isinstance(found, str) else found)


def _is_deeper(node: object, depth: int) -> bool:
    children = node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    return depth < 0 or any(_is_deeper(child, depth - 1) for child in children)


def _native_messages(request: ModelRequest) -> list[dict[str, Any]]:
    messages: list[dict[str, Any]] = [
        {"role": "system", "content": request.instructions},
        {"role": "user", "content": request.data},
    ]
    for number, turn in enumerate(request.turns):
        # Nine letters and digits, and a plain name, are what the strictest providers accept.
        key, name = f"call{number:05}", re.sub(r"[^A-Za-z0-9_-]", "_", turn.tool)[:64] or "_"
        call = {"id": key, "type": "function", "function": {"name": name, "arguments": turn.arguments}}
        messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
        messages.append({"role": "tool", "tool_call_id": key, "content": turn.result})
    return messages


def _format(request: ModelRequest) -> dict[str, Any]:
    properties = {
        "tool": {"type": "string", "enum": [tool.name for tool in request.tools]},
        "arguments": {"anyOf": [tool.parameters for tool in request.tools]},
    }
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    return {"type": "json_schema", "json_schema": {"name": "tool_call", "schema": schema}}
