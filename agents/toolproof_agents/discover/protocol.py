"""What an adapter is sent. It is made from a task's id and prompt alone, so no constraint can be in it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

import orjson

from toolproof_apis.tools.arguments import object_schema
from toolproof_apis.tools.tool import Json

PROTOCOL_VERSION = 1

_Kind = TypeVar("_Kind")

_INSTRUCTIONS = {
    "select": "A search found these tools. Choose the one that does what the prompt asks, and give its tool_id.",
    "parameterize": "Give the parameters that make this tool do what the prompt asks. Use null for one not needed.",
}
_TYPES = {"int": "integer", "float": "number", "double": "number", "bool": "boolean", "list": "array", "map": "object"}
_TYPES |= {name: name for name in _TYPES.values()}
_PYTHON_TYPES = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "array": (list,),
    "object": (dict,),
}
# What QVeris's harness shows of a tool. With more, an adapter would score differently under the two.
_SHOWN_OF_RESULT = ("tool_id", "capability", "cost_class", "reliability", "as_of_support")
_SHOWN_OF_TOOL = ("tool_id", "name", "description", "params", "one_of_required", "examples")


class TrialFailure(Exception):
    """A failure that counts against the run, with its stage and its reason.

    An outage, of a model or of the service, is a `ProviderError` instead: it is not recorded, and is tried again.
    """

    def __init__(self, stage: str, reason: str, message: str) -> None:
        super().__init__(message)
        self.stage = stage
        self.reason = reason


class Adapter(Protocol):
    """Makes a trial's two decisions. It is safe to share between threads."""

    revision: str
    """What tells it from another, with its settings."""

    def decide(self, request: dict[str, Json]) -> dict[str, Json]:
        """`{tool_id}` or `{parameters}`. Raises `TrialFailure` or `ProviderError`."""


@dataclass(frozen=True)
class Requests:
    """The two requests of one trial."""

    model: str
    trial: int
    task_set_sha256: str
    task_id: str
    prompt: str

    def select(self, results: list[dict[str, Json]]) -> dict[str, Json]:
        shown = [_only(_SHOWN_OF_RESULT, result) for result in results]
        return self._request("select", {"discovery": {"results": shown}}, {"tool_id": {"type": "string"}})

    def parameterize(self, tool: dict[str, Json]) -> dict[str, Json]:
        properties = {param["name"]: _schema(param) for param in params_of(tool)}
        answer = {"parameters": object_schema(properties, properties)}
        return self._request("parameterize", {"selected_tool": _only(_SHOWN_OF_TOOL, tool)}, answer)

    def _request(self, stage: str, shown: dict[str, Json], answer: dict[str, Json]) -> dict[str, Json]:
        given = {"task_id": self.task_id, "prompt": self.prompt, **shown}
        return {
            "adapter_protocol_version": PROTOCOL_VERSION,
            "stage": stage,
            "model": self.model,
            "trial": self.trial,
            "task_set_sha256": self.task_set_sha256,
            "input": given,
            "messages": [
                {"role": "system", "content": f"{_INSTRUCTIONS[stage]} Reply with one JSON object and nothing else."},
                {"role": "user", "content": json.dumps(given, ensure_ascii=False)},
            ],
            "response_schema": object_schema(answer, answer),
        }


def items_of(kind: type[_Kind], value: Json) -> list[_Kind]:
    """The items of one type in what a service should have sent as a list."""
    return [item for item in value if isinstance(item, kind)] if isinstance(value, list) else []


def json_object(content: bytes) -> dict[str, Json] | None:
    """The object that a service or a command sent, if it sent one."""
    try:
        value = orjson.loads(content.decode("utf-8-sig", "replace"))
    except orjson.JSONDecodeError:
        return None
    return value if isinstance(value, dict) else None


def params_of(tool: dict[str, Json]) -> list[dict[str, Json]]:
    """An inspected tool's parameters that have a name."""
    return [param for param in items_of(dict, tool.get("params")) if isinstance(param.get("name"), str)]


def parameter_fault(
    declared: list[dict[str, Json]], given: dict[str, Json], one_of: Sequence[Sequence[str]] = ()
) -> str | None:
    """Why these parameters may not be sent, if one is unknown, missing, of another type or outside its choices."""
    by_name = {param["name"]: param for param in declared}
    for name, value in given.items():
        if name not in by_name:
            return f"The tool has no parameter {name[:80]!r}."
        if value is not None and not _fits(value, by_name[name]):
            return f"The value of {name[:80]!r} is not of its type, or not among its choices."
    required = [[name] for name, param in by_name.items() if param.get("required") is True]
    for group in (*required, *one_of):
        if all(given.get(name) in (None, "") for name in group):
            return f"The tool needs {' or '.join(group)[:200]}."
    return None


def _fits(value: Json, param: dict[str, Json]) -> bool:
    # JSON has one kind of number, so 5.0 is an integer. True is none, though Python takes it for 1.
    value = int(value) if isinstance(value, float) and value.is_integer() else value
    if choices := items_of(object, param.get("enum")):
        return any(value == choice and isinstance(value, bool) == isinstance(choice, bool) for choice in choices)
    if type(value) not in _PYTHON_TYPES[_type_of(param)]:
        return False
    if isinstance(value, list) and isinstance(items := param.get("items"), dict):
        return all(_fits(item, items) for item in value)
    if isinstance(value, dict) and isinstance(properties := param.get("properties"), dict):
        nested = [each | {"name": name} for name, each in properties.items() if isinstance(each, dict)]
        return parameter_fault(nested, value) is None
    return True


def _type_of(param: dict[str, Json]) -> str:
    return _TYPES.get(str(param.get("type")).lower(), "string")


def _only(fields: Sequence[str], tool: dict[str, Json]) -> dict[str, Json]:
    return {name: value for name, value in tool.items() if name in fields}


def _schema(param: dict[str, Json]) -> dict[str, Json]:
    """Strict structured output demands every property, so an optional parameter is one that may be null."""
    kind, optional = _type_of(param), param.get("required") is not True
    schema: dict[str, Json] = {"type": [kind, "null"] if optional else kind}
    if isinstance(param.get("description"), str):
        schema["description"] = param["description"]
    if choices := items_of(object, param.get("enum")):
        schema["enum"] = choices + [None] * optional
    if kind == "array":
        items = param.get("items")
        schema["items"] = items if items and isinstance(items, dict) else {"type": "string"}
    return schema
