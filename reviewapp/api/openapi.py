"""The API's OpenAPI description, from which programmers generate clients."""

import re
from functools import cached_property
from typing import Any

from django.http import HttpRequest
from ninja import NinjaAPI
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation

_ERROR = {"type": "object", "properties": {"detail": {"type": "string"}}, "required": ["detail"]}
_REFUSED = {
    "description": "Nothing was changed, and `detail` says why.",
    "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}},
}


class DescribedAPI(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        """Clients name their methods after this, so it must not change when a module moves."""
        return str(operation.view_func.__name__)

    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        schema = super().get_openapi_schema(**options)
        schema["components"]["schemas"]["Error"] = _ERROR
        for operations in schema["paths"].values():
            for operation in operations.values():
                operation["responses"]["4XX"] = _REFUSED
                _put_paging_first(operation)
        return schema

    def query_parameters(self, request: HttpRequest) -> dict[str, Any]:
        """The schema of each query parameter that the request's operation takes."""
        route = request.resolver_match.route if request.resolver_match else ""
        path = re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", f"/{route}")
        parameters = self._paths[path][str(request.method).lower()]["parameters"]
        return {each["name"]: each["schema"] for each in parameters if each["in"] == "query"}

    @cached_property
    def _paths(self) -> Any:
        return self.get_openapi_schema()["paths"]


def _put_paging_first(operation: dict[str, Any]) -> None:
    """Ninja lists `limit` and `offset` last. They keep their released place, because clients pass them by position."""
    first = {"limit", "offset"}
    if operation["operationId"] == "list_playbook_versions":
        first.add("issuer_id")
    operation["parameters"].sort(key=lambda each: each["in"] == "query" and each["name"] not in first)
