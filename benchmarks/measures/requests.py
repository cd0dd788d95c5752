"""The server's CPU for a request, beside the one-route app's and Datasette's."""

import statistics
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import chain, islice
from random import Random

from measures.figures import Figure, Setting, in_turns
from measures.servers import ONE_ROUTE, Server, baseline_server, path_of, toolproof_server
from toolproof import Selection, Suite
from toolproof_apis.tools.catalog import DomainTools
from toolproof_apis.tools.tool import Call
from toolproof_evaluator.audit.case import idle_call

ROUNDS = 10
REQUESTS = 300
BUSY_ENDPOINTS = 5


def look_ups(home: DomainTools, most: int) -> Iterator[list[str]]:
    """For each endpoint that gets one entity's facts, requests for different entities."""
    for endpoint in home.endpoints.values():
        plan = endpoint.plan
        if plan and endpoint.name.startswith("get_") and len(plan.filters) == 1 and not plan.measure:
            key, scan = plan.filters[0], home.scan(plan.join)
            if key.condition == "equal_to" and key.parameter and not key.date_part:
                column = scan.fields[key.column].sql
                values = f"SELECT DISTINCT {column} AS v FROM {plan.join.sql()}"
                sql = f"{values} WHERE v NOT NULL ORDER BY hash(v) LIMIT {most}"
                calls = (Call(name=endpoint.name, arguments={key.parameter: v}) for (v,) in home.domain.query(sql))
                yield [path_of(home.name, call) for call in calls]


def gold_requests(suite: Suite) -> list[str]:
    tasks = suite.select(Selection(split="test", capabilities=[2], limit=REQUESTS))
    return list(dict.fromkeys(path_of(task.domain, suite.gold(task).calls[0]) for task in tasks))


def measure(setting: Setting) -> Iterator[Figure]:
    suite = setting.suite
    homes = [suite.catalog[name] for name in suite.manifest.domains]
    if find_spec("datasette") is None:
        raise SystemExit("Datasette is not installed. Run this script with `uv run --group benchmarks`.")
    with (
        toolproof_server(suite.path, setting.scratch / "requests") as ours,
        baseline_server("fastapi", setting.scratch) as plain,
        baseline_server("datasette", setting.scratch) as datasette,
    ):
        plain.point(50)
        datasette.point(20, "datasette")
        first = [path_of(home.name, idle_call(next(iter(home.endpoints.values())))) for home in homes]
        ours.ask("/healthz")
        yield Figure("Cold: a domain's first request, which opens its files", ours.cost(first))
        yield from _endpoints(ours, plain, suite, homes, datasette)
        yield from _searches(ours, [home for home in homes if home.retriever.passages])


def _endpoints(
    ours: Server, plain: Server, suite: Suite, homes: list[DomainTools], datasette: Server
) -> Iterator[Figure]:
    each = ROUNDS * REQUESTS // BUSY_ENDPOINTS
    found = [list(islice(look_ups(home, each + 1), 4)) for home in homes]
    firsts = [paths.pop() for paths in chain(*found) if paths]
    # One endpoint each from the domains with the most entities to ask about.
    busy = sorted((max(of_one, key=len) for of_one in found if of_one), key=len, reverse=True)[:BUSY_ENDPOINTS]
    fresh = list(chain(*busy))
    if len(fresh) < ROUNDS:
        raise SystemExit("The suite has too few point look-ups to measure.")
    Random(0).shuffle(fresh)
    yield Figure("Cold: an endpoint's first point look-up", ours.cost(firsts), ONE_ROUTE, plain.point(REQUESTS))
    batches = iter([fresh[start::ROUNDS] for start in range(ROUNDS)])
    # The mean, since a median would leave out the rounds in which the indexes are built.
    new, seen, base, other = in_turns(
        ROUNDS,
        lambda: ours.cost(next(batches)),
        lambda: ours.cost(fresh[::ROUNDS]),
        lambda: plain.point(REQUESTS),
        lambda: datasette.point(REQUESTS // 6, "datasette"),
        middle=statistics.mean,
    )
    work = f"Point look-up, new arguments ({len(fresh):,} on {len(busy)} endpoints, indexing included)"
    yield Figure("Request seen before", seen, ONE_ROUTE, base, 1)
    yield Figure("The same", seen, "Datasette", other)
    yield Figure(work, new, ONE_ROUTE, base, 4)
    yield Figure("The same", new, "Datasette", other)
    if mixed := gold_requests(suite):
        yield Figure("Cold: gold calls of capability 2, with joins and aggregates", ours.cost(mixed), ONE_ROUTE, base)


def _searches(ours: Server, homes: list[DomainTools]) -> Iterator[Figure]:
    def search(home: DomainTools, number: int) -> float:
        passages = home.retriever.passages
        body = {"question": passages[number % len(passages)].text[:60]}
        return ours.cost([f"/v1/{home.name}/documents/query"], body)

    if homes:
        yield Figure("Cold: a domain's first document search", statistics.mean(search(home, 0) for home in homes))
        yield Figure("Later searches", statistics.mean(search(home, n) for home in homes for n in range(1, 11)))
