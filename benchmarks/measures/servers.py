"""Toolproof's commands and servers as processes of our own, on 127.0.0.1, and what they use (on Linux)."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from functools import cached_property
from http.client import HTTPConnection
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

import httpx
import one_route
import psutil

from toolproof_apis.tools.tool import Call

TOOLPROOF = (sys.executable, "-m", "toolproof")
ONE_ROUTE = "one-route app"


class Ran(NamedTuple):
    """A command's output and costs. The CPU time covers its workers, and the memory is its largest process's peak."""

    output: bytes
    cpu: float
    wall: float
    megabytes: float


def run_command(home: Path, *words: object) -> Ran:
    started = time.perf_counter()
    with subprocess.Popen([*TOOLPROOF, *map(str, words)], env=_environment(home), stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, used = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"`toolproof {words[0]}` failed.")
    return Ran(output, used.ru_utime + used.ru_stime, time.perf_counter() - started, used.ru_maxrss / 1024)


class Server:
    """A server's process, and a connection to it that stays open."""

    def __init__(self, url: str, pid: int) -> None:
        self.url, self.pid = url, pid
        # With httpx, which is slower, the baseline costs half as much again, and that would flatter every ratio.
        self.connection = HTTPConnection(urlsplit(url).netloc, timeout=120)
        self._items = count()

    @cached_property
    def client(self) -> httpx.Client:
        """For uploads, and for requests that are not measured."""
        return httpx.Client(base_url=self.url, timeout=120, trust_env=False)

    def ask(self, path: str, body: object = None, status: int = 200) -> bytes:
        self.connection.request(*(("GET", path) if body is None else ("POST", path, json.dumps(body).encode())))
        response = self.connection.getresponse()
        content = response.read()
        if response.status != status:
            raise SystemExit(f"{path} gave {response.status}: {content[:300]!r}")
        return content

    def cost(self, paths: Iterable[str], body: object = None, status: int = 200) -> float:
        """The server's CPU seconds for each request."""
        before = cpu_seconds(self.pid)
        answered = len([self.ask(path, body, status) for path in paths])
        return (cpu_seconds(self.pid) - before) / answered

    def point(self, requests: int, kind: str = "fastapi") -> float:
        """A baseline's CPU seconds for each of so many point queries."""
        return self.cost(one_route.PATHS[kind].format(n % one_route.ROWS) for n in islice(self._items, requests))

    def pids(self) -> list[int]:
        return [self.pid, *(child.pid for child in psutil.Process(self.pid).children(recursive=True))]

    def settle(self) -> None:
        """Wait until every worker has started, and done what it does in the background at its start."""
        self.ask("/healthz")
        before = 0.0
        while (now := sum(map(cpu_seconds, self.pids()))) - before > 0.01:
            before = now
            time.sleep(0.5)


def toolproof_server(suite: Path, home: Path, *options: object) -> AbstractContextManager[Server]:
    """`serve` on links to a suite, less its baselines, which a new store would score while it is measured."""
    folder = Path(tempfile.mkdtemp(dir=home.parent))
    for part in suite.iterdir():
        if part.name != "baselines":
            (folder / part.name).symlink_to(part)
    return _serving([*TOOLPROOF, "serve", "--suite", folder, "--port", 0, *options], home)


def baseline_server(kind: str, scratch: Path) -> AbstractContextManager[Server]:
    if not (scratch / "items.db").exists():
        one_route.write_items(scratch / "items.db")
    return _serving([sys.executable, one_route.__file__, kind, scratch / "items.db"], scratch)


@contextmanager
def _serving(command: list[object], home: Path) -> Iterator[Server]:
    """A server whose second printed word is its URL."""
    with subprocess.Popen(map(str, command), env=_environment(home), stdout=subprocess.PIPE, text=True) as process:
        try:
            if not (words := process.stdout.readline().split()):
                raise SystemExit("The server did not start.")
            server = Server(words[1].rstrip("/"), process.pid)
            with closing(server.connection):
                yield server
        finally:
            process.terminate()


def _environment(home: Path) -> dict[str, str]:
    """With default limits."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("TOOLPROOF_")}
    return kept | {"TOOLPROOF_HOME": str(home)}


def cpu_seconds(pid: int) -> float:
    """Of all its threads. /proc counts in steps of 10 ms, so this reads the clock of clock_getcpuclockid(3)."""
    return time.clock_gettime(~pid << 3 | 2)


def megabytes(pid: int, field: str = "VmRSS") -> float:
    """Resident memory; `VmHWM` is its peak."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


def reset_peak(pid: int) -> None:
    Path(f"/proc/{pid}/clear_refs").write_text("5")


def path_of(domain: str, call: Call) -> str:
    return f"/v1/{domain}/{call.name}?{urlencode(call.arguments, doseq=True)}"
