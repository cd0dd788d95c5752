"""Tools as an MCP server, on the official SDK. The SDK is slow to load, so import this module when first needed."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Receive, Scope, Send

from toolproof_apis.http.web import HttpError, json_bytes
from toolproof_apis.tools.tool import Json, Tool
from toolproof_capabilities.families.registry import KINDS

_VERSION = version("toolproof")
_WRITES = {name for kind in KINDS.values() for name in kind.writes}

ListTools = Callable[[], Awaitable[list[Tool]]]
CallTool = Callable[[str, dict[str, Json]], Awaitable[dict[str, Json]]]
"""Gives `{result}`, or `{error}` for the agent's mistake. The SDK checks neither names nor arguments."""


def make_server(tools: ListTools, call: CallTool) -> Server[Any]:
    """An agent's mistake is a result, which the model reads. Anything else is an error of the protocol."""

    async def list_tools(_context: ServerRequestContext[Any], _params: object) -> types.ListToolsResult:
        # One page, since some clients never ask for a second.
        return types.ListToolsResult(tools=[_listed(tool) for tool in await tools()])

    async def call_tool(_: ServerRequestContext[Any], params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            record = await call(params.name, params.arguments or {})
        except HttpError as error:
            raise MCPError(types.INVALID_REQUEST, error.message, {"code": error.code}) from None
        failed = "error" in record
        text = json_bytes(record if failed else record["result"]).decode()
        return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=failed)

    return Server(
        "toolproof",
        version=_VERSION,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        # No argument travels in a header. Without this, the SDK would list every tool on each call to find that out.
        get_tool_input_schema=lambda _name: None,
    )


def serve_stdio(tools: ListTools, call: CallTool) -> None:
    """Serve one client on standard input and output, until it closes them."""

    async def serve() -> None:
        server = make_server(tools, call)
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())

    anyio.run(serve)


async def serve_request(
    tools: ListTools, call: CallTool, size: int, scope: Scope, receive: Receive, send: Send
) -> None:
    """Answer one request of streamable HTTP, whose body has at most `size` bytes. Nothing is kept for the next."""
    transport = StreamableHTTPSessionManager(
        make_server(tools, call), json_response=True, stateless=True, max_request_body_size=size
    )
    async with transport.run():
        await transport.handle_request(scope, receive, send)


def _listed(tool: Tool) -> types.Tool:
    hints = types.ToolAnnotations(read_only_hint=tool.name not in _WRITES, open_world_hint=False)
    return types.Tool(name=tool.name, description=tool.description, input_schema=tool.parameters, annotations=hints)
