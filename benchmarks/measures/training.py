"""Drawing `train` tasks on one core: how fast, how many differ, and whether each solution earns its reward."""

import time
from collections.abc import Iterator

from measures.figures import Figure, Setting
from toolproof import Environment


def measure(setting: Setting) -> Iterator[Figure]:
    yield from _draw(Environment(setting.suite), setting.limit or 10_000, 50)
    if setting.suite.jobs:
        yield from _draw(Environment(setting.suite, track="jobs"), min(setting.limit or 60, 60), None)


def _draw(env: Environment, seeds: int, target: int | None) -> Iterator[Figure]:
    words, queries, seconds, rewards, first = set(), set(), 0.0, 0.0, time.process_time()
    for seed in range(seeds):
        started = time.process_time()
        episode = env.reset(seed)
        seconds += time.process_time() - started
        solution, task = env.solution(episode), env.suite.task(episode.uuid)
        for call in solution.calls:
            episode.call(call.name, call.arguments)
        rewards += env.score(episode, solution.reply).reward
        words.add((task.dialogue, task.instructions))
        queries.add((task.domain, solution.sql or task.question))
    work = f"Drawing {seeds:,} {env.selection.track} ({len(words):,} differ in words, {len(queries):,} in SQL)"
    yield Figure(work, seeds / seconds, target=target, unit="a second", at_least=True)
    yield Figure("With the solution's calls and the score", seeds / (time.process_time() - first), unit="a second")
    yield Figure("Solutions that earn 1", rewards, target=seeds, unit="tasks", at_least=True)
