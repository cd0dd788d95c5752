"""The server's CPU for the paths that agents take: whole episodes over HTTP, their calls, and jobs."""

import json
import statistics
from collections import Counter
from collections.abc import Callable, Iterator

from measures.figures import Figure, Setting
from measures.requests import REQUESTS, ROUNDS
from measures.servers import ONE_ROUTE, Server, baseline_server, cpu_seconds, megabytes, toolproof_server
from toolproof import Selection, Suite
from toolproof_capabilities.families.jobs.making import key_of
from toolproof_capabilities.families.registry import KINDS
from toolproof_capabilities.task import Task
from toolproof_capabilities.wording.answer_text import answer_line

OPENED_LEVEL = 8
SCORED_LEVEL = 6


def gold_reply(suite: Suite, task: Task, call: Callable[[str, object], dict]) -> str:
    """Make a task's gold calls, or a job's as its key does, and give the answer."""
    gold = suite.gold(task)
    for each in gold.calls:
        call(each.name, each.arguments)
    return key_of(task, gold).solve(call) if task.job else answer_line(gold.answer, gold.meta.kind)


class Player:
    """Plays tasks as their gold does, and adds up the server's CPU by the kind of request."""

    def __init__(self, server: Server, suite: Suite) -> None:
        self._server, self._suite = server, suite
        self.seconds, self.counts = Counter(), Counter()

    def mean(self, *kinds: str) -> float:
        return sum(self.seconds[kind] for kind in kinds) / sum(self.counts[kind] for kind in kinds)

    def open(self, task: Task) -> str:
        return f"/api/episodes/{self._post('open', '/api/episodes', {'uuid': task.uuid})['id']}"

    def play(self, task: Task) -> None:
        path = self.open(task)

        def call(name: str, arguments: object) -> dict:
            kind = "job" if task.job else "chain" if task.setup.join else "endpoint"
            kind = "search" if name.startswith("query_") else kind
            return self._post(kind, f"{path}/calls", {"name": name, "arguments": arguments})

        answer = gold_reply(self._suite, task, call)
        if not self._post("answer", f"{path}/answer", {"answer": answer})["verdict"]["passed"]:
            raise SystemExit(f"The gold of task {task.uuid} did not pass.")

    def _post(self, kind: str, path: str, body: object) -> dict:
        before = cpu_seconds(self._server.pid)
        content = self._server.ask(path, body)
        self.seconds[kind] += cpu_seconds(self._server.pid) - before
        self.counts[kind] += 1
        return json.loads(content)


def measure(setting: Setting) -> Iterator[Figure]:
    suite = setting.suite
    tasks = suite.select(Selection(limit=setting.limit))
    with (
        toolproof_server(suite.path, setting.scratch / "episodes") as ours,
        baseline_server("fastapi", setting.scratch) as plain,
    ):
        plain.point(50)
        ours.settle()
        for when, targets in (("that the server has not seen", (40, 10)), ("played again", (None, None))):
            player, bases = Player(ours, suite), []
            for start in range(ROUNDS):
                for task in tasks[start::ROUNDS]:
                    player.play(task)
                bases.append(plain.point(REQUESTS))
            base = statistics.mean(bases)
            episode, call = player.seconds.total() / len(tasks), player.mean("chain", "endpoint", "search")
            yield Figure(f"A `dev` episode {when} ({len(tasks):,} tasks)", episode, ONE_ROUTE, base, targets[0])
            yield Figure(
                f"A call in it ({_calls(player) / len(tasks):.1f} an episode)", call, ONE_ROUTE, base, targets[1]
            )
            for kind, count in player.counts.items():
                yield Figure(f"Its requests: {kind} ({count:,})", player.mean(kind), ONE_ROUTE, base)
        yield Figure("The server's memory at its peak", megabytes(ours.pid, "VmHWM"), target=500, unit="MB")


def measure_jobs(setting: Setting) -> Iterator[Figure]:
    suite = setting.suite
    if not suite.jobs:
        return
    with toolproof_server(suite.path, setting.scratch / "jobs") as ours:
        ours.settle()
        # The first half opens the domains' files.
        tasks, warming, questions = suite.select(Selection(capabilities=[2])), Player(ours, suite), Player(ours, suite)
        for number, task in enumerate(tasks):
            (warming if 2 * number < len(tasks) else questions).play(task)
        for kind in KINDS:
            largest, player = Player(ours, suite), Player(ours, suite)
            for task in _jobs(suite, kind, OPENED_LEVEL):
                largest.open(task)
                yield Figure(f"Opening a level {OPENED_LEVEL} {kind} job", largest.mean("open"))
            for task in _jobs(suite, kind, SCORED_LEVEL):
                player.play(task)
                work = f"A call in a level {SCORED_LEVEL} {kind} job ({player.counts['job']:,} calls)"
                yield Figure(work, player.mean("job"), "an endpoint's call", questions.mean("endpoint"))
                yield Figure("Scoring that job", player.mean("answer"))


def _calls(player: Player) -> int:
    return player.counts.total() - player.counts["open"] - player.counts["answer"]


def _jobs(suite: Suite, kind: str, level: int) -> list[Task]:
    found = (task for task in suite.jobs.values() if task.split == "dev")
    return [task for task in found if (task.job.kind, task.job.level) == (kind, level)][:1]
