"""One domain's tools as an OpenAPI document and as a page, both derived from the tool records."""

from __future__ import annotations

from dataclasses import dataclass

from toolproof_apis.http.templating import html_environment
from toolproof_apis.http.web import EPISODE_HEADER
from toolproof_apis.tools.catalog import DomainTools
from toolproof_apis.tools.collection import GET_DATA
from toolproof_apis.tools.tool import Collection, Json, Tool

COLLECTIONS: tuple[Collection, ...] = ("slot", "sel")

_GROUPS = {
    "dashboard": "Dashboard endpoints. Each takes query parameters and returns one JSON object.",
    "documents": "The retriever, which searches the domain's documents.",
    "slot": "SLOT-BIRD: generic tools that chain over a task's table, within an episode.",
    "sel": "SEL-BIRD: the same operations, one tool each, and a getter per column.",
}
ERROR_SCHEMA: Json = {
    "type": "object",
    "required": ["error"],
    "properties": {
        "error": {
            "type": "object",
            "required": ["code", "message"],
            "properties": {"code": {"type": "string"}, "message": {"type": "string"}},
        }
    },
}
_PASSAGE: Json = {
    "type": "object",
    "required": ["id", "text", "distance", "metadata"],
    "properties": {
        "id": {"type": "string"},
        "text": {"type": "string"},
        "distance": {"type": "number"},
        "metadata": {"type": "object", "properties": {"doc_id": {"type": "string"}}},
    },
}
_OUTPUTS: dict[str, tuple[str, Json]] = {
    "dashboard": ("One row as `{column: value}`, or several as `{rows, total}`.", {"type": "object"}),
    "documents": (
        "The nearest passages, best first.",
        {"type": "object", "required": ["results"], "properties": {"results": {"type": "array", "items": _PASSAGE}}},
    ),
}
_CHAIN_OUTPUT: tuple[str, Json] = ("A table as `{handle, num_records, key_details}`, a list, or one value.", {})


@dataclass(frozen=True)
class ServedTool:
    """A tool and where it is served."""

    group: str
    method: str
    path: str
    tool: Tool

    @property
    def id(self) -> str:
        """Unique in a domain, though the two collections share some names."""
        return f"{self.group}_{self.tool.name}" if self.group in COLLECTIONS else self.tool.name


def operations(home: DomainTools) -> list[ServedTool]:
    """Every tool of a domain."""
    base = f"/v1/{home.name}"
    return [
        *(ServedTool("dashboard", "get", f"{base}/{name}", endpoint.tool) for name, endpoint in home.endpoints.items()),
        ServedTool("documents", "post", f"{base}/documents/query", home.retriever.tool),
        *(
            ServedTool(collection, "post", f"{base}/{collection}/{tool.name}", tool)
            for collection in COLLECTIONS
            for tool in home.collection_tools(collection)
        ),
    ]


def openapi_document(home: DomainTools) -> dict[str, Json]:
    """The domain's OpenAPI 3.1 document."""
    error = {
        "description": "What was wrong, and what is valid.",
        "content": {"application/json": {"schema": ERROR_SCHEMA}},
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": f"Toolproof: {home.name}", "version": "1"},
        "tags": [{"name": name, "description": text} for name, text in _GROUPS.items()],
        "paths": {operation.path: {operation.method: _describe(operation)} for operation in operations(home)},
        "components": {"responses": {"Error": error}},
    }


def docs_page(home: DomainTools, domains: list[str]) -> str:
    """The domain's tools as one page without script, with a form to try each endpoint."""
    template = html_environment("toolproof_apis").get_template("docs.html")
    return template.render(
        domain=home.name, domains=domains, groups=_GROUPS, operations=operations(home), header=EPISODE_HEADER
    )


def _describe(operation: ServedTool) -> dict[str, Json]:
    tool = operation.tool
    meaning, schema = _OUTPUTS.get(operation.group, _CHAIN_OUTPUT)
    success = {"description": meaning, "content": {"application/json": {"schema": schema}}}
    described = {
        "operationId": operation.id,
        "tags": [operation.group],
        "description": tool.description,
        "parameters": [],
        "responses": {"200": success, "4XX": {"$ref": "#/components/responses/Error"}},
    }
    if operation.method == "get":
        return described | {"parameters": _query_parameters(tool)}
    if operation.group in COLLECTIONS:
        success["headers"] = {EPISODE_HEADER: {"description": "The episode's id.", "schema": {"type": "string"}}}
        described["parameters"] = [_episode_parameter(tool)]
    body = {"required": True, "content": {"application/json": {"schema": tool.parameters}}}
    return described | {"requestBody": body}


def _query_parameters(tool: Tool) -> list[Json]:
    required = tool.parameters.get("required", [])
    return [
        {
            "name": name,
            "in": "query",
            "required": name in required,
            "description": schema.get("description", ""),
            "schema": schema,
        }
        for name, schema in tool.parameters.get("properties", {}).items()
    ]


def _episode_parameter(tool: Tool) -> Json:
    opens = tool.name == GET_DATA.name
    return {
        "name": EPISODE_HEADER,
        "in": "header",
        "required": not opens,
        "description": "The episode's id." + (" Without it, this call starts an episode." if opens else ""),
        "schema": {"type": "string"},
    }
