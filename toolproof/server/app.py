"""The server, put together from the layers' routes."""

from __future__ import annotations

import math
import threading
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass, field
from functools import partial

from fastapi import FastAPI

from toolproof.runs.judging import board_scorer
from toolproof.server.direct_routes import DirectRoutes
from toolproof.server.http_errors import answer_errors
from toolproof.server.monitoring import CountRequests, metrics_registry, monitoring_router
from toolproof.server.store import episode_engine, open_store
from toolproof.version import version
from toolproof.workers.cluster import ClusterPool
from toolproof.workers.cluster_jobs import Shared
from toolproof.workers.pool import ProcessPool, usable_cores
from toolproof_agents.models.protocol import ModelOptions
from toolproof_agents.shortlist.choosing import Shortlist
from toolproof_apis.http.discover_routes import discover_router
from toolproof_apis.http.openapi import ERROR_SCHEMA
from toolproof_apis.http.routes import ToolRoutes
from toolproof_apis.http.web import BodyLimits
from toolproof_apis.http.workload import Workload, backlog_limit
from toolproof_apis.tools.tool import Json, Tool
from toolproof_apis.tools.toolbox import Toolbox
from toolproof_capabilities.episodes.live import LiveEpisodes
from toolproof_capabilities.episodes.mcp_http import load_sdk_early
from toolproof_capabilities.episodes.mcp_routes import mcp_router
from toolproof_capabilities.episodes.routes import episode_router, episode_tool_router, suite_router
from toolproof_capabilities.episodes.store import EpisodeLimits, EpisodeStore
from toolproof_capabilities.predictions.prediction import Prediction
from toolproof_capabilities.suite.suite import Suite
from toolproof_capabilities.task import Gold, Task
from toolproof_databases.query_time import QUERY_SHARE, QueryShare
from toolproof_evaluator.verdict import Report
from toolproof_evaluator.waterfall import score_trial
from toolproof_leaderboard.api.sites import SiteChecks
from toolproof_leaderboard.board import Board
from toolproof_leaderboard.settings import BoardSettings


@dataclass(frozen=True)
class ServerSettings:
    """All that a worker needs besides the suite."""

    board: BoardSettings = field(default_factory=BoardSettings)
    bodies: BodyLimits = field(default_factory=BodyLimits)
    episodes: EpisodeLimits = field(default_factory=EpisodeLimits)
    database_url: str | None = field(default=None, repr=False)
    """Default: `TOOLPROOF_DATABASE_URL`, or else SQLite under `TOOLPROOF_HOME`."""
    workers: int = 1
    cluster: str | None = None
    """The address of the Dask scheduler whose workers score submissions."""
    judge_options: ModelOptions | None = None
    """How to reach the judge that `board` names."""
    backlog: int = field(default_factory=backlog_limit)


class _Scorings:
    """The board's scorings under way. A process that exits while one of its threads is inside DuckDB aborts."""

    def __init__(self) -> None:
        self._share = QueryShare(math.inf)
        self._threads: list[threading.Thread] = []

    def run(self, score: Callable[..., Report], *arguments: object, **options: object) -> Report:
        self._threads = [*filter(threading.Thread.is_alive, self._threads), threading.current_thread()]
        QUERY_SHARE.set(self._share)
        return score(*arguments, **options)

    def end(self) -> None:
        self._share.withdrawn = True
        for thread in self._threads:
            thread.join(5)


def create_app(suite: Suite, settings: ServerSettings, pool: Executor | None = None) -> FastAPI:
    """One worker's application. Submissions are scored on the cluster, in `pool`, or by its share of the cores."""
    cleanup = ExitStack()
    engine = open_store(settings.database_url)
    for_episodes = episode_engine(engine)
    cleanup.callback(engine.dispose)
    cleanup.callback(for_episodes.dispose)
    scorings = _Scorings()
    cleanup.callback(scorings.end)
    scorer = board_scorer(settings.board.judge, settings.judge_options)
    if settings.cluster is not None:
        pool = ClusterPool(settings.cluster, Shared.of_suite(suite))
        cleanup.callback(pool.kill)
        # Even a small run goes to the cluster, since its workers have no start to wait for.
        scorer = partial(scorer, pool_from=0)
    elif pool is None:
        pool = ProcessPool(max(1, min(usable_cores() // settings.workers, 8)))
        cleanup.callback(pool.kill)
    board = Board(engine, suite, settings.board, pool, partial(scorings.run, scorer))
    store = EpisodeStore(for_episodes, suite.manifest.digest, settings.episodes)
    workload = Workload(settings.backlog)
    episodes = LiveEpisodes(suite, store, _verdict, shortlist, workload)
    registry, requests = metrics_registry(store)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with cleanup:
            board.start()
            cleanup.callback(board.stop)
            load_sdk_early()
            yield

    app = FastAPI(
        title="Toolproof",
        version=version(),
        description="Each domain's tools are described at /v1/{domain}/openapi.json and /v1/{domain}/docs.",
        lifespan=lifespan,
        # FastAPI's own pages load their scripts from another host.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        responses={"4XX": {"description": "Refused.", "content": {"application/json": {"schema": ERROR_SCHEMA}}}},
    )
    answer_errors(app)
    playing = episode_router(episodes, settings.bodies)
    app.include_router(playing)
    app.include_router(episode_tool_router(episodes, settings.bodies))
    app.include_router(mcp_router(episodes, settings.bodies))
    app.include_router(discover_router(suite.catalog, settings.bodies, workload))
    app.include_router(suite_router(suite, workload))
    app.include_router(monitoring_router(registry, store, suite.manifest.digest))
    app.include_router(board.router)
    app.add_middleware(DirectRoutes, playing)
    app.add_middleware(ToolRoutes, suite.catalog, settings.bodies, workload)
    app.add_middleware(SiteChecks, settings.board)
    app.add_middleware(CountRequests, requests)
    return app


def shortlist(tools: list[Tool], messages: Sequence[Mapping[str, Json]], size: int) -> list[Tool]:
    """The agents' shortlist, for the episodes' routes, which lie in a layer below it."""
    return Shortlist(tools, messages, size).offer()


def _verdict(task: Task, gold: Gold, toolbox: Toolbox, prediction: Prediction) -> dict[str, Json]:
    return score_trial(task, gold, toolbox, prediction, prediction.trial).model_dump(mode="json")
