"""The tool routes that need no episode: dashboard endpoints, retrievers, and each domain's OpenAPI and docs."""

from __future__ import annotations

import difflib
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

from cachetools import LRUCache
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from toolproof_apis.http.openapi import docs_page, openapi_document
from toolproof_apis.http.web import (
    EPISODE_HEADER,
    BodyLimits,
    HttpError,
    json_bytes,
    query_arguments,
    quoted,
    read_json,
)
from toolproof_apis.http.workload import Workload
from toolproof_apis.query.lineage import Reading
from toolproof_apis.query.lookups import LOOKUPS
from toolproof_apis.query.result import Result
from toolproof_apis.tools.catalog import Catalog, DomainTools
from toolproof_apis.tools.executor import Executor
from toolproof_apis.tools.tool import Call, Json, Tool
from toolproof_apis.tools.toolbox import Toolbox

ROUTE_KEY = "toolproof.route"
"""Where a request's scope holds the pattern of the route that answered it here."""

CACHE_BYTES = 64 * 1024 * 1024
_ENTRY_OVERHEAD = 700
_EPISODE_HEADER = EPISODE_HEADER.lower().encode()
_JSON = ((b"content-type", b"application/json"),)
_HTML = (
    (b"content-type", b"text/html; charset=utf-8"),
    (b"content-security-policy", b"default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'"),
)


class _Reply(NamedTuple):
    route: str
    headers: tuple[tuple[bytes, bytes], ...]
    body: bytes
    weight: int = 0


def find_domain(catalog: Catalog, name: str) -> DomainTools:
    """The domain that a path names."""
    if name not in catalog:
        raise HttpError(404, "unknown_domain", f"No domain is named {quoted(name)}. /api/suite lists the domains.")
    return catalog[name]


def find_endpoint(home: DomainTools, name: str) -> Tool:
    """The dashboard endpoint that a path names."""
    if endpoint := home.endpoints.get(name):
        return endpoint.tool
    near = difflib.get_close_matches(name[:80], home.endpoints, n=3)
    hint = f" The nearest are {', '.join(near)}." if near else ""
    raise HttpError(
        404, "unknown_tool", f"No endpoint is named {quoted(name)}.{hint} /v1/{home.name}/docs lists them all."
    )


class ToolRoutes:
    """ASGI middleware that answers by dictionary look-up, so that a request costs the same in any catalog.

    A suite never changes, so replies are cached. Calls that name an episode go on to the application.
    """

    def __init__(self, app: ASGIApp, catalog: Catalog, bodies: BodyLimits, workload: Workload) -> None:
        self._app = app
        self._catalog = catalog
        self._bodies = bodies
        # Only the event loop touches the cache, so it needs no lock.
        self._cache: LRUCache[tuple[str, bytes], _Reply] = LRUCache(CACHE_BYTES, getsizeof=lambda reply: reply.weight)
        self._in_thread = workload.calls.run

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Answer a tool's route, or hand the request on."""
        reply = None
        if scope["type"] == "http" and scope["path"].startswith("/v1/"):
            try:
                reply = await self._answer(scope, receive)
            except HttpError as error:
                await error.response()(scope, receive, send)
                return
        if reply is None:
            await self._app(scope, receive, send)
            return
        scope[ROUTE_KEY] = reply.route
        headers = [*reply.headers, (b"content-length", b"%d" % len(reply.body))]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await send({"type": "http.response.body", "body": reply.body})

    async def _answer(self, scope: Scope, receive: Receive) -> _Reply | None:
        in_episode = any(name == _EPISODE_HEADER and value for name, value in scope["headers"])
        query = scope["query_string"]
        key = (scope["path"], query)
        if scope["method"] in ("GET", "HEAD") and not in_episode and (cached := self._cache.get(key)):
            return cached
        match scope["path"].split("/")[2:]:
            case [domain, "openapi.json"]:
                return await self._get(
                    scope, "/v1/{domain}/openapi.json", _JSON, partial(self._in_thread, self._openapi, domain)
                )
            case [domain, "docs"]:
                return await self._get(scope, "/v1/{domain}/docs", _HTML, partial(self._in_thread, self._docs, domain))
            case [domain, name] if not in_episode:
                return await self._get(scope, "/v1/{domain}/{name}", _JSON, lambda: self._endpoint(domain, name, query))
            case [domain, "documents", "query"] if not in_episode:
                return await self._post_query(scope, receive, domain)
            case _:
                return None

    async def _get(
        self, scope: Scope, route: str, headers: tuple[tuple[bytes, bytes], ...], make: Callable[[], Awaitable[bytes]]
    ) -> _Reply:
        _accept(scope, route, "GET", "HEAD")
        body = await make()
        path, query = scope["path"], scope["query_string"]
        reply = _Reply(route, headers, body, len(body) + len(path) + len(query) + _ENTRY_OVERHEAD)
        if reply.weight <= self._cache.maxsize:
            self._cache[path, query] = reply
        return reply

    async def _post_query(self, scope: Scope, receive: Receive, domain: str) -> _Reply:
        route = "/v1/{domain}/documents/query"
        _accept(scope, route, "POST")
        arguments = await read_json(Request(scope, receive), self._bodies)
        body = await self._in_thread(self._retrieve, domain, arguments)
        return _Reply(route, _JSON, body)

    def _openapi(self, domain: str) -> bytes:
        return json_bytes(openapi_document(find_domain(self._catalog, domain)))

    def _docs(self, domain: str) -> bytes:
        return docs_page(find_domain(self._catalog, domain), self._catalog.domains).encode()

    async def _endpoint(self, domain: str, name: str, query: bytes) -> bytes:
        toolbox = self._toolbox(domain)
        endpoint = toolbox.home.endpoints.get(name)
        # Finding the nearest names for a refusal is too slow for the event loop.
        tool = endpoint.tool if endpoint else await self._in_thread(find_endpoint, toolbox.home, name)
        result = Executor(toolbox, LOOKUPS.fetch).replay(Call(name=name, arguments=query_arguments(query, tool)))
        reading = result.reading
        # Without a query to wait for, handing over to a thread would cost more than the answer.
        if result.error or (isinstance(reading, Reading) and LOOKUPS.is_indexed(reading, toolbox.home.domain)):
            return _body(result)
        return await self._in_thread(_body, result)

    def _retrieve(self, domain: str, arguments: Json) -> bytes:
        toolbox = self._toolbox(domain)
        return _body(Executor(toolbox).call(Call(name=toolbox.home.retriever.name, arguments=arguments)))

    def _toolbox(self, domain: str) -> Toolbox:
        home = find_domain(self._catalog, domain)
        return Toolbox(home, self._catalog.limits, endpoints=True, retrievers=[home])


def _accept(scope: Scope, route: str, *methods: str) -> None:
    scope[ROUTE_KEY] = route
    if scope["method"] not in methods:
        raise HttpError(405, "method_not_allowed", f"This route takes {methods[0]}.", {"Allow": ", ".join(methods)})


def _body(result: Result) -> bytes:
    output = result.output
    if result.error is not None:
        raise HttpError.from_tool(result.error)
    return json_bytes(output)
