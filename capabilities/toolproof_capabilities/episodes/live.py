"""Running stored episodes, so that any worker can serve any call."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple
from weakref import WeakValueDictionary

from cachetools import LRUCache

from toolproof_apis.http.web import HttpError, quoted
from toolproof_apis.http.workload import Workload
from toolproof_apis.tools.tool import Json, Tool, ToolError
from toolproof_apis.tools.toolbox import Toolbox
from toolproof_capabilities.episodes.episode import RunningEpisode, open_episode
from toolproof_capabilities.episodes.store import EpisodeStore, StoredEpisode
from toolproof_capabilities.predictions.prediction import Prediction, Usage
from toolproof_capabilities.suite.suite import Suite, UnknownTaskError
from toolproof_capabilities.task import Gold, Task

Scorer = Callable[[Task, Gold, Toolbox, Prediction], dict[str, Json]]
"""Gives a prediction's verdict as a record."""
Shortlister = Callable[[list[Tool], Sequence[Mapping[str, Json]], int], list[Tool]]
"""Gives so many of the tools, those that best fit the messages."""

CACHE_BYTES = 32 * 1024 * 1024
_EPISODE_BYTES = 32 * 1024
_CALL_BYTES = 4 * 1024


class _Kept(NamedTuple):
    """An open episode as this worker last left it. Another may have moved it on since."""

    stored: StoredEpisode
    episode: RunningEpisode
    weight: int


