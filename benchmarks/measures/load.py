"""Soaking a server: many episodes at once, jobs among them, with its health and memory sampled.

Each episode makes a task's gold calls, every one on a new connection so that any worker may take it, and each result
is compared with the one computed here. One episode in ten is abandoned, and must expire.
"""

import asyncio
import itertools
import json
import resource
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from urllib.parse import urlsplit
from urllib.request import urlopen

from measures.episodes import gold_reply
from measures.figures import Figure, Setting
from measures.servers import megabytes, toolproof_server
from toolproof_capabilities.episodes.episode import open_episode
from toolproof_capabilities.task import Selection

EPISODES = 1000
WORKERS = 2
QUESTIONS = 2000
IDLE_SECONDS = 60
MOST_SECONDS = 1800
QUESTIONS_PER_JOB = 19
TOP_LEVEL = 6


def script(suite, task):
    """A task's id, its calls with the results that they must give, and its answer."""
    episode, steps = open_episode(suite, task), []

    def call(name, arguments):
        step = json.dumps([{"name": name, "arguments": arguments}, episode.call(name, arguments).record()])
        steps.append(json.loads(step))
        return json.loads(step)[1]

    return task.uuid, steps, gold_reply(suite, task, call)


def mixed(questions, jobs):
    """Scripts without end, with a job after every few questions."""
    questions, jobs = itertools.cycle(questions), itertools.cycle(jobs)
    while True:
        yield from itertools.islice(questions, QUESTIONS_PER_JOB)
        yield from itertools.islice(jobs, 1)


def seconds_to_get(url):
    started = time.monotonic()
    with urlopen(url) as response:
        response.read()
    return time.monotonic() - started


class Soak:
    def __init__(self, server, scripts, wanted):
        self.server, self.url, self.scripts, self.wanted = server, server.url, enumerate(scripts), wanted
        self.calls, self.refusals, self.faults, self.memory = 0, 0, Counter(), []
        self.waits = {"/healthz": [], "/": []}
        self.started = time.monotonic()

    async def run(self):
        players = asyncio.gather(*(self.play() for _ in range(EPISODES)))
        # In a process of its own, so that the players' turns are no part of what it measures.
        with ProcessPoolExecutor(1) as prober:
            prober.submit(seconds_to_get, f"{self.url}/healthz").result()
            while not players.done():
                for path, waits in self.waits.items():
                    waits.append(await asyncio.wrap_future(prober.submit(seconds_to_get, self.url + path)))
                await asyncio.sleep(0.25)
        await players

    async def play(self):
        while self.calls < self.wanted and time.monotonic() - self.started < MOST_SECONDS:
            number, played = next(self.scripts)
            try:
                await self.episode(*played, abandon=number % 10 == 4)
            except OSError as error:
                self.count(str(error))

    async def episode(self, uuid, steps, answer, abandon):
        path = f"/api/episodes/{(await self.post('/api/episodes', {'uuid': uuid}))['id']}"
        for call, expected in steps:
            if self.calls >= self.wanted:
                return
            self.count(None if await self.post(f"{path}/calls", call) == expected else "wrong result")
        if not abandon and not (await self.post(f"{path}/answer", {"answer": answer}))["verdict"]["passed"]:
            self.count("wrong verdict")

    async def post(self, path, body):
        """Over a bare socket, since an HTTP client would take more of the machine than the server does."""
        address, content = urlsplit(self.url), json.dumps(body)
        head = f"POST {path} HTTP/1.1\r\nHost: {address.netloc}\r\nConnection: close\r\nContent-Length: {len(content)}"
        while True:
            reader, writer = await asyncio.open_connection(address.hostname, address.port)
            writer.write(f"{head}\r\n\r\n{content}".encode())
            headers, _, reply = (await reader.read()).partition(b"\r\n\r\n")
            writer.close()
            if headers.startswith(b"HTTP/1.1 200"):
                return json.loads(reply)
            if b'"overloaded"' not in reply:
                raise OSError(f"{headers[:12]!r} {reply[:40]!r}")
            self.refusals += 1
            await asyncio.sleep(1)

    def count(self, fault):
        self.calls += 1
        self.faults.update([fault] if fault else [])
        if self.calls in (self.wanted // 2, self.wanted):
            self.memory.append(max(map(megabytes, self.server.pids())))


def measure(setting: Setting) -> Iterator[Figure]:
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    suite, options = setting.suite, ("--workers", WORKERS, "--episode-idle-seconds", IDLE_SECONDS)
    questions = [script(suite, task) for task in suite.select(Selection(limit=QUESTIONS))]
    # The reference solver takes many seconds over a higher level.
    playable = [job for job in suite.jobs.values() if job.split == "dev" and job.job.level <= TOP_LEVEL]
    jobs = [script(suite, job) for job in playable[: len(questions) // 10]]
    with toolproof_server(suite.path, setting.scratch / "load", *options) as server:
        server.settle()
        soak = Soak(server, mixed(questions, jobs), setting.limit or 20_000)
        asyncio.run(soak.run())
        time.sleep(IDLE_SECONDS + 1)
        left = server.client.get("/healthz").json()["open_episodes"]
    if soak.faults or soak.calls < soak.wanted:
        raise SystemExit(f"{soak.calls:,} of {soak.wanted:,} calls were made. Faults: {dict(soak.faults)}")
    yield Figure(f"503s in {soak.calls:,} calls, {EPISODES:,} episodes at once", soak.refusals, unit="requests")
    for path, waits in soak.waits.items():
        yield Figure(f"`GET {path}` meanwhile, the median of {len(waits)} (wall)", statistics.median(waits))
        yield Figure("The longest (wall)", max(waits), target=1 if path == "/healthz" else None)
    yield Figure("Abandoned episodes that did not expire", left, target=0, unit="episodes")
    yield Figure("The larger worker's memory at the end", soak.memory[1], "half way", soak.memory[0], 1.1, "MB")
