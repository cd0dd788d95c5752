"""One request of MCP's streamable HTTP, under the limits of every other route."""

from __future__ import annotations

import threading
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

from toolproof_apis.http.web import BodyLimits, HttpError, json_bytes, read_json
from toolproof_apis.tools.tool import Json

if TYPE_CHECKING:
    from toolproof_capabilities.episodes.mcp_server import CallTool, ListTools


@cache
def load_sdk() -> None:
    """Import the SDK, which takes a second or more."""
    import_module("toolproof_capabilities.episodes.mcp_server")


def load_sdk_early() -> None:
    """Import the SDK in the background. On a busy machine, a client would give up on the request that did."""
    threading.Thread(target=load_sdk, name="mcp-import").start()


async def read_message(request: Request, limits: BodyLimits) -> Json:
    """A request's JSON-RPC message. MCP asks servers to refuse the pages of other sites."""
    origin = request.headers.get("origin")
    if origin is not None and origin.partition("://")[2].lower() != request.headers.get("host", "").lower():
        raise HttpError(403, "foreign_origin", "MCP is not served to another site's pages.")
    return await read_json(request, limits)


class McpResponse(Response):
    """The SDK's answer to a message that has been read and checked, with any further headers."""

    def __init__(self, tools: ListTools, call: CallTool, message: Json, headers: dict[str, str] | None = None) -> None:
        super().__init__()
        self._tools, self._call = tools, call
        self._message = json_bytes(message)
        self._added = headers or {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Hand the message to the SDK as if it were arriving now."""
        if not load_sdk.cache_info().currsize:
            await run_in_threadpool(load_sdk)
        from toolproof_capabilities.episodes.mcp_server import serve_request

        unread: list[Message] = [{"type": "http.request", "body": self._message}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self._added)
            await send(message)

        scope = dict(scope)
        MutableHeaders(scope=scope)["content-length"] = str(len(self._message))
        await serve_request(self._tools, self._call, len(self._message), scope, receive_again, send_with_headers)
