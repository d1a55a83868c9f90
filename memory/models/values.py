"""How a `Value` is kept in a JSON column: without its runners-up, which are most of its bulk."""

from dataclasses import replace
from typing import Any

import msgspec

from extraction.values import Value

_DEFAULTS = msgspec.json.decode(msgspec.json.encode(Value()))


def value_to_json(value: Value) -> Any:
    """A column's cells keep only what differs from a blank."""
    rows = tuple(
        replace(row, cells={name: replace(cell, runners_up=()) for name, cell in row.cells.items()})
        for row in value.rows
    )
    stored = msgspec.json.decode(msgspec.json.encode(replace(value, runners_up=(), rows=rows)))
    for cells in (row["cells"] for row in stored["rows"]):
        for name, cell in cells.items():
            cells[name] = {key: each for key, each in cell.items() if each != _DEFAULTS[key]}
    return stored


def value_from_json(stored: Any) -> Value:
    return msgspec.convert(stored or {}, Value)
