"""A tool's arguments are a dataclass. Its schema is made from it, and a reply is checked against it."""

from typing import Any, TypeVar

import msgspec

from extraction.llm.messages import ToolSchema

Arguments = TypeVar("Arguments")


def tool_schema(name: str, description: str, arguments: type) -> ToolSchema:
    schema = msgspec.json.schema(arguments)
    return ToolSchema(name, description, _inlined(schema, schema.pop("$defs", {})))


def read_arguments(text: str, kind: type[Arguments]) -> Arguments:
    """Raises ValueError. Models often write null for what they mean to leave out, and quote a page's number."""
    return msgspec.convert(_without_nulls(msgspec.json.decode(text)), kind, strict=False)


def _inlined(node: Any, definitions: dict[str, Any]) -> Any:
    """Not every provider follows references, and titles and defaults only cost tokens."""
    if isinstance(node, list):
        return [_inlined(each, definitions) for each in node]
    if not isinstance(node, dict):
        return node
    if reference := node.get("$ref"):
        return _inlined(definitions[reference.rpartition("/")[2]], definitions)
    typed = {"type": "string"} if "enum" in node else {}
    return typed | {key: _inlined(each, definitions) for key, each in node.items() if key not in ("title", "default")}


def _without_nulls(node: Any) -> Any:
    if isinstance(node, dict):
        return {key: _without_nulls(each) for key, each in node.items() if each is not None}
    return [_without_nulls(each) for each in node] if isinstance(node, list) else node