class LiveEpisodes:
    """Starts episodes, runs their calls and ends them. The store is the only state: the cache just saves replays."""

    def __init__(
        self, suite: Suite, store: EpisodeStore, scorer: Scorer, shortlister: Shortlister, workload: Workload
    ) -> None:
        self.suite = suite
        self.workload = workload
        self._shortlister = shortlister
        self.store = store
        self._scorer = scorer
        self._cache: LRUCache[str, _Kept] = LRUCache(CACHE_BYTES, getsizeof=lambda kept: kept.weight)
        self._cache_lock = threading.Lock()
        self._has_gold = cache(suite.has_gold)
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def start(self, uuid: str, shortlist: int | None = None) -> dict[str, Json]:
        """Open an episode of a task: its id, messages and tools, or a shortlist of so many."""
        if uuid.startswith("train-"):
            await self.workload.draws.run(self._task, uuid)
        return await self.workload.calls.run(self._start, uuid, shortlist)

    async def start_with_call(self, uuid: str, domain: str, name: str, arguments: Json) -> tuple[str, Json]:
        """Open an episode by its first call, unless that fails: the episode's id and the call's output."""
        return await self.workload.calls.run(self._start_with_call, uuid, domain, name, arguments)

    async def restart(self, episode_id: str, uuid: str) -> None:
        """Open an episode under an id of the caller's making, in place of any that has it."""
        async with self._turn(episode_id):
            await self.workload.calls.run(lambda: self.store.create(uuid, in_place_of=episode_id))

    async def tools(self, episode_id: str, shortlist: int | None = None) -> list[Tool]:
        """The tools of an episode's task, or a shortlist of so many."""
        return await self.workload.calls.run(
            lambda: self._tools(self._task(self.store.read(episode_id).uuid), shortlist)
        )

    async def describe(self, episode_id: str, shortlist: int | None = None) -> dict[str, Json]:
        """What `start` gave, with the calls so far and the answer, if any."""
        return await self.workload.calls.run(self._describe, episode_id, shortlist)

    async def call(self, episode_id: str, name: str, arguments: Json, domain: str | None = None) -> dict[str, Json]:
        """Run and record a call: `{result}` or `{error}`. With `domain`, the episode must be of that domain."""
        async with self._turn(episode_id):
            return await self.workload.calls.run(self._call, episode_id, name, arguments, domain)

    async def answer(self, episode_id: str, answer: str, trial: int = 1) -> dict[str, Json]:
        """End an episode: its prediction record, with the verdict except on `test`. The answer may be sent again."""
        limit = self.suite.manifest.limits.answer_length
        if len(answer) > limit:
            raise HttpError(
                413,
                "answer_too_long",
                f"The answer has {len(answer):,} characters, over the suite's limit of {limit:,} "
                "(build --max-answer-length). The episode is still open.",
            )
        async with self._turn(episode_id):
            return await self.workload.answers.run(self._end, episode_id, answer, None, trial)

    async def report_outage(self, episode_id: str, error: str, trial: int = 1) -> dict[str, Json]:
        """End an episode whose model is down: a prediction record that counts as the provider's error."""
        async with self._turn(episode_id):
            return await self.workload.calls.run(self._end, episode_id, "", error, trial)

    async def report_usage(self, episode_id: str, model: str | None, usage: Usage) -> None:
        """Count a reply of the agent's model."""
        if not await self.workload.calls.run(lambda: self.store.add_usage(self.store.read(episode_id), model, usage)):
            raise _ended()

    def _turn(self, episode_id: str) -> asyncio.Lock:
        # An episode's parallel calls wait here, where they hold no thread and spoil none of each other's work.
        return self._turns.setdefault(episode_id, asyncio.Lock())

    def _start(self, uuid: str, shortlist: int | None) -> dict[str, Json]:
        task = self._task(uuid)
        episode = open_episode(self.suite, task)
        opening = self._opening(episode, shortlist)
        stored = self.store.create(uuid)
        self._keep(stored, episode)
        return {"id": stored.id} | opening

    def _start_with_call(self, uuid: str, domain: str, name: str, arguments: Json) -> tuple[str, Json]:
        task = self._task(uuid)
        _check_domain(task, domain)
        episode = open_episode(self.suite, task)
        result = episode.call(name, arguments)
        if result.error is not None:
            raise HttpError.from_tool(result.error)
        stored = self.store.create(uuid, episode.calls)
        self._keep(stored, episode)
        return stored.id, result.output

    def _describe(self, episode_id: str, shortlist: int | None) -> dict[str, Json]:
        stored = self.store.read(episode_id)
        episode = self._take(stored)
        calls = [call.record() for call in episode.calls]
        opening = self._opening(episode, shortlist)
        described = {"id": stored.id, "uuid": stored.uuid, "calls": calls, "answer": stored.answer} | opening
        self._keep(stored, episode)
        return described

    def _call(self, episode_id: str, name: str, arguments: Json, domain: str | None) -> dict[str, Json]:
        # The store refuses a call that follows an old state, so the state in the cache is tried without a read.
        if kept := self._pop(episode_id):
            task = kept.episode.task
            is_plain = domain in (None, task.domain) and kept.stored.call_count < self._limit(task)
            if is_plain and (outcome := self._call_after(kept.stored, kept.episode, name, arguments)):
                return outcome
        # A conflict means that another worker's call was stored, and only so many are, so the loop ends.
        while True:
            stored = self.store.read(episode_id)
            if stored.answer is not None:
                raise _ended()
            task = self._task(stored.uuid)
            if domain is not None:
                _check_domain(task, domain)
            # Calls past the limit fail but are recorded, since a policy covers failed calls too. Not for ever, though.
            if stored.call_count >= 2 * (limit := self._limit(task)):
                error = ToolError("limit", f"The limit of {limit} calls is reached. Give your answer.")
                return {"error": error.record()}
            if outcome := self._call_after(stored, self._take(stored), name, arguments):
                return outcome

    def _call_after(
        self, stored: StoredEpisode, episode: RunningEpisode, name: str, arguments: Json
    ) -> dict[str, Json] | None:
        """Run and record the call that follows this state. None if the episode is no longer in it."""
        result = episode.call(name, arguments)
        outcome = result.record()
        if not self.store.append(stored, result.call):
            return None
        # To name the nearest tools, its toolbox has listed them all.
        if result.error is None or result.error.code != "unknown_tool":
            self._keep(replace(stored, call_count=stored.call_count + 1), episode)
        return outcome

    def _limit(self, task: Task) -> int:
        return (task.job.budget if task.job else self.suite.manifest.limits).calls

    def _end(self, episode_id: str, answer: str, outage: str | None, trial: int) -> dict[str, Json]:
        with self._cache_lock:
            kept = self._cache.get(episode_id)
        stored = kept.stored if kept else self.store.read(episode_id)
        while stored.answer is None:
            self.store.end(stored, answer, outage)
            stored = self.store.read(episode_id)
        if (stored.answer, stored.outage) != (answer, outage):
            raise _ended()
        task = self._task(stored.uuid)
        prediction = self._take(stored).prediction(answer, trial)
        prediction.duration_s, prediction.usage = round(stored.seconds, 3), stored.usage
        if outage is not None:
            prediction.status, prediction.ending, prediction.error = "error", "provider_error", outage
        record = prediction.record() | ({"model": stored.model} if stored.model else {})
        if outage is not None or task.split == "test" or not self._has_gold(task.split):
            return record
        return record | {"verdict": self._scorer(task, self.suite.gold(task), self.suite.toolbox(task), prediction)}

    def _opening(self, episode: RunningEpisode, shortlist: int | None) -> dict[str, Json]:
        return {"messages": episode.messages, "tools": list(map(vars, self._tools(episode.task, shortlist)))}

    def _tools(self, task: Task, shortlist: int | None) -> list[Tool]:
        # A toolbox keeps its list of tools, which would outweigh the cached episode. This one is let go.
        episode = open_episode(self.suite, task)
        return episode.tools if shortlist is None else self._shortlister(episode.tools, episode.messages, shortlist)

    def _task(self, uuid: str) -> Task:
        try:
            return self.suite.task(uuid)
        except UnknownTaskError:
            raise HttpError(404, "unknown_task", f"No task has the id {quoted(uuid)}. /api/tasks lists them.") from None

    def _pop(self, episode_id: str) -> _Kept | None:
        # It leaves the cache while in use, so that one whose call was never stored is never seen again.
        with self._cache_lock:
            return self._cache.pop(episode_id, None)

    def _take(self, stored: StoredEpisode) -> RunningEpisode:
        kept = self._pop(stored.id)
        if kept and (kept.stored.started_at, kept.stored.call_count) == (stored.started_at, stored.call_count):
            return kept.episode
        task = self._task(stored.uuid)
        return open_episode(self.suite, task, self.store.calls(stored))

    def _keep(self, stored: StoredEpisode, episode: RunningEpisode) -> None:
        weight = _EPISODE_BYTES + _CALL_BYTES * len(episode.calls) + episode.sent_bytes
        if weight <= CACHE_BYTES and stored.answer is None:
            with self._cache_lock:
                self._cache[stored.id] = _Kept(stored, episode, weight)


def _check_domain(task: Task, domain: str) -> None:
    if task.domain != domain:
        raise HttpError(409, "wrong_domain", f"This task is in another domain. Its tools are under /v1/{task.domain}/.")


def _ended() -> HttpError:
    return HttpError(409, "episode_ended", "This episode has ended. Start another with POST /api/episodes.")
