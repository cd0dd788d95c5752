"""A large catalog: whether an endpoint's place in it matters, how soon it is served and searched, and its memory."""

import math
import shutil
import time
from collections import Counter
from collections.abc import Iterator
from itertools import count, cycle, islice
from pathlib import Path
from statistics import fmean

from measures.figures import Figure, Setting, in_turns
from measures.servers import ONE_ROUTE, baseline_server, megabytes, path_of, toolproof_server
from toolproof import Suite
from toolproof_capabilities.families.discover.tasks import suite_task_set
from toolproof_capabilities.suite.manifest import MANIFEST_FILE
from toolproof_capabilities.suite.suite import DOMAINS_FOLDER, ORDER_FILE
from toolproof_evaluator.audit.case import idle_call

DOMAINS = 100
ENDPOINTS = 8_000


def large_suite(setting: Setting) -> Suite:
    """The one that was given, or else copies of the smallest domain with enough endpoints."""
    sizes = _sizes(setting.suite)
    enough = [name for name, size in sizes.items() if size * DOMAINS >= ENDPOINTS]
    chosen = min(enough, key=sizes.__getitem__) if enough else max(sizes, key=sizes.__getitem__)
    return _copies(setting, "large", [chosen] * max(DOMAINS, math.ceil(ENDPOINTS / sizes[chosen])))


def _sizes(suite: Suite) -> dict[str, int]:
    return {name: details.endpoints["dashboard"] for name, details in suite.manifest.details.items()}


def _copies(setting: Setting, name: str, domains: list[str]) -> Suite:
    """The large suite that was given, or else one without tasks that has a copy of each of these domains."""
    folder, manifest = setting.large_suite or setting.scratch / name, setting.suite.manifest
    if not folder.exists() and setting.large_suite is None:
        originals = {f"{domain}_{number:03}": domain for number, domain in enumerate(domains)}
        for copy, domain in originals.items():
            shutil.copytree(setting.suite.catalog[domain].domain.folder, folder / DOMAINS_FOLDER / copy)
        changes = {
            "domains": list(originals),
            "details": {copy: manifest.details[domain] for copy, domain in originals.items()},
            "endpoints": sum((Counter(manifest.details[domain].endpoints) for domain in domains), Counter()),
            "tasks": {split: dict.fromkeys(counts, 0) for split, counts in manifest.tasks.items()},
        }
        (folder / MANIFEST_FILE).write_text(manifest.model_copy(update=changes).model_dump_json(), encoding="utf-8")
        (folder / ORDER_FILE).write_text("[]", encoding="utf-8")
    return Suite(folder)


def request_at(suite: Suite, domain: int, endpoint: int) -> str:
    home = suite.catalog[suite.manifest.domains[domain]]
    return path_of(home.name, idle_call(list(home.endpoints.values())[endpoint]))


def measure_place(setting: Setting) -> Iterator[Figure]:
    suite = large_suite(setting)
    ends = [request_at(suite, 0, 0), request_at(suite, -1, -1)]
    work, domains = f"Last of {suite.manifest.endpoints['dashboard']:,} endpoints", len(suite.manifest.domains)
    with toolproof_server(suite.path, setting.scratch / "place") as server:
        server.ask(ends[0])
        yield Figure(
            f"Memory with {domains} domains, at the first answer", megabytes(server.pid), target=400, unit="MB"
        )
        server.cost(request_at(suite, number, -1) for number in range(domains))
        yield Figure("The same, once every domain has run a query", megabytes(server.pid), target=400, unit="MB")
        first, last = in_turns(30, *(lambda path=path: server.cost([path] * 100) for path in ends))
        yield Figure(f"{work}, seen before", last, "the first", first, 1.1)
        # Their queries differ. A refusal is never cached, and finds the endpoint but runs no query.
        first, last = in_turns(30, *(lambda path=path: server.cost([f"{path}&z=1"] * 30, status=422) for path in ends))
        yield Figure(f"{work}, found and checked without a cache", last, "the first", first, 1.1)


def measure_start(setting: Setting) -> Iterator[Figure]:
    large, numbers = large_suite(setting), count()
    paths = {suite.path: request_at(suite, 0, 0) for suite in (setting.suite, large)}

    def ours(suite: Path, home: str) -> float:
        started = time.perf_counter()
        with toolproof_server(suite, setting.scratch / home) as server:
            server.ask(paths[suite])
            return time.perf_counter() - started

    def plain() -> float:
        started = time.perf_counter()
        with baseline_server("fastapi", setting.scratch) as server:
            server.point(1)
            return time.perf_counter() - started

    plain()
    base, cold, warm, wide = in_turns(
        3,
        plain,
        lambda: ours(setting.suite.path, f"start{next(numbers)}"),
        lambda: ours(setting.suite.path, "start0"),
        lambda: ours(large.path, "start0"),
    )
    yield Figure("Cold: `serve` to its first answer, making the store (wall)", cold, ONE_ROUTE, base, 3)
    yield Figure("`serve` to its first answer (wall)", warm, ONE_ROUTE, base, 3)
    yield Figure(f"The same, with {len(large.manifest.domains)} domains", wide, ONE_ROUTE, base, 3)


def measure_search(setting: Setting) -> Iterator[Figure]:
    """With the queries of the suite's discover tasks, over all its domains as often as it takes. None is cached."""
    sizes, queries = _sizes(setting.suite), cycle(task.query for task in suite_task_set(setting.suite).tasks)
    suite = _copies(setting, "searched", list(sizes) * math.ceil(ENDPOINTS / sum(sizes.values())))
    with (
        toolproof_server(suite.path, setting.scratch / "search") as ours,
        baseline_server("fastapi", setting.scratch) as plain,
    ):

        def search(requests: int) -> float:
            return fmean(ours.cost(["/api/v1/search"], {"query": q, "limit": 10}) for q in islice(queries, requests))

        ours.settle()
        plain.point(50)
        yield Figure("Cold: the first search of the catalog, which builds its index", search(1))
        cost, base = in_turns(5, lambda: search(1000), lambda: plain.point(1000))
    yield Figure(f"A search of {suite.manifest.endpoints['dashboard']:,} endpoints", cost, ONE_ROUTE, base, 20)
