"""The service beside a Harbor task's container: one episode's tools, and one reward.

The agent can reach every route, so none leads to gold, and only the first answer counts.
"""

import os
import threading

from fastapi import FastAPI, Request, Response
from starlette.concurrency import run_in_threadpool

from toolproof.home import open_suite
from toolproof.training.environment import LocalEpisode, verdict_on
from toolproof_apis.http.web import BodyLimits, HttpError, JsonResponse, read_json
from toolproof_apis.tools.tool import Json, Tool
from toolproof_capabilities.episodes.mcp_http import McpResponse, load_sdk, read_message
from toolproof_capabilities.episodes.routes import read_call
from toolproof_capabilities.suite.suite import Suite


class _OnlyEpisode:
    def __init__(self, suite: Suite, uuid: str) -> None:
        self._suite = suite
        self._episode = LocalEpisode(suite, suite.task(uuid))
        self._reward: float | None = None
        self._lock = threading.Lock()

    async def tools(self) -> list[Tool]:
        return self._episode.tools

    async def call(self, name: str, arguments: Json) -> dict[str, Json]:
        return dict(await run_in_threadpool(self._episode.call, name, arguments))

    def reward(self, answer: str) -> float:
        with self._lock:
            if self._reward is None:
                self._reward = verdict_on(self._suite, self._episode.prediction(answer)).reward
            return self._reward


def service_of(suite: Suite, uuid: str) -> FastAPI:
    """The application that serves one task."""
    episode, bodies = _OnlyEpisode(suite, uuid), BodyLimits()
    app = FastAPI(openapi_url=None)
    load_sdk()

    @app.exception_handler(HttpError)
    async def refuse(_: Request, error: HttpError) -> Response:
        return error.response()

    @app.get("/healthz")
    async def health() -> Response:
        return JsonResponse({})

    @app.post("/mcp")
    async def mcp(request: Request) -> Response:
        return McpResponse(episode.tools, episode.call, await read_message(request, bodies))

    @app.get("/tools")
    async def tools() -> Response:
        return JsonResponse([tool.model_dump() for tool in await episode.tools()])

    @app.post("/calls")
    async def call(request: Request) -> Response:
        return JsonResponse(await episode.call(*await read_call(request, bodies)))

    @app.post("/answer")
    async def answer(request: Request) -> Response:
        if not isinstance(reply := await read_json(request, bodies), str):
            raise HttpError(422, "invalid_request", "The body must be the reply, as a JSON string.")
        return JsonResponse(await run_in_threadpool(episode.reward, reply))

    return app


def service() -> FastAPI:
    """For `uvicorn --factory`: the task `TOOLPROOF_TASK` of `TOOLPROOF_SUITE`."""
    return service_of(open_suite(), os.environ["TOOLPROOF_TASK"])
