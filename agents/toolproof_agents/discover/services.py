"""Where tools are found and called: a suite's own catalog, or any service with the three routes."""

from __future__ import annotations

import time
from typing import NamedTuple

import httpx

from toolproof_agents.addresses import public_url
from toolproof_agents.discover.protocol import TrialFailure, json_object
from toolproof_agents.models.errors import AccessError, ProviderError
from toolproof_apis.search.directory import API_VERSION, API_VERSION_HEADER, CATALOG_VERSION_HEADER, Directory
from toolproof_apis.tools.catalog import Catalog
from toolproof_apis.tools.tool import Json
from toolproof_capabilities.families.discover.records import LOCAL, UNREPORTED
from toolproof_databases.errors import ToolproofError
from toolproof_databases.settings import bearer_header

TOKEN_VARIABLE = "TOOLPROOF_DISCOVER_TOKEN"
MAX_REPLY_BYTES = 16 * 1024 * 1024
_RETRIES = 3
_MAX_WAIT = 60
_BUSY = (429, 503)
_REFUSED = (401, 402, 403)


class Revisions(NamedTuple):
    """What a service says of itself."""

    api: str
    catalog: str


class LocalService:
    """The code behind our routes, without HTTP."""

    address = LOCAL

    def __init__(self, catalog: Catalog) -> None:
        self._directory = Directory(catalog)

    def revisions(self, query: str) -> Revisions:
        return Revisions(API_VERSION, self._directory.digest)

    def search(self, query: str, limit: int, session_id: str) -> dict[str, Json]:
        return self._directory.search(query, limit)

    def inspect(self, tool_id: str, search_id: Json) -> dict[str, Json]:
        return self._directory.inspect([tool_id])

    def execute(self, tool_id: str, parameters: dict[str, Json], search_id: Json) -> dict[str, Json]:
        return self._directory.execute(tool_id, parameters)


class RemoteService:
    """A service at a URL. One without a path is taken to have its routes under `/api/v1`."""

    def __init__(self, url: str, token_env: str | None = None) -> None:
        self.address = public_url(url, "--endpoint")
        if httpx.URL(self.address).path == "/":
            self.address += "/api/v1"
        if httpx.URL(url).userinfo or httpx.URL(url).query:
            raise ToolproofError(f"--endpoint takes no credentials and no query. Put the token in {TOKEN_VARIABLE}.")
        authorization = bearer_header(token_env or TOKEN_VARIABLE)
        if token_env and not authorization:
            # It is not quoted, in case the token itself was given in place of its variable's name.
            raise ToolproofError("The variable that --token-env names is not set. Give its name, and export it.")
        self._client = httpx.Client(
            base_url=self.address,
            headers=authorization,
            timeout=httpx.Timeout(120, connect=10),
            # A call is not safe to send twice, so connections are dropped well before a server would close them.
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=None, keepalive_expiry=2),
        )
        self._revisions: Revisions | None = None

    def revisions(self, query: str) -> Revisions:
        """Asked once, before any trial. They come with the reply to a search."""
        try:
            self._post("/search", {"query": query, "limit": 1})
        except (ProviderError, TrialFailure) as error:
            raise ToolproofError(f"--endpoint: a first search failed. {error}") from None
        assert self._revisions is not None
        return self._revisions

    def search(self, query: str, limit: int, session_id: str) -> dict[str, Json]:
        return self._post("/search", {"query": query, "limit": limit, "session_id": session_id})

    def inspect(self, tool_id: str, search_id: Json) -> dict[str, Json]:
        return self._post("/tools/by-ids", {"tool_ids": [tool_id], "search_id": search_id})

    def execute(self, tool_id: str, parameters: dict[str, Json], search_id: Json) -> dict[str, Json]:
        return self._post("/tools/execute", {"parameters": parameters, "search_id": search_id}, {"tool_id": tool_id})

    def close(self) -> None:
        self._client.close()

    def _post(self, path: str, body: dict[str, Json], query: dict[str, str] | None = None) -> dict[str, Json]:
        for attempt in range(_RETRIES + 1):
            response, content = self._send(path, body, query)
            if response.status_code not in _BUSY or attempt == _RETRIES:
                break
            asked = response.headers.get("retry-after", "")
            time.sleep(min(float(asked) if asked.isdecimal() else 0.5 * 2**attempt, _MAX_WAIT))
        said = f"{self.address}{path} answered {response.status_code}."
        if response.status_code in _REFUSED:
            raise AccessError(f"{said} Check the token ({TOKEN_VARIABLE}, or --token-env) and its credit.")
        if response.status_code in _BUSY:
            raise ProviderError(f"{said} Gave up after {_RETRIES + 1} attempts.")
        if not response.is_success:
            raise TrialFailure("api", "http_error", said)
        if not (reply := json_object(bytes(content))):
            raise TrialFailure("api", "invalid_response", f"{said} Its body is no JSON object with fields.")
        self._observe(response.headers)
        return _unwrapped(reply)

    def _send(self, path: str, body: Json, query: dict[str, str] | None) -> tuple[httpx.Response, bytearray]:
        content = bytearray()
        try:
            with self._client.stream("POST", path, json=body, params=query) as response:
                for chunk in response.iter_bytes():
                    content += chunk
                    if len(content) > MAX_REPLY_BYTES:
                        raise TrialFailure("api", "invalid_response", f"The reply is over {MAX_REPLY_BYTES:,} bytes.")
        except httpx.ReadTimeout:
            raise TrialFailure("api", "timeout", f"{self.address}{path} did not answer in time.") from None
        except httpx.RequestError as error:
            raise ProviderError(
                f"{self.address} cannot be reached ({error}). Check the address and the server."
            ) from None
        return response, content

    def _observe(self, headers: httpx.Headers) -> None:
        seen = Revisions(*(headers.get(name) or UNREPORTED for name in (API_VERSION_HEADER, CATALOG_VERSION_HEADER)))
        self._revisions = self._revisions or seen
        for first, now in zip(self._revisions, seen, strict=True):
            if UNREPORTED not in (first, now) and first != now:
                raise AccessError(f"The service's revision changed during the run, from {first} to {now}.")


Service = LocalService | RemoteService
"""Each stage gives its route's body. Both are safe to share between threads."""


def _unwrapped(reply: dict[str, Json]) -> dict[str, Json]:
    """Some services put every body inside `{status, data}`."""
    if "data" not in reply or reply.keys().isdisjoint({"status", "status_code", "message"}):
        return reply
    status = reply.get("status", reply.get("status_code"))
    if status >= 400 if isinstance(status, int) else str(status).lower().startswith(("fail", "error")):
        raise TrialFailure("api", "failure_envelope", "The service reported a failure.")
    return reply["data"] if isinstance(reply["data"], dict) else {}
