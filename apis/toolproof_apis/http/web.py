"""What all routes share: JSON in within limits, JSON out, and one shape of error."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from urllib.parse import parse_qs

import orjson
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse

from toolproof_apis.query.outputs import depth_of
from toolproof_apis.tools.tool import Json, Tool, ToolError

EPISODE_HEADER = "X-Episode-Id"


class JsonResponse(JSONResponse):
    """A JSON response that takes any value a database can hold."""

    def render(self, content: Json) -> bytes:
        """The body."""
        return json_bytes(content)


class HttpError(Exception):
    """A refused request. It is answered as `{error: {code, message}}`."""

    def __init__(
        self, status: int, code: str, message: str, headers: Mapping[str, str] | None = None, **details: Json
    ) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.message = message
        self.headers = headers
        self.details = details
        """Further fields of `error`."""

    @classmethod
    def from_tool(cls, error: ToolError) -> HttpError:
        """An agent's mistake, on a route whose body is otherwise the tool's bare output."""
        return cls(404 if error.code == "unknown_tool" else 422, error.code, error.message)

    @classmethod
    def from_validation(cls, problems: Iterable[Mapping[str, Json]]) -> HttpError:
        """Pydantic's findings, by place and cause, without the input itself."""
        found = [f"{quoted('.'.join(map(str, p['loc'])) or 'body')}: {p['msg']}" for p in problems]
        return cls(422, "invalid_request", "; ".join(found[:10]) + ".")

    def response(self) -> JsonResponse:
        """The answer to send."""
        error = {"code": self.code, "message": self.message, **self.details}
        return JsonResponse({"error": error}, self.status, self.headers)


@dataclass(frozen=True)
class BodyLimits:
    """How large and how deep a JSON request may be."""

    size: int = 1024 * 1024
    depth: int = 32


def quoted(text: str) -> str:
    """A client's text, cut short enough to stand in a message."""
    return repr(text if len(text) <= 80 else f"{text[:80]}...")


def json_bytes(value: Json) -> bytes:
    """Compact JSON."""
    try:
        return orjson.dumps(value)
    except orjson.JSONEncodeError:
        # orjson takes no integer past 64 bits, and a sum can be one.
        return json.dumps(value, separators=(",", ":"), allow_nan=False).encode()


async def read_json(request: Request, limits: BodyLimits) -> Json:
    """The request's body, whatever type it claims. An empty one reads as `{}`."""
    body = await _read_body(request, limits.size)
    try:
        # The standard parser keeps large integers exact, where orjson would round them.
        value = json.loads(body.strip() or b"{}")
        if depth_of(value) > limits.depth:
            raise _too_deep(limits)
        # It also lets through NaN, infinities and halves of surrogate pairs, which no prediction file could hold.
        json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
    except RecursionError:
        raise _too_deep(limits) from None
    except ValueError as error:
        raise HttpError(400, "invalid_json", f"The body is not valid JSON: {error}.") from None
    return value


def query_arguments(query: bytes, tool: Tool) -> dict[str, Json]:
    """A query string as a tool's arguments. An array is given by repeating its name."""
    try:
        given = parse_qs(query.decode(), keep_blank_values=True, errors="strict")
    except UnicodeDecodeError:
        raise HttpError(400, "invalid_query", "The query string is not UTF-8. Percent-encode UTF-8 text.") from None
    schemas = tool.parameters.get("properties", {})
    return {
        name: values if len(values) > 1 or schemas.get(name, {}).get("type") == "array" else values[0]
        for name, values in given.items()
    }


async def _read_body(request: Request, limit: int) -> bytearray:
    too_large = HttpError(
        413, "body_too_large", f"The body is over the limit of {limit:,} bytes (TOOLPROOF_MAX_BODY_BYTES)."
    )
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and float(declared) > limit:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise too_large
    except ClientDisconnect:
        raise HttpError(400, "incomplete_body", "The connection closed before the body ended.") from None
    return body


def _too_deep(limits: BodyLimits) -> HttpError:
    return HttpError(
        413, "body_too_deep", f"The body nests deeper than the limit of {limits.depth} (TOOLPROOF_MAX_BODY_DEPTH)."
    )
