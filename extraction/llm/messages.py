"""What is put to a model and what comes back, whichever provider and protocol carry it."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Protocol

import msgspec


@dataclass(frozen=True, slots=True)
class ToolSchema:
    name: str
    description: str
    parameters: dict[str, Any]


@dataclass(frozen=True, slots=True)
class ToolExchange:
    """A tool that the model called, and what it was told in return. Both texts are JSON."""

    tool: str
    arguments: str
    result: str


@dataclass(frozen=True, slots=True)
class ModelRequest:
    """Every request is answered by a call of one of its tools."""

    purpose: str
    # Only Errata's own words and the admins' procedure. Whatever else is sent goes in `data`, as JSON.
    instructions: str
    data: str
    tools: tuple[ToolSchema, ...]
    turns: tuple[ToolExchange, ...] = ()
    # Raises ValueError if the arguments of a reply are unusable. The gateway then asks again.
    check: Callable[[str], object] | None = None

    @property
    def content(self) -> str:
        return to_json([self.instructions, self.data, self.tools, self.turns])

    @property
    def estimated_tokens(self) -> int:
        """Errs high for prose, and is about right for tables of figures."""
        return len(self.content.encode()) // 3 + 1


@dataclass(frozen=True, slots=True)
class Usage:
    prompt_tokens: int = 0
    reply_tokens: int = 0
    # In US dollars; None when the model's price is unknown.
    cost: Decimal | None = Decimal(0)

    def __add__(self, other: "Usage") -> "Usage":
        cost = None if self.cost is None or other.cost is None else self.cost + other.cost
        return Usage(self.prompt_tokens + other.prompt_tokens, self.reply_tokens + other.reply_tokens, cost)

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.reply_tokens


@dataclass(frozen=True, slots=True)
class Message:
    role: str
    text: str


@dataclass(frozen=True, slots=True)
class Call:
    """One question with its retries. `arguments` is JSON; after an `error`, it is the last thing the model said."""

    purpose: str
    model: str
    sent: tuple[Message, ...] = ()
    tool: str = ""
    arguments: str = ""
    usage: Usage = Usage()
    seconds: float = 0.0
    requests: int = 0
    error: str = ""
    # True if the reply was kept from an earlier run, and so cost this one nothing.
    reused: bool = False


class Model(Protocol):
    def ask(self, request: ModelRequest, *, seconds: float) -> Call:
        """Raises `ModelError` if no usable reply comes within the retries, or within `seconds`."""


class ModelError(Exception):
    """The message is for people, and holds nothing that the provider said: that is in `detail`."""

    def __init__(self, call: Call, detail: str = "") -> None:
        super().__init__(call.error)
        self.call, self.detail = call, detail


class OutOfTimeError(ModelError):
    """The caller's time ran out before the retries did."""


class TooLargeError(ModelError):
    """The request does not fit the model's context."""


def to_json(content: object) -> str:
    return msgspec.json.encode(content).decode()


def digest(content: object) -> str:
    return hashlib.blake2b(msgspec.json.encode(content, order="deterministic"), digest_size=16).hexdigest()


def one_line(text: str, limit: int = 300) -> str:
    """A model's words, made safe to store and short enough to show."""
    words = " ".join("".join(each if each.isprintable() else " " for each in text).split())
    return words if len(words) <= limit else f"{words[: limit - 1]}…"
