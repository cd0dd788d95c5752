"""Ten times the tasks, the rows and the submissions."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from datetime import date
from functools import partial
from pathlib import Path

import duckdb
import httpx

from measures import chains, scoring
from measures.figures import Figure, Setting, cpu_of, in_turns
from measures.servers import Ran, Server, cpu_seconds, run_command, toolproof_server
from toolproof import Selection
from toolproof_evaluator.audit.case import Case

SUBMISSIONS = 10
sqlite3.register_adapter(date, date.isoformat)


def measure(setting: Setting) -> Iterator[Figure]:
    yield _tasks(setting)
    yield _rows(setting)
    yield from _submissions(setting)


def measure_build(setting: Setting) -> Iterator[Figure]:
    small, large = (_build(setting.scratch, rows) for rows in (chains.ROWS // 10, chains.ROWS))
    fewer = f"{chains.ROWS // 10:,} rows"
    yield Figure(f"`build` of {chains.ROWS:,} rows in SQLite (wall)", large.wall, fewer, small.wall, 10)
    yield Figure("Its largest process at its peak", large.megabytes, fewer, small.megabytes, 10, "MB")


def _build(scratch: Path, rows: int) -> Ran:
    source = scratch / f"shop{rows}.sqlite"
    with closing(sqlite3.connect(source)) as database, database:
        for table, columns in chains.TABLES.items():
            made = duckdb.execute(chains.select_rows(table, rows))
            database.execute(f"CREATE TABLE {table} ({', '.join(columns)})")
            # In batches, since a child's peak starts from the size of the process that began it.
            while batch := made.fetchmany(10_000):
                database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", batch)
    return run_command(scratch, "build", source, "--out", scratch / f"built{rows}")


def _tasks(setting: Setting) -> Figure:
    size = max(1, len(setting.suite.select_ids(Selection(split="test", limit=setting.limit))) // 10)
    few, many = (
        scoring.write_run(setting.suite, Selection(split="test", limit=n), Case.prediction, setting.scratch / f"run{n}")
        for n in (size, 10 * size)
    )
    base, cost = (scoring.score(setting, run).cpu for run in (few, many))
    return Figure(f"`score` of {10 * size:,} tasks", cost, f"{size:,} tasks", base, 11)


def _rows(setting: Setting) -> Figure:
    homes = [chains.shop(setting.scratch, rows) for rows in (chains.ROWS, 10 * chains.ROWS)]

    def both(home: chains.DomainTools) -> float:
        return sum(cpu_of(partial(chains.run_live, home, chain)) for chain in chains.CHAINS.values())

    base, cost = in_turns(3, *(partial(both, home) for home in homes))
    for home in homes:
        home.domain.close()
    return Figure(f"Both chains on {10 * chains.ROWS:,} rows", cost, f"{chains.ROWS:,} rows", base, 11)


def _submissions(setting: Setting) -> Iterator[Figure]:
    run = scoring.write_run(
        setting.suite, Selection(capabilities=[2], limit=20), Case.prediction, setting.scratch / "dev"
    )
    with toolproof_server(setting.suite.path, setting.scratch / "board") as server:
        # The first is left out, since it loads the scorer.
        _submit(server, run, range(-1, 0))
        base, page_base = _submit(server, run, range(SUBMISSIONS)), _page(server)
        cost, page = base + _submit(server, run, range(SUBMISSIONS, 10 * SUBMISSIONS)), _page(server)
    yield Figure(f"Taking and scoring {10 * SUBMISSIONS} small submissions", cost, f"{SUBMISSIONS}", base, 11)
    yield Figure(f"The board's page with {10 * SUBMISSIONS} submissions", page, f"{SUBMISSIONS}", page_base, 11)


def _submit(server: Server, run: Path, numbers: range) -> float:
    records = [record for file in sorted(run.glob("*/*.json")) for record in json.loads(file.read_bytes())]
    before = cpu_seconds(server.pid)
    for number in numbers:
        # No two are alike, so that each is stored and scored.
        content = json.dumps([record | {"duration_s": number + 1} for record in records])
        sent = server.client.post(
            "/api/submissions", data={"name": f"Run {number}"}, files={"file": ("run.json", content)}
        )
        _wait(server.client, sent.raise_for_status().json()["id"])
    return cpu_seconds(server.pid) - before


def _wait(client: httpx.Client, submission: str) -> None:
    status = "queued"
    while status != "scored":
        time.sleep(0.1)
        if (status := client.get(f"/api/submissions/{submission}").json()["status"]) == "failed":
            raise SystemExit("A submission could not be scored.")


def _page(server: Server) -> float:
    return in_turns(9, lambda: server.cost(["/?split=dev"]))[0]
