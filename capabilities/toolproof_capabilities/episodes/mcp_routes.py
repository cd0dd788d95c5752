"""`/mcp`: an episode's tools, or a domain's. All state is in the store, so any worker serves any request."""

import hashlib
import secrets
from functools import lru_cache, partial

from fastapi import APIRouter, Request, Response

from toolproof_apis.http.routes import find_domain
from toolproof_apis.http.web import BodyLimits, HttpError, JsonResponse, quoted
from toolproof_apis.tools.tool import Collection, Json, Tool, ToolError
from toolproof_capabilities.episodes.domain_offer import DomainOffer, SoleSession
from toolproof_capabilities.episodes.live import LiveEpisodes
from toolproof_capabilities.episodes.mcp_http import McpResponse, read_message
from toolproof_capabilities.episodes.routes import ShortlistSize
from toolproof_capabilities.families.registry import CAPABILITY_FOLDERS

SESSION_HEADER = "Mcp-Session-Id"
_METHOD_NOT_FOUND = -32601
_CAPABILITIES = {name: number for number, folder in CAPABILITY_FOLDERS.items() for name in (str(number), folder)}
_NEEDS_SESSION = (
    "Capability 1 keeps its handles in a session. Connect with `initialize` and send back its "
    f"{SESSION_HEADER}, or use /mcp/episodes/<id>, which needs no session."
)


class _StoredSession:
    """Capability 1 on a domain. The session is a stored episode, of no task until one is opened."""

    def __init__(self, episodes: LiveEpisodes, offer: DomainOffer, session_id: str) -> None:
        self._episodes = episodes
        self._run = episodes.workload.calls.run
        self._offer = offer
        self._known = bool(session_id)
        # Hashed, so that no session's id can name an episode that somebody else started.
        key = (episodes.suite.manifest.digest, offer.domain, session_id)
        self.episode_id = hashlib.sha256(repr(key).encode()).hexdigest()[:32]

    async def require(self) -> None:
        if not await self._run(self._episodes.store.find, self.episode_id):
            raise HttpError(404, "unknown_session", "The session has ended, or never began. Send `initialize`.")

    async def tools(self) -> list[Tool]:
        return await self._run(lambda: self._offer.tools)

    async def call(self, name: str, arguments: dict[str, Json]) -> dict[str, Json]:
        if not self._known:
            raise HttpError(400, "missing_session", _NEEDS_SESSION)
        stored = await self._run(self._episodes.store.find, self.episode_id)
        state = (stored.uuid or None, stored.call_count) if stored else (None, 0)
        try:
            task = await self._run(self._offer.task_to_open, name, arguments, *state)
        except ToolError as error:
            return {"error": error.record()}
        if task:
            await self._episodes.restart(self.episode_id, task.uuid)
        return await self._episodes.call(self.episode_id, name, arguments)


def mcp_router(episodes: LiveEpisodes, bodies: BodyLimits) -> APIRouter:
    """The routes. The server sends no messages of its own, so GET is refused, as MCP allows."""
    router = APIRouter(prefix="/mcp", include_in_schema=False)
    calls = episodes.workload.calls

    @lru_cache(maxsize=256)
    def find_offer(capability: str, domain: str, collection: Collection | None) -> DomainOffer:
        if capability not in _CAPABILITIES:
            raise HttpError(404, "not_found", f"There is no capability {quoted(capability)}. Choose 1, 2, 3 or 4.")
        find_domain(episodes.suite.catalog, domain)
        return DomainOffer(episodes.suite, _CAPABILITIES[capability], domain, collection)

    @router.post("/episodes/{episode_id}")
    async def in_episode(episode_id: str, request: Request, shortlist: ShortlistSize = None) -> Response:
        message = await read_message(request, bodies)
        await calls.run(episodes.store.read, episode_id)
        return McpResponse(partial(episodes.tools, episode_id, shortlist), partial(episodes.call, episode_id), message)

    @router.post("/{capability}/{domain}")
    async def in_domain(
        capability: str, domain: str, request: Request, collection: Collection | None = None
    ) -> Response:
        offer = find_offer(capability, domain, collection)
        message = await read_message(request, bodies)
        method = message.get("method") if isinstance(message, dict) else None
        session_id = "" if method == "initialize" else request.headers.get(SESSION_HEADER, "")
        session = _StoredSession(episodes, offer, session_id)
        if session_id:
            await session.require()
        if not offer.has_handles:
            calls.admit()
            sole = SoleSession(offer, calls.run)
            return McpResponse(sole.tools, sole.call, message)
        if method == "server/discover":
            # The revisions that begin with this request have no sessions. Refused, a client uses `initialize`.
            error = {"code": _METHOD_NOT_FOUND, "message": _NEEDS_SESSION}
            return JsonResponse({"jsonrpc": "2.0", "id": message.get("id"), "error": error})
        if method != "initialize":
            return McpResponse(session.tools, session.call, message)
        session = _StoredSession(episodes, offer, session_id := secrets.token_hex(16))
        await episodes.restart(session.episode_id, "")
        return McpResponse(session.tools, session.call, message, {SESSION_HEADER: session_id})

    @router.delete("/{capability}/{domain}")
    async def end_session(capability: str, domain: str, request: Request) -> Response:
        session = _StoredSession(
            episodes, find_offer(capability, domain, None), request.headers.get(SESSION_HEADER, "")
        )
        await session.require()
        await calls.run(episodes.store.discard, session.episode_id)
        return Response(status_code=204)

    return router
