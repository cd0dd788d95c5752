"""The threads that run tools and scoring. Pages and health use none of them, and quick work waits for no slow work."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from toolproof_apis.http.web import HttpError
from toolproof_databases.query_time import QUERY_SHARE, QueryShare, ShareSpentError
from toolproof_databases.settings import positive_setting

BACKLOG_VARIABLE = "TOOLPROOF_MAX_BACKLOG"
QUICK_SECONDS = 0.25
"""Work whose queries take longer is slow."""

_Made = TypeVar("_Made")


def backlog_limit() -> int:
    """How many requests may wait for each kind of thread."""
    return int(positive_setting(BACKLOG_VARIABLE, 2000))


class WorkQueue:
    """A few threads, and a limit on the work that waits for them. Only the event loop may use it."""

    def __init__(self, name: str, threads: int, backlog: int, seconds: float, slower: WorkQueue | None = None) -> None:
        self._name = name
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix=name)
        self._free = asyncio.Semaphore(threads)
        self._gate = asyncio.Lock()
        self._room = threads + backlog
        self._seconds = seconds
        self._slower = slower

    def admit(self) -> None:
        """Refuse a request for which there is no room."""
        if self._room <= 0:
            message = f"The server has too many {self._name} waiting ({BACKLOG_VARIABLE}). Send the request again."
            raise HttpError(503, "overloaded", message, {"Retry-After": "1"})

    async def run(self, work: Callable[..., _Made], *arguments: object) -> _Made:
        """Run work that is safe to cut at any query and begin again, as it is on the slower queue if it proves slow."""
        self.admit()
        share = QueryShare(self._seconds)
        self._room -= 1
        try:
            return await self._in_turn(partial(_within, share, partial(work, *arguments)))
        except ShareSpentError:
            if self._slower is None:
                raise
        finally:
            self._room += 1
            # If the request was cancelled, as at shutdown, its query ends too.
            share.withdrawn = True
        return await self._slower.run(work, *arguments)

    async def _in_turn(self, work: Callable[[], _Made]) -> _Made:
        # The loop accepts one connection a turn, and this starts work every other turn at most. So a crowd waits here,
        # and not in the socket's queue, where `/healthz` would stand behind it.
        async with self._gate:
            await asyncio.sleep(0)
            await self._free.acquire()
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)
        finally:
            self._free.release()


class Workload:
    """One server process's queues. Threads are few, since each that runs Python slows the event loop."""

    def __init__(self, backlog: int) -> None:
        slow = WorkQueue("slow queries", 4, backlog // 10, float("inf"))
        self.calls = WorkQueue("calls", 8, backlog, QUICK_SECONDS, slow)
        self.answers = WorkQueue("answers", 2, backlog, QUICK_SECONDS, slow)
        self.searches = WorkQueue("searches", 2, backlog, QUICK_SECONDS, slow)
        """Of the catalog, whose first waits for an index of every endpoint."""
        self.draws = WorkQueue("draws", 2, backlog, float("inf"))
        """Of `train` tasks. A large job takes seconds."""


def _within(share: QueryShare, work: Callable[[], _Made]) -> _Made:
    QUERY_SHARE.set(share)
    return work()
