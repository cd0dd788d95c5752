"""A user's callable as an agent: it may be async, raise or hang, and that fails only its own trial."""

from __future__ import annotations

import asyncio
import importlib
import inspect
import json
import sys
import threading
import traceback
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, wait
from pathlib import Path

from toolproof_agents.agent import Episode, Outcome, TimeLimit
from toolproof_agents.models.errors import ModelError
from toolproof_databases.background import in_background
from toolproof_databases.errors import ToolproofError

AgentFunction = Callable[[Episode], object]


def load_callable(name: str) -> AgentFunction:
    """Import `module:callable`, looking in the current folder too, as `python -m` does."""
    module_name, _, attribute = name.partition(":")
    if module_name.endswith(".py") or not all(part.isidentifier() for part in f"{module_name}.{attribute}".split(".")):
        raise ToolproofError(f"--agent {name!r} is not module:callable. For `solve` in mine.py, write mine:solve.")
    if str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))
    try:
        module = importlib.import_module(module_name)
    except Exception as error:
        raise ToolproofError(
            f"--agent {name}: importing {module_name} failed with {_describe(error)}. "
            "It must be importable from the current folder, with its dependencies installed beside Toolproof."
        ) from error
    found: object = module
    for part in attribute.split("."):
        found = getattr(found, part, None)
    if not callable(found):
        raise ToolproofError(f"--agent {name}: {module_name} has no callable {attribute!r}. Check the name.")
    return found


class OwnAgent:
    """The only place where an exception counts against an agent. Close it when the run ends."""

    def __init__(self, function: AgentFunction, max_seconds: float) -> None:
        self._function = function
        self._max_seconds = max_seconds
        self._loop: asyncio.AbstractEventLoop | None = None
        self._lock = threading.Lock()

    def __call__(self, episode: Episode) -> Outcome:
        # A thread cannot be killed, so one that overruns is left behind with an episode that takes no more calls.
        limit = TimeLimit.of(self._max_seconds, episode.budget)
        return _within(limit, in_background(lambda: self._attempt(episode, limit)))

    def close(self) -> None:
        with self._lock:
            if self._loop:
                self._loop.call_soon_threadsafe(self._loop.stop)
            self._loop = None

    def _attempt(self, episode: Episode, limit: TimeLimit) -> Outcome:
        try:
            reply = self._function(episode)
            if not inspect.isawaitable(reply):
                return _outcome(reply)
            running = asyncio.run_coroutine_threadsafe(_awaited(reply), self._shared_loop())
            try:
                return _within(limit, running)
            finally:
                running.cancel()
        except BaseException as error:  # noqa: BLE001 - the episode keeps any fault of ours, for the runner to raise
            return _failure(error)

    def _shared_loop(self) -> asyncio.AbstractEventLoop:
        """One loop for all trials, since a module's async client belongs to the first loop that uses it."""
        with self._lock:
            if self._loop is None:
                self._loop = asyncio.new_event_loop()
                threading.Thread(target=_serve, args=[self._loop], daemon=True).start()
            return self._loop


def _within(limit: TimeLimit, future: Future[Outcome]) -> Outcome:
    return future.result() if wait([future], limit.seconds).done else Outcome(ending="time_limit", error=limit.overrun)


def _serve(loop: asyncio.AbstractEventLoop) -> None:
    loop.run_forever()
    loop.close()


async def _awaited(reply: Awaitable[object]) -> Outcome:
    try:
        return _outcome(await reply)
    except SystemExit as error:
        # It would end the loop that the other trials share.
        return _failure(error)


def _outcome(reply: object) -> Outcome:
    if isinstance(reply, Outcome) and isinstance(reply.answer, str):
        return reply
    if isinstance(reply, str):
        return Outcome(reply)
    if isinstance(reply, int | float | list | tuple | dict):
        return Outcome(json.dumps(reply, ensure_ascii=False, default=str))
    return Outcome(ending="agent_error", error=f"The agent returned {type(reply).__name__}. Return the answer as text.")


def _failure(error: BaseException) -> Outcome:
    # A task group, as in an MCP client, wraps whatever is raised inside it.
    while isinstance(error, BaseExceptionGroup):
        error = (error.subgroup(ModelError) or error).exceptions[0]
    if isinstance(error, ModelError):
        return Outcome(ending=error.ending, error=str(error)[:500], stops_run=error.stops_run)
    return Outcome(ending="agent_error", error=_describe(error))


def _describe(error: BaseException) -> str:
    """The exception and where it was raised. Predictions get published, so no folder is named."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith("<")]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if len(frames) > 1 else ""
    return f"{type(error).__name__}: {str(error)[:500]}{place}"
