"""Lending a run's episodes to other processes, over HTTP and MCP. No route leads to a verdict or to another task."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from fastapi import FastAPI, Request, Response
from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool

from toolproof_apis.http.web import BodyLimits, HttpError, JsonResponse, read_json
from toolproof_apis.tools.tool import Json, Tool
from toolproof_capabilities.episodes.live import Shortlister
from toolproof_capabilities.episodes.mcp_http import McpResponse, read_message
from toolproof_capabilities.episodes.routes import ShortlistSize, read_call


@dataclass(frozen=True)
class Loan:
    """An episode as its borrower may use it."""

    uuid: str
    messages: list[Json]
    tools: list[Tool]
    call: Callable[[str, Json], dict[str, Json]]
    report_usage: Callable[[Json], None]
    """Raises pydantic's `ValidationError` for a bad report."""

    def record(self) -> dict[str, Json]:
        """What the agent starts from."""
        return {"uuid": self.uuid, "messages": self.messages, "tools": [tool.model_dump() for tool in self.tools]}


class LentEpisodes:
    """The episodes on loan, and the application that serves them at `url`, under the paths of a full server."""

    def __init__(self, url: str, shortlister: Shortlister) -> None:
        self._shortlister = shortlister
        self._url = url
        self._loans: dict[str, Loan] = {}
        self._bodies = BodyLimits()
        self.app = FastAPI(openapi_url=None, redirect_slashes=False)
        self.app.add_exception_handler(HttpError, _refuse)
        self.app.get("/api/episodes/{episode_id}")(self._describe)
        self.app.post("/api/episodes/{episode_id}/calls")(self._call)
        self.app.post("/api/episodes/{episode_id}/usage")(self._usage)
        self.app.post("/api/episodes/{episode_id}/answer")(_answer)
        self.app.post("/api/episodes/{episode_id}/outage")(_outage)
        self.app.post("/mcp/episodes/{episode_id}")(self._mcp)

    @contextmanager
    def lend(self, loan: Loan) -> Iterator[dict[str, Json]]:
        """Serve an episode during the block. Gives its record, with `id`, `episode_url` and `mcp_url`."""
        episode_id = secrets.token_hex(16)
        self._loans[episode_id] = loan
        try:
            yield loan.record() | {
                "id": episode_id,
                "episode_url": f"{self._url}/api/episodes/{episode_id}",
                "mcp_url": f"{self._url}/mcp/episodes/{episode_id}",
            }
        finally:
            del self._loans[episode_id]

    async def _describe(self, episode_id: str) -> Response:
        return JsonResponse({"id": episode_id} | self._find(episode_id).record())

    async def _call(self, episode_id: str, request: Request) -> Response:
        loan = self._find(episode_id)
        return JsonResponse(await run_in_threadpool(loan.call, *await read_call(request, self._bodies)))

    async def _usage(self, episode_id: str, request: Request) -> Response:
        try:
            self._find(episode_id).report_usage(await read_json(request, self._bodies))
        except ValidationError as error:
            raise HttpError.from_validation(error.errors()) from None
        return JsonResponse({})

    async def _mcp(self, episode_id: str, request: Request, shortlist: ShortlistSize = None) -> Response:
        loan = self._find(episode_id)
        choose = partial(self._shortlister, loan.tools, loan.messages, shortlist) if shortlist else loan.tools.copy
        message = await read_message(request, self._bodies)
        return McpResponse(
            lambda: run_in_threadpool(choose), lambda *call: run_in_threadpool(loan.call, *call), message
        )

    def _find(self, episode_id: str) -> Loan:
        if loan := self._loans.get(episode_id):
            return loan
        raise HttpError(404, "unknown_episode", "No such episode is open. One ends when its command does.")


async def _answer() -> Response:
    raise HttpError(409, "print_the_answer", "Under --agent-command, print the answer on standard output and exit.")


async def _outage() -> Response:
    raise HttpError(409, "exit_75", "Under --agent-command, report an outage by exiting with status 75.")


async def _refuse(_: Request, error: Exception) -> Response:
    assert isinstance(error, HttpError)
    return error.response()
