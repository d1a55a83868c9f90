"""How a `Value` is kept in a JSON column: without its runners-up, which are most of its bulk."""

from dataclasses import replace
from typing import Any

import msgspec

from extraction.values import Value


def value_to_json(value: Value) -> Any:
    return msgspec.json.decode(msgspec.json.encode(replace(value, runners_up=())))


def value_from_json(stored: Any) -> Value:
    return msgspec.convert(stored or {}, Value)
